"""The rules that few moves need. The others are inline, in moves.pxd."""

from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.threads cimport Worker, lone_worker
from cysweeper._core.fill.click cimport uncovered
from cysweeper._core.rules.setup cimport NO_GUESS


cdef int lay_for_python(
    LayMines lay, const Setup* setup, uint64_t seed, Position click, uint8_t* layout
) noexcept nogil:
    """For a caller that holds the GIL: long work lets go of it, and Ctrl-C stops that."""
    cdef Worker worker = lone_worker()
    gil = release_gil_if(setup.cells >= MANY_CELLS or setup.first_click == NO_GUESS)
    cdef int code = lay(setup, seed, click, layout, &worker)
    restore_gil(gil)
    return code


cdef Py_ssize_t resume(GameState state) noexcept nogil:
    """Work out the progress of a restarted game whose view and layout came from outside.

    Returns the number of flags, or -1 if view, layout and rules contradict one another.
    """
    cdef Grid grid = grid_of(state)
    cdef Progress* progress = state.progress
    cdef Py_ssize_t row, col, flags = 0, mines = 0
    cdef uint8_t shown, mine
    for row in range(grid.rows):
        for col in range(grid.cols):
            shown, mine = state.view[row * grid.cols + col], state.layout[row * grid.cols + col]
            if mine > 1:
                return -1
            mines += mine
            flags += shown == FLAG
            if shown == HIDDEN or shown == FLAG:
                continue
            if shown != uncovered(&grid, row, col):
                return -1
            progress.laid = True
            if mine:
                progress.status = LOST
            else:
                progress.safe_left -= 1
    if progress.safe_left == 0 and progress.status == PLAYING:
        progress.status = WON
    return flags if mines == (state.rules.setup.mines if progress.laid else 0) else -1
