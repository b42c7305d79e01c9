"""Checks on a game's size, number of mines, rule for the first click, seed and layout."""

import os

import numpy as np

from cysweeper._core.base.checks cimport (
    as_choice, as_grid, as_index, as_integer, check_total_cells, show
)

cnp.import_array()

cdef tuple FIRST_CLICKS = ("any", "safe", "opening", "no_guess")


cdef Setup read_setup(object rows, object cols, object mines, object first_click) except *:
    cdef Setup setup
    setup.rows, setup.cols = as_index(rows, "rows"), as_index(cols, "cols")
    setup.mines = as_index(mines, "mines")
    if setup.rows < 1 or setup.cols < 1:
        raise ValueError(f"rows and cols must be at least 1, not {show(rows)} and {show(cols)}")
    check_total_cells(setup.rows, setup.cols)
    setup.cells = setup.rows * setup.cols
    if not 0 <= setup.mines <= setup.cells:
        raise ValueError(f"mines is {show(mines)}, not from 0 to the {setup.cells} cells")
    setup.first_click = read_first_click(first_click)
    return setup


cdef FirstClick read_first_click(object name) except *:
    return <FirstClick>as_choice(name, "first_click", FIRST_CLICKS)


def read_total(rows, cols, first_click, mines):
    """A number of mines that fits after any first click."""
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    check_any_click_fits(&setup)
    return setup.mines


cpdef cnp.ndarray as_layout(object layout):
    """A C-contiguous bool array, which may be the caller's own."""
    cdef cnp.ndarray array = as_grid(layout, "layout", cnp.NPY_BOOL)
    check_total_cells(array.shape[0], array.shape[1])
    return np.ascontiguousarray(array)


cdef int check_room(const Setup* setup, Py_ssize_t room) except -1:
    if setup.mines > room:
        raise ValueError(
            f"mines is {setup.mines}, but first_click={first_click_name(setup.first_click)!r} "
            f"leaves room for {room} on a {setup.rows}x{setup.cols} board"
        )
    return 0


cdef int check_any_click_fits(const Setup* setup) except -1:
    return check_room(setup, most_mines(setup))


cdef str first_click_name(FirstClick rule):
    return FIRST_CLICKS[<int>rule]


cpdef uint64_t read_seed(object seed) except? 0:
    if seed is None:
        return int.from_bytes(os.urandom(8))
    seed = as_integer(seed, "seed")
    try:
        return <uint64_t>seed
    except OverflowError:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {show(seed)}") from None
