# `reveal_safe`, for Game and Batch. It has two stages, so that a failure changes nothing:
# `find_safe_cells` works out the view that logic leads to, and `adopt_view` makes it the game's.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from cysweeper._core.base.memory cimport release
from cysweeper._core.base.threads cimport Worker, scratch_of
from cysweeper._core.codes cimport HIDDEN, NO_MEMORY
from cysweeper._core.layouts.referee cimport Referee, play_by_logic, start_game
from cysweeper._core.rules.moves cimport PLAYING, GameState, count_opened
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.buffer cimport free_buffer
from cysweeper._core.solver.grid.survey cimport (
    Survey, View, Walk, advance, flagged, index_of, number_at, survey_view, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, free_counter


cdef struct Finder:  # a workspace; all zeros is an empty one
    ViewCounter counter
    Referee referee


cdef inline Py_ssize_t find_safe_cells(
    GameState state, uint8_t* view, Worker* worker
) noexcept nogil:
    """Return how many cells logic opens, or an error code. If it opens any, `view` shows them.

    The worker's scratch becomes a `Finder`, which `free_finder` frees.
    """
    cdef Py_ssize_t rows = state.rules.setup.rows, cols = state.rules.setup.cols
    cdef Py_ssize_t index, opened = 0, mines = state.rules.setup.mines
    if state.progress.status != PLAYING or state.progress.safe_left == rows * cols - mines:
        return 0
    cdef Finder* finder = <Finder*>scratch_of(worker, sizeof(Finder))
    if not finder:
        return NO_MEMORY
    cdef Survey* survey = &finder.counter.survey
    memcpy(view, state.view, rows * cols)
    cdef int code = start_game(&finder.referee, survey, state.layout, rows, cols)
    code = code or survey_view(survey, View(view, rows, cols, cols, 1))
    if code:
        return code
    for index in range(survey.words):  # the referee opens only hidden cells, and so no flagged one
        survey.hidden[index] &= ~flagged(survey, index)
    finder.referee.total, finder.counter.budget = mines, new_budget(DEFAULT_BUDGET, worker)
    code = play_by_logic(&finder.referee, &finder.counter)
    if code:
        return code
    cdef Walk walk = walk_over(survey, survey.open)
    while advance(&walk):
        index = index_of(survey, walk.place)
        if view[index] == HIDDEN:
            view[index] = number_at(survey, walk.place)
            opened += 1
    return opened


cdef inline void adopt_view(GameState state, const uint8_t* view, Py_ssize_t opened) noexcept nogil:
    if opened:
        memcpy(state.view, view, state.rules.setup.cells)
        count_opened(state.progress, opened)


cdef inline void free_finder(void* finder) noexcept nogil:
    if finder:
        free_counter(&(<Finder*>finder).counter)
        free_buffer(&(<Finder*>finder).referee.memory)
        release(finder)
