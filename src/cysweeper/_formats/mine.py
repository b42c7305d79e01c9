"""JSMinesweeper's positions: `WIDTHxHEIGHTxMINES`, and then the rows of a view."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import Cell
from cysweeper._formats import text as plain_text
from cysweeper._formats.rows import last_row, read_rows
from cysweeper._formats.source import Fault, SeveralBoards, Source, excerpt, line_end
from cysweeper._formats.spellings import Grid, to_boards
from cysweeper._formats.titles import skip_blank_lines, skip_titles
from cysweeper.results import Saved

_HEADER = re.compile(rb"[ \t]*([0-9]{1,18})x([0-9]{1,18})x([0-9]{1,18})[ \t,;]*(?:\n|\Z)")
_CHARACTERS = "012345678 HF"  # indexed by code


def recognises(source: Source) -> bool:
    text = source.text
    at = skip_titles(text, 0)
    if not _HEADER.match(text, at):
        return False
    # "3x2x1" is also a row of text, with two exploded mines, and what loads as text stays text.
    try:
        plain_text.read(Source(text, "text", only_one=True))
    except (Fault, SeveralBoards):
        return True
    source.doubts.append(
        'its first line was read as cells: pass format="mine" if it is a header, or format="text"'
    )
    return False


def read(source: Source) -> list[Saved]:
    return to_boards(source, source.collect(_grids(source.text)), "view")


def _grids(text: bytes) -> Iterator[Grid]:
    at = skip_titles(text, 0)
    while True:
        if not (header := _HEADER.match(text, at)):
            raise Fault(at, f"expected WIDTHxHEIGHTxMINES, and found {excerpt(text, at)}")
        cols, rows, mines = map(int, header.groups())
        grid, end = read_rows(text, skip_blank_lines(text, line_end(text, at)), max(rows, 1))
        following = skip_titles(text, end, last_row(text, end))
        more = following == end < len(text) and not _HEADER.match(text, end)
        if more or grid.shape != (rows, cols):
            found = f"{'over ' * more}{grid.shape[0]} of {grid.cols}"
            raise Fault(at, f"the header gives {rows} rows of {cols} cells, but there are {found}")
        grid.mines = mines
        yield grid
        if (at := following) == len(text):
            return


def size(rows: int, cols: int) -> int:
    longest_header = f"0{cols}x{rows}x{rows * cols}\n"
    return len(longest_header) + plain_text.size(rows, cols)


def write(view: NDArray[np.uint8], mines: int) -> Iterator[bytes]:
    for code, what in ((Cell.MINE, "a mine"), (Cell.EXPLODED, "an exploded mine")):
        if (found := view == code).any():
            row, col = divmod(int(found.argmax()), view.shape[1])
            raise ValueError(
                f".mine holds only a view of a game in play, and board has {what} at row {row}, "
                f"col {col}"
            )
    header = f"{view.shape[1]}x{len(view)}x{mines}"
    if len(header) == view.shape[1] and not np.isin(view, (Cell.BLANK, Cell.HIDDEN)).any():
        header = f"0{header}"  # or the file would load as text
    yield f"{header}\n".encode()
    yield from plain_text.write(view, _CHARACTERS)
