# A game's size, number of mines and rule for the first click, and the checks on them.

cimport numpy as cnp
from libc.stdint cimport uint64_t

from cysweeper._core.fill.grid cimport Window, neighborhood


cdef enum FirstClick:  # in the order of FIRST_CLICKS
    ANY, SAFE, OPENING, NO_GUESS

cdef struct Setup:
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t cells
    Py_ssize_t mines
    FirstClick first_click


cdef Setup read_setup(object rows, object cols, object mines, object first_click) except *
cdef int check_room(const Setup* setup, Py_ssize_t room) except -1
cdef int check_any_click_fits(const Setup* setup) except -1
cdef str first_click_name(FirstClick rule)
cdef FirstClick read_first_click(object name) except *
cpdef uint64_t read_seed(object seed) except? 0
cpdef cnp.ndarray as_layout(object layout)


cdef inline Window protected(const Setup* setup, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """The cells that a first click there keeps free of mines."""
    if setup.first_click >= OPENING:
        return neighborhood(setup.rows, setup.cols, row, col)
    return Window(row, col, setup.first_click == SAFE, 1)


cdef inline Py_ssize_t room_for_mines(
    const Setup* setup, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    cdef Window spared = protected(setup, row, col)
    return setup.cells - spared.height * spared.width


cdef inline Py_ssize_t most_mines(const Setup* setup) noexcept nogil:
    """How many fit after any first click. The middle cell leaves the least room."""
    return room_for_mines(setup, setup.rows // 2, setup.cols // 2)
