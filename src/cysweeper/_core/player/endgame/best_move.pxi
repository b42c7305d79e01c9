# With few layouts left, the player searches every line of play, and so plays perfectly.

from libc.math cimport log

from cysweeper._core.solver.budget cimport new_budget
from cysweeper._core.solver.grid.view_counter cimport log_layouts


cdef enum:
    ENDGAME_CELLS = 63
    ENDGAME_LAYOUTS = 1000
    ENDGAME_BUDGET = 2_000_000


cdef Py_ssize_t search_endgame(Player* player, Budget budget) noexcept nogil:
    cdef const ViewCounter* position = &player.position
    if position.n_undecided > ENDGAME_CELLS or log_layouts(position) > log(ENDGAME_LAYOUTS + 0.5):
        return NO_MOVE
    cdef Search* search = &player.search
    cdef Budget own = new_budget(min(budget.allowance, ENDGAME_BUDGET), budget.worker)
    cdef int wins, code = begin_search(search, position, own)
    if not code:
        wins, code = most_wins_of_all(search), search.code
    if code:
        return NO_MOVE if code == OVER_BUDGET else code
    player.reason, player.win_chance = ENDGAME, wins / <double>search.n_layouts
    # If no move wins two layouts, any that can survive wins one.
    cdef Py_ssize_t place = search.places[search.move] if search.move >= 0 else safest_cell(
        &position.survey, chances_of(player)
    )
    player.score = player.win_chance
    if player.lists_candidates:
        search.budget = budget
        return list_winning_cells(player, search) or place
    return place


cdef int list_winning_cells(Player* player, Search* search) noexcept nogil:
    """The search for a move only shows that the other cells are no better. This finds how good."""
    cdef int cell
    cdef double chance
    for cell in range(search.n_cells):
        chance = chance_of_winning(search, cell)
        if search.code:
            return 0 if search.code == OVER_BUDGET else search.code
        add_candidate(&player.candidates, Candidate(search.places[cell], chance))
    return 0
