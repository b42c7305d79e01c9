"""Which cells of a file are mines. Every command counts them by this one rule.

`M`, `X` and `K` are mines. On a board with `M` cells, a flag has overwritten whatever was under
it, so it is a mine if the numbers and the file's total prove one there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cysweeper import Cell, ContradictionError, Game, Saved, deduce, mine_counts, view_of
from cysweeper._cli.output import place

_Mask = NDArray[np.bool_]


class UnknownMines(ValueError):
    """The file does not tell where all its mines are."""


class Mines(NamedTuple):
    certain: _Mask
    presumed: _Mask  # flags of which neither a number nor a total says anything

    @property
    def layout(self) -> _Mask:
        return self.certain | self.presumed


def find_mines(saved: Saved) -> Mines:
    board = saved.board
    mines = (board == Cell.MINE) | (board == Cell.EXPLODED) | (board == Cell.KNOWN_MINE)
    shown = np.count_nonzero(mines)
    if Cell.MINE not in board:
        if _is_view(saved, mines):
            raise UnknownMines("the file is a view, with no mines in it")
    elif Cell.FLAG in board:
        return _look_under_flags(saved, mines)
    if saved.mines not in (None, shown):
        raise UnknownMines(f"the file's total is {saved.mines}, but its cells show {shown} mines")
    return Mines(mines, np.broadcast_to(False, board.shape))


def total_mines(saved: Saved, *, trust_flags: bool) -> int | None:
    """How many mines there are, if the file states the total or shows its mines."""
    if saved.mines is not None or Cell.MINE not in saved.board:
        return saved.mines
    try:
        mines = find_mines(saved)
    except UnknownMines:
        return None
    return int(mines.layout.sum()) if trust_flags or not mines.presumed.any() else None


def resume(saved: Saved, name: str) -> Game:
    view = view_of(saved.board)  # A game holds no known cells.
    view[view == Cell.KNOWN_MINE], view[view == Cell.KNOWN_SAFE] = Cell.FLAG, Cell.HIDDEN
    try:
        return Game.from_layout(find_mines(saved).certain, view=view)
    except UnknownMines as error:
        raise ValueError(f"{name}: {error}, so it cannot be played; try cysweeper solve") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _is_view(saved: Saved, mines: _Mask) -> bool:
    """Whether a board with no `M` has mines that it does not show."""
    board = saved.board
    if ((board < Cell.MINE) & (board > mine_counts(mines))).any():
        return True
    if saved.mines is None:  # Known cells are told apart only from cells that are not known.
        return Cell.HIDDEN in board and (Cell.KNOWN_MINE in board or Cell.KNOWN_SAFE in board)
    return saved.mines > int(mines.sum())


def _look_under_flags(saved: Saved, mines: _Mask) -> Mines:
    """Solve the view in which the flags are the only cells that are not known."""
    board, flags = saved.board, saved.board == Cell.FLAG
    # Other numbers need not agree with the mines: in LeetCode's boards they may not.
    numbers = (board < Cell.MINE) & (mine_counts(flags) > 0)
    view = np.where(numbers, board, Cell.KNOWN_SAFE)
    view[mines], view[flags] = Cell.KNOWN_MINE, Cell.HIDDEN
    try:
        proved = deduce(view, saved.mines)
    except ContradictionError as error:
        raise UnknownMines(f"whatever the flags cover, {error}") from None
    mines[*proved.mines.T] = True
    flags[*proved.mines.T] = flags[*proved.safe.T] = False
    # Beside a number or with a total, these cannot all be mines.
    doubtful = flags & (mine_counts(numbers) > 0) if saved.mines is None else flags
    if doubtful.any():
        cell = divmod(int(doubtful.argmax()), board.shape[1])
        raise UnknownMines(f"the file does not show whether the flag at {place(cell)} is on a mine")
    return Mines(mines, flags)
