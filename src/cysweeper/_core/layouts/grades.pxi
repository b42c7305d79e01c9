# Grading a game. Part of generation.pyx, from which it takes no names.

from cysweeper._core.solver.grid.pairs cimport wait_for_pairs


cdef int play_with_weakest_logic(
    Referee* referee, ViewCounter* game, Py_ssize_t* needed
) noexcept nogil:
    """Play on from where single numbers are stuck, and count the uses of each stronger level.

    Those levels work on a copy, and only their safe cells are taken back. The game sets no flags,
    so a mine that pairs found does not help single numbers later.
    """
    cdef ViewCounter copy
    memset(&copy, 0, sizeof(copy))
    cdef Py_ssize_t word
    cdef Logic logic = SINGLE
    cdef int code = 0
    while not code and not is_won(referee, &game.survey):
        copy.budget = game.budget
        code = find_weakest_logic(&copy, &game.survey, referee.total, &logic)
        game.budget = copy.budget
        if code or not has_safe_cell(&copy.survey):
            break
        needed[<int>logic] += 1
        for word in range(game.survey.words):
            if proved_safe(&copy.survey, word):
                game.survey.maybe[word] &= ~proved_safe(&copy.survey, word)
                wake_sources(&game.survey, word)
        code = play_by_logic(referee, game, SINGLE)
    free_counter(&copy)
    return code


cdef int find_weakest_logic(
    ViewCounter* copy, const Survey* survey, Py_ssize_t mines, Logic* logic
) noexcept nogil:
    """Decide with stronger and stronger logic until the copy has a safe cell, or none is left."""
    cdef Py_ssize_t word
    cdef int code = copy_survey(&copy.survey, survey)
    if code:
        return code
    for word in range(survey.words):
        wait_for_pairs(&copy.survey, word)
    logic[0] = SINGLE
    while not code and logic[0] != TOTAL and not has_safe_cell(&copy.survey):
        logic[0] = <Logic>(logic[0] + 1)
        renew(&copy.budget)
        code = decide_at_level(copy, logic[0], mines)
    return code
