"""Boards in plain text: one grid or several, each perhaps under a size and a start cell."""

import contextlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.rows import (
    SIZE_LINE,
    check_gaps,
    next_board,
    read_exactly,
    read_rows,
)
from cysweeper._boards.formats.source import BLOCK, Fault, Grid, SeveralBoards, Source, line_end
from cysweeper._boards.formats.spellings import spelling_of, to_boards
from cysweeper._boards.formats.titles import skip_titles
from cysweeper.results import Saved

# The size of the next board, or the "0 0" that ends a file of UVa problem 10189.
_NEXT_SIZE = r"(?m)[ \t,;]*(?:0 +0|[1-9][0-9]* +[1-9][0-9]*(?: +[0-9]+)?)[ \t,;]*$"


def read(source: Source) -> list[Saved]:
    try:
        return to_boards(source, source.collect(_grids(source)))
    except Fault as fault:
        is_retried = source.is_guessed and source.symbols.long and "-1" in source.text
        if not is_retried or isinstance(fault, SeveralBoards):
            raise
        # In a row with no separators, "-1" may be a hidden cell and a 1, and not one mine.
        source.symbols.long, source.doubts = [], []
        return read(source)


def write(
    board: NDArray[np.uint8], characters: str = CHARACTERS, row: str = "?\n", between: str = ""
) -> Iterator[bytes]:
    """Yield the rows in blocks. Each is the template `row`, with its cells in place of the "?"."""
    (rows, cols), start, step = board.shape, row.index("?"), len(between) + 1
    template = row.replace("?", f"?{between}" * (cols - 1) + "?").encode()
    table, height = characters.encode().ljust(256), max(BLOCK // len(template), 1)
    for top in range(0, rows, height):
        cells = board[top : top + height].tobytes().translate(table)
        lines = np.tile(np.frombuffer(template, np.uint8), (len(cells) // cols, 1))
        lines[:, start::step][:, :cols] = np.frombuffer(cells, np.uint8).reshape(-1, cols)
        yield lines.tobytes()


def _grids(source: Source) -> Iterator[Grid]:
    text, at = source.text, skip_titles(source, 0)
    if at == len(text):
        raise Fault(0, "there are no cells")
    while at < len(text):
        grid = _grid(source, at)
        sized = grid.at > at
        check_gaps(source, grid, sized=sized)
        yield grid
        at = next_board(source, grid.end)
        if sized and _numbers(text, at) == [0, 0]:
            at = skip_titles(source, line_end(text, at))


def _grid(source: Source, at: int) -> Grid:
    """Leading lines of numbers are a header if what they state is true, and otherwise rows."""
    first, faults = _numbers(source.text, at), []
    for size, start, below in _headers(source, at, first):
        try:
            grid = _under_header(source, at, size, start, below)
        except Fault as fault:
            # A long number alone on its line is far more often a row of a mask.
            if len(first) > 1 or max(size[:2]) < 100:
                faults.append((fault, below))
        else:
            return grid if start else _as_rows_instead(source, at, size, grid) or grid
    try:
        grid = read_rows(source, at)
    except Fault as fault:
        # If the lines fail as rows before the header's grid has even started, they were a header.
        raise next((it for it, below in faults[::-1] if fault.at <= below), fault) from None
    # The lines load as rows. Refuse them all the same if the first looks like a size that is false.
    if faults and grid.at == at and len(first) > 1 and source.format != "view":
        is_text = len(first) == 2 and spelling_of(source, [grid]) == "text"
        is_stated = 9 not in first and grid.cols in (first if len(first) == 2 else first[1:2])
        # A corner with an open cell beside it shows at most 2, so no first row starts with more.
        if grid.shape == (1, 2) or (is_stated and (first[0] > 2 or is_text)):
            raise faults[-1][0]
    return grid


def _numbers(text: str, at: int) -> list[int]:
    """The integers of a line that holds only one to three, separated by spaces."""
    found = SIZE_LINE.match(text, at)
    return list(map(int, found[1].split())) if found else []


def _headers(
    source: Source, at: int, size: list[int]
) -> Iterator[tuple[list[int], list[int], int]]:
    """Each way to read the lines at `at` as a size and a start cell, with the offset below."""
    text = source.text
    if not size or 0 in size[:2]:
        return
    below = skip_titles(source, line_end(text, at))
    following, further = _numbers(text, below), skip_titles(source, line_end(text, below))
    if len(size) == len(following) == 2 and source.format in (None, "mask"):
        yield size, following, further
    if len(size) > 1:
        yield size, [], below
    # With one column, numbers on a line each would be rows.
    elif len(following) == 1 and following[0] > 1 and further < len(text):
        if len(total := _numbers(text, further)) == 1:
            yield size + following + total, [], skip_titles(source, line_end(text, further))
        yield size + following, [], further


def _under_header(source: Source, at: int, size: list[int], start: list[int], below: int) -> Grid:
    """The grid at `below`. It is a Fault if the header is not true of it."""
    (rows, cols), first = size[:2], read_rows(source, below, 1)
    # Programs that write digits often give the width first.
    is_swapped = len(size) == 2 and first.cols == rows != cols
    grid = read_exactly(source, at, below, (cols, rows) if is_swapped else (rows, cols), _NEXT_SIZE)
    if is_swapped and not start and source.legend is None and spelling_of(source, [grid]) == "text":
        raise Fault(at, f"the header gives {rows} rows of {cols} cells, not {cols} of {rows}")
    if start:
        (x, y), (rows, cols) = start, grid.shape  # x and y count from 1, with y upwards
        if not (1 <= x <= cols and 1 <= y <= rows) or (cols == 2 and not grid.has_only(b"01")):
            raise Fault(at, f"the start cell x={x}, y={y} is outside the {rows}x{cols} mask")
        grid.numeric, grid.click = True, (rows - y, x - 1)
    grid.mines = size[2] if len(size) == 3 else None
    return grid


def _as_rows_instead(source: Source, at: int, size: list[int], grid: Grid) -> Grid | None:
    """The grid with its size line as its first row, in the few cases where that is likelier."""
    name = spelling_of(source, [grid])
    # Without a 9 for a mine, a game can show only these two sizes, and only above hidden cells.
    is_possible = size == [2, 3, 2] or (size == [2, 2] and name != "text")
    is_possible &= set(grid.cells[: grid.cols]).isdisjoint(b"012345678Bb")
    is_named = len(size) == 2 and source.format == "view"
    if grid.cols == len(size) and (is_possible or is_named or (9 in size and b"9" in grid.cells)):
        with contextlib.suppress(Fault):
            if (whole := read_rows(source, at)).end >= grid.end:
                if name == "view":
                    source.doubts.append(
                        "the first line was read as a row of cells: if it is the size, write each "
                        'number on its own line, and if not, pass format="view"'
                    )
                return whole
    return None
