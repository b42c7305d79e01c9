"""The fill, for Cython and Numba. capi.pxd declares and describes the functions."""

from cysweeper._core.fill.click cimport click
from cysweeper._core.fill.grid cimport Grid, board_grid, view_grid


cdef Py_ssize_t reveal(
    uint8_t* board,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil:
    return checked_click(board_grid(board, rows, cols, stride), row, col)


cdef Py_ssize_t reveal_view(
    uint8_t* view,
    const uint8_t* layout,
    Py_ssize_t rows,
    Py_ssize_t cols,
    Py_ssize_t stride,
    Py_ssize_t row,
    Py_ssize_t col,
) noexcept nogil:
    return checked_click(view_grid(view, layout, rows, cols, stride), row, col)


cdef Py_ssize_t checked_click(Grid grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    if not grid.cells or not grid.mines or grid.rows < 1 or grid.cols < 1:
        return INVALID
    if grid.rows > 1 and -grid.cols < grid.stride < grid.cols:
        return INVALID
    if not (0 <= row < grid.rows and 0 <= col < grid.cols):
        return OUTSIDE
    return click(&grid, row, col, True, NULL)
