# Each hidden cell's chance of winning with perfect play.


cdef int write_win_chances(
    Player* player, View view, Py_ssize_t mines, int64_t budget, Worker* worker, double* out
) noexcept nogil:
    cdef ViewCounter* position = &player.position
    cdef Search* search = &player.search
    cdef int code = count_view(position, view, mines, budget, worker) or find_chances(position)
    if not code and apply_proofs(position):
        code = count(position, mines)
    code = code or begin_search(search, position, position.budget)
    if code:
        return code
    # A safe click spoils nothing, so it wins as often as the best move.
    cdef double best = most_wins_of_all(search) / <double>search.n_layouts
    cdef const Survey* survey = &position.survey
    cdef Py_ssize_t i
    for i in range(view.rows * view.cols):
        out[i] = NAN
    cdef Walk walk = walk_over(survey, survey.hidden)
    while advance(&walk):
        out[index_of(survey, walk.place)] = 0 if has(survey.mines, walk.place) else best
    for i in range(position.n_undecided):
        if not search.code:
            out[index_of(survey, search.places[i])] = chance_of_winning(search, <int>i)
    position.budget = search.budget
    return search.code
