# The board as the fill sees it, and rectangles within it.

from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.codes cimport MINE
from cysweeper._core.fill.changes cimport Changes


cdef struct Window:
    Py_ssize_t top
    Py_ssize_t left
    int height
    int width

# Reads and writes a board that is not rows of bytes: lists, strings, or a strided array.
# `codes` is a copy of a window, in rows of `window.width` bytes.
cdef struct Adapter:
    void* board
    # False means that the cells are not valid.
    bint (*load)(void* board, Window window, uint8_t* codes) noexcept nogil
    # `opened` has a word for each row, with a bit for each cell to write. If the board has shrunk
    # since it was loaded, the adapter itself must report that.
    void (*store)(void* board, Window window, const uint64_t* opened, uint8_t* codes) noexcept nogil

# The fill finds mines in one array and opens cells in another. A board is both at once;
# a game passes its layout and its view, so that the view never holds a hidden mine.
cdef struct Grid:
    uint8_t* cells
    const uint8_t* mines
    uint8_t mine  # the byte that marks a mine in `mines`
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t stride  # bytes from one row to the next, in both arrays
    const Adapter* adapter  # if not NULL, it stands in for the arrays
    bint release_gil  # the caller holds the GIL, and a large opening may let go of it

ctypedef Py_ssize_t (*FloodFill)(const Grid*, Py_ssize_t, Py_ssize_t, Changes*) noexcept nogil


cdef inline Grid board_grid(
    uint8_t* board, Py_ssize_t rows, Py_ssize_t cols, Py_ssize_t stride
) noexcept nogil:
    return Grid(board, board, MINE, rows, cols, stride, NULL, False)


cdef inline Grid view_grid(
    uint8_t* view, const uint8_t* layout, Py_ssize_t rows, Py_ssize_t cols, Py_ssize_t stride
) noexcept nogil:
    return Grid(view, layout, 1, rows, cols, stride, NULL, False)


cdef inline Window neighborhood(
    Py_ssize_t rows, Py_ssize_t cols, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    """A cell and its neighbours."""
    return Window(
        row - (row > 0),
        col - (col > 0),
        1 + (row > 0) + (row < rows - 1),
        1 + (col > 0) + (col < cols - 1),
    )
