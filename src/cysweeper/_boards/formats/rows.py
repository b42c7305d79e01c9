"""Consecutive lines of text as the rows of one grid, with or without row and column numbers."""

import csv
import re
import sys
from collections.abc import Iterator

from cysweeper._boards.formats.source import BLOCK, Fault, Grid, Source, line_end
from cysweeper._boards.formats.symbols import MINUS_ONE, Symbols, advice
from cysweeper._boards.formats.titles import is_prose, skip_blank_lines, skip_titles

SIZE_LINE = re.compile(r"[ \t,;]*([0-9]{1,18}(?: +[0-9]{1,18}){0,2})[ \t,;]*$", re.MULTILINE)

_ROW_NUMBER = re.compile(r'[ \t,;"]*([0-9]{1,9})"?(?: ?[|:]|[ \t,;])')
# Column numbers, perhaps with a rule under them, and then the first row's number.
_LABELS = re.compile(
    r'([ \t,;"|]*+[01][ \t,;"]+[12]\b[0-9 \t,;"]*+\n(?:[ +|]*--[+-]*\n)?)' + _ROW_NUMBER.pattern
)


def read_rows(source: Source, at: int, most: int = sys.maxsize) -> Grid:
    """Read the grid that starts at `at`.

    It ends at a blank line or a title. If `most` is given, it also ends after that many rows, or
    at a size line that cannot be a row.
    """
    text, symbols, sized = source.text, source.symbols, most != sys.maxsize
    at, label = _skip_column_numbers(source, at)
    grid, line, first_spacing = Grid(at=at), "", None
    while most and at < len(text):
        above, line = line, text[at : line_end(text, at)]
        try:
            if label is None:
                cells, spacing = _read_row(symbols, line)
            elif (number := _ROW_NUMBER.match(line)) and int(number[1]) == label:
                cells, spacing, label = _read_row(symbols, line[number.end() :])[0], None, label + 1
            else:
                raise ValueError(f"expected the row number {label}")
            if grid.cols and len(cells) != grid.cols:
                rows, cols = grid.shape
                raise ValueError(f"ragged: row {rows} has {len(cells)} cells, and row 0 has {cols}")
            if spacing and first_spacing and spacing != first_spacing:
                raise ValueError(
                    "it is indented or spaced differently from row 0, and a gap is not a cell: "
                    f"write '.' for a hidden one, or {advice(' ' if ' ' in line else '')}"
                )
        except ValueError as error:
            is_size = sized and " " in line.strip() and SIZE_LINE.match(line)
            if grid.cols and (is_size or skip_titles(source, at, above) > at):
                break
            hint = "; a title that could be a row needs '# ' before it" * is_prose(line[:100])
            raise Fault(at, f"{error}{hint}") from None
        # Columns that are lined up around a longer symbol, such as -1, are spaced unevenly.
        first_spacing = spacing if not grid.cols or not spacing else first_spacing
        grid.cols = len(cells)
        grid.cells += cells.encode()
        at, most = at + len(line), most - 1
        if spacing and symbols.long in ([], ["-1"]):
            for block in _rows_like(line, source, at, most):
                grid.cells += block.translate(symbols.to_cells).encode()
                at, most = at + len(block), most - len(block) // len(line)
    if not grid.cols:
        raise Fault(at, "there are no cells")
    grid.end = at
    return grid


def read_exactly(source: Source, header: int, at: int, shape: tuple[int, int], after: str) -> Grid:
    """Read a grid whose shape is stated at `header`. A line that matches `after` may follow it."""
    grid = read_rows(source, at, max(shape[0], 1))
    text, end = source.text, grid.end
    more = next_board(source, end) == end < len(text) and not re.compile(after).match(text, end)
    if more or grid.shape != shape:
        found = f"{'over ' * more}{grid.shape[0]} of {grid.cols}"
        stated = f"the header gives {shape[0]} rows of {shape[1]} cells"
        raise Fault(header, f"{stated}, but there are {found}")
    return grid


def next_board(source: Source, end: int) -> int:
    """Skip the blank lines and titles that follow a grid."""
    text = source.text
    return skip_titles(source, end, text[text.rfind("\n", 0, end - 1) + 1 : end])


