"""Checks on arguments that hold many values, with messages that name the entry at fault."""

import numpy as np

from cysweeper.results import BudgetError, CellArray

from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy

from cysweeper._core.base.threads cimport raise_interruption
from cysweeper._core.codes cimport INTERRUPTED, NO_MEMORY, OVER_BUDGET

cnp.import_array()


cdef Block read_positions(object cells, Py_ssize_t rows, Py_ssize_t cols):
    """Check the cells, and return a `Position` for each."""
    if cnp.PyArray_Check(cells) and cnp.PyArray_ISBOOL(cells):
        raise TypeError("cells must be (row, col) pairs, not a mask: use np.argwhere")
    if type(cells) in (np.ndarray, CellArray) and cnp.PyArray_ISINTEGER(cells):
        if (<cnp.ndarray>cells).ndim == 2 and (<cnp.ndarray>cells).shape[1] == 2:
            return read_array(cells, rows, cols)
    if not isinstance(cells, list) and not np.iterable(cells):
        raise TypeError(f"cells must be (row, col) pairs, not {type(cells).__name__}")
    cdef Block positions = Block.__new__(Block)
    cdef Py_ssize_t n = 0
    for pair in cells:
        PyErr_CheckSignals()
        if n == count_positions(positions):
            resize_block(positions, 16 + 2 * n, sizeof(Position))
        read_pair(as_pair(pair, "each of cells"), n, rows, cols, positions_in(positions) + n)
        n += 1
    resize_block(positions, n, sizeof(Position))
    return positions


cdef Block read_array(cnp.ndarray cells, Py_ssize_t rows, Py_ssize_t cols):
    cdef cnp.ndarray plain = cells
    if not is_plain(cells, cnp.NPY_INTP):
        plain = np.ascontiguousarray(as_integers(cells, "cells"), np.intp)
    cdef Block positions = new_block(plain.shape[0], sizeof(Position))
    cdef Position* at = <Position*>memcpy(positions.data, bytes_in(plain), positions.size)
    cdef Py_ssize_t i
    for i in range(count_positions(positions)):
        if not (0 <= at[i].row < rows and 0 <= at[i].col < cols):
            read_pair(tuple(cells[i]), i, rows, cols, at + i)
    return positions


cdef int read_pair(
    tuple pair, Py_ssize_t i, Py_ssize_t rows, Py_ssize_t cols, Position* at
) except -1:
    row, col = pair
    try:
        return read_position(row, col, rows, cols, at)
    except (TypeError, IndexError) as error:
        error.args = (f"cells[{i}]: {error}",)
        raise


cdef Block read_moves(object moves, Py_ssize_t rows, Py_ssize_t cols, bytearray actions):
    """Check (action, row, col) triples. Return their positions, and append their actions."""
    if not np.iterable(moves):
        raise TypeError(f"moves must be (action, row, col) triples, not {type(moves).__name__}")
    cdef bytearray found = bytearray()
    cdef Position at
    for move in moves:
        PyErr_CheckSignals()
        try:
            name, row, col = as_triple(move)
            read_position(row, col, rows, cols, &at)
            actions.append(as_choice(name, "action", action_names()))
        except (TypeError, ValueError, IndexError) as error:
            error.args = (f"moves[{len(actions)}]: {error}",)
            raise
        found += (<char*>&at)[:sizeof(at)]
    cdef Block positions = new_block(len(actions), sizeof(Position))
    memcpy(positions.data, <char*>found, positions.size)
    return positions


cdef object as_triple(object move):
    ordered = isinstance(move, (tuple, list, np.ndarray))
    if ordered and len(move) == 3:
        return move
    error = ValueError if ordered else TypeError
    raise error(f"a move must be an (action, row, col) triple, not {show(move)}")


cdef cnp.ndarray read_indices(
    object values, str name, Py_ssize_t n, Py_ssize_t least, Py_ssize_t stop
):
    """An (n,) intp array of values from `least` to just before `stop`."""
    cdef cnp.ndarray indices = quick_copy(values, cnp.NPY_INTP)
    if indices is None:
        indices = np.array(as_integers(values, name), np.intp, order="C")
    check_length(indices, name, n)
    cdef const Py_ssize_t* each = indices_in(indices)
    cdef Py_ssize_t i
    for i in range(indices.shape[0]):
        if not least <= each[i] < stop:
            found = np.array(values, object)[i]
            allowed = f"not from {least} to {stop - 1}" if stop else "but the batch is empty"
            raise IndexError(f"{name}[{i}] is {show(found)}, {allowed}")
    return indices


cdef cnp.ndarray read_mask(object mask, Py_ssize_t n):
    cdef cnp.ndarray chosen = quick_copy(mask, cnp.NPY_BOOL)
    if chosen is None:
        chosen = np.array(mask, order="C")
        if not cnp.PyArray_ISBOOL(chosen) and chosen.size:
            raise TypeError(f"mask must have dtype bool, not {chosen.dtype}")
        chosen = np.asarray(chosen, bool)  # An empty list has no dtype of its own.
    check_length(chosen, "mask", n)
    return chosen


cdef int raise_search_error(int code, str call) except -1:
    """Raise what an error code of the solver stands for, in a call of Game or Batch."""
    if code == INTERRUPTED:
        raise_interruption()
    if code == OVER_BUDGET:
        raise BudgetError(f"{call} met a position that is too hard for the default budget")
    if code == NO_MEMORY:
        raise MemoryError(f"no memory for {call}")
    raise RuntimeError(f"another thread changed the game during {call}")


cdef int check_length(cnp.ndarray values, str name, Py_ssize_t n) except -1:
    if values.ndim != 1 or (n != ANY_LENGTH and values.shape[0] != n):
        length = "n" if n == ANY_LENGTH else n
        raise ValueError(f"{name} must have shape ({length},), not {(<object>values).shape}")
    return 0


cdef inline bint is_plain(cnp.ndarray array, int dtype) noexcept:
    """Of that type, C-contiguous, aligned, and in this machine's byte order."""
    return cnp.PyArray_TYPE(array) == dtype and cnp.PyArray_ISCARRAY_RO(array)


cdef inline cnp.ndarray quick_copy(object values, int dtype):
    """A copy of an array that needs no conversion, or None. `np.array` takes as long as a step."""
    if not cnp.PyArray_Check(values):
        return None
    cdef cnp.ndarray array = <cnp.ndarray>values
    if not is_plain(array, dtype):
        return None
    cdef cnp.ndarray copy = cnp.PyArray_EMPTY(array.ndim, array.shape, dtype, False)
    memcpy(cnp.PyArray_DATA(copy), cnp.PyArray_DATA(array), cnp.PyArray_NBYTES(copy))
    return copy
