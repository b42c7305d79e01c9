"""Imports and cimports point one way."""

import inspect
import re
from pathlib import Path

import pytest

import cysweeper

SOURCE = Path(__file__).parents[2] / "src"
# From the bottom up. A module belongs to the longest name that it starts with.
LAYERS = [
    ["cysweeper._codes", "cysweeper.results", "cysweeper.reference", "cysweeper._core.codes"],
    ["cysweeper._core.base"],
    ["cysweeper._core.fill"],
    ["cysweeper._core.rules"],
    ["cysweeper._core.solver"],
    ["cysweeper._core.layouts"],
    ["cysweeper._core.player"],
    ["cysweeper._core", "cysweeper.capi"],
    ["cysweeper._board"],
    ["cysweeper._formats", "cysweeper._pictures"],
    ["cysweeper"],
    ["cysweeper.env", "cysweeper._cli", "cysweeper.__main__"],
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS) for name in names}
IMPORT = re.compile(r"^\s*(?:from (\S+) c?import \(?\s*(\w+)|c?import (\S+))", re.MULTILINE)


def height(module):
    return HEIGHTS[max((name for name in HEIGHTS if f"{module}.".startswith(f"{name}.")), key=len)]


def upward_imports(module, text):
    used = [alone or f"{origin}.{name}" for origin, name, alone in IMPORT.findall(text)]
    assert not [name for name in used if name.startswith(".")], "a relative import"
    return [name for name in used if name.startswith("cysweeper") and height(name) > height(module)]


def test_an_upward_import_is_seen():
    text = "from cysweeper._core.rules.seeds cimport (\n    next_seed\n)\nimport cysweeper\n"
    assert len(upward_imports("cysweeper._core.fill.grid", text)) == 2


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source")
def test_no_module_uses_a_layer_above_its_own():
    files = [path for path in SOURCE.rglob("*") if re.fullmatch(r"\.p(y[ix]?|x[di])", path.suffix)]
    assert len(files) > 50
    for path in files:
        module = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
        assert not upward_imports(module, path.read_text("utf-8")), path


def test_classes_written_in_python_show_their_source():
    for name, kind in inspect.getmembers(cysweeper, inspect.isclass):
        assert name in ("Game", "Batch") or f"class {name}" in inspect.getsource(kind)
