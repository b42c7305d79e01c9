"""The parts of the rules that run seldom. Those that every move needs are inline in moves.pxd."""

from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.threads cimport Worker, lone_worker


cdef enum:
    COUNTED_IN_A_BYTE = 224  # cells; the largest multiple of 32 whose count fits in a byte


cdef int lay_for_python(
    LayMines lay, const Setup* setup, uint64_t seed, Position click, uint8_t* layout
) noexcept with gil:
    """Lay mines for a call from Python. Long work releases the GIL, and Ctrl-C can stop it."""
    cdef Worker worker = lone_worker()
    gil = release_gil_if(setup.cells >= MANY_CELLS or setup.first_click == NO_GUESS)
    cdef int code = lay(setup, seed, click, layout, &worker)
    restore_gil(gil)
    return code


cdef Py_ssize_t copy_layout(uint8_t* layout, const uint8_t* given, Py_ssize_t cells) noexcept nogil:
    """Copy NumPy's bools, which may be any byte, as 0s and 1s. Returns the number of mines."""
    cdef Py_ssize_t i, start = 0, mines = 0
    cdef uint8_t mine, counted  # bytes, so that the inner loop is vectorised at full width
    while start < cells:
        counted = 0
        for i in range(start, min(start + COUNTED_IN_A_BYTE, cells)):
            layout[i] = mine = given[i] != 0
            counted += mine
        mines += counted
        start += COUNTED_IN_A_BYTE
    return mines


cdef Resumed resume(GameState state) noexcept nogil:
    """Work out the progress of a restarted game whose view and layout came from outside."""
    cdef Grid grid = grid_of(state)
    cdef Progress* progress = state.progress
    cdef Resumed found = Resumed(-1, 0, 0)
    cdef Py_ssize_t row, col, index, opened = 0
    cdef uint8_t shown, mine
    cdef bint is_open
    for row in range(grid.rows):
        for col in range(grid.cols):
            index = row * grid.cols + col
            shown, mine = state.view[index], state.layout[index]
            is_open = shown != HIDDEN and shown != FLAG
            if mine > 1 or (is_open and shown != uncovered(&grid, row, col)):
                found.fault = index
                return found
            found.mines += mine
            found.flags += shown == FLAG
            if not is_open:
                continue
            progress.laid = True
            if mine:
                progress.status = LOST
            else:
                opened += 1
    count_opened(progress, opened)
    return found


cdef bint is_consistent(GameState state, Resumed resumed) noexcept nogil:
    """Whether view, layout and total agree. Mines that are not laid yet are stored as none."""
    cdef Py_ssize_t expected = state.rules.setup.mines if state.progress.laid else 0
    return resumed.fault < 0 and resumed.mines == expected