def check_gaps(source: Source, grid: Grid, *, sized: bool) -> None:
    """Spaces and separators around a grid are dropped, which is wrong if they stand for cells."""
    text = source.text
    if not grid.has_only(b"*MmXx12345678") or " " in source.symbols or "" in source.symbols:
        return
    # A blank line above or below may be a row of gaps.
    above = text.rfind("\n", 0, max(grid.at - 1, 0)) + 1
    start = above if skip_blank_lines(source, above) == grid.at else grid.at
    lines = text[start : skip_blank_lines(source, grid.end)]
    in_fields = any(mark in lines for mark in "\t,;")
    first_row = text[grid.at : line_end(text, grid.at)].strip(" \"'\n")
    if grid.has_only(b"*MmXx"):
        any_space = grid.has_only(b"*") and not in_fields and not sized
        if gap := re.search(" " if any_space else r"(?m)^[\"']*[ \t,;]|[\t,;][\"']*$", lines):
            hint = f"write '.' for it, or {advice('' if in_fields else ' ')}"
            raise Fault(start + gap.start(), f"an empty cell among mines: {hint}")
    elif " " in lines and " " not in first_row and not in_fields:
        source.doubts.append(
            "no cell is hidden or blank, and the spaces around the grid were dropped: "
            f'{advice(" ", "B")}, or else format="text"'
        )


def _read_row(symbols: Symbols, line: str) -> tuple[str, str | None]:
    """A character for each cell, and the row's spacing: a pattern of its cells and gaps.

    Rows that are spaced differently may be using a gap for a cell, so the caller compares them.
    The spacing is None if some symbol is not exactly one character long.
    """
    marks = symbols.punctuation  # a legend may have made some of them cells
    space, quote = " " * (" " in marks), '"' if '"' in marks else None
    if ";" in line and re.search(r"[0-9],0+ *;|; *-?[0-9],0", line):
        raise ValueError("both ',' and ';' are in the row: write 1 and not 1,0")
    for mark, usual in ((",", "\t"), (";", "\t"), ("'", '"')):
        line = line.replace(mark, usual) if mark in marks and usual in marks else line
    line = line.removesuffix("\n")
    row = line.strip(space + "\t" * ("" not in symbols))
    if row[:1] == row[-1:] == quote and row.count('"') == 2:  # the whole row is quoted
        row = row[1:-1].strip(space)
    if not row:
        raise ValueError("there are no cells")
    if not any(mark in row for mark in marks):
        cells, indent = symbols.of_run(row), line[: line.index(row[0])].replace('"', "")
        return cells, indent + MINUS_ONE if len(cells) == len(row) else None
    if quote and row.count(quote) % 2:
        raise ValueError("a quote is not closed")
    delimiter = "\t" if "\t" in row or not space else " "
    try:
        (fields,) = csv.reader(
            [row], delimiter=delimiter, quotechar=quote, skipinitialspace=bool(space)
        )
    except csv.Error as error:
        raise ValueError(str(error)) from None
    if delimiter == "\t" and space and " " in row:
        fields = [word for field in fields for word in field.split() or [""]]
    cells = symbols.of_fields(fields)
    if len("".join(fields)) != len(fields) or "" in fields:
        return cells, None
    pattern = line.translate(symbols.to_outline).replace('"', "").rstrip(" \t")
    return cells, pattern.replace(" ", "") if delimiter == "\t" else pattern


def _skip_column_numbers(source: Source, at: int) -> tuple[int, int | None]:
    """Where the first row starts, and its number if the rows and columns are numbered."""
    if (found := _LABELS.match(source.text, at)) and int(found[2]) <= 1:
        numbers = re.findall("[0-9]+", found[1])
        row = source.text[found.end() : line_end(source.text, found.end())]
        # A narrow header shows only the last digit of each number.
        counts_up = all(str(n).endswith(it) for n, it in enumerate(numbers, int(numbers[0])))
        if counts_up and len(re.findall(r'[^\s,;"]+', row)) == len(numbers):
            return found.end(1), int(found[2])
    return at, None


def _rows_like(line: str, source: Source, at: int, most: int) -> Iterator[str]:
    """Yield, in blocks, up to `most` following rows that differ from `line` only in their cells.

    Such rows need no parsing, so a large regular file is read without a loop over its lines.
    """
    text, to_outline = source.text, source.symbols.to_outline
    if not text.startswith("\n", at + len(line) - 1):
        return
    outline, count = line.translate(to_outline), 1
    while count := min(count, most):
        block = text[at : at + count * len(line)]
        if block.translate(to_outline) == outline * count:
            yield block
            at, most = at + len(block), most - count
            count *= 2 if len(block) < BLOCK else 1
        else:
            count //= 2
