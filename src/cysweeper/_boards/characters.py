"""Boards of characters, as LeetCode 529 has them, and conversions to and from uint8 boards."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import (
    CHARACTERS,
    USUAL_CODES,
    Cell,
    Legend,
    as_symbol,
    legend_codes,
    split_symbols,
)
from cysweeper._core.base.checks import checked_board
from cysweeper._core.fill.characters import click_on_characters, encode_characters

_Board = TypeVar("_Board", bound=Sequence[list[str]] | NDArray[Any])
Cells: TypeAlias = Sequence[Sequence[str | SupportsIndex]] | NDArray[Any]

UNKNOWN = 255  # stands for a symbol that is no cell
_TO_CHARACTERS = bytes.maketrans(bytes(range(len(CHARACTERS))), CHARACTERS.encode())


class _Game(Protocol):
    @property
    def view(self) -> NDArray[np.uint8]: ...


def update_board(board: _Board, click: Iterable[SupportsIndex]) -> _Board:
    """Apply one ``(row, col)`` click in place, and return the same board.

    Only the cells in and next to the opening are read, so a bad cell further away may go
    unreported.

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
    """`update_board`, under the names that LeetCode uses.

    Examples
    --------
    >>> Solution().updateBoard([["E", "M"]], [0, 1])
    [['E', 'X']]
    """

    def updateBoard(self, board: _Board, click: Iterable[SupportsIndex]) -> _Board:
        """Apply one click in place, and return the same board. See `update_board`."""
        return update_board(board, click)


def encode(cells: Cells, *, legend: Legend | None = None) -> NDArray[np.uint8]:
    """Convert a grid to a new uint8 board. Every cell is checked.

    Parameters
    ----------
    cells
        Lists or an array of characters, rows as strings, lists or an array of the integer codes
        of `Cell`, or a bool array with True for a mine. A blank cell may be "0" or "B".
    legend
        A dict from your own symbols, strings or integers, to cells, given as characters or as
        codes. Symbols that it leaves out keep their usual meaning.

    Returns
    -------
    numpy.ndarray
        The codes of `Cell`. A bool array gives a board with all cells hidden.

    Raises
    ------
    TypeError
        If `cells` or `legend` has the wrong type.
    ValueError
        If the grid is empty, ragged or not 2-D, or if it or the legend has an unknown cell.

    Examples
    --------
    >>> encode(["EM", "B1"]).tolist()
    [[10, 9], [0, 1]]
    >>> encode([[0, 1, -1]], legend={-1: Cell.HIDDEN}).tolist()
    [[0, 1, 10]]
    """
    board = as_board(cells, legend)
    shared = isinstance(cells, np.ndarray) and np.may_share_memory(board, cells)
    return board.copy() if shared else board


def view_of(board: Cells | _Game, *, keep_flags: bool = True) -> NDArray[np.uint8]:
    """Return what a player sees of a board: a new array in which every mine is a hidden cell.

    Parameters
    ----------
    board
        A `Game`, or anything that `encode` takes.
    keep_flags
        If False, flags become hidden cells too.

    Returns
    -------
    numpy.ndarray
        A uint8 view, as `probabilities` and `deduce` take it.

    Raises
    ------
    TypeError, ValueError
        As for `encode`.

    Examples
    --------
    >>> decode(view_of(["1M", "1F"]))
    [['1', 'E'], ['1', 'F']]
    >>> decode(view_of(["1M", "1F"], keep_flags=False))
    [['1', 'E'], ['1', 'E']]
    """
    shown: Any = getattr(board, "view", None)  # an array has a method of that name
    view = encode(shown if isinstance(shown, np.ndarray) else cast(Cells, board))
    view[view == Cell.MINE] = Cell.HIDDEN
    if not keep_flags:
        view[view == Cell.FLAG] = Cell.HIDDEN
    return view


@overload
def decode(board: NDArray[np.uint8], *, legend: None = None) -> list[list[str]]: ...
@overload
def decode(board: NDArray[np.uint8], *, legend: Legend) -> list[list[Any]]: ...
def decode(board: NDArray[np.uint8], *, legend: Legend | None = None) -> list[list[Any]]:
    """Convert a uint8 board or view to lists of characters, or of a legend's symbols.

    Parameters
    ----------
    board
        A 2-D uint8 array.
    legend
        A legend as for `encode`, used backwards: each cell is written as the first symbol that
        maps to it. Cells that it leaves out are written as their usual characters.

    Returns
    -------
    list of list
        A character or a symbol for each cell.

    Raises
    ------
    TypeError
        If `board` is not a uint8 array, or `legend` has the wrong type.
    ValueError
        If the board is empty or not 2-D, or has an unknown code, or if the legend would write
        two kinds of cell on it alike.

    Examples
    --------
    >>> decode(np.array([[10, 9], [0, 1]], np.uint8))
    [['E', 'M'], ['B', '1']]
    >>> decode(encode(["B1E"]), legend={"0": "B", ".": "E"})
    [['0', '1', '.']]
    """
    if legend is None:
        return [list(row) for row in text_rows(board)]
    codes, board = legend_codes(legend), checked_board(board)
    symbols = np.array(list(CHARACTERS), object)
    for symbol in reversed(list(legend)):
        symbols[codes[as_symbol(symbol) or ""]] = symbol
    for code, symbol in enumerate(symbols):
        if codes.get(symbol, code) != code and code in board:
            raise ValueError(
                f"the legend uses {symbol!r} for {CHARACTERS[codes[symbol]]}, so it needs another "
                f"symbol for the board's {symbol} cells"
            )
    rows: list[list[Any]] = symbols[board].tolist()
    return rows


