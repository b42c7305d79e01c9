# Checks on arguments that hold many values. Each result is C-contiguous. If its values were checked
# it is a copy, so that the caller cannot change them afterwards. A NULL mask stands for all slots.

cimport numpy as cnp
from libc.stdint cimport uint8_t

from cysweeper._core.base.block cimport Block
from cysweeper._core.base.checks cimport Position
from cysweeper._core.rules.moves cimport Progress
from cysweeper._core.rules.setup cimport Setup


cdef Block read_positions(object cells, Py_ssize_t rows, Py_ssize_t cols)
cdef cnp.ndarray read_indices(
    object values, str name, Py_ssize_t n, Py_ssize_t least, Py_ssize_t stop
)
cdef cnp.ndarray read_mask(object mask, Py_ssize_t n)
cdef cnp.ndarray read_seeds(object seeds, Py_ssize_t n, const uint8_t* mask, const Progress* last)
cdef cnp.ndarray read_totals(
    object mines, Py_ssize_t n, const uint8_t* mask, Setup setup, Py_ssize_t* most
)
cdef cnp.ndarray read_layouts(object layouts, tuple shape, const uint8_t* mask)
cdef tuple shape_of_layouts(object layouts)
cdef int raise_search_error(Py_ssize_t code) except -1
cdef object in_slot(object error, Py_ssize_t i)

cdef enum:
    ANY_LENGTH = -1  # as the `n` of `read_indices`


cdef inline Py_ssize_t count_positions(Block positions) noexcept:
    return positions.size // <Py_ssize_t>sizeof(Position)
