"""Loading and saving boards."""

import contextlib
import itertools
import operator
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, BinaryIO, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper._board import as_board
from cysweeper._codes import Cell
from cysweeper._formats import json_lists, text
from cysweeper._formats.replace import replace
from cysweeper._formats.source import NO_LINE, Fault, SeveralBoards, Source, printable
from cysweeper._formats.table import BY_SUFFIX, FORMATS, Writer, read_boards
from cysweeper.results import Saved

__all__ = [
    "FORMATS",
    "format_json",
    "format_text",
    "load",
    "load_all",
    "load_saved",
    "read_all",
    "read_one",
    "save",
]

_MOST_BYTES = 256 << 20


def load(path: str | os.PathLike[str], *, format: str | None = None) -> NDArray[np.uint8]:
    """Read the board in a file.

    Parameters
    ----------
    path
        The file.
    format
        "text", "json", "mbf", "mask", "numbers", "view", "mine", "minesweepr", "rawvf",
        "tatham", "pttacg" or "npy". By default the suffix or the content decides.

    Returns
    -------
    numpy.ndarray
        A new uint8 board or view. A layout loads as a board with all cells hidden.

    Raises
    ------
    ValueError
        If the file is wrong or ambiguous, holds several boards, or is over 256 MiB. The message
        names the line and the cause.
    OSError
        If the file cannot be read.

    Warns
    -----
    UserWarning
        If the file loads, but was probably meant as another format.

    Examples
    --------
    >>> _ = Path("board.csv").write_text("e,*\\n.,E\\n")
    >>> decode(load("board.csv"))
    [['E', 'M'], ['E', 'E']]
    """
    return load_saved(path, format=format).board


def load_all(path: str | os.PathLike[str], *, format: str | None = None) -> list[Saved]:
    """Read every board in a file, with its total of mines and its start cell if it has them.

    Parameters
    ----------
    path, format
        As for `load`.

    Returns
    -------
    list of Saved
        At least one, in the file's order.

    Raises
    ------
    ValueError, OSError
        As for `load`. One bad board fails the whole file.

    Examples
    --------
    >>> _ = Path("fields.txt").write_text("1 2\\n*.\\n2 2\\n..\\n.*\\n0 0\\n")
    >>> [decode(saved.board) for saved in load_all("fields.txt")]
    [[['M', 'E']], [['E', 'E'], ['E', 'M']]]
    """
    with open(os.fspath(path), "rb") as file:
        return read_all(file, os.fsdecode(path), suffix=_suffix(path), format=format)


def save(
    path: str | os.PathLike[str],
    board: Sequence[Sequence[str]] | NDArray[Any],
    *,
    mines: SupportsIndex | None = None,
) -> None:
    """Write a board. The file is replaced whole or not at all.

    Parameters
    ----------
    path
        Its suffix chooses the format: .txt, .json, .mbf, .npy or .mine.
    board
        Anything that `encode` takes. For .mbf it must have no progress, and for .mine it must
        be a view.
    mines
        The total on the board. Only .mine stores it, and needs it.

    Raises
    ------
    TypeError
        If `board` or `mines` has the wrong type.
    ValueError
        If the board is bad, the format cannot hold it or `mines`, or the file would be over
        256 MiB.
    OSError
        If the file cannot be written.

    Warns
    -----
    UserWarning
        If `board` is a uint8 array of 0s and 1s, which are open cells and not a layout.

    Examples
    --------
    >>> save("board.txt", encode(["EM", "EE"]))
    >>> Path("board.txt").read_text()
    'EM\\nEE\\n'
    >>> save("position.mine", ["B1E", "B1E"], mines=1)
    >>> Path("position.mine").read_text()
    '3x2x1\\n01H\\n01H\\n'
    """
    name = printable(os.fsdecode(path))
    writer = _writer(name)
    # The shape alone refuses a board that is too large, before any cell is read.
    if (shape := _claimed_shape(board)) and writer.size(*shape) > _MOST_BYTES:
        raise ValueError(f"{name}: it would be over 256 MiB, which `load` refuses; use numpy.save")
    codes = as_board(board)
    total = _total(name, writer, codes, mines)
    is_layout = isinstance(board, np.ndarray) and board.dtype == bool
    grid = codes == Cell.MINE if is_layout and writer.keeps_layouts else codes
    blocks = writer.write(grid, total) if writer.needs_mines else writer.write(grid)
    first = next(blocks)
    if isinstance(board, np.ndarray) and board.dtype == np.uint8 and codes.max() == 1:
        _warn(
            f"{name}: the 0s and 1s of a uint8 array are open cells, so no mine is saved; "
            "if 1 is a mine, pass board.astype(bool)"
        )
    replace(os.fsdecode(path), itertools.chain([first], blocks))


