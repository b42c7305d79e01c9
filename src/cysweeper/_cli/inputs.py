"""What the commands are given: sizes, and files that hold a whole board or only a view."""

import io
import os
import sys

import numpy as np
from numpy.typing import NDArray

from cysweeper import Cell, Game, Saved, mine_counts
from cysweeper._formats import load_saved, read_one

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
SIZE_HELP = "beginner (the default), intermediate, expert, or ROWS COLS MINES"
ONLY_A_VIEW = "the file is a view, with no mines in it"


def parse_size(words: list[str]) -> tuple[int, int, int]:
    if not words:
        return LEVELS["beginner"]
    if len(words) == 1 and words[0] in LEVELS:
        return LEVELS[words[0]]
    try:
        rows, cols, mines = map(int, words)
    except ValueError:
        raise ValueError(f"the size must be {SIZE_HELP}, not {' '.join(words)!r}") from None
    return rows, cols, mines


def names_a_file(words: list[str]) -> bool:
    if len(words) != 1 or words[0] in LEVELS:
        return False
    return "." in words[0] or os.path.exists(words[0])


def read(name: str, format: str | None) -> Saved:
    if name != "-":
        return load_saved(name, format=format)
    # Python leaves None for a stream that the shell has closed.
    return read_one(
        sys.stdin.buffer if sys.stdin else io.BytesIO(), "standard input", format=format
    )


def layout_of(board: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The mines that the board began with."""
    layout: NDArray[np.bool_] = (board == Cell.MINE) | (board == Cell.EXPLODED)
    return layout


def view_of(board: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.where(board == Cell.MINE, Cell.HIDDEN, board)


def without_flags(view: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.where(view == Cell.FLAG, Cell.HIDDEN, view)


def is_view(saved: Saved) -> bool:
    """Whether it has no MINE, though its total or its numbers tell of some."""
    if (saved.board == Cell.MINE).any():
        return False
    return (saved.mines or 0) > layout_of(saved.board).sum() or _lacks_mines(saved.board)


def total_mines(saved: Saved, *, trust_flags: bool = True) -> int | None:
    """How many mines there are, if the file tells.

    On a whole board a flag has erased what was under it. It counts as a mine if it is trusted, or
    if the numbers need more mines than are there.
    """
    board = saved.board
    if saved.mines is not None or not (board == Cell.MINE).any():
        return saved.mines
    flags = (board == Cell.FLAG).sum()
    return int(layout_of(board).sum() + (flags if trust_flags or _lacks_mines(board) else 0))


def resume(saved: Saved, name: str) -> Game:
    if is_view(saved):
        raise ValueError(f"{name}: {ONLY_A_VIEW}, so it cannot be played; try cysweeper solve")
    try:
        return Game.from_layout(layout_of(saved.board), view=view_of(saved.board))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _lacks_mines(board: NDArray[np.uint8]) -> bool:
    return bool(((board < Cell.MINE) & (board > mine_counts(layout_of(board)))).any())
