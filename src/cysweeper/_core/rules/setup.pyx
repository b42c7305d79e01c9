"""Checks on a game's size, number of mines, rule for the first click and seed."""

import os

from cysweeper._core.base.checks cimport as_choice, as_index, as_integer, check_total_cells, show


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
    setup.first_click = <FirstClick>as_choice(first_click, "first_click", FIRST_CLICKS)
    return setup


cdef int check_click_fits(const Setup* setup, Py_ssize_t row, Py_ssize_t col) except -1:
    cdef Py_ssize_t room = room_for_mines(setup, row, col)
    if setup.mines > room:
        raise ValueError(
            f"mines is {setup.mines}, but first_click={first_click_name(setup.first_click)!r} "
            f"leaves room for {room} on a {setup.rows}x{setup.cols} board"
        )
    return 0


cdef int check_any_click_fits(const Setup* setup) except -1:
    """The mines must fit after any first click. The middle cell leaves the least room."""
    return check_click_fits(setup, setup.rows // 2, setup.cols // 2)


cdef str first_click_name(FirstClick rule):
    return FIRST_CLICKS[<int>rule]


cdef uint64_t read_seed(object seed) except? 0:
    if seed is None:
        return int.from_bytes(os.urandom(8))
    seed = as_integer(seed, "seed")
    try:
        return <uint64_t>seed
    except OverflowError:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {show(seed)}") from None
