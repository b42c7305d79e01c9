"""Signs that a file which did load was meant another way. Each is the text of a warning."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import Cell
from cysweeper._boards.formats.source import HEAD, NO_LINE, Grid, Source
from cysweeper._core.layouts.measures import mine_counts


def doubts(source: Source, grid: Grid, board: NDArray[np.uint8], spelling: str) -> Iterator[str]:
    """Yield the doubts about one board, the most telling first."""
    cells = grid.cells
    # A lost game can show several X, but `save` writes those in capitals, among E and B.
    exploded = b"x" if b"E" in cells or b"B" in cells else b"xX"
    several = spelling == "text" and sum(cells.count(x) for x in exploded if x in cells) > 1
    if several and b"M" not in cells and b"m" not in cells:
        yield (
            'each x was read as an exploded mine: pass format="minesweepr" if they are hidden '
            'cells, format="numbers" if they are mines among numbers, or else format="text" or '
            'format="json"'
        )
    if grid.at == NO_LINE:
        return  # the rest arise only in plain text
    lines = source.text[grid.at : min(grid.end, grid.at + 1000)]
    or_else = f', and if not, pass format="{spelling}"'
    for line, edge, others in (("row", board[0], "columns"), ("column", board[:, 0], "rows")):
        if _counts_up(edge) and any(mark in lines for mark in "\t,;"):
            found = f"the first {line} was read as open cells"
            yield f"{found}: if it numbers the {others}, remove it{or_else}"
    if b"." in cells and re.fullmatch(r"(?:[\s,;\"']*[0-9]\.0+)+[\s,;\"']*", lines):
        found = "each '.' was read as a hidden cell"
        yield f"{found}: if it is a decimal point, write 1 and not 1.0{or_else}"
    nearby = source.text[max(grid.at - HEAD, 0) : grid.end + HEAD] if spelling == "view" else ""
    if any(mark in nearby for mark in "#-_") and _is_commented_mask(board):
        found = "a number has too few hidden cells around it"
        yield f'{found}: if the lines that start with # are comments, pass format="mask"{or_else}'
    # A view has numbers too, but no mines to check them against.
    if board.min() < Cell.MINE and Cell.MINE in board and (at := wrong_number(board)):
        found = f"the number at row {at[0]}, col {at[1]} contradicts the mines around it"
        yield f"{found}: if * is a flag and '.' an open blank, pass format=\"minesweepr\"{or_else}"
    # A blank cell opens its neighbours, so in a game a number lies between it and a hidden cell.
    if grid.has_only(b"Bb.") and board.min() != board.max():
        yield f"each B was read as an open blank cell: if it is a bomb, write M for it{or_else}"


def wrong_number(board: NDArray[np.uint8]) -> tuple[int, int] | None:
    """An open cell that disagrees with the mines, whether or not flags and explosions count."""
    mines = board == Cell.MINE
    wrong = board < mine_counts(mines)
    wrong |= board > mine_counts(mines | (board > Cell.HIDDEN))
    wrong &= board < Cell.MINE
    return divmod(int(wrong.argmax()), board.shape[1]) if wrong.any() else None


def _counts_up(cells: NDArray[np.uint8]) -> bool:
    """Whether an edge counts from 0 or 1 to at least 3, as labels do and no game does."""
    edge: list[int] = cells[: Cell.MINE + 1].tolist()
    return edge[0] <= 1 and 2 < edge[-1] <= 8 and edge == [*range(edge[0], edge[-1] + 1)]


def _is_commented_mask(view: NDArray[np.uint8]) -> bool:
    """Whether a view is impossible, and has only 0 and 1 in rows that start with an open cell."""
    others = view[view[:, 0] != Cell.HIDDEN]
    if not others.size or others.max() > 1:
        return False
    return bool(((view < Cell.MINE) & (view > mine_counts(view > Cell.MINE))).any())
