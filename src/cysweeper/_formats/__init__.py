"""Loading and saving boards."""

import contextlib
import errno
import os
import shutil
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from cysweeper._board import encode, text_rows
from cysweeper._codes import Cell
from cysweeper._formats.text import parse_json, parse_text, to_text
from cysweeper.results import Saved

FORMATS = ("text", "json", "mbf")

_MOST_BYTES = 256 << 20
_MBF_HEADER = struct.Struct(">BBH")  # width, height, mines


def load(path: str | os.PathLike[str], *, format: str | None = None) -> NDArray[np.uint8]:
    """Read a board: JSON or MBF by the suffix, and anything else as text.

    What is wrong or ambiguous raises a ValueError that names the line and the cause.

    >>> _ = Path("board.csv").write_text("e,*\\n.,E\\n")
    >>> decode(load("board.csv"))
    [['E', 'M'], ['E', 'E']]
    """
    return load_saved(path, format=format).board


def save(path: str | os.PathLike[str], board: Sequence[Sequence[str]] | NDArray[Any]) -> None:
    """Write a board, or anything that `encode` takes, as .txt, .json or .mbf.

    The file is replaced whole or not at all.

    >>> save("board.txt", encode(["EM", "EE"]))
    >>> Path("board.txt").read_text()
    'EM\\nEE\\n'
    """
    name = os.fsdecode(path)
    formatter = {".txt": format_text, ".json": format_json, ".mbf": _format_mbf}.get(_suffix(path))
    if not formatter:
        raise ValueError(f"{name}: the suffix must be .txt, .json or .mbf")
    data = formatter(encode(board))
    if len(data) > _MOST_BYTES:
        raise ValueError(f"{name}: it would be over 256 MiB, which `load` refuses; use numpy.save")
    try:
        _replace(Path(os.path.realpath(name)), data)
    except OSError as error:
        # Name the file that the caller knows, not the temporary one.
        raise (OSError(error.errno, error.strerror, name) if error.filename else error) from None


def load_all(path: str | os.PathLike[str], *, format: str | None = None) -> list[Saved]:
    """Read every board of a file.

    >>> _ = Path("board.txt").write_text("EM")
    >>> len(load_all("board.txt"))
    1
    """
    return [load_saved(path, format=format)]


def load_saved(path: str | os.PathLike[str], *, format: str | None = None) -> Saved:
    with open(os.fspath(path), "rb") as file:
        return read_one(file, os.fsdecode(path), suffix=_suffix(path), format=format)


def read_all(
    file: BinaryIO, name: str, *, suffix: str | None = None, format: str | None = None
) -> list[Saved]:
    return [read_one(file, name, suffix=suffix, format=format)]


def read_one(
    file: BinaryIO, name: str, *, suffix: str | None = None, format: str | None = None
) -> Saved:
    """With no suffix to go by, as on a pipe, the content tells JSON from text."""
    if format is not None and format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if format is not None:
        suffix = f".{format}"
    try:
        data = _read_all(file)
        if suffix == ".mbf":
            board = _parse_mbf(data)
        else:
            text = to_text(data)
            is_json = suffix == ".json" or (suffix is None and text.lstrip().startswith("["))
            board = parse_json(text) if is_json else parse_text(text)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return Saved(board=board, mines=None, click=None)


def read(file: BinaryIO, name: str, suffix: str | None = None) -> NDArray[np.uint8]:
    return read_one(file, name, suffix=suffix).board


def format_text(board: NDArray[np.uint8]) -> bytes:
    return ("\n".join(text_rows(board)) + "\n").encode()


def format_json(board: NDArray[np.uint8]) -> bytes:
    rows = ('["' + '","'.join(row) + '"]' for row in text_rows(board))
    return ("[" + ",\n ".join(rows) + "]\n").encode()


def _suffix(path: str | os.PathLike[str]) -> str:
    return os.path.splitext(os.fsdecode(path))[1].lower()


def _read_all(file: BinaryIO) -> bytes:
    size = 0
    with contextlib.suppress(OSError):
        size = os.fstat(file.fileno()).st_size
    data = bytearray()
    while max(size, len(data)) <= _MOST_BYTES:  # a pipe or a device tells no size
        if not (chunk := file.read(1 << 20)):
            return bytes(data)
        data += chunk
    raise ValueError("the file is over 256 MiB")


def _replace(path: Path, data: bytes) -> None:
    # Renaming would get round what stops an ordinary write.
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "Not a file that can be written", str(path))
    temporary = path.with_name(f".cysweeper-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _parse_mbf(data: bytes) -> NDArray[np.uint8]:
    if len(data) < _MBF_HEADER.size:
        raise ValueError(f"truncated: the MBF header takes 4 bytes, and there are {len(data)}")
    cols, rows, mines = _MBF_HEADER.unpack_from(data)
    size = _MBF_HEADER.size + 2 * mines
    if len(data) != size:
        cause = "truncated" if len(data) < size else "too long"
        raise ValueError(f"{cause}: {mines} mines take {size} bytes, and there are {len(data)}")
    if not rows or not cols:
        raise ValueError(f"byte 0: the board is empty: {rows}x{cols}")
    board = np.full((rows, cols), Cell.HIDDEN)
    for offset in range(_MBF_HEADER.size, size, 2):
        col, row = data[offset : offset + 2]
        mine = f"byte {offset}: the mine at row {row}, col {col}"
        if row >= rows or col >= cols:
            raise ValueError(f"{mine} is outside the {rows}x{cols} board")
        if board[row, col] == Cell.MINE:
            raise ValueError(f"{mine} is listed twice")
        board[row, col] = Cell.MINE
    return board


def _format_mbf(board: NDArray[np.uint8]) -> bytes:
    rows, cols = board.shape
    if max(rows, cols) > 255:
        raise ValueError(f"MBF holds at most 255x255, and the board is {rows}x{cols}")
    if len(played := np.argwhere((board != Cell.MINE) & (board != Cell.HIDDEN))):
        row, col = played[0]
        raise ValueError(f"MBF holds only mines, and board has progress at row {row}, col {col}")
    mines = np.argwhere(board == Cell.MINE)
    return _MBF_HEADER.pack(cols, rows, len(mines)) + mines[:, ::-1].astype(np.uint8).tobytes()
