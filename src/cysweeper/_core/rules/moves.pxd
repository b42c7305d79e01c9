# The rules of a game, shared by Game and Batch. Moves return what `click` returns.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.codes cimport EXPLODED, FLAG, HIDDEN, MINE
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.fill.click cimport click, uncovered
from cysweeper._core.fill.grid cimport Grid, Window, neighborhood, view_grid
from cysweeper._core.rules.layout cimport Setup, lay_mines


cdef enum:  # as in `Status`
    PLAYING, WON, LOST

cdef struct Rules:
    Setup setup
    bint cascade
    bint release_gil  # the caller holds the GIL, and long moves may let go of it

cdef struct Progress:
    uint64_t seed
    Py_ssize_t safe_left
    uint8_t status
    uint8_t laid  # until it is, the layout holds nothing of meaning

# One game: where its parts are.
cdef struct Play:
    const Rules* rules
    uint8_t* view
    uint8_t* layout
    Progress* progress


cdef inline Grid grid_of(Play play) noexcept nogil:
    cdef const Setup* setup = &play.rules.setup
    cdef Grid grid = view_grid(play.view, play.layout, setup.rows, setup.cols, setup.cols)
    grid.release_gil = play.rules.release_gil
    return grid


cdef inline void restart(Play play, uint64_t seed) noexcept nogil:
    cdef const Setup* setup = &play.rules.setup
    cdef Py_ssize_t safe = setup.cells - setup.mines
    memset(play.view, HIDDEN, setup.cells)
    play.progress[0] = Progress(seed, safe, PLAYING if safe else WON, False)


cdef inline Py_ssize_t play_reveal(
    Play play, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    return open_cell(play, row, col, changes) if play.progress.status == PLAYING else 0


cdef inline Py_ssize_t open_cell(
    Play play, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    cdef Grid grid = grid_of(play)
    cdef Progress* progress = play.progress
    cdef const uint8_t* cell = play.view + row * grid.cols + col
    if cell[0] != HIDDEN:
        return 0
    if not progress.laid:
        gil = release_gil_if(grid.release_gil and play.rules.setup.cells >= MANY_CELLS)
        lay_mines(&play.rules.setup, progress.seed, row, col, play.layout)
        restore_gil(gil)
    cdef Py_ssize_t changed = click(&grid, row, col, play.rules.cascade, changes)
    if changed < 0:
        return changed
    progress.laid = True
    if cell[0] == EXPLODED:
        progress.status = LOST
    else:
        progress.safe_left -= changed
        if progress.safe_left == 0 and progress.status == PLAYING:
            progress.status = WON
    return changed


cdef inline Py_ssize_t play_chord(
    Play play, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    cdef Py_ssize_t r, c, changed, total = 0, flags = 0, cols = play.rules.setup.cols
    cdef uint8_t number = play.view[row * cols + col]
    cdef Window near = neighborhood(play.rules.setup.rows, cols, row, col)
    for r in range(near.top, near.top + near.height):
        for c in range(near.left, near.left + near.width):
            flags += play.view[r * cols + c] == FLAG
    if play.progress.status != PLAYING or number >= MINE or number != flags:
        return 0
    for r in range(near.top, near.top + near.height):
        for c in range(near.left, near.left + near.width):
            changed = open_cell(play, r, c, changes)
            if changed < 0:
                return changed
            total += changed
    return total


cdef inline bint play_flag(Play play, Py_ssize_t index, bint on) noexcept nogil:
    if play.progress.status != PLAYING or play.view[index] != (HIDDEN if on else FLAG):
        return False
    play.view[index] = FLAG if on else HIDDEN
    return True


cdef inline Py_ssize_t resume(Play play) noexcept nogil:
    """Work out the progress of a restarted game whose view and layout came from outside.

    Returns the number of flags, or -1 if view, layout and rules contradict one another.
    """
    cdef Grid grid = grid_of(play)
    cdef Progress* progress = play.progress
    cdef Py_ssize_t row, col, flags = 0, mines = 0
    cdef uint8_t shown, mine
    for row in range(grid.rows):
        for col in range(grid.cols):
            shown, mine = play.view[row * grid.cols + col], play.layout[row * grid.cols + col]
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
    return flags if mines == (play.rules.setup.mines if progress.laid else 0) else -1
