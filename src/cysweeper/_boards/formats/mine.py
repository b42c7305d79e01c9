"""The positions of JSMinesweeper and David Hill's Java programs: a header, and then a view."""

import dataclasses
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import Cell
from cysweeper._boards.formats import text as plain_text
from cysweeper._boards.formats.rows import next_board, read_exactly
from cysweeper._boards.formats.source import Fault, Grid, Source, excerpt, line_end
from cysweeper._boards.formats.spellings import to_boards
from cysweeper._boards.formats.titles import skip_blank_lines, skip_titles
from cysweeper.results import Saved

_HEADER = re.compile(r"[ \t]*([0-9]{1,18})x([0-9]{1,18})x([0-9]{1,18})[ \t,;]*$", re.MULTILINE)
_REMARK = r".*[^\W\d_FHMUfhmu]{2}"  # a line of text after the grid, such as who saved it
_CHARACTERS = "012345678 HF"  # indexed by code
_NOT_HELD = {
    Cell.MINE: "a mine",
    Cell.EXPLODED: "an exploded mine",
    Cell.KNOWN_MINE: "a known mine",
    Cell.KNOWN_SAFE: "a known safe cell",
}


def recognises(source: Source) -> bool:
    if not _HEADER.match(source.text, skip_titles(source, 0)):
        return False
    # "3x2x1" is also a row of text with two exploded mines, and what loads as text stays text.
    try:
        plain_text.read(Source(source.data, "text", None, only_one=True))
    except Fault:
        return True
    source.doubts.append(
        'its first line was read as cells: pass format="mine" if it is a header, or format="text"'
    )
    return False


def read(source: Source) -> list[Saved]:
    source = dataclasses.replace(source, format="mine")
    return to_boards(source, source.collect(_grids(source)))


def _grids(source: Source) -> Iterator[Grid]:
    text, at = source.text, skip_titles(source, 0)
    while True:
        if not (header := _HEADER.match(text, at)):
            raise Fault(at, f"expected WIDTHxHEIGHTxMINES, and found {excerpt(text, at)}")
        cols, rows, mines = map(int, header.groups())
        below = skip_blank_lines(source, line_end(text, at))
        grid = read_exactly(source, at, below, (rows, cols), f"(?m){_HEADER.pattern}|{_REMARK}")
        grid.mines = mines
        yield grid
        at = next_board(source, grid.end)
        if at == grid.end and not _HEADER.match(text, at):
            at = skip_titles(source, line_end(text, at))
        if at == len(text):
            return


def write(view: NDArray[np.uint8], mines: int | None) -> Iterator[bytes]:
    for code, what in _NOT_HELD.items():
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
