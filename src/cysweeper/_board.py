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

    Only the part round the opening is read, so a fault further off may go unreported.

    Parameters
    ----------
    board
        A list or tuple of lists of characters, or an array of dtype ``U1`` or ``object``.
    click
        The cell to open.

    Returns
    -------
    list or numpy.ndarray
        `board` itself.

    Raises
    ------
    IndexError
        If the click is outside the board.
    TypeError
        If the click is not integers, or the rows cannot be written.
    ValueError
        If the board is empty, ragged or read-only, has an unknown cell, or has one list as two
        rows.

    Examples
    --------
    >>> update_board([["E", "E", "E"], ["E", "E", "M"]], (0, 0))
    [['B', '1', 'E'], ['B', '1', 'M']]
    """
    click_on_characters(board, click)
    return board


class Solution:
    """`update_board`, spelled as LeetCode spells it.

    Examples
    --------
    >>> Solution().updateBoard([["E", "M"]], [0, 1])
    [['E', 'X']]
    """

    def updateBoard(self, board: _Board, click: Iterable[SupportsIndex]) -> _Board:
        """Apply one click in place, and return the same board. See `update_board`."""
        return update_board(board, click)


def encode(cells: Sequence[Sequence[str]] | NDArray[Any]) -> NDArray[np.uint8]:
    """Return a new uint8 board. Every cell is checked.

    Parameters
    ----------
    cells
        Lists or an array of characters, rows as strings, a layout, or a uint8 board. A blank
        cell may be written "0" as well as "B".

    Returns
    -------
    numpy.ndarray
        The codes of `Cell`. A layout gives a board with all cells hidden.

    Raises
    ------
    TypeError
        If `cells` is none of those.
    ValueError
        If it is empty, ragged or not 2-D, or has an unknown cell.

    Examples
    --------
    >>> encode(["EM", "B1"]).tolist()
    [[10, 9], [0, 1]]
    """
    board = as_board(cells)
    return board.copy() if isinstance(cells, np.ndarray) and cells.dtype == np.uint8 else board


def as_board(cells: Sequence[Sequence[str]] | NDArray[Any]) -> NDArray[np.uint8]:
    """As `encode`, but a uint8 board is not copied."""
    if isinstance(cells, np.ndarray) and cells.dtype == bool:
        return checked_board(np.where(np.asarray(cells, order="C"), Cell.MINE, Cell.HIDDEN))
    if isinstance(cells, np.ndarray) and cells.dtype == np.uint8:
        return checked_board(cells)
    return encode_characters(cells)


def decode(board: NDArray[np.uint8]) -> list[list[str]]:
    """Return a uint8 board or view as lists of characters.

    Parameters
    ----------
    board
        A 2-D uint8 array.

    Returns
    -------
    list of list of str
        A character for each cell.

    Raises
    ------
    TypeError
        If `board` is not a uint8 array.
    ValueError
        If it is empty or not 2-D, or has an unknown code.

    Examples
    --------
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
