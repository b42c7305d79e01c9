from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport Position, read_cell
from cysweeper._core.base.threads cimport Worker, lone_worker, raise_interruption
from cysweeper._core.codes cimport INTERRUPTED, NO_MEMORY, OVER_BUDGET
from cysweeper._core.layouts.referee cimport Referee, is_won, play_by_logic, start_game, survives
from cysweeper._core.rules.layout cimport LayMines, lay_at_random
from cysweeper._core.rules.setup cimport (
    ANY, NO_GUESS, FirstClick, Setup, as_layout, check_room, protected, read_seed, read_setup,
    room_for_mines
)
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget, renew
from cysweeper._core.solver.grid.levels cimport (
    PAIRS, SINGLE, TOTAL, Logic, decide_at_level, logic_names, read_logic
)
from cysweeper._core.solver.grid.survey cimport (
    Survey, copy_survey, has, has_safe_cell, index_of, mark_frontier, near, proved_safe, put,
    show_numbers, size_of, tally, undecided, wake_sources
)
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, free_counter


# The function that lays the mines under a rule for the first click.
cdef LayMines mine_layer_for(FirstClick rule) noexcept nogil

# Raise what the negative result of a move, or of laying mines, stands for.
cdef int raise_move_error(Py_ssize_t code, const Setup* setup) except -1
