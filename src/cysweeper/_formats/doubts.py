"""Signs that grids in text, which did load, were meant otherwise."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import Cell
from cysweeper._core.layouts.measures import mine_counts
from cysweeper._formats.spellings import wrong_number
from cysweeper.results import Saved

_B_AND_DOTS = re.compile(rb"[Bb \t,;\n]{0,1000}\.")
_IN_FIELDS = re.compile(rb"[^\n\t,;]{0,9}[\t,;]")


def doubts(text: bytes, spelling: str, start: int, boards: list[Saved]) -> Iterator[str]:
    """The warnings, the most telling first. The first grid is at `start` of the text."""
    first = boards[0].board
    if _IN_FIELDS.match(text, start):
        for line, cells, others in (("row", first[0], "columns"), ("column", first[:, 0], "rows")):
            if _counts_up(cells):
                yield (
                    f"the first {line} was read as open cells: if it numbers the {others}, remove "
                    f'it, and if not, pass format="{spelling}"'
                )
    has_hashes = spelling == "view" and b"#" in text
    has_dots = _B_AND_DOTS.match(text, start) is not None
    for board in (saved.board for saved in boards):
        if has_hashes and _is_mask_with_comments(board):
            yield (
                "a number has too few hidden cells round it: if the lines that start with # are "
                'comments, pass format="mask", and if not, format="view"'
            )
        # A view has numbers too, and no mines to hold them against.
        if board.min() < Cell.MINE and (board == Cell.MINE).any() and (at := wrong_number(board)):
            yield (
                f"the number at row {at[0]}, col {at[1]} contradicts the mines round it: pass "
                'format="minesweepr" if * is a flag and \'.\' an open blank, or format="text"'
            )
        if has_dots and _is_blank_and_hidden(board):
            yield (
                "each B was read as an open blank cell: if it is a bomb, write M for it, and if "
                'not, pass format="text"'
            )


def _counts_up(cells: NDArray[np.uint8]) -> bool:
    """No game has such an edge, since an open cell beside a corner leaves it at most a 2."""
    edge: list[int] = cells[: Cell.MINE + 1].tolist()
    return edge[0] <= 1 and 2 < edge[-1] <= 8 and edge == [*range(edge[0], edge[-1] + 1)]


def _is_mask_with_comments(view: NDArray[np.uint8]) -> bool:
    """Its other rows hold only 0 and 1, and it is no view that a game could leave."""
    others = view[view[:, 0] != Cell.HIDDEN]
    if not others.size or others.max() > 1:
        return False
    return bool(((view < Cell.MINE) & (view > mine_counts(view > Cell.MINE))).any())


def _is_blank_and_hidden(board: NDArray[np.uint8]) -> bool:
    """A blank cell opens its neighbours, so a game shows a number between the two."""
    if board.min() != Cell.BLANK or board.max() != Cell.HIDDEN:
        return False
    return bool(np.count_nonzero(board) == np.count_nonzero(board == Cell.HIDDEN))
