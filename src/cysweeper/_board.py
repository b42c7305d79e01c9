"""Boards of characters, as LeetCode 529 has them."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import CHARACTERS, Cell
from cysweeper._core.base.checks import checked_board
from cysweeper._core.fill.characters import click_on_characters, encode_characters

_Board = TypeVar("_Board", bound=Sequence[list[str]] | NDArray[Any])

_TO_CHARACTERS = bytes.maketrans(bytes(range(len(CHARACTERS))), CHARACTERS.encode())


def update_board(board: _Board, click: Iterable[SupportsIndex]) -> _Board:
    """Apply one ``(row, col)`` click in place, and return the same board.

    The board is a list of lists of characters, or an array of dtype ``U1`` or ``object``. Only
    the part round the opening is read, so a fault further off may go unreported.

    >>> update_board([["E", "E", "E"], ["E", "E", "M"]], (0, 0))
    [['B', '1', 'E'], ['B', '1', 'M']]
    """
    click_on_characters(board, click)
    return board


class Solution:
    """`update_board`, spelled as LeetCode spells it.

    >>> Solution().updateBoard([["E", "M"]], [0, 1])
    [['E', 'X']]
    """

    def updateBoard(self, board: _Board, click: Iterable[SupportsIndex]) -> _Board:
        """Apply one click in place, and return the same board."""
        return update_board(board, click)


def encode(cells: Sequence[Sequence[str]] | NDArray[Any]) -> NDArray[np.uint8]:
    """Return a new uint8 board from characters, rows as strings, or a layout. All is checked.

    >>> encode(["EM", "B1"]).tolist()
    [[10, 9], [0, 1]]
    """
    if isinstance(cells, np.ndarray) and cells.dtype == bool:
        cells = np.where(cells, Cell.MINE, Cell.HIDDEN)
    if isinstance(cells, np.ndarray) and cells.dtype == np.uint8:
        return checked_board(cells).copy()
    return encode_characters(cells)


def decode(board: NDArray[np.uint8]) -> list[list[str]]:
    """Return a uint8 board or view as lists of characters.

    >>> decode(np.array([[10, 9], [0, 1]], np.uint8))
    [['E', 'M'], ['B', '1']]
    """
    return [list(row) for row in text_rows(board)]


def text_rows(board: NDArray[np.uint8]) -> list[str]:
    """Each row as one string."""
    board = checked_board(board)
    text = board.tobytes().translate(_TO_CHARACTERS).decode("ascii")
    cols = board.shape[1]
    return [text[start : start + cols] for start in range(0, len(text), cols)]
