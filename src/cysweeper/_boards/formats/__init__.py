"""Loading and saving boards.

`table` picks the module that reads a file. Readers of text, JSON and arrays first find a `Grid`
of `symbols`, whose meaning is then the first in which the board is `possible`.
"""

import contextlib
import io
import itertools
import operator
import os
from collections.abc import Iterable
from typing import Any, BinaryIO, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.characters import Cells, as_board, holds_integers
from cysweeper._boards.codes import Cell, Legend, legend_codes
from cysweeper._boards.formats.advice import advice
from cysweeper._boards.formats.possible import shows_every_mine
from cysweeper._boards.formats.replace import check_replace, replace
from cysweeper._boards.formats.source import MOST_BYTES, Source, printable
from cysweeper._boards.formats.symbols import NO_LINE, Fault
from cysweeper._boards.formats.table import FORMATS, WRITERS, read_boards
from cysweeper._core.base.checks import checked_click
from cysweeper.results import Saved

_Path = str | os.PathLike[str]


def load(
    path: _Path, *, format: str | None = None, legend: Legend | None = None
) -> NDArray[np.uint8]:
    """Read the board in a file. It loads if exactly one reading of it is a possible board.

    Parameters
    ----------
    path
        The file.
    format
        "text", "json", "mbf", "mask", "numbers", "view", "mine", "minesweepr", "rawvf",
        "tatham", "pttacg" or "npy". By default the suffix or the content decides.
    legend
        A dict from the file's own symbols to cells, as for `encode`: ``{"*": "E", -1: "F"}``.
        With a `format`, or a legend that names every symbol, the numbers are not checked.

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

    Examples
    --------
    >>> _ = Path("board.csv").write_text("e,*\\n.,E\\n")
    >>> decode(load("board.csv"))
    [['E', 'M'], ['E', 'E']]
    """
    return read_file(path, format, legend, one=True)[0].board


def loads(
    text: str | bytes, *, format: str | None = None, legend: Legend | None = None
) -> NDArray[np.uint8]:
    """Read the board in a string, or in bytes, as `load` reads a file.

    The keywords, the result and the errors are those of `load`.

    Examples
    --------
    >>> decode(loads("0 1 .\\n0 1 ."))
    [['B', '1', 'E'], ['B', '1', 'E']]
    >>> decode(loads("1*\\n!*", legend={"*": "E", "!": "F"}))
    [['1', 'E'], ['F', 'E']]
    """
    if not isinstance(text, str | bytes | bytearray | memoryview):
        raise TypeError(f"text must be a string or bytes, not {type(text).__name__}")
    data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
    return read_stream(io.BytesIO(data), "text", "", format, legend, one=True)[0].board


def load_all(
    path: _Path, *, format: str | None = None, legend: Legend | None = None
) -> list[Saved]:
    """Read every board in a file, with its total of mines and its start cell if it has them.

    The arguments and the errors are those of `load`. The result is a list of up to a million
    `Saved` records, in the file's order. One bad board fails the whole file.

    Examples
    --------
    >>> _ = Path("fields.txt").write_text("1 2\\n*.\\n2 2\\n..\\n.*\\n0 0\\n")
    >>> [decode(saved.board) for saved in load_all("fields.txt")]
    [[['M', 'E']], [['E', 'E'], ['E', 'M']]]
    """
    return read_file(path, format, legend, one=False)


def save(
    path: _Path,
    board: Cells,
    *,
    mines: SupportsIndex | None = None,
    click: Iterable[SupportsIndex] | None = None,
) -> None:
    """Write a board. The file is replaced whole or not at all.

    Parameters
    ----------
    path
        Its suffix chooses the format: .txt, .csv, .json, .mbf, .npy or .mine.
    board
        Anything that `encode` takes. For .mbf it must have no progress, and for .mine it must
        be a view.
    mines
        The total number of mines. A .mine file needs it, and .json stores it.
    click
        The ``(row, col)`` to start from. Only .json stores it.

    Raises
    ------
    TypeError
        If an argument has the wrong type.
    IndexError
        If `click` is outside the board.
    ValueError
        If the board is bad, the format cannot hold it or `mines` or `click`, or the file would
        be over 256 MiB. Also if `board` is only the integers 0 and 1: pass a layout as bool.
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> save("board.txt", encode(["EM", "EE"]))
    >>> Path("board.txt").read_text()
    'EM\\nEE\\n'
    >>> save("position.mine", ["B1E", "B1E"], mines=1)
    >>> Path("position.mine").read_text()
    '3x2x1\\n01H\\n01H\\n'
    """
    name, suffix = printable(os.fsdecode(path)), _suffix(path)
    # The shape alone refuses a board that is too large, before any cell is read.
    check_save(path, _claimed_shape(board), click=click)
    codes = as_board(board)
    if holds_integers(board) and codes.max() == 1:
        raise ValueError(
            f"{name}: the integers 0 and 1 are open cells, so no mine would be saved: "
            "if 1 is a mine, pass np.array(board, bool)"
        )
    start = None if click is None else checked_click(click, *codes.shape)
    stored = {"mines": _stored_total(name, suffix, codes, mines), "click": start}
    write, extras = WRITERS[suffix][1], {key: it for key, it in stored.items() if it is not None}
    is_layout = isinstance(board, np.ndarray) and board.dtype == bool
    blocks = write(codes == Cell.MINE if is_layout and suffix == ".npy" else codes, **extras)
    first = next(blocks)  # a writer refuses a board before it yields anything
    replace(os.fsdecode(path), itertools.chain([first], blocks))


