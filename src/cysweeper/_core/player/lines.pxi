# The likely lines of play after a guess, as in an expectimax search.
#
# Each number that a click may show begins a line. A line goes on with the next click if it is
# likely and its worth is in doubt. Where it ends, its outlook is added to `player.outlooks`.
# Trial n holds the position after n clicks, and the trials hand one budget down and up.
#
# It uses trials.pxi and outlooks.pxi.

from libc.string cimport memcpy

from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.solver.budget cimport renew
from cysweeper._core.solver.buffer cimport reserve


# These trade wins for time.
cdef double WORTH_FOLLOWING = 0.06  # a line's chance, times how doubtful its worth is
cdef double DOUBT_OF_GUESS = 0.3  # with telling cells, the doubt is LACK_OF_TELLING_CELLS
cdef double NEGLIGIBLE = 0.02  # the chance of the lines after a click that are left out

cdef struct Line:
    int clicks
    int most_clicks
    double chance
    double second_risk  # that of a second guess along it, or 0


cdef int begin_lines(Player* player, Py_ssize_t mines) noexcept nogil:
    """Measure the position before the guess. That changes a counter, so it is done on a copy."""
    cdef Counter* start = &player.trials[0]
    renew(&start.budget)
    cdef int code = begin_trial(start, &player.position) or count(start, mines)
    code = code or find_chances(start) or note_trial_chances(start, &player.trial_chances[0])
    if not code:
        measure_position(start, chances_of(player), player.before)
    return code


cdef int list_outlooks(
    Player* player, Py_ssize_t mines, Py_ssize_t place, bint longer
) noexcept nogil:
    measure_guess(player, place, player.before)
    player.n_outlooks = 0
    return follow_click(player, mines, Line(0, MOST_CLICKS if longer else 1, 1, 0), place)


cdef int follow_click(Player* player, Py_ssize_t mines, Line line, Py_ssize_t place) noexcept nogil:
    cdef Counter* position = &player.trials[line.clicks]
    cdef Counter* trial = position + 1
    cdef Buffer* chances = &player.trial_chances[line.clicks]
    cdef Click click = begin_click(position, <double*>chances.data, place)
    cdef double share = line.chance / click.untried
    cdef int code = 1
    line.clicks, trial.budget = line.clicks + 1, position.budget
    while code > 0:
        code = try_next_number(&click, trial, mines, NEGLIGIBLE / share)
        line.chance = share * click.chance
        if code > 0:
            code = follow_or_end(player, mines, line) or 1
    position.budget = trial.budget
    return code


cdef int follow_or_end(Player* player, Py_ssize_t mines, Line line) noexcept nogil:
    cdef Counter* trial = &player.trials[line.clicks]
    cdef int i, code = note_trial_chances(trial, &player.trial_chances[line.clicks])
    if code or not reserve(&player.outlooks, player.n_outlooks + 1, OUTLOOK_SIZE * sizeof(double)):
        return code or NO_MEMORY
    cdef const double* chances = <double*>player.trial_chances[line.clicks].data
    cdef double* outlook = <double*>player.outlooks.data + player.n_outlooks * OUTLOOK_SIZE
    cdef Py_ssize_t place = measure_position(trial, chances, outlook)
    cdef double doubt = outlook[LACK_OF_TELLING_CELLS]
    if doubt == 1:  # the next click is a guess, and a line takes at most one more of those
        doubt = 0 if line.second_risk else DOUBT_OF_GUESS
    cdef bint worth_following = line.chance * doubt > WORTH_FOLLOWING + ROUNDING
    if worth_following and place >= 0 and line.clicks < line.most_clicks:
        line.second_risk += chances[place]
        return follow_click(player, mines, line, place)
    for i in range(UNDECIDED_CELLS, NEXT_RISK):
        outlook[i] -= player.before[i]
    outlook[CHANCE_OF_LINE], outlook[CLICKS] = line.chance, line.clicks
    outlook[SECOND_RISK] = line.second_risk
    memcpy(outlook + SAFETY, player.before + SAFETY, (OUTLOOK_SIZE - SAFETY) * sizeof(double))
    player.n_outlooks += 1
    return 0
