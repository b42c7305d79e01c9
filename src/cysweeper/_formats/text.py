"""Grids in plain text, in any spelling: size lines, start cells, and several grids in a file."""

import contextlib
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import CHARACTERS
from cysweeper._formats.doubts import doubts
from cysweeper._formats.rows import PAIR, QUOTES, ends_here, last_row, read_rows
from cysweeper._formats.source import Fault, Source, line_end
from cysweeper._formats.spellings import (
    Grid,
    characters_in,
    spelled,
    spelling_of,
    to_boards,
)
from cysweeper._formats.titles import skip_blank_lines, skip_titles
from cysweeper.results import Saved

_EDGE_GAP = re.compile(rb"^[\"']*[ \t,;]|[\t,;][\"']*$", re.MULTILINE)


def read(source: Source) -> list[Saved]:
    grids = source.collect(_grids(source))
    name = spelling_of(source, grids)
    boards = to_boards(source, grids, name)
    if source.format is None and not source.doubts:
        source.doubts += islice(doubts(source.text, name, grids[0].at, boards), 1)
    return boards


def size(rows: int, cols: int) -> int:
    return rows * (cols + 1)


def write(board: NDArray[np.uint8], characters: str = CHARACTERS) -> Iterator[bytes]:
    for band in spelled(board, characters):
        lines = np.full((len(band), band.shape[1] + 1), ord("\n"), np.uint8)
        lines[:, :-1] = band
        yield lines.tobytes()


def _grids(source: Source) -> Iterator[Grid]:
    text = source.text
    at, after_sized = skip_titles(text, 0), False
    if at == len(text):
        raise Fault(0, "there are no cells")
    while at < len(text):
        grid, end = _grid(source, at, after_sized)
        sized = grid.at > at
        _check_gaps(source, grid, end, sized)
        yield grid
        at = skip_titles(text, end, last_row(text, end)) if end < len(text) else end
        after_sized = sized and at == end
        if sized and _pair(text, at) == (0, 0):  # ends a file of UVa 10189
            at = skip_titles(text, line_end(text, at))


def _pair(text: bytes, at: int) -> tuple[int, int] | None:
    found = PAIR.match(text, at)
    return (int(found[1]), int(found[2])) if found else None


def _grid(source: Source, at: int, after_sized: bool) -> tuple[Grid, int]:
    """A first line of two numbers is a size, or else a row of a grid with two columns."""
    text = source.text
    size = _pair(text, at)
    if not size or 0 in size:
        return read_rows(text, at)
    below = skip_titles(text, line_end(text, at))
    if started := _grid_after_start(source, below, size):
        return started
    grid, end, fits = _sized_rows(text, below, size)
    name = spelling_of(source, [grid])
    if fits and (name == "mask" or (name == "text" and grid.shape == size)):
        return grid, end
    if grid.cols == 2 and below == line_end(text, at) and not after_sized:
        with contextlib.suppress(Fault):
            whole, whole_end = read_rows(text, at)
            whole_name = spelling_of(source, [whole])
            # A size above a mask makes it look like numbers, but with no mine among them.
            no_mine = not characters_in(whole.cells).strip(b"012345678")
            if whole_name != "text" and not (whole_name == "numbers" and no_mine):
                if fits and whole_name == "view" and source.format is None and not source.doubts:
                    source.doubts.append(
                        f"'{size[0]} {size[1]}' was read as a row of cells: if it is the size, "
                        'remove it, and if not, pass format="view"'
                    )
                return whole, whole_end
    if fits and name != "text":
        return grid, end
    rows, cols = read_rows(text, below, len(text))[0].shape
    raise Fault(
        at,
        f"'{size[0]} {size[1]}' gives rows and cols, but the grid below it is {rows}x{cols}; "
        "if it is a row of cells, write it without the space",
    )


def _sized_rows(text: bytes, at: int, size: tuple[int, int]) -> tuple[Grid, int, bool]:
    """The rows under a size in either order, and whether they are just what it says."""
    cols = read_rows(text, at, 1)[0].cols
    grid, end = read_rows(text, at, size[0] if cols == size[1] else size[1])
    following = _pair(text, end)
    size_follows = following is not None and (0 not in following or following == (0, 0))
    complete = size_follows or ends_here(text, end)
    return grid, end, complete and sorted(grid.shape) == sorted(size)


def _grid_after_start(source: Source, at: int, size: tuple[int, int]) -> tuple[Grid, int] | None:
    """A mask may give a start cell: `x y`, from 1, with y upwards."""
    text = source.text
    start = _pair(text, at)
    if not start or source.format not in (None, "mask"):
        return None
    below = skip_blank_lines(text, line_end(text, at))
    cols = 2  # with that many, the line may be a row, and nothing is wrong if it is no start
    try:
        cols = read_rows(text, below, 1)[0].cols
        grid, end, fits = _sized_rows(text, below, size)
    except Fault:
        if cols == 2:
            return None
        raise
    (x, y), rows = start, grid.shape[0]
    inside = 1 <= x <= cols and 1 <= y <= rows
    if cols == 2 and not (fits and inside and not characters_in(grid.cells).strip(b"01")):
        return None
    if not fits:
        rows, cols = read_rows(text, below, len(text))[0].shape
        raise Fault(at, f"the size above is '{size[0]} {size[1]}', but the grid is {rows}x{cols}")
    if not inside:
        raise Fault(at, f"the start cell x={x}, y={y} is outside the {rows}x{cols} board")
    grid.numeric, grid.click = True, (rows - y, x - 1)
    return grid, end


def _check_gaps(source: Source, grid: Grid, end: int, sized: bool) -> None:
    """Separators and spaces round a grid are dropped, which is wrong if they stand for cells."""
    text = source.text
    if b"0" in grid.cells:
        first_end = line_end(text, grid.at)
        if all(text.find(mark, grid.at, first_end) >= 0 for mark in b",;"):
            raise Fault(grid.at, "both ',' and ';' are in the row: write 1 and not 1,0")
        return
    if characters_in(grid.cells[:256]).strip(b"*MmXx12345678"):
        return
    seen = characters_in(grid.cells)
    # A blank line above or below may be a row of gaps.
    start = text.rfind(b"\n", 0, max(grid.at - 1, 0)) + 1
    start = start if skip_blank_lines(text, start) == grid.at else grid.at
    end = skip_blank_lines(text, end)
    space = text.find(b" ", start, end)
    fields = any(text.find(mark, start, end) >= 0 for mark in b"\t,;")
    if seen == b"*" and space >= 0 and not fields and not sized:
        raise Fault(
            space,
            "among '*' alone, a space may be a cell or a separator: write '.' for each hidden "
            "cell, and no spaces",
        )
    if not seen.strip(b"*MmXx"):
        # Someone who marks only the mines means the gaps round them as cells.
        if (fields or space >= 0) and (gap := _EDGE_GAP.search(text, start, end)):
            raise Fault(gap.start(), "an empty cell among mines: write E or '.' for it")
    elif space >= 0 and not fields and source.format is None and not source.doubts:
        first = text[grid.at : line_end(text, grid.at)].strip(b" \n" + QUOTES)
        if b" " not in first and not seen.strip(b"*MmXx12345678"):
            source.doubts.append(
                "no cell is hidden or blank, and the spaces round the grid were dropped: if they "
                'are zeros, write 0 for them, and if not, pass format="text"'
            )
