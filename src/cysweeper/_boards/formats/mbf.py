"""MBF: the size of a layout, and the position of each mine."""

import json
import struct
from collections.abc import Iterator

import numpy as np

from cysweeper._boards.codes import Cell
from cysweeper._boards.formats.source import Codes, Source
from cysweeper.results import Saved

_HEADER = struct.Struct(">BBH")  # width, height, mines


def recognises(source: Source) -> bool:
    """It has no magic number, but no UTF-8 text has just the right length and distinct pairs."""
    try:
        return json.detect_encoding(source.data).startswith("utf-8") and bool(read(source))
    except ValueError:
        return False


def read(source: Source) -> list[Saved]:
    data = source.data
    if len(data) < _HEADER.size:
        raise ValueError(f"truncated: the MBF header takes 4 bytes, and there are {len(data)}")
    cols, rows, mines = _HEADER.unpack_from(data)
    size = _HEADER.size + 2 * mines
    if len(data) != size:
        cause = "truncated" if len(data) < size else "too long"
        raise ValueError(f"{cause}: {mines} mines take {size} bytes, and there are {len(data)}")
    if not rows or not cols:
        raise ValueError(f"byte 0: the board is empty: {rows}x{cols}")
    board = np.full((rows, cols), Cell.HIDDEN)
    for offset in range(_HEADER.size, size, 2):
        col, row = data[offset : offset + 2]
        if (outside := row >= rows or col >= cols) or board[row, col] == Cell.MINE:
            cause = f"outside the {rows}x{cols} board" if outside else "listed twice"
            raise ValueError(f"byte {offset}: the mine at row {row}, col {col} is {cause}")
        board[row, col] = Cell.MINE
    return [Saved(board=board, mines=mines, click=None)]


def size(rows: int, cols: int) -> int:
    """The most bytes that a board of this shape takes."""
    if max(rows, cols) > 255:
        raise ValueError(f"MBF holds at most 255x255, and the board is {rows}x{cols}")
    return _HEADER.size + 2 * rows * cols


def write(board: Codes) -> Iterator[bytes]:
    if len(played := np.argwhere((board != Cell.MINE) & (board != Cell.HIDDEN))):
        row, col = played[0]
        raise ValueError(f"MBF holds only mines, and board has progress at row {row}, col {col}")
    mines = np.argwhere(board == Cell.MINE)
    yield _HEADER.pack(board.shape[1], len(board), len(mines))
    yield mines[:, ::-1].astype(np.uint8).tobytes()
