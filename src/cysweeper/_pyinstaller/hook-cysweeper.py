"""What PyInstaller cannot see: the imports of compiled modules, and what is loaded on demand."""

from PyInstaller.utils.hooks import collect_submodules

# These would bring their extras into every app. One that uses them imports them by name.
OPTIONAL = ("__main__", "_cli", "_pyinstaller", "env", "numba")
IMPORTED_BY_COMPILED_MODULES = [
    *("collections.abc", "functools", "importlib", "importlib.util", "itertools", "math"),
    *("numbers", "numpy", "os", "reprlib", "warnings"),
]


def is_needed(module: str) -> bool:
    return set(module.split(".")[1:2]).isdisjoint(OPTIONAL)


hiddenimports = collect_submodules("cysweeper", is_needed) + IMPORTED_BY_COMPILED_MODULES
