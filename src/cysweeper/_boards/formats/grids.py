"""Consecutive lines of text as the rows of one grid, under a header that must be true of it."""

import re
import sys
from collections.abc import Iterator

import numpy as np

from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.headers import ROW_LABEL, Header, is_label, numbers_at
from cysweeper._boards.formats.notes import RULE, is_prose, skip_blank_lines, skip_notes
from cysweeper._boards.formats.possible import strays
from cysweeper._boards.formats.rows import Row, split_row
from cysweeper._boards.formats.source import BLOCK, Grid, Source, line_end
from cysweeper._boards.formats.symbols import NAMED, Fault, UnknownSymbol

_MINES = "*MmXx" + NAMED[CHARACTERS.index("M")]


def read_grid(source: Source, header: Header) -> Grid:
    """Read rows up to a blank line or a note, or as many as the header gives."""
    text, symbols, at = source.text, source.symbols, header.below
    grid = Grid(at=at, mines=header.mines, spelling=header.spelling)
    (most, cols), rows, first = header.shape or (sys.maxsize, None), 0, Row("", "", None)
    while rows < most and (at < len(text) or not rows) and (cols in (None, grid.cols) or not rows):
        line = text[at : line_end(text, at)]
        try:
            row = split_row(symbols, _without_label(line, header.first_label, rows))
            first = _compare(row, first if rows else row, rows, header)
        except Fault as fault:
            if rows and RULE.match(line) and ("|" in line or "+" in line):  # as in a table
                at += len(line)
                continue
            if rows and skip_notes(source, at, after_row=True) > at:
                break
            hint = " (a title that could be a row needs '# ' before it)"
            raise fault.reworded(f"{fault}{hint * is_prose(symbols, line[:100])}", at) from None
        grid.cells += row.cells.encode()
        grid.cols, at, rows = len(row.cells), at + len(line), rows + 1
        if not header.first_label and (row.separator or not symbols.long):
            for block in _rows_like(source, line, at, grid.cols, most - rows):
                grid.cells += block.translate(symbols.to_marks).encode()
                at, rows = at + len(block), rows + len(block) // len(line)
    grid.end = at
    if header.columns not in (0, grid.cols):
        raise Fault(f"there are {header.columns} labels above {grid.cols} columns", grid.at)
    count = header.columns + rows * bool(header.first_label)
    if count == 2 and grid.has_only("01") and re.match('[ \t"]*0', text[header.at : header.at + 9]):
        raise Fault("a mask's own 0 and 1 are no labels")
    if header.shape and (cause := _false_size(source, grid, header, *header.shape)):
        reached = grid.end if cols == grid.cols else grid.at
        raise Fault(cause, reached, -text.count("\n", header.at, reached))
    _check_gaps(source, grid, first.separator, is_bare=header.at == header.below)
    if grid.spelling == "mine":
        grid.as_saved = not first.separator and grid.has_only("012345678HF")
    elif first.separator in ("", ",") and not (header.shape or count):
        grid.as_saved = grid.has_only(CHARACTERS) and not grid.has_only("12345678")  # or any table
    return grid


def _without_label(line: str, first: str | None, index: int) -> str:
    if first is None:
        return line
    if not (found := ROW_LABEL.match(line)) or not is_label(found[1], first, index):
        expected = f"the row number {int(first) + index}" if first.isdigit() else "the next letter"
        raise Fault(f"expected {expected}")
    return line[found.end() :]


def _compare(row: Row, first: Row, index: int, header: Header) -> Row:
    """Check that a row is like the first, and return what to compare the next one with."""
    gaps = [" " if row.separator in ("", " ") else ""]
    if len(row.cells) != len(first.cells):
        cause = f"ragged: row {index} has {len(row.cells)} cells, and row 0 has {len(first.cells)}"
        raise Fault(cause, suspects=gaps)
    if header.first_label and row.separator not in " " and row.spacing:
        raise UnknownSymbol("")  # after a label, that is no margin
    # Columns that are lined up round a longer symbol or a label are spaced unevenly.
    spacings = {it and it.lstrip(" \t" * bool(header.first_label)) for it in (row[2], first[2])}
    if row.separator != first.separator or (None not in spacings and len(spacings) > 1):
        cause = "it is indented or spaced differently from row 0, and a gap is not a cell"
        raise Fault(cause, suspects=gaps)
    return row if None not in spacings else first._replace(spacing=None)


