"""Imports and cimports point one way, between folders and between the modules of a folder."""

import graphlib
import inspect
import re
from collections import defaultdict
from pathlib import Path

import pytest

import cysweeper

SOURCE = Path(__file__).parents[2] / "src"
# From the bottom up. Each is a module or a folder in cysweeper, and "" is its `__init__`.
LAYERS = [
    *("_stored", "_boards", "_boards.codes", "results", "_records", "proofs", "_records.review"),
    *(
        "reference",
        "_core",
        "_core.codes",
        "_core.pickles",
        "_core.base",
        "_core.fill",
        "_core.rules",
    ),
    *("_core.solver", "_clues", "_core.layouts", "_core.player", "_core.tournament"),
    *("_boards.characters", "_boards.pictures", "_boards.formats"),
    *("_core.game", "_core.batch", "_core.episodes"),
    *("capi", "", "numba", "env", "_cli", "__main__", "_pyinstaller"),
]
IMPORT = re.compile(r"^\s*(?:from (\S+) c?import (\([^)]*\)|.*)|c?import (\S+))", re.M)
needs_source = pytest.mark.skipif(not SOURCE.exists(), reason="needs the source")


def read_modules():
    """Each module's text, with that of its .pxd, its stub and the files that it includes."""
    modules = defaultdict(str)
    for path in SOURCE.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd"):
            name = ".".join(path.relative_to(SOURCE).with_suffix("").parts)
            modules[name.removesuffix(".__init__")] += with_includes(path)
    return dict(modules)


def with_includes(path):
    text = path.read_text("utf-8")
    included = re.findall(r'^include "(.*)"', text, re.MULTILINE)
    return text + "".join(with_includes(path.parent / name) for name in included)


def import_graph(modules):
    graph = {module: set() for module in modules}
    for module, text in modules.items():
        for origin, names, alone in IMPORT.findall(text):
            assert not origin.startswith("."), f"{module} has a relative import"
            names = re.findall(r"\w+", re.sub(r" as \w+|#.*", "", names))
            parts = [f"{origin}.{name}" for name in names]
            used = {part if part in modules else origin for part in parts} | {alone}
            graph[module] |= used & modules.keys() - {module}
    return graph


def height(module):
    """A new folder or top-level module has no layer, and fails here until it is given one."""
    parts = module.split(".")[1:]
    has_layers = parts[:1] in (["_core"], ["_boards"]) or parts == ["_records", "review"]
    return LAYERS.index(".".join(parts[: 1 + has_layers]))


def check(modules):
    graph = import_graph(modules)
    for module, used in graph.items():
        own = height(module)
        assert not [name for name in used if height(name) > own], f"{module} imports upwards"
    graphlib.TopologicalSorter(graph).prepare()


@needs_source
def test_imports_point_down_and_form_no_cycle():
    check(read_modules())


@needs_source
def test_the_counter_knows_no_grid():
    """It takes numbers and groups, so that views and clues can share it."""
    modules, core = read_modules(), "cysweeper._core"
    own = {name for name in modules if name.startswith(f"{core}.solver.counter.")}
    tools = "codes base.memory base.primitives base.random base.threads solver.budget solver.buffer"
    graph = import_graph(modules)
    assert len(own) > 1
    for module in own:
        assert graph[module] <= own | {f"{core}.{name}" for name in tools.split()}
        assert not re.findall(r"(?i)\b(?:row|col|column|stride|view|survey)s?\b", modules[module])


@needs_source
@pytest.mark.parametrize(
    ("module", "line", "error"),
    [
        ("_core.fill.grid", "from cysweeper._core.rules.seeds cimport (\n  a\n)", AssertionError),
        ("_core.batch", "from cysweeper._core.episodes import a, steps", AssertionError),
        ("_core.game", "import cysweeper", AssertionError),
        ("env._engine", "    from cysweeper.env._vector import a", graphlib.CycleError),
        ("_core.unlisted.module", "", ValueError),
    ],
)
def test_a_fault_is_seen(module, line, error):
    modules, module = read_modules(), f"cysweeper.{module}"
    with pytest.raises(error):
        check(modules | {module: f"{modules.get(module, '')}\n{line}"})


@needs_source
def test_no_module_is_cimported_from_its_package():
    """Cython's build does not track that form, and would keep code compiled for an old struct."""
    modules = read_modules()
    for module, text in modules.items():
        for origin, names in re.findall(r"^from (\S+) cimport (\([^)]*\)|.*)", text, re.MULTILINE):
            parts = {f"{origin}.{name}" for name in re.findall(r"\w+", names)}
            assert not parts & modules.keys(), module


def test_classes_written_in_python_show_their_source():
    for name, kind in inspect.getmembers(cysweeper, inspect.isclass):
        assert name in ("Game", "Batch") or f"class {name}" in inspect.getsource(kind)
