"""NumPy's .npy files. A pickle in one is never loaded."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.characters import UNKNOWN, encode, look_up_numbers
from cysweeper._boards.formats.source import BLOCK, Grid, Source
from cysweeper._boards.formats.spellings import to_boards
from cysweeper._boards.formats.symbols import SPELLINGS, UnknownSymbol
from cysweeper.results import Saved


def recognises(source: Source) -> bool:
    return source.data.startswith(np.lib.format.MAGIC_PREFIX)


def read(source: Source) -> list[Saved]:
    stack = _stack(source)
    arrays = source.collect(stack)
    is_spelled = source.format in SPELLINGS or source.legend is not None
    if stack.dtype == bool or (stack.dtype.str[1:] in ("u1", "U1") and not is_spelled):
        if stack.dtype == np.uint8 and stack.max() == 1:
            source.doubts.append(
                'its 0s and 1s were read as open cells: pass format="mask" if 1 is a mine, '
                'or format="npy"'
            )
        return [Saved(board=encode(array), mines=None, click=None) for array in arrays]
    return to_boards(source, [_to_grid(source, array) for array in arrays])


def write(grid: NDArray[Any]) -> Iterator[bytes]:
    header = io.BytesIO()
    fields = {"descr": grid.dtype.str, "fortran_order": False, "shape": grid.shape}
    np.lib.format.write_array_header_1_0(header, fields)
    yield header.getvalue()
    height = max(BLOCK // grid.shape[1], 1)
    for start in range(0, len(grid), height):
        yield grid[start : start + height].tobytes()


def _stack(source: Source) -> NDArray[Any]:
    """The file's grids as a 3-D array that shares its memory, so nothing is allocated."""
    data, file, npy = source.data, io.BytesIO(source.data), np.lib.format
    if not recognises(source):
        raise ValueError("it does not start as a .npy file does")
    try:
        is_old = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0
        shape, is_fortran, dtype = read_header(file)
    except Exception:  # NumPy parses the header as Python, which can fail in many ways
        raise ValueError("the .npy header is truncated or damaged") from None
    if dtype.kind not in "biufU" or not dtype.itemsize:
        found = "Python objects, and a pickle is never loaded" if dtype.hasobject else dtype
        raise ValueError(f"the array must hold numbers, bools or characters, but it has {found}")
    if len(shape) not in (2, 3) or min(shape) < 1 or bool in map(type, shape):
        raise ValueError(f"the array must be a grid or a stack of grids, but its shape is {shape}")
    needed = file.tell() + math.prod(shape) * dtype.itemsize
    if len(data) != needed:
        cause = "truncated" if len(data) < needed else "too long"
        raise ValueError(f"{cause}: shape {shape} takes {needed} bytes, and there are {len(data)}")
    if dtype.kind == "U":
        points = np.frombuffer(data, dtype.str[0] + "u4", offset=file.tell())
        if points.max() > 0x10FFFF:
            raise ValueError("the array has a character that is not Unicode")
    array = np.ndarray(shape, dtype, data, file.tell(), order="F" if is_fortran else "C")
    return array if array.ndim == 3 else array[None]


def _to_grid(source: Source, array: NDArray[Any]) -> Grid:
    if array.dtype.kind == "U":
        cells = source.symbols.of_fields(array.ravel().tolist())
        return Grid(bytearray(cells.encode()), array.shape[1])
    found = look_up_numbers(array, {symbol: ord(cell) for symbol, cell in source.symbols.items()})
    if found.max() == UNKNOWN:
        row, col = divmod(int(found.argmax()), array.shape[1])
        raise UnknownSymbol(str(array[row, col]).removesuffix(".0"), f" at row {row}, col {col}")
    return Grid(bytearray(found.data), array.shape[1], numeric=True)
