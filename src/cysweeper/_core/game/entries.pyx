"""Checks on arguments that hold many values, with messages that name the entry at fault."""

from collections.abc import Sequence

import numpy as np

from cysweeper.results import BudgetError

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.block cimport resize_block
from cysweeper._core.base.checks cimport as_grid, as_integers, as_pair, read_position, show
from cysweeper._core.base.threads cimport raise_interruption
from cysweeper._core.codes cimport INTERRUPTED, NO_MEMORY, OVER_BUDGET
from cysweeper._core.rules.seeds cimport next_seed
from cysweeper._core.rules.setup cimport (
    check_any_click_fits, first_click_name, read_seed, read_setup
)

cnp.import_array()

cdef Py_ssize_t PAIRS_AT_ONCE = 4096  # They are Python objects until converted, at 200 bytes each.


cdef Block read_positions(object cells, Py_ssize_t rows, Py_ssize_t cols):
    """Check the cells, and return a `Position` for each."""
    cdef Block positions = Block.__new__(Block)
    if cnp.PyArray_Check(cells):
        add_array(positions, cells, rows, cols)
    else:
        add_iterable(positions, cells, rows, cols)
    return positions


cdef int add_array(Block positions, cnp.ndarray cells, Py_ssize_t rows, Py_ssize_t cols) except -1:
    if cnp.PyArray_ISBOOL(cells):
        raise TypeError("cells must be (row, col) pairs, not a mask: use np.argwhere")
    if cells.ndim == 0:
        return add_iterable(positions, cells.tolist(), rows, cols)
    cdef Py_ssize_t i, n = cells.shape[0]
    if cells.ndim == 2 and n and cells.shape[1] != 2:
        raise ValueError(
            f"each of cells must be a (row, col) pair, but the shape is {(<object>cells).shape}"
        )
    if not (cells.ndim == 2 and cnp.PyArray_CheckExact(cells) and cnp.PyArray_ISINTEGER(cells)):
        for start in range(0, n, PAIRS_AT_ONCE):
            add_iterable(positions, cells[start:start + PAIRS_AT_ONCE].tolist(), rows, cols)
        return 0
    cdef cnp.ndarray plain = cells
    if not is_plain(cells, cnp.NPY_INTP):
        plain = np.ascontiguousarray(as_integers(cells, "cells"), np.intp)
    resize_block(positions, n, sizeof(Position))
    cdef Position* at = <Position*>positions.data
    memcpy(at, cnp.PyArray_DATA(plain), positions.size)
    for i in range(n):
        if not (0 <= at[i].row < rows and 0 <= at[i].col < cols):
            read_pair(tuple(cells[i]), i, rows, cols, at + i)
    return 0


cdef int add_iterable(Block positions, object cells, Py_ssize_t rows, Py_ssize_t cols) except -1:
    if not isinstance(cells, list) and not np.iterable(cells):
        raise TypeError(f"cells must be (row, col) pairs, not {type(cells).__name__}")
    cdef list pairs = []
    for pair in cells:
        pairs.append(as_pair(pair, "each of cells"))
        PyErr_CheckSignals()
        if len(pairs) == PAIRS_AT_ONCE:
            add_pairs(positions, pairs, rows, cols)
            pairs = []
    return add_pairs(positions, pairs, rows, cols)


cdef int add_pairs(Block positions, list pairs, Py_ssize_t rows, Py_ssize_t cols) except -1:
    cdef Py_ssize_t i, first = count_positions(positions)
    resize_block(positions, first + len(pairs), sizeof(Position))
    for i in range(len(pairs)):
        read_pair(pairs[i], first + i, rows, cols, <Position*>positions.data + first + i)
    return 0


cdef int read_pair(
    tuple pair, Py_ssize_t i, Py_ssize_t rows, Py_ssize_t cols, Position* at
) except -1:
    row, col = pair
    try:
        return read_position(row, col, rows, cols, at)
    except (TypeError, IndexError) as error:
        error.args = (f"cells[{i}]: {error}",)
        raise


cdef cnp.ndarray read_indices(
    object values, str name, Py_ssize_t n, Py_ssize_t least, Py_ssize_t stop
):
    """An (n,) intp array of values from `least` to just before `stop`."""
    cdef cnp.ndarray indices = private_integers(values, name)
    check_length(indices, name, n)
    cdef const Py_ssize_t* each = <Py_ssize_t*>cnp.PyArray_DATA(indices)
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
    check_length(chosen, "mask", n)
    return chosen


cdef cnp.ndarray read_seeds(object seeds, Py_ssize_t n, const uint8_t* mask, const Progress* last):
    """An (n,) uint64 array. None stands for the seed that follows from a slot's last."""
    seeds = entry_per_slot(seeds, "seeds", n)
    cdef bint converted = is_integer_array(seeds)
    cdef bint may_wrap = converted and cnp.PyArray_ISSIGNED(seeds)
    cdef cnp.ndarray chosen = seeds.astype(np.uint64) if converted else np.zeros(n, np.uint64)
    cdef uint64_t* each = <uint64_t*>cnp.PyArray_DATA(chosen)
    cdef Py_ssize_t i
    for i in range(n):
        if (mask and not mask[i]) or (converted and not (may_wrap and each[i] >> 63)):
            continue
        seed = seeds[i]
        try:
            each[i] = next_seed(last[i].seed) if seed is None else read_seed(seed)
        except (TypeError, ValueError) as error:
            raise in_slot(error, i)
    return chosen


