# `reveal_safe`, for Game and Batch. The referee first plays the game in the solver's survey alone,
# so that a failure changes nothing.

from libc.string cimport memset

from cysweeper._core.base.block cimport Block, new_block, resize_block
from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.threads cimport Worker, lone_worker
from cysweeper._core.base.entries cimport positions_in, raise_search_error
from cysweeper._core.layouts.referee cimport Referee, play_by_logic, start_game
from cysweeper._core.rules.moves cimport GameState, is_under_way
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.buffer cimport free_buffer
from cysweeper._core.solver.grid.levels cimport TOTAL
from cysweeper._core.solver.grid.survey cimport Survey, View, flagged, survey_view
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, free_counter


cdef struct Finder:  # a worker's scratch; all zeros is an empty one
    ViewCounter counter
    Referee referee


cdef inline int open_in_survey(Finder* finder, GameState state, Worker* worker) noexcept nogil:
    """Open all that logic opens in a game that is under way. Returns 0 or an error code."""
    cdef Survey* survey = &finder.counter.survey
    cdef Py_ssize_t word, rows = state.rules.setup.rows, cols = state.rules.setup.cols
    cdef int code = start_game(&finder.referee, survey, state.layout, rows, cols)
    code = code or survey_view(survey, View(state.view, rows, cols, cols, 1))
    if code:
        return code
    for word in range(survey.words):  # A click on a flag does nothing, even if the flag is wrong.
        survey.hidden[word] &= ~flagged(survey, word)
    finder.referee.total = state.rules.setup.mines
    finder.counter.budget = new_budget(DEFAULT_BUDGET, worker)
    return play_by_logic(&finder.referee, &finder.counter, TOTAL)


cdef inline Block safe_cells_in_order(GameState state):
    """The `Position` of each cell that logic opens. Those before it prove that it is safe."""
    if not is_under_way(state):
        return new_block(0, sizeof(Position))
    cdef Block cells = new_block(state.rules.setup.cells, sizeof(Position))
    cdef Worker worker = lone_worker()
    cdef Finder finder
    memset(&finder, 0, sizeof(finder))
    finder.referee.log = positions_in(cells)
    with nogil:
        code = open_in_survey(&finder, state, &worker)
        free_finder(&finder)
    if code:
        raise_search_error(code, "reveal_safe")
    resize_block(cells, finder.referee.log - positions_in(cells), sizeof(Position))
    return cells


cdef inline void free_finder(void* finder) noexcept nogil:
    free_counter(&(<Finder*>finder).counter)
    free_buffer(&(<Finder*>finder).referee.memory)
