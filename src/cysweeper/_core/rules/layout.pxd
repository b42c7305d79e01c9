from libc.stdint cimport uint8_t, uint64_t


cdef enum FirstClick:
    ANY, SAFE, OPENING

cdef struct Setup:
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t cells
    Py_ssize_t mines
    FirstClick first_click


cdef Setup read_setup(object rows, object cols, object mines, object first_click) except *
cdef int check_any_click_fits(const Setup* setup) except -1
cdef int check_total_cells(Py_ssize_t count, Py_ssize_t size) except -1
cdef str first_click_name(FirstClick rule)
cdef uint64_t read_seed(object seed) except? 0
cdef void lay_mines(
    const Setup* setup, uint64_t seed, Py_ssize_t row, Py_ssize_t col, uint8_t* layout
) noexcept nogil
