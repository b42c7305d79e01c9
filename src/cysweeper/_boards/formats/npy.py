"""NumPy's .npy files. A pickle in one is never loaded."""

import dataclasses
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.characters import UNKNOWN, encode, look_up_numbers
from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.possible import to_boards
from cysweeper._boards.formats.source import BLOCK, MOST_BOARDS, TOO_MANY, Grid, Source
from cysweeper._boards.formats.symbols import Fault, Symbols, UnknownSymbol
from cysweeper.results import Saved


def recognises(source: Source) -> bool:
    return source.data.startswith(np.lib.format.MAGIC_PREFIX)


def read(source: Source) -> list[Saved]:
    stack = _stack(source)
    if len(stack) > MOST_BOARDS:
        raise Fault(TOO_MANY)
    arrays = source.collect(stack)
    is_spelled = source.format not in (None, "npy") or source.legend is not None
    # Bytes that are only 0s and 1s are a mask, since no game shows such a board.
    if stack.dtype == bool or (stack.dtype == np.uint8 and not is_spelled and stack.max() != 1):
        return [Saved(board=encode(array), mines=None, click=None) for array in arrays]
    source = dataclasses.replace(source, allows_codes=True)
    numeric, marks = stack.dtype.kind != "U", _marks(source.symbols, stack)
    grids = [Grid(bytearray(each.data), stack.shape[2], numeric=numeric) for each in marks]
    for grid in grids:
        grid.as_saved = not numeric and grid.has_only(CHARACTERS)
    return to_boards(source, grids)


def write(grid: NDArray[Any]) -> Iterator[bytes]:
    if grid.dtype == np.uint8 and grid.max() == 1:  # as bytes it would load as a mask
        grid = np.array(list(CHARACTERS))[grid]
    header = io.BytesIO()
    fields = {"descr": grid.dtype.str, "fortran_order": False, "shape": grid.shape}
    np.lib.format.write_array_header_1_0(header, fields)
    yield header.getvalue()
    height = max(BLOCK // grid.shape[1], 1)
    for start in range(0, len(grid), height):
        yield grid[start : start + height].tobytes()


def _stack(source: Source) -> NDArray[Any]:
    file = io.BytesIO(source.data)
    try:
        array = np.lib.format.read_array(file, allow_pickle=False)
    except Exception as error:  # NumPy parses the header as Python, which can fail in many ways
        raise Fault(f"the .npy file is cut short, damaged or a pickle: {error!s:.99}") from None
    if file.read(1):
        raise Fault(f"too long: more follows the array of shape {array.shape}")
    if array.dtype.kind not in "biufU" or not array.itemsize:
        raise Fault(f"the array must hold numbers, bools or characters, but it has {array.dtype}")
    if array.ndim not in (2, 3) or not array.size:
        raise Fault(f"the array must be a grid or a stack of them, but its shape is {array.shape}")
    if array.dtype.kind == "U" and array.ravel().view(array.dtype.str[0] + "u4").max() > 0x10FFFF:
        raise Fault("the array has a character that is not Unicode")
    return array if array.ndim == 3 else array[None]


def _marks(symbols: Symbols, stack: NDArray[Any]) -> NDArray[np.uint8]:
    if stack.dtype.kind == "U":
        blocks = (stack.flat[at : at + BLOCK].tolist() for at in range(0, stack.size, BLOCK))
        marks = "".join(map(symbols.of_fields, blocks))
        return np.frombuffer(marks.encode(), np.uint8).reshape(stack.shape)
    found = look_up_numbers(stack, {symbol: ord(mark) for symbol, mark in symbols.items()})
    if found.max() == UNKNOWN:
        at = np.unravel_index(found.argmax(), stack.shape)
        raise UnknownSymbol(str(stack[at]).removesuffix(".0"), f" at row {at[1]}, col {at[2]}")
    return found
