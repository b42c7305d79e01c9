"""Signs that a file which did load was meant another way. Each is the text of a warning."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import Cell
from cysweeper._core.layouts.measures import mine_counts
from cysweeper._formats.spellings import Grid, wrong_number
from cysweeper.results import Saved


def doubts_of_text(text: str, spelling: str, grids: list[Grid], boards: list[Saved]) -> list[str]:
    """The most telling doubt, if there is one."""
    has_comments = spelling == "view" and any(mark in text for mark in "#-_")
    for grid, saved in zip(grids, boards, strict=True):
        if doubt := next(
            _doubts(text[grid.at : min(grid.end, grid.at + 1000)], grid, saved.board, has_comments),
            None,
        ):
            return [f'{doubt}, and if not, pass format="{spelling}"']
    return []


def doubts_of_x(spelling: str, grids: list[Grid]) -> list[str]:
    for cells in (grid.cells for grid in grids if spelling == "text"):
        # A lost game can show several X, but `save` writes those in capitals, among E and B.
        exploded = b"x" if b"E" in cells or b"B" in cells else b"xX"
        several = sum(cells.count(x) for x in exploded if x in cells) > 1
        if several and b"M" not in cells and b"m" not in cells:
            return [
                'each x was read as an exploded mine: pass format="minesweepr" if they are hidden '
                'cells, format="numbers" if they are mines among numbers, or else format="text" or '
                'format="json"'
            ]
    return []


def _doubts(lines: str, grid: Grid, board: NDArray[np.uint8], has_comments: bool) -> Iterator[str]:
    for line, cells, others in (("row", board[0], "columns"), ("column", board[:, 0], "rows")):
        if _counts_up(cells) and any(mark in lines for mark in "\t,;"):
            yield f"the first {line} was read as open cells: if it numbers the {others}, remove it"
    if b"." in grid.cells and re.fullmatch(r"(?:[\s,;\"']*[0-9]\.0+)+[\s,;\"']*", lines):
        yield "each '.' was read as a hidden cell: if it is a decimal point, write 1 and not 1.0"
    if has_comments and _is_mask_with_comments(board):
        yield (
            "a number has too few hidden cells round it: if the lines that start with # are "
            'comments, pass format="mask"'
        )
    # A view has numbers too, but no mines to check them against.
    if board.min() < Cell.MINE and Cell.MINE in board and (at := wrong_number(board)):
        yield (
            f"the number at row {at[0]}, col {at[1]} contradicts the mines round it: if * is a "
            "flag and '.' an open blank, pass format=\"minesweepr\""
        )
    # A blank cell opens its neighbours, so in a game a number lies between it and a hidden cell.
    if grid.has_only(b"Bb.") and board.min() != board.max():
        yield "each B was read as an open blank cell: if it is a bomb, write M for it"


def _counts_up(cells: NDArray[np.uint8]) -> bool:
    """No game has such an edge, since a corner with an open cell beside it shows at most 2."""
    edge: list[int] = cells[: Cell.MINE + 1].tolist()
    return edge[0] <= 1 and 2 < edge[-1] <= 8 and edge == [*range(edge[0], edge[-1] + 1)]


def _is_mask_with_comments(view: NDArray[np.uint8]) -> bool:
    """Rows that do not start with # or a rule hold only 0 and 1, and no game could show it."""
    others = view[view[:, 0] != Cell.HIDDEN]
    if not others.size or others.max() > 1:
        return False
    return bool(((view < Cell.MINE) & (view > mine_counts(view > Cell.MINE))).any())
