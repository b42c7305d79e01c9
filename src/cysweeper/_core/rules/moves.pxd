# The rules of a game, shared by Game and Batch.
# A move returns how many cells it changed, or a negative code from codes.pxd.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport Position
from cysweeper._core.codes cimport EXPLODED, FLAG, HIDDEN, MINE
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.fill.click cimport click, uncovered
from cysweeper._core.fill.grid cimport Grid, Window, neighborhood, view_grid
from cysweeper._core.rules.layout cimport LayMines
from cysweeper._core.rules.setup cimport ANY, NO_GUESS, SAFE, FirstClick, Setup


cdef enum:  # as in `Status`
    PLAYING, WON, LOST

cdef struct Rules:
    Setup setup
    LayMines lay
    bint cascade
    bint release_gil  # the caller holds the GIL, and long moves may let go of it

cdef struct Progress:
    uint64_t seed
    Py_ssize_t safe_left
    uint8_t status
    uint8_t laid  # whether the mines are laid; until then the layout is uninitialised

# Pointers to the parts of one game.
cdef struct GameState:
    const Rules* rules
    uint8_t* view
    uint8_t* layout
    Progress* progress

# What `resume` found. The counts are complete only if no cell is at fault.
cdef struct Resumed:
    Py_ssize_t fault  # the first cell that disagrees with the layout, or -1
    Py_ssize_t mines
    Py_ssize_t flags


cdef int lay_for_python(
    LayMines lay, const Setup* setup, uint64_t seed, Position click, uint8_t* layout
) noexcept with gil
cdef Py_ssize_t copy_layout(uint8_t* layout, const uint8_t* given, Py_ssize_t cells) noexcept nogil
cdef Resumed resume(GameState state) noexcept nogil
cdef bint is_consistent(GameState state, Resumed resumed) noexcept nogil


cdef inline Grid grid_of(GameState state) noexcept nogil:
    cdef const Setup* setup = &state.rules.setup
    cdef Grid grid = view_grid(state.view, state.layout, setup.rows, setup.cols, setup.cols)
    grid.release_gil = state.rules.release_gil
    return grid


cdef inline void restart(GameState state, uint64_t seed) noexcept nogil:
    cdef const Setup* setup = &state.rules.setup
    cdef Py_ssize_t safe = setup.cells - setup.mines
    memset(state.view, HIDDEN, setup.cells)
    state.progress[0] = Progress(seed, safe, PLAYING if safe else WON, False)


cdef inline bint is_under_way(GameState state) noexcept nogil:
    """Whether a cell is open, and the game has not ended."""
    cdef Py_ssize_t safe = state.rules.setup.cells - state.rules.setup.mines
    return state.progress.status == PLAYING and state.progress.safe_left != safe


cdef inline FirstClick rule_after_layout(Py_ssize_t mines, Py_ssize_t cells) noexcept nogil:
    """The rule of the random games that follow one on a given layout."""
    return SAFE if mines < cells else ANY


cdef inline void copy_game(GameState target, GameState source) noexcept nogil:
    cdef Py_ssize_t cells = source.rules.setup.cells
    target.progress[0] = source.progress[0]
    memcpy(target.view, source.view, cells)
    if target.progress.laid:
        memcpy(target.layout, source.layout, cells)


cdef inline Py_ssize_t reveal_move(
    GameState state, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    return open_cell(state, row, col, changes) if state.progress.status == PLAYING else 0


cdef inline Py_ssize_t open_cell(
    GameState state, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    cdef Grid grid = grid_of(state)
    cdef Progress* progress = state.progress
    cdef const uint8_t* cell = state.view + row * grid.cols + col
    if cell[0] != HIDDEN:
        return 0
    cdef int code = 0 if progress.laid else lay_mines(state, Position(row, col))
    if code:
        return code
    cdef Py_ssize_t changed = click(&grid, row, col, state.rules.cascade, changes)
    if changed < 0:
        return changed
    progress.laid = True
    if cell[0] == EXPLODED:
        progress.status = LOST
    else:
        count_opened(progress, changed)
    return changed


cdef inline void count_opened(Progress* progress, Py_ssize_t safe_cells) noexcept nogil:
    progress.safe_left -= safe_cells
    if progress.safe_left == 0 and progress.status == PLAYING:
        progress.status = WON


cdef inline int lay_mines(GameState state, Position at) noexcept nogil:
    cdef const Rules* rules = state.rules
    if rules.release_gil:
        return lay_for_python(rules.lay, &rules.setup, state.progress.seed, at, state.layout)
    return rules.lay(&rules.setup, state.progress.seed, at, state.layout, NULL)


cdef inline Py_ssize_t chord_move(
    GameState state, Py_ssize_t row, Py_ssize_t col, Changes* changes
) noexcept nogil:
    cdef Py_ssize_t r, c, changed, total = 0, flags = 0, cols = state.rules.setup.cols
    cdef uint8_t number = state.view[row * cols + col]
    cdef Window near = neighborhood(state.rules.setup.rows, cols, row, col)
    for r in range(near.top, near.top + near.height):
        for c in range(near.left, near.left + near.width):
            flags += state.view[r * cols + c] == FLAG
    if state.progress.status != PLAYING or number >= MINE or number != flags:
        return 0
    for r in range(near.top, near.top + near.height):
        for c in range(near.left, near.left + near.width):
            changed = open_cell(state, r, c, changes)
            if changed < 0:
                return changed
            total += changed
    return total


cdef inline bint flag_move(GameState state, Py_ssize_t index, bint on) noexcept nogil:
    if state.progress.status != PLAYING or state.view[index] != (HIDDEN if on else FLAG):
        return False
    state.view[index] = FLAG if on else HIDDEN
    return True
