# Whole-board arithmetic for stats and constraints.
#
# A plane is a flat array with a border of zeros round the board, so that a neighbour is a fixed
# offset and every pass is one loop that the compiler vectorises.

cimport numpy as cnp
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.block cimport Block, new_block


cdef struct Frame:
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t stride  # cols + 1: one border cell lies between each row and the next
    Py_ssize_t start  # of cell (0, 0)
    Py_ssize_t stop  # past the border cell that ends the last row
    Py_ssize_t size  # with room to read a whole word's run of cells from any cell on


cdef inline Frame frame_of(cnp.ndarray grid) noexcept:
    cdef Py_ssize_t rows = grid.shape[0], cols = grid.shape[1], stride = cols + 1
    cdef Py_ssize_t start = stride + 1, stop = start + rows * stride
    return Frame(rows, cols, stride, start, stop, stop + stride + 64)


cdef inline Block new_planes(Frame frame, Py_ssize_t count):
    cdef Block planes = new_block(count, frame.size)
    memset(planes.data, 0, planes.size)
    return planes


cdef inline void copy_in(
    Frame frame, const uint8_t* cells, uint8_t* plane, uint8_t* on_board
) noexcept nogil:
    """Copy contiguous cells, and set `on_board` to 1 where they went."""
    cdef Py_ssize_t row
    memset(on_board + frame.start, 1, frame.stop - frame.start)
    for row in range(frame.rows):
        memcpy(plane + frame.start + row * frame.stride, cells + row * frame.cols, frame.cols)
        on_board[frame.start + row * frame.stride + frame.cols] = 0


cdef inline void box_sums(Frame frame, const uint8_t* plane, uint8_t* sums) noexcept nogil:
    """The sum over each cell and its neighbours."""
    cdef Py_ssize_t i, down = frame.stride
    for i in range(frame.start, frame.stop):
        sums[i] = (
            plane[i - down - 1] + plane[i - down] + plane[i - down + 1]
            + plane[i - 1] + plane[i] + plane[i + 1]
            + plane[i + down - 1] + plane[i + down] + plane[i + down + 1]
        )


cdef inline Py_ssize_t total(Frame frame, const uint8_t* plane) noexcept nogil:
    cdef Py_ssize_t i, result = 0
    for i in range(frame.start, frame.stop):
        result += plane[i]
    return result
