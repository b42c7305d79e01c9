# One game, turn by turn.

from cysweeper._core.rules.seeds cimport slot_seed


cdef int open_game(
    Table* table, const Tournament* games, Worker* worker, Play* play
) noexcept nogil:
    """Lay the mines of the worker's item, and make the first click."""
    cdef const Setup* setup = &games.setup
    cdef Survey* survey = &table.player.position.survey
    cdef uint64_t seed = slot_seed(games.seed, worker.item)
    # A game with no safe cell starts won.
    play[0] = Play(seed, setup.mines == setup.cells, False, 1, draw_cutoff(seed), 0)
    if not reserve(&table.cells, setup.cells, 1):
        return NO_MEMORY
    table.player.position.budget = new_budget(games.budget, worker)
    table.referee.total = setup.mines
    cdef int code = (
        games.lay(setup, seed, games.click, cells_of(table), worker)
        or start_game(&table.referee, survey, cells_of(table), setup.rows, setup.cols)
    )
    if not code and games.weights and setup.first_click == ANY:  # the first click is a guess too
        code = open_proved_cells(table, play)
    if code or play.over:
        return code
    return click(table, games, play, games.click.row * survey.stride + games.click.col)


cdef int click(Table* table, const Tournament* games, Play* play, Py_ssize_t place) noexcept nogil:
    cdef int code = take_luck_out(table, play, place) if games.weights and play.counted else 0
    if code or play.over:
        return code
    if survives(&table.referee, &table.player.position.survey, place):
        return open_proved_cells(table, play)
    play.over, play.weight = True, 0
    return 0


cdef int open_proved_cells(Table* table, Play* play) noexcept nogil:
    cdef int code = play_by_logic(&table.referee, &table.player.position, TOTAL)
    play.over, play.counted = not table.player.position.n_undecided, not code
    return 0 if code == OVER_BUDGET else code


cdef Py_ssize_t next_guess(Table* table, const Guesser* guesser, const Play* play) noexcept nogil:
    """A place, or an error code."""
    cdef Py_ssize_t place = OVER_BUDGET
    if play.counted and guesser.policy:
        place = ask_policy(table, guesser.policy, play.seed)
    elif play.counted:
        place = guess(&table.player, guesser.strategy, table.referee.total)
    return guess_roughly(&table.player, table.referee.total) if place == OVER_BUDGET else place


cdef int play_to_end(
    Table* table, const Tournament* games, const Guesser* guesser, Play* play
) noexcept nogil:
    cdef Py_ssize_t place
    cdef int code = 0
    while not code and not play.over:
        place = next_guess(table, guesser, play)
        play.guesses += 1
        code = <int>place if place < 0 else click(table, games, play, place)
    return code