def load_saved(path: str | os.PathLike[str], *, format: str | None = None) -> Saved:
    with open(os.fspath(path), "rb") as file:
        return read_one(file, os.fsdecode(path), suffix=_suffix(path), format=format)


def read_all(
    file: BinaryIO, name: str, *, suffix: str | None = None, format: str | None = None
) -> list[Saved]:
    return _read(file, name, suffix, format, only_one=False)


def read_one(
    file: BinaryIO, name: str, *, suffix: str | None = None, format: str | None = None
) -> Saved:
    return _read(file, name, suffix, format, only_one=True)[0]


def format_text(board: NDArray[np.uint8]) -> bytes:
    return b"".join(text.write(board))


def format_json(board: NDArray[np.uint8]) -> bytes:
    return b"".join(json_lists.write(board))


def _suffix(path: str | os.PathLike[str]) -> str:
    return os.path.splitext(os.fsdecode(path))[1].lower()


def _read(
    file: BinaryIO, name: str, suffix: str | None, format: str | None, only_one: bool
) -> list[Saved]:
    if format is not None and not (isinstance(format, str) and format in FORMATS):
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    name = printable(name)
    source = Source(_content(file, name), format, only_one)
    try:
        boards = read_boards(source, suffix)
        for saved in boards:
            _check_record(saved)
    except (ValueError, SeveralBoards) as error:
        where = ""
        if isinstance(error, Fault | SeveralBoards) and error.at != NO_LINE:
            line = source.text.count(b"\n", 0, error.at) + 1
            where = f"line {line}: "
        raise ValueError(printable(f"{name}: {where}{error}")) from None
    for doubt in source.doubts:
        _warn(f"{name}: {doubt}")
    return boards


def _content(file: BinaryIO, name: str) -> bytes:
    size = 0  # a pipe or a device tells none
    with contextlib.suppress(OSError):
        size = os.fstat(file.fileno()).st_size
    blocks: list[bytes] = []
    total = 0
    while max(size, total) <= _MOST_BYTES:
        if not (block := file.read(max(size - total, 1 << 16))):
            return b"".join(blocks)
        blocks.append(block)
        total += len(block)
    raise ValueError(f"{name}: the file is over 256 MiB")


def _check_record(saved: Saved) -> None:
    rows, cols = saved.board.shape
    if saved.mines is not None:
        _check_total(saved.mines, saved.board)
    if saved.click and not (0 <= saved.click[0] < rows and 0 <= saved.click[1] < cols):
        row, col = saved.click
        raise ValueError(f"the start at row {row}, col {col} is outside the {rows}x{cols} board")


def _check_total(mines: int, board: NDArray[np.uint8]) -> None:
    if not 0 <= mines <= board.size:
        shown = mines if abs(mines) < 1 << 64 else "so many"
        raise ValueError(f"mines must be from 0 to the {board.size} cells, not {shown}")


def _writer(name: str) -> Writer:
    writers = {suffix: entry.writer for suffix, entry in BY_SUFFIX.items() if entry.writer}
    if _suffix(name) not in writers:
        raise ValueError(f"{name}: the suffix must be one of {', '.join(writers)}")
    return writers[_suffix(name)]


def _claimed_shape(board: Any) -> tuple[int, int] | None:
    """None for what is no grid, which `as_board` will explain."""
    if isinstance(board, np.ndarray):
        return (board.shape[0], board.shape[1]) if board.ndim == 2 else None
    with contextlib.suppress(TypeError, LookupError):
        return len(board), len(board[0])
    return None


def _total(
    name: str, writer: Writer, board: NDArray[np.uint8], mines: SupportsIndex | None
) -> int | None:
    if mines is None:
        if writer.needs_mines:
            raise ValueError(f"{name}: this format needs mines, the total on the board")
        return None
    try:
        total = operator.index(mines)
    except TypeError:
        raise TypeError(f"mines must be an integer, not {type(mines).__name__}") from None
    _check_total(total, board)
    if not writer.needs_mines:
        shown = np.count_nonzero(board == Cell.MINE) + np.count_nonzero(board == Cell.EXPLODED)
        if total != shown:
            raise ValueError(
                f"{name}: the board shows {shown} mines, and only .mine can store mines={total}"
            )
    return total


def _warn(message: str) -> None:
    """Blame the first caller outside this module."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals is globals():
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)