cdef cnp.ndarray read_totals(
    object mines, Py_ssize_t n, const uint8_t* mask, Setup setup, Py_ssize_t* most
):
    """An (n,) intp array of totals that suit the setup, from one total or one for each slot.

    Totals up to `most` are known to suit the setup. It is raised when a higher one is accepted.
    """
    if not isinstance(mines, Sequence) and np.ndim(mines) == 0:
        return np.full(n, read_total(mines, setup, most), np.intp)
    mines = entry_per_slot(mines, "mines", n)
    cdef bint converted = is_integer_array(mines)
    cdef cnp.ndarray totals = mines.astype(np.intp) if converted else np.full(n, -1, np.intp)
    cdef Py_ssize_t* each = <Py_ssize_t*>cnp.PyArray_DATA(totals)
    cdef Py_ssize_t i
    for i in range(n):
        if (mask and not mask[i]) or 0 <= each[i] <= most[0]:
            continue
        try:
            each[i] = read_total(mines[i], setup, most)
        except (TypeError, ValueError) as error:
            raise in_slot(error, i)
    return totals


cdef Py_ssize_t read_total(object mines, Setup setup, Py_ssize_t* most) except -1:
    setup = read_setup(setup.rows, setup.cols, mines, first_click_name(setup.first_click))
    check_any_click_fits(&setup)
    most[0] = max(most[0], setup.mines)
    return setup.mines


cdef tuple shape_of_layouts(object layouts):
    """The (n, rows, cols) of a stack, or of a list by its first layout. It checks no others."""
    if not isinstance(layouts, Sequence):
        shape = as_stack(layouts).shape
        if len(shape) != 3:
            raise ValueError(f"layouts must have shape (n, rows, cols), not {shape}")
        return shape
    if not layouts:
        raise ValueError("layouts is empty, and so has no size: pass a (0, rows, cols) array")
    return len(layouts), *layout_in(layouts, 0).shape


cdef cnp.ndarray read_layouts(object layouts, tuple shape, const uint8_t* mask):
    """A bool array of that shape. It may be the caller's own, since any content is valid."""
    cdef Py_ssize_t i, n = shape[0]
    if not isinstance(layouts, Sequence):
        stack = as_stack(layouts)
        if stack.shape != shape:
            raise ValueError(f"layouts must have shape {shape}, not {stack.shape}")
        return np.ascontiguousarray(stack)
    layouts, stack = entry_per_slot(layouts, "layouts", n), np.zeros(shape, bool)
    for i in range(n):
        if not mask or mask[i]:
            layout = layout_in(layouts, i)
            if layout.shape != shape[1:]:
                raise in_slot(ValueError(f"layout must be {shape[1:]}, not {layout.shape}"), i)
            stack[i] = layout
    return stack


cdef object as_stack(object layouts):
    stack = np.asarray(layouts)
    if stack.dtype != bool:
        found = stack.dtype if stack.ndim else type(layouts).__name__
        raise TypeError(f"layouts must be an array with dtype bool, not {found}")
    return stack


cdef object layout_in(object layouts, Py_ssize_t i):
    try:
        return as_grid(layouts[i], "layout", cnp.NPY_BOOL)
    except (TypeError, ValueError) as error:
        raise in_slot(error, i)


cdef int raise_search_error(Py_ssize_t code) except -1:
    """Raise what a negative result of `find_safe_cells` stands for."""
    if code == INTERRUPTED:
        raise_interruption()
    if code == OVER_BUDGET:
        raise BudgetError("reveal_safe met a position that is too hard for the default budget")
    if code == NO_MEMORY:
        raise MemoryError("no memory to find the safe cells")
    raise RuntimeError("another thread changed the game during reveal_safe")


cdef object in_slot(object error, Py_ssize_t i):
    error.args = (f"slot {i}: {error}",)
    return error


cdef object entry_per_slot(object values, str name, Py_ssize_t n):
    """A tuple or a 1-D array, whose entries are still to be checked."""
    if isinstance(values, Sequence):
        if len(values) == n:
            values = tuple(values)
        if len(values) != n:
            raise ValueError(f"{name} must have shape ({n},), not ({len(values)},)")
        return values
    array = np.asarray(values)
    if array.ndim == 0:
        raise TypeError(f"{name} must have an entry for each slot, not be {show(values)}")
    check_length(array, name, n)
    if n and array.dtype == bool:  # which NumPy 1 would take for integers
        raise in_slot(TypeError(f"{name} must be integers, not bool"), 0)
    return array


cdef int check_length(cnp.ndarray values, str name, Py_ssize_t n) except -1:
    if values.ndim != 1 or (n != ANY_LENGTH and values.shape[0] != n):
        length = "n" if n == ANY_LENGTH else n
        raise ValueError(f"{name} must have shape ({length},), not {(<object>values).shape}")
    return 0


cdef inline bint is_integer_array(object values) noexcept:
    return cnp.PyArray_Check(values) and cnp.PyArray_ISINTEGER(values)


cdef inline bint is_plain(cnp.ndarray array, int dtype) noexcept:
    """Of that type, C-contiguous, aligned, and in this machine's byte order."""
    return cnp.PyArray_TYPE(array) == dtype and cnp.PyArray_ISCARRAY_RO(array)


cdef cnp.ndarray private_integers(object values, str name):
    cdef cnp.ndarray copy = quick_copy(values, cnp.NPY_INTP)
    return np.array(as_integers(values, name), np.intp, order="C") if copy is None else copy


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
