"""NumPy's .npy files. The header is read here, so that nothing is evaluated or unpickled."""

import io
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper._board import encode
from cysweeper._formats.source import BLOCK, NO_LINE, Source
from cysweeper._formats.spellings import MINUS_ONE, SPELLINGS, Grid, spelling_of, to_boards
from cysweeper.results import Saved

_MAGIC = b"\x93NUMPY"
_HEADER_SIZE = 128  # of what `write` writes
_DTYPE = re.compile(rb"""['"]descr['"]: *['"]([<>|=]?(?:b1|[iu][1248]|f[248]|U1))['"]""")
_ORDER = re.compile(rb"""['"]fortran_order['"]: *(True|False)""")
_SHAPE = re.compile(rb"""['"]shape['"]: *\(([0-9L, ]{0,100})\)""")
_TO_CHARACTERS = b"0123456789".ljust(255) + MINUS_ONE  # from int8


def recognises(source: Source) -> bool:
    return source.data.startswith(_MAGIC)


def read(source: Source) -> list[Saved]:
    stack = _stack(source)
    arrays = source.collect(stack)
    is_board = stack.dtype.kind == "U" or stack.dtype == np.uint8
    if stack.dtype == bool or (is_board and source.format not in SPELLINGS):
        if stack.dtype == np.uint8 and source.format is None and stack.max() == 1:
            source.doubts.append(
                'its 0s and 1s were read as open cells: pass format="mask" if 1 is a mine, '
                'or format="npy"'
            )
        return [Saved(board=encode(array), mines=None, click=None) for array in arrays]
    grids = list(map(_to_grid, arrays))
    name = spelling_of(source, grids)
    for grid in grids:
        if grid.cells.translate(None, SPELLINGS[name].characters):
            raise ValueError(f"as format={name!r}, its cells must be {SPELLINGS[name].legend}")
    return to_boards(source, grids, name)


def size(rows: int, cols: int) -> int:
    return _HEADER_SIZE + rows * cols


def write(grid: NDArray[Any]) -> Iterator[bytes]:
    header = io.BytesIO()
    fields = {"descr": grid.dtype.str, "fortran_order": False, "shape": grid.shape}
    np.lib.format.write_array_header_1_0(header, fields)
    yield header.getvalue()
    height = max(BLOCK // grid.shape[1], 1)
    for start in range(0, len(grid), height):
        yield grid[start : start + height].tobytes()


def _stack(source: Source) -> NDArray[Any]:
    data = source.data
    if not recognises(source):
        raise ValueError("it does not start as a .npy file does")
    start = 10 if data[6:7] == b"\1" else 12  # the header's length grew in version 2
    end = start + int.from_bytes(data[8:start], "little")
    if len(data) < end:
        raise ValueError("truncated: the .npy header is not whole")
    dtype, order, sizes = (each.search(data, start, end) for each in (_DTYPE, _ORDER, _SHAPE))
    if not order or not sizes:
        raise ValueError("the .npy header is damaged")
    if not dtype:
        pickled = data.find(b"|O", start, end) >= 0
        found = "Python objects, and a pickle is never loaded" if pickled else "some other dtype"
        raise ValueError(f"the array must hold uint8, bool, U1 or numbers, but it has {found}")
    shape = tuple(map(int, re.findall(rb"[0-9]+", sizes[1])))
    if len(shape) not in (2, 3) or 0 in shape:
        raise ValueError(f"the array must be a grid or a stack of grids, but its shape is {shape}")
    kind = np.dtype(dtype[1].decode())
    needed = end + math.prod(shape) * kind.itemsize
    if len(data) != needed:
        cause = "truncated" if len(data) < needed else "too long"
        raise ValueError(f"{cause}: shape {shape} takes {needed} bytes, and there are {len(data)}")
    array = np.ndarray(shape, kind, data, end, order="F" if order[1] == b"True" else "C")
    if kind.kind == "U" and array.view(kind.str.replace("U1", "u4")).max() > 127:
        raise ValueError("the array has a character that is no cell")
    return array if array.ndim == 3 else array[None]


def _to_grid(array: NDArray[Any]) -> Grid:
    if array.dtype.kind == "U":
        return Grid(bytearray(array.astype("S1").tobytes()), array.shape[1], at=NO_LINE)
    with np.errstate(invalid="ignore"):
        numbers = array.astype(np.int8)
        wrong = (numbers != array) | (array < -1) | (array > 9)
    if wrong.any():
        row, col = divmod(int(wrong.argmax()), array.shape[1])
        raise ValueError(
            f"row {row}, col {col} is {array[row, col]}: a mask or numbers go from -1 to 9, and "
            "a board of codes must have dtype uint8"
        )
    del wrong
    cells = bytearray(numbers.tobytes().translate(_TO_CHARACTERS))
    return Grid(cells, array.shape[1], at=NO_LINE, numeric=True)
