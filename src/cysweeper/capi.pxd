# The fill, for compiled code: `from cysweeper.capi cimport reveal`. Neither function needs the GIL.
#
# `stride` is the distance in bytes from one row to the next; the cells of a row are adjacent.
# The result is the number of cells changed, or one of these, and then nothing has changed:
#
#     NO_MEMORY (-1)  an allocation failed
#     OUTSIDE   (-2)  the position is not on the board
#     INVALID   (-3)  a NULL pointer, an empty board, overlapping rows, or an unknown clicked code

from libc.stdint cimport uint8_t

from cysweeper._core.codes cimport BLANK, EXPLODED, FLAG, HIDDEN, INVALID, MINE, NO_MEMORY, OUTSIDE


# One click on a board, as `cysweeper.reveal`.
cdef Py_ssize_t reveal(
    uint8_t* board,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil

# One click on a view, with the mines in a separate layout of 0s and 1s that has the same stride.
cdef Py_ssize_t reveal_view(
    uint8_t* view,
    const uint8_t* layout,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil
