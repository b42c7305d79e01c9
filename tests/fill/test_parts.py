"""Each file that the fill includes can be read alone: it leans on nothing included before it."""

import re
from pathlib import Path

import pytest

FILL = Path(__file__).parents[2] / "src" / "cysweeper" / "_core" / "fill"
IMPORT = re.compile(r"^from \S+ cimport (\([^)]*\)|.*)", re.MULTILINE)
INCLUDE = re.compile(r'^include "(.*)"', re.MULTILINE)
PROSE = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)
# A function, a struct, or a member of an enum.
DEFINITION = re.compile(
    r"^cdef [^(\n]*?(\w+)\(|^cdef (?:struct|enum) (\w+)|^    ([A-Z_]+(?:, [A-Z]+)*)(?: =|$|  )",
    re.MULTILINE,
)


def words(texts):
    return set(re.findall(r"\w+", " ".join(texts)))


def imported(text):
    return words(IMPORT.findall(text))


def defined(path):
    """By a part, or by those that it includes."""
    text = path.read_text("utf-8")
    own = words(map("".join, DEFINITION.findall(text)))
    return own.union(*(defined(path.parent / name) for name in INCLUDE.findall(text)))


def used(text):
    code = PROSE.sub("", IMPORT.sub("", INCLUDE.sub("", text)))
    return set(re.findall(r"(?<![.\w])\w+", code))


@pytest.mark.skipif(not FILL.exists(), reason="needs the source")
def test_a_part_cimports_exactly_the_names_that_it_neither_defines_nor_includes():
    parts = {path: path.read_text("utf-8") for path in FILL.rglob("*.pxi")}
    names = imported("\n".join(parts.values())) | defined(FILL / "flood.pxi")
    assert {"uint64_t", "Grid", "Tile", "neighbor", "WORTHWHILE"} < names
    for path, text in parts.items():
        assert (used(text) & names) - defined(path) == imported(text), path
