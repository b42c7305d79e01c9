"""Checks on arguments, with messages that name the argument, the place and the value."""

import math
import reprlib
from itertools import islice

import numpy as np

from cpython.buffer cimport PyObject_CheckBuffer
from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.object cimport PyObject

from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.codes cimport LAST_CODE

from cysweeper.results import CellArray


cdef extern from "Python.h":
    # With no exception to raise, an integer that is too large is clamped.
    Py_ssize_t clamped_index "PyNumber_AsSsize_t"(object value, PyObject* error) except? -1

cdef extern from "numpy/arrayobject.h":
    object PyArray_New(
        type kind, int ndim, cnp.npy_intp* shape, int dtype, cnp.npy_intp* strides, void* data,
        int itemsize, int flags, PyObject* parent
    )

cnp.import_array()


cdef str show(object value):
    """A repr that stays short, even for an integer too long for Python to print."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"an integer of {value.bit_length()} bits"
    return reprlib.repr(value)


cdef object as_integer(object value, str name):
    """An int. `__index__` can resize a board, so call this before looking at the board."""
    try:
        return PyNumber_Index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {show(value)}") from None


cdef Py_ssize_t as_index(object value, str name) except? -1:
    """An integer, clamped so that a huge one fails the range check that follows."""
    return clamped_index(value if PyIndex_Check(value) else as_integer(value, name), NULL)


cdef int read_position(
    object row, object col, Py_ssize_t rows, Py_ssize_t cols, Position* position
) except -1:
    position.row, position.col = as_index(row, "row"), as_index(col, "col")
    if not (0 <= position.row < rows and 0 <= position.col < cols):
        raise IndexError(
            f"row {show(as_integer(row, 'row'))}, col {show(as_integer(col, 'col'))} "
            f"is outside the {rows}x{cols} board"
        )
    return 0


cdef Position read_cell(object pair, str name, Py_ssize_t rows, Py_ssize_t cols) except *:
    cdef Position position
    row, col = as_pair(pair, name)
    read_position(row, col, rows, cols, &position)
    return position


cdef Py_ssize_t as_count(object value, str name, Py_ssize_t least) except -1:
    cdef Py_ssize_t count = as_index(value, name)
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {show(value)}")
    return count


cdef int as_choice(object value, str name, tuple choices) except -1:
    """The index of `value` among the choices."""
    if isinstance(value, str) and value in choices:
        return choices.index(value)
    most = ", ".join(map(repr, choices[:len(choices) - 1]))
    raise ValueError(f"{name} must be {most} or {choices[len(choices) - 1]!r}, not {show(value)}")


cdef int check_total_cells(Py_ssize_t count, Py_ssize_t size) except -1:
    if are_too_many_cells(count, size):
        # A size too large for a C integer has been clamped.
        least = "at least " if max(count, size) == PY_SSIZE_T_MAX else ""
        raise ValueError(
            f"{least}{count} x {size} cells is more than the limit of 2**{CELL_BITS}"
        )
    return 0


cdef tuple as_pair(object pair, str name):
    cdef tuple items
    if type(pair) is tuple or type(pair) is list:
        items = tuple(pair)
    elif isinstance(pair, (set, frozenset, dict)) or not np.iterable(pair):
        raise TypeError(f"{name} must be a (row, col) pair, not {show(pair)}")
    else:
        items = tuple(islice(pair, 3))
    if len(items) != 2:
        raise ValueError(f"{name} must be a (row, col) pair, not {show(pair)}")
    return items


cdef cnp.ndarray as_grid(object value, str name, int dtype):
    cdef cnp.ndarray grid = as_array(value, name, dtype)
    check_shape(grid, name)
    return grid


cdef cnp.ndarray as_views(object value, str name):
    """One view, or a stack of them with any number of axes. Its codes are not checked."""
    cdef cnp.ndarray views = as_array(value, name, cnp.NPY_UINT8)
    if views.ndim < 2 or not views.shape[views.ndim - 2] or not views.shape[views.ndim - 1]:
        fault = "must be 2-D, or a stack" if views.ndim < 2 else "is empty"
        raise ValueError(f"{name} {fault}: its shape is {(<object>views).shape}")
    return views


cdef cnp.ndarray as_array(object value, str name, int dtype):
    """An array of the given type, sharing the memory of an array or any other buffer."""
    cdef cnp.ndarray grid
    if cnp.PyArray_Check(value):
        grid = value
    elif PyObject_CheckBuffer(value):
        grid = np.asarray(memoryview(value))
    else:
        raise TypeError(
            f"{name} must be a 2-D {cnp.PyArray_DescrFromType(dtype)} array, "
            f"not {type(value).__name__}{conversion_advice(value, name, dtype)}"
        )
    if cnp.PyArray_TYPE(grid) != dtype:
        raise TypeError(
            f"{name} must have dtype {cnp.PyArray_DescrFromType(dtype)}, not {grid.dtype}"
            f"{conversion_advice(value, name, dtype)}"
        )
    return grid


cdef str conversion_advice(object value, str name, int dtype):
    """The end of an error message, naming the call that makes a uint8 grid of `value`."""
    if dtype != cnp.NPY_UINT8 or value is None:
        return ""
    if isinstance(value, (str, bytes)):
        return ": read text with cysweeper.loads(text)"
    function = "view_of" if name.startswith("view") else "encode"
    return f": convert it with cysweeper.{function}({name})"


cdef int check_shape(cnp.ndarray grid, str name) except -1:
    if grid.ndim != 2:
        raise ValueError(f"{name} must be 2-D, but its shape is {(<object>grid).shape}")
    if grid.shape[0] == 0 or grid.shape[1] == 0:
        raise ValueError(f"{name} is empty: its shape is {(<object>grid).shape}")
    return 0


cdef int check_writable(cnp.ndarray board) except -1:
    if not cnp.PyArray_ISONESEGMENT(board) and overlaps_itself(board):
        raise ValueError(
            f"board overlaps itself (strides {(<object>board).strides}): pass a copy"
        )
    if not cnp.PyArray_ISWRITEABLE(board):
        raise ValueError("board is read-only: pass a copy")
    return 0


cdef bint overlaps_itself(cnp.ndarray board) except -1:
    cdef Py_ssize_t rows = board.shape[0], cols = board.shape[1], size = cnp.PyArray_ITEMSIZE(board)
    cdef Py_ssize_t down = abs(board.strides[0]), across = abs(board.strides[1])
    if rows == 1 or cols == 1:
        return (rows > 1 and down < size) or (cols > 1 and across < size)
    if down < size or across < size:
        return True
    if down >= (cols - 1) * across + size or across >= (rows - 1) * down + size:
        return False
    # Rows interleave. The nearest two cells at one address are this many rows and columns apart.
    cdef Py_ssize_t unit = math.gcd(down, across)
    return unit < size or (across // unit < rows and down // unit < cols)


cdef object unknown_cell(str name, Py_ssize_t row, Py_ssize_t col, object found):
    return ValueError(f"{name} has an unknown cell at row {row}, col {col}: {show(found)}")


cdef cnp.ndarray as_integers(object values, str name):
    """An array of integers. Unlike NumPy's cast, it refuses floats and bools, and never wraps."""
    cdef cnp.ndarray array
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} is ragged: {show(values)}") from None
    if cnp.PyArray_ISUNSIGNED(array) and array.itemsize == 8:
        return np.asarray(np.minimum(array, np.uint64(np.iinfo(np.intp).max)), np.intp)
    if cnp.PyArray_ISINTEGER(array):
        return array
    if cnp.PyArray_ISBOOL(array) or (array is values and not cnp.PyArray_ISOBJECT(array)):
        if array.size:
            raise TypeError(f"{name} must be integers, not {array.dtype}")
    # NumPy turns a list with huge integers into floats or objects, so look at each item.
    items = np.array(values, object)
    indices = []
    for item in items.flat:
        indices.append(as_index(item, name))
    return np.array(indices, np.intp).reshape(items.shape)


cdef cnp.ndarray new_cell_array(Py_ssize_t count, Py_ssize_t ndim):
    """An unfilled intp `CellArray` of shape (count, ndim)."""
    if <double>count * ndim * sizeof(cnp.npy_intp) > PY_SSIZE_T_MAX:
        raise MemoryError()  # NumPy's ValueError would keep the caller from undoing its click
    cdef cnp.npy_intp[2] shape = [count, ndim]
    return PyArray_New(CellArray, 2, shape, cnp.NPY_INTP, NULL, NULL, 0, 0, NULL)


def checked_board(board):
    """A 2-D uint8 array in which every code is known."""
    array = np.asarray(as_grid(board, "board", cnp.NPY_UINT8))
    if array.max() > LAST_CODE:
        row, col = np.unravel_index((array > LAST_CODE).argmax(), array.shape)
        raise unknown_cell("board", row, col, int(array[row, col]))
    return array


def checked_click(click, Py_ssize_t rows, Py_ssize_t cols):
    """A (row, col) pair of Python integers that lies on the board."""
    cdef Position position = read_cell(click, "click", rows, cols)
    return position.row, position.col