def as_board(cells: Cells, legend: Legend | None = None) -> NDArray[np.uint8]:
    """As `encode`, but a uint8 board with no legend is not copied."""
    own = {} if legend is None else legend_codes(legend)
    if isinstance(cells, np.ndarray):
        if cells.dtype == bool:
            return checked_board(np.where(np.asarray(cells, order="C"), Cell.MINE, Cell.HIDDEN))
        if cells.dtype == np.uint8 and not own:
            return checked_board(cells)
        if cells.dtype.kind not in "iuUTO":
            raise TypeError(f"board must hold integers, bools or characters, not {cells.dtype}")
    if isinstance(cells, str):
        raise TypeError("board must be a list of rows, not str: read text with cysweeper.loads")
    if legend is None and not holds_integers(cells):
        return encode_characters(cells)
    symbols, codes = _as_array(cells, own), USUAL_CODES | own
    if symbols.dtype.kind in "iu":
        board = look_up_numbers(symbols, codes)
    else:
        found = [codes.get(symbol, UNKNOWN) for symbol in map(as_symbol, symbols.flat)]  # type: ignore[arg-type]
        board = np.array(found, np.uint8).reshape(symbols.shape)
    if board.max() == UNKNOWN:
        row, col = divmod(int(board.argmax()), board.shape[1])
        raise ValueError(
            f"board has an unknown cell at row {row}, col {col}: "
            f"{reprlib.repr(symbols.item(row, col))}; a legend can say what it means"
        )
    return board


def holds_integers(cells: Any) -> bool:
    """Whether it is an array of integers, or a grid whose first cell is one."""
    if isinstance(cells, np.ndarray) and cells.dtype != object:
        return cells.dtype.kind in "iu"
    try:
        return isinstance(cells[0][0], int | np.integer)
    except (TypeError, LookupError):
        return False


def look_up_numbers(numbers: NDArray[Any], table: dict[str, int]) -> NDArray[np.uint8]:
    """Each number's entry in a table of symbols, or UNKNOWN if it has none."""
    found = np.full(numbers.shape, UNKNOWN, np.uint8)
    # A grid has few different numbers, so a pass for each is quicker than sorting them.
    least, most = np.fmin.reduce(numbers, None).item(), np.fmax.reduce(numbers, None).item()
    for symbol, entry in table.items():
        is_integer = symbol.removeprefix("-").isdecimal() and str(int(symbol)) == symbol
        if is_integer and least <= int(symbol) <= most:
            found -= (numbers == int(symbol)) * np.uint8(UNKNOWN - entry)
    return found


def _as_array(cells: Any, symbols: Iterable[str]) -> NDArray[Any]:
    """A 2-D array of the cells as they were given."""
    if isinstance(cells, list | tuple):
        rows = [[*split_symbols(row, symbols)] if isinstance(row, str) else row for row in cells]
        for index, row in enumerate(rows):
            if not isinstance(row, list | tuple) and np.ndim(row) != 1:
                raise ValueError(f"board must be 2-D, but row {index} is {reprlib.repr(row)}")
            if len(row) != len(rows[0]):
                raise ValueError(
                    f"board is ragged: row {index} has {len(row)} cells, "
                    f"and row 0 has {len(rows[0])}"
                )
        flat = np.fromiter((cell for row in rows for cell in row), object)
        cells = flat.reshape(len(rows), len(rows[0]) if rows else 0)
    if not isinstance(cells, np.ndarray):
        raise TypeError(f"board must be a list of rows, or an array, not {type(cells).__name__}")
    if cells.ndim != 2 or not cells.size:
        cause = "is empty:" if cells.ndim == 2 else "must be 2-D, but"
        raise ValueError(f"board {cause} its shape is {cells.shape}")
    return np.asarray(cells)


def text_rows(board: NDArray[np.uint8]) -> list[str]:
    """Each row as one string."""
    board = checked_board(board)
    text = board.tobytes().translate(_TO_CHARACTERS).decode("ascii")
    cols = board.shape[1]
    return [text[start : start + cols] for start in range(0, len(text), cols)]
