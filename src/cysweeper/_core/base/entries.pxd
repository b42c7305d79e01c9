# Checks on arguments that hold many values. Each result is a C-contiguous copy, so that the caller
# cannot change the values afterwards.

cimport numpy as cnp
from libc.stdint cimport uint8_t

from cysweeper._core.base.block cimport Block, new_block, resize_block
from cysweeper._core.base.checks cimport (
    Position, as_choice, as_integers, as_pair, read_position, show
)


cdef Block read_positions(object cells, Py_ssize_t rows, Py_ssize_t cols)
cdef Block read_moves(object moves, Py_ssize_t rows, Py_ssize_t cols, bytearray actions)
cdef cnp.ndarray read_indices(
    object values, str name, Py_ssize_t n, Py_ssize_t least, Py_ssize_t stop
)
cdef cnp.ndarray read_mask(object mask, Py_ssize_t n)
cdef int raise_search_error(int code, str call) except -1

cdef enum:
    ANY_LENGTH = -1  # as the `n` of `read_indices`


cdef inline tuple action_names():
    return "reveal", "chord", "flag", "unflag"


cdef inline uint8_t* bytes_in(cnp.ndarray array) noexcept:
    return NULL if array is None else <uint8_t*>cnp.PyArray_DATA(array)


cdef inline Py_ssize_t* indices_in(cnp.ndarray array) noexcept:
    return <Py_ssize_t*>bytes_in(array)


cdef inline Position* positions_in(Block positions) noexcept:
    return <Position*>positions.data


cdef inline Py_ssize_t count_positions(Block positions) noexcept:
    return positions.size // <Py_ssize_t>sizeof(Position)
