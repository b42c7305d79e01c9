# With few layouts left, the player searches every line of play, and so plays perfectly.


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
    if search.move >= 0:
        return search.places[search.move]
    # If no move wins two layouts, any that can survive wins one.
    return safest_cell(&position.survey, chances_of(player))
