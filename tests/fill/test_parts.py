"""Each file that the fill includes names its own imports, and what it takes from the others."""

import re
from pathlib import Path

import pytest

FILL = Path(__file__).parents[2] / "src" / "cysweeper" / "_core" / "fill"
IMPORT = re.compile(r"^from \S+ cimport (\([^)]*\)|.*)", re.MULTILINE)
PROSE = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)
# A function, a struct, or a member of an enum.
DEFINITION = re.compile(
    r"^cdef [^(\n]*?(\w+)\(|^cdef (?:struct|enum) (\w+)|^    ([A-Z_]+(?:, [A-Z]+)*)(?: =|$|  )",
    re.MULTILINE,
)

pytestmark = pytest.mark.skipif(not FILL.exists(), reason="needs the source")


def read_parts():
    return {path.name: path.read_text("utf-8") for path in FILL.glob("*.pxi")}


def words(texts):
    return set(re.findall(r"\w+", " ".join(texts)))


def imported(text):
    return words(IMPORT.findall(text))


def defined(text):
    return words(map("".join, DEFINITION.findall(text)))


def used(text):
    return set(re.findall(r"(?<![.\w])\w+", PROSE.sub("", IMPORT.sub("", text))))


def test_no_part_borrows_an_import():
    parts = read_parts()
    everything = imported("\n".join(parts.values()))
    assert {"uint64_t", "Grid"} < everything
    for name, text in parts.items():
        assert used(text) & everything == imported(text), name


def test_each_part_lists_the_names_that_it_takes_from_the_others():
    parts = read_parts()
    assert {"Tile", "SIDE", "WEST", "neighbor"} < defined(parts["tiles.pxi"])
    for name, text in parts.items():
        header = text.split("\n\n")[0].replace("\n#", "")
        listed = {
            other: words([names]) for other, names in re.findall(r"From (\S+): ([^.]*)", header)
        }
        taken = {other: used(text) & defined(parts[other]) for other in parts.keys() - {name}}
        assert listed == {other: names for other, names in taken.items() if names}, name
