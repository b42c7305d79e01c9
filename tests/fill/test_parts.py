"""The files that the fill includes each name their own imports."""

import re
from pathlib import Path

import pytest

FILL = Path(__file__).parents[2] / "src" / "cysweeper" / "_core" / "fill"
IMPORT = re.compile(r"^from \S+ cimport (\([^)]*\)|.*)", re.MULTILINE)
PROSE = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)


def imported(text):
    return set(re.findall(r"\w+", " ".join(IMPORT.findall(text))))


def used(text):
    return set(re.findall(r"(?<![.\w])\w+", PROSE.sub("", IMPORT.sub("", text))))


@pytest.mark.skipif(not FILL.exists(), reason="needs the source")
def test_no_part_borrows_an_import():
    parts = {path.name: path.read_text("utf-8") for path in FILL.glob("*.pxi")}
    everything = imported("\n".join(parts.values()))
    assert {"uint64_t", "Grid"} < everything
    for name, text in parts.items():
        assert used(text) & everything == imported(text), name
