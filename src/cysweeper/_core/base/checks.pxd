# Checks on arguments. Input is checked once, here, and the inner code trusts it.

cimport numpy as cnp


cdef extern from "word_size.h":
    enum: CELL_BITS


cdef struct Position:
    Py_ssize_t row
    Py_ssize_t col


cdef str show(object value)
cdef object as_integer(object value, str name)
cdef Py_ssize_t as_index(object value, str name) except? -1
cdef int read_position(
    object row, object col, Py_ssize_t rows, Py_ssize_t cols, Position* position
) except -1
cdef Position read_cell(object pair, str name, Py_ssize_t rows, Py_ssize_t cols) except *
cdef Py_ssize_t as_count(object value, str name, Py_ssize_t least) except -1
cdef int as_choice(object value, str name, tuple choices) except -1
cdef int check_total_cells(Py_ssize_t count, Py_ssize_t size) except -1
cdef tuple as_pair(object pair, str name)
cdef cnp.ndarray as_grid(object value, str name, int dtype)
cdef cnp.ndarray as_views(object value, str name)
cdef int check_shape(cnp.ndarray grid, str name) except -1
cdef int check_writable(cnp.ndarray board) except -1
cdef object unknown_cell(str name, Py_ssize_t row, Py_ssize_t col, object found)
cdef cnp.ndarray as_integers(object values, str name)
cdef cnp.ndarray new_cell_array(Py_ssize_t count, Py_ssize_t ndim)


cdef inline bint are_too_many_cells(Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    return count > (<Py_ssize_t>1 << CELL_BITS) // size
