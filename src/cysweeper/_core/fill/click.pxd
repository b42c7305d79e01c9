# One click. Every reveal in the package comes through here.
#
# The position must lie on the grid. The result is the number of cells changed, or a negative
# code from codes.pxd, and then nothing has changed.

from libc.stdint cimport uint64_t, uint8_t

from cysweeper._core.codes cimport BLANK, EXPLODED, HIDDEN, INVALID, LAST_CODE, MINE, NO_MEMORY
from cysweeper._core.fill.changes cimport Changes, changes_add, changes_reserve
from cysweeper._core.fill.grid cimport FloodFill, Grid, Window, board_grid, neighborhood


# Opens all that a blank cell reaches: the build of flood.pxi that suits this processor.
cdef FloodFill flood_fill

cdef Py_ssize_t click_through_adapter(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil


cdef inline Py_ssize_t click(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, bint cascade, Changes* changes
) noexcept nogil:
    """Click on a grid with no adapter. Most clicks change one cell, and need no set-up."""
    cdef uint8_t* cell = grid.cells + row * grid.stride + col
    if cell[0] != HIDDEN and cell[0] != MINE:
        return INVALID if cell[0] > LAST_CODE else 0
    cdef uint8_t code = uncovered(grid, row, col)
    if code == BLANK and cascade:
        return flood_fill(grid, row, col, changes)
    if not changes_reserve(changes, 1):
        return NO_MEMORY
    changes_add(changes, row * grid.cols + col, 1)
    cell[0] = code
    return 1


cdef inline uint8_t uncovered(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """What a cell shows once it is opened."""
    cdef const uint8_t* here = grid.mines + row * grid.stride + col
    if here[0] == grid.mine:
        return EXPLODED
    # To avoid branches at the edges, a step that would leave the grid is zero, and counts no mine.
    cdef int up = row > 0, down = row < grid.rows - 1, left = col > 0, right = col < grid.cols - 1
    return (
        up * mines_in_row(here - up * grid.stride, left, right, grid.mine)
        + mines_in_row(here, left, right, grid.mine)
        + down * mines_in_row(here + down * grid.stride, left, right, grid.mine)
    )


cdef inline int mines_in_row(const uint8_t* mid, int left, int right, uint8_t mine) noexcept nogil:
    return (left & (mid[-left] == mine)) + (mid[0] == mine) + (right & (mid[right] == mine))
