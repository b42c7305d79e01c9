# One game for two guessers. It is played once for as long as they agree, and from their first
# disagreement once by each.

from cysweeper._records.comparison import Disagreement


cdef int play_pair(Table* table, const Tournament* games, Worker* worker) noexcept nogil:
    cdef Py_ssize_t[2] places
    cdef double* weights = games.weights + 2 * worker.item
    cdef Play play
    cdef int side, code = open_game(table, games, worker, &play)
    while not code and not play.over:
        for side in range(2):
            places[side] = next_guess(table, &games.guessers[side], &play)
            if places[side] < 0:
                return <int>places[side]
        play.guesses += 1
        if places[0] != places[1]:
            code = note_disagreement(table, games, worker, places)
            return code or play_apart(table, games, play, places, weights)
        code = click(table, games, &play, places[0])
    weights[0] = weights[1] = estimate_of_win(&play)
    return code


cdef int play_apart(
    Table* table, const Tournament* games, Play shared, const Py_ssize_t* places, double* weights
) noexcept nogil:
    cdef Survey* survey = &table.player.position.survey
    cdef Py_ssize_t size = survey.words * sizeof(uint64_t)
    if copy_survey(&table.saved_survey, survey) or not reserve(&table.saved_mines, size, 1):
        return NO_MEMORY
    memcpy(table.saved_mines.data, table.referee.mines, size)
    cdef Play play
    cdef int side, code = 0
    for side in range(2):
        play = shared
        if side and not code:
            memcpy(table.referee.mines, table.saved_mines.data, size)
            code = copy_survey(survey, &table.saved_survey) or open_proved_cells(table, &play)
        code = code or click(table, games, &play, places[side])
        code = code or play_to_end(table, games, &games.guessers[side], &play)
        weights[side] = estimate_of_win(&play)
    return code


cdef int note_disagreement(
    Table* table, const Tournament* games, Worker* worker, const Py_ssize_t* places
) noexcept nogil:
    """A thread gets its games in order, so the first of all are among the first of each thread."""
    if table.disagreements == MOST_DISAGREEMENTS:
        return 0
    table.disagreements += 1
    cdef const Survey* survey = &table.player.position.survey
    write_view(table)
    with gil:
        try:
            try:
                (<dict>games.disagreements)[worker.item] = Disagreement(
                    view=view_array(table),
                    moves=(cell_at(survey, places[0]), cell_at(survey, places[1])),
                )
            finally:
                check_for_fork(worker)  # a signal handler may have run
        except BaseException as error:
            return keep_error(worker, error)
    return 0
