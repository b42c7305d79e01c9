# What advice.pyx and explanations.pxi share.

cimport numpy as cnp
from libc.math cimport isnan
from libc.stdint cimport int64_t

from cysweeper._core.base.checks cimport as_count
from cysweeper._core.codes cimport OVER_BUDGET
from cysweeper._core.player.player cimport (
    BEST_OUTLOOK, ENDGAME, FIFTY_FIFTY, FIRST_CLICK, LOWEST_CHANCE, NO_MOVE, ROUNDING, SAFE_CELL,
    Candidate, Click, Player, Strategy, add_candidate, begin_click, bonuses_of, chance_of_winning,
    chances_of, choose_move, free_player, is_untouched, look_ahead, read_strategy, safest_cell,
    try_next_number, usual_first_click, weigh_fifty_fifties, worth_of, write_win_chances
)
from cysweeper._core.rules.setup cimport ANY, OPENING, FirstClick, read_first_click
from cysweeper._core.solver.budget cimport renew
from cysweeper._core.solver.grid.survey cimport (
    Survey, View, Walk, advance, cell_at, has_flag, has_safe_cell, number_at, read_view, walk_over
)
from cysweeper._core.solver.queries cimport (
    Workspace, put_back, raise_failure, read_budget, stayed_small, take_workspace
)


cdef object advice_on(Player* player, Py_ssize_t move, bint promised_blank)  # from explanations.pxi
