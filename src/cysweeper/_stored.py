"""The private modules that stored pickles name, and that have since moved or gone."""

import sys

OLD_MODULES = (
    "_advice",
    "_board",
    "_codes",
    "_comparison",
    "_core.arrays",
    "_core.frontier",
    "_core.layout",
    "_core.measures",
    "_files",
    "_pictures",
)


def register_old_modules() -> None:
    """Pickles look only for public names in them, so the package itself stands in for each."""
    for name in OLD_MODULES:
        sys.modules[f"cysweeper.{name}"] = sys.modules["cysweeper"]