def check_save(path: _Path, shape: tuple[int, int], *, click: object = None) -> None:
    """Raise what `save` would for any board of that shape, and write nothing."""
    name, suffix = printable(os.fsdecode(path)), _suffix(path)
    if suffix not in WRITERS:
        raise ValueError(f"{name}: the suffix must be one of {', '.join(WRITERS)}")
    if WRITERS[suffix][0](*shape) > MOST_BYTES:
        raise ValueError(f"{name}: it would be over 256 MiB, which `load` refuses; use numpy.save")
    if click is not None and suffix != ".json":
        raise ValueError(f"{name}: only .json can store the cell to start from")
    check_replace(os.fsdecode(path))


def read_file(path: _Path, format: str | None, legend: Legend | None, one: bool) -> list[Saved]:
    with open(os.fspath(path), "rb") as file:
        return read_stream(file, os.fsdecode(path), _suffix(path), format, legend, one)


def read_stream(
    file: BinaryIO, name: str, suffix: str, format: str | None, legend: Legend | None, one: bool
) -> list[Saved]:
    if format is not None and not (isinstance(format, str) and format in FORMATS):
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    source = Source(b"", format, None if legend is None else legend_codes(legend), one)
    size = 0  # a pipe or a device has none
    with contextlib.suppress(OSError):
        size = os.fstat(file.fileno()).st_size
    try:
        source.data = file.read(-1 if size else MOST_BYTES + 1) if size <= MOST_BYTES else b""
        if max(size, len(source.data)) > MOST_BYTES:
            raise ValueError("the file is over 256 MiB")
        return [_checked(saved) for saved in read_boards(source, suffix)]
    except ValueError as error:
        cause = f"{error}{advice(source, error, lambda trial: read_boards(trial, suffix))}"
        if isinstance(error, Fault) and error.at != NO_LINE:
            line = source.text.count("\n", 0, error.at) + 1 + error.below
            cause = f"line {line}: {cause}"
        raise ValueError(printable(f"{name}: {cause}")) from None


def _suffix(path: _Path) -> str:
    return os.path.splitext(os.fsdecode(path))[1].lower()


def _checked(saved: Saved) -> Saved:
    (rows, cols), (row, col), mines = saved.board.shape, saved.click or (0, 0), saved.mines or 0
    if not 0 <= mines <= rows * cols:
        shown = mines if abs(mines) < 1 << 64 else "so many"
        raise ValueError(f"mines must be from 0 to the {rows * cols} cells, not {shown}")
    if not (0 <= row < rows and 0 <= col < cols):
        raise ValueError(f"the start at row {row}, col {col} is outside the {rows}x{cols} board")
    return saved


def _claimed_shape(board: Any) -> tuple[int, int]:
    """The shape, without reading any cell. `as_board` refuses what has none."""
    with contextlib.suppress(TypeError, LookupError):
        return len(board), len(board[0])
    return 1, 1


def _stored_total(name: str, suffix: str, board: NDArray[np.uint8], mines: Any) -> int | None:
    """Check the total, and return it if the format stores it."""
    if mines is None and suffix == ".mine":
        raise ValueError(f"{name}: this format needs mines, the total on the board")
    if mines is None:
        return None
    if not isinstance(mines, SupportsIndex):
        raise TypeError(f"mines must be an integer, not {type(mines).__name__}")
    _checked(Saved(board=board, mines=(total := operator.index(mines)), click=None))
    shown = sum(np.count_nonzero(board == it) for it in (Cell.MINE, Cell.EXPLODED, Cell.KNOWN_MINE))
    if total != shown and suffix != ".mine" and (suffix != ".json" or shows_every_mine(board)):
        hint = "a view's total can be stored in .json or .mine"
        raise ValueError(f"{name}: the board shows {shown} mines, not {total}; {hint}")
    return total if suffix in (".json", ".mine") else None