def _rows_like(source: Source, line: str, at: int, cols: int, most: int) -> Iterator[str]:
    """Yield, in blocks, up to `most` following rows that differ from `line` only in their cells.

    Such rows need no parsing, so a large regular file is read without a loop over its lines.
    """
    text, to_outline = source.text, source.symbols.to_outline
    if not text.startswith("\n", at + len(line) - 1):
        return
    outline, count = line.translate(to_outline), 1
    if len(line.translate(source.symbols.to_marks)) != cols or outline.count("\0") != cols:
        return
    while count := min(count, most):
        block = text[at : at + count * len(line)]
        if block.translate(to_outline) == outline * count:
            yield block
            at, most = at + len(block), most - count
            count *= 2 if len(block) < BLOCK else 1
        else:
            count //= 2


def _false_size(source: Source, grid: Grid, header: Header, rows: int, cols: int) -> str | None:
    text, end = source.text, grid.end
    if grid.cols != cols:
        return f"the header gives {rows} rows of {cols} cells, but the first has {grid.cols}"
    if header.spelling == "rawvf":  # the events follow
        more = bool(re.compile(r"(?m)[ \t]*[*0]+[ \t]*$").match(text, end))
    else:  # the next size may follow, or the "0 0" that ends a file of UVa's problem 10189
        size = numbers_at(text, end)[0]
        could_be_row = cols + bool(header.first_label) == 2 and grid.has_only("01")
        is_size = size[1:] and (0 not in size[:2] or size == [0, 0])
        is_size = is_size and (max(size) > 1 or not could_be_row)
        more = not is_size and skip_notes(source, end, after_row=not header.spelling) == end
        more = more and end < len(text)
    if more or grid.shape[0] != rows:
        found = f"{'over ' * more}{grid.shape[0]} of {cols}"
        return f"the header gives {rows} rows of {cols} cells, but there are {found}"
    if header.is_swapped and source.spellings[0] == "text" and not strays(grid, "text"):
        return f"the header gives {cols} rows of {rows} cells, not {rows} of {cols}"
    if header.start:
        x, y = header.start
        grid.click = rows - y, x - 1
        if not (1 <= x <= cols and 1 <= y <= rows):
            return f"the start cell x={x}, y={y} is outside the {rows}x{cols} mask"
    return None


def _check_gaps(source: Source, grid: Grid, separator: str, *, is_bare: bool) -> None:
    """Spaces and empty fields must be either cells or gaps, and not some of each."""
    text, symbols = source.text, source.symbols
    if " " in symbols and not separator and grid.cols > 2 and not source.format:
        others = np.frombuffer(grid.cells, np.uint8).reshape(grid.shape) != ord(symbols[" "])
        is_spaced = not others[:, 1::2].any() or not (grid.cols % 2 or others[:, ::2].any())
        if is_spaced and others.sum() > 2 * grid.has_only(_MINES + symbols[" "]):
            cause = "every second column is spaces, which may separate the cells or be cells"
            raise Fault(f"{cause}: write another symbol for each space that is a cell", grid.at)
    # With no symbol for a hidden or a blank cell, the margins probably stand for those.
    if is_bare and not source.format and grid.has_only(_MINES + "Ff12345678") and "" not in symbols:
        above = text.rfind("\n", 0, max(grid.at - 1, 0)) + 1
        start = above if skip_blank_lines(source, above) == grid.at else grid.at
        any_space = "| " * (not separator or grid.has_only("*" + _MINES[-1]))
        gaps = re.compile(r"(?m)^[\"']*[\t,;]|[\t,;][\"']*$" + any_space * (separator in " "))
        if gap := gaps.search(text, start, skip_blank_lines(source, grid.end)):
            cause = "no cell is hidden or blank, so this gap may be an empty cell"
            raise Fault(cause, gap.start(), suspects=[" " * (gap[0] == " ")])
