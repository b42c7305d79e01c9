"""Lines of text that are the rows of one grid, as people really save them."""

import re
import sys
from typing import NamedTuple

from cysweeper._formats.source import Fault, line_end, repeats
from cysweeper._formats.spellings import (
    MINUS_ONE,
    SPELLINGS,
    Grid,
    closest_spelling,
    outline_table,
    unknown_character,
)
from cysweeper._formats.titles import is_prose, skip_blank_lines, skip_titles

QUOTES = b"\"'"
PAIR = re.compile(rb"[ \t,;]*([0-9]{1,18}) +([0-9]{1,18})[ \t,;]*(?:\n|\Z)")

_NEAR = 200  # bytes round an unknown character that show how the grid is spelled
_PUNCTUATION = b" \t,;\n" + QUOTES
# Every separator that ends a field becomes a comma.
_TO_OUTLINE = outline_table(_PUNCTUATION).replace(b"\t", b",").replace(b";", b",")
# Whole numbers as `numpy.savetxt` and spreadsheets write them.
_DECIMALS = re.compile(rb'[ \t,;"]*-?[0-9](\.0+|(?:\.0+)?[eE]\+00)[ \t,;"]+-?[0-9]')


class _Form(NamedTuple):
    """What the rows of a grid have in common."""

    cols: int
    indent: int
    gaps: int  # 0 for none, 1 for commas or the like, else a hash of where the spaces are


def read_rows(text: bytes, at: int, most: int = sys.maxsize) -> tuple[Grid, int]:
    """Return the grid that starts at `at`, and where it ends.

    It ends at a blank line, a title or the row `most`, or, if that is given, at a size line.
    """
    grid, sized = Grid(bytearray(), 0, at), most != sys.maxsize
    first, line, signed = None, b"", False
    while most and at < len(text):
        above, line = line, text[at : line_end(text, at)]
        try:
            form, cells, plain = _read_row(text, at, line, grid.at)
            # Numbers that are lined up in columns have a space less before each -1.
            signed = signed or MINUS_ONE in cells
            if first and (form.cols != first.cols if signed else form != first):
                raise _misfit(text, at, grid, form)
        except Fault:
            if first and (skip_titles(text, at, above) > at or (sized and PAIR.match(text, at))):
                break
            raise
        first, grid.cols = form, form.cols
        grid.cells += cells
        at, most = at + len(line), most - 1
        if plain:
            for block in repeats(text, at, line, _TO_OUTLINE, most):
                grid.cells += block.translate(None, _PUNCTUATION)
                at, most = at + len(block), most - len(block) // len(line)
    if not first:
        raise Fault(at, "there are no cells")
    return grid, at


def last_row(text: bytes, end: int) -> bytes:
    return text[text.rfind(b"\n", 0, end - 1) + 1 : end]


def ends_here(text: bytes, end: int) -> bool:
    """Whether no row follows the one that ends at `end`."""
    return end == len(text) or skip_titles(text, end, last_row(text, end)) > end


def _read_row(text: bytes, at: int, line: bytes, top: int) -> tuple[_Form, bytes, bool]:
    """Its form, its cells, and whether each cell is one character in the text."""
    if skip_blank_lines(line, 0):
        raise Fault(at, "there are no cells")
    short = line.replace(decimals[1], b"") if (decimals := _DECIMALS.match(line)) else line
    short = short.replace(b"-1", MINUS_ONE) if b"-" in short else short
    outline = short.translate(_TO_OUTLINE)
    if (unknown := outline.find(b"!")) >= 0:
        at += unknown if short is line else line.index(short[unknown])
        nearby = text[max(top, at - _NEAR) : at + _NEAR].replace(b"-1", MINUS_ONE)
        fault = unknown_character(text, at, SPELLINGS[closest_spelling(nearby)])
        if is_prose(line[:100].decode(errors="replace")):
            raise Fault(at, f"{fault}, and a title that could be a row needs '# ' before it")
        raise fault
    trimmed = outline.lstrip(b" ,")
    indent, outline = len(outline) - len(trimmed), trimmed.rstrip(b" ,\n")
    del trimmed  # one line can be the whole file
    gaps = 0
    if any(mark in outline for mark in b" ,\"'"):
        _check_fields(at, outline)
        gaps = 1 if b"," in outline else _spaces(outline.translate(None, QUOTES))
    del outline
    cells = short.translate(None, _PUNCTUATION)
    return _Form(len(cells), indent, gaps), cells, len(short) == len(line)


def _spaces(outline: bytes) -> int:
    return hash(outline) if b" " in outline else 0


def _check_fields(at: int, outline: bytes) -> None:
    for quote in QUOTES:
        if outline[0] == outline[-1] == quote and outline.count(quote) == 2:
            outline = outline[1:-1]
        if quote in outline:
            outline = outline.replace(b"%cc%c" % (quote, quote), b"c")
        if quote in outline:
            raise Fault(at, "quotes must hold one cell, or the whole row")
    if b"cc" in outline and (b" " in outline or b"," in outline):
        raise Fault(at, "some cells are separated and some run together")
    fields = outline.translate(None, b" ")
    if b",," in fields or fields.startswith(b",") or fields.endswith(b","):
        raise Fault(at, "an empty cell: write E or '.' for a hidden one")


def _misfit(text: bytes, at: int, grid: Grid, form: _Form) -> Fault:
    ends = [
        sum(text.count(mark, start, line_end(text, start)) for mark in b"\t,;")
        for start in (grid.at, at)
    ]
    if ends[0] == ends[1] > 0:
        return Fault(
            at,
            "the rows have as many fields, but empty cells or indents in different places: "
            "write E or '.' for a hidden cell, and B for an open blank",
        )
    padded = line_end(text, at) - at == line_end(text, grid.at) - grid.at
    if form.cols != grid.cols and not (padded and form.gaps == 0):
        rows, cols = grid.shape
        return Fault(at, f"ragged: row {rows} has {form.cols} cells, and row 0 has {cols}")
    return Fault(
        at,
        "it is indented or spaced differently from row 0, and a gap is not a cell: write '.' for "
        "a hidden one",
    )
