# Settling a close call: several guesses to which the lookahead gives nearly the same score.
#
# The lookahead takes every safe cell for progress, yet some open the whole board and others only
# put the next guess off. A small neural network tells them apart. It first judges the positions
# straight after each guess. If that leaves the best few close, it judges longer lines of play.
#
# It uses candidates.pxi, lines.pxi, outlooks.pxi and weights.pxi.

from libc.math cimport exp
from libc.string cimport memcpy


# These trade wins for time. A margin is a guess's score over the best.
cdef double FIRST_MARGIN = 0.955
cdef double SECOND_MARGIN = 0.982
cdef enum:
    FIRST_ROUND = 5  # guesses, at most
    SECOND_ROUND = 3


cdef int settle_close_call(Player* player, Py_ssize_t mines) noexcept nogil:
    """After an error, `player.candidates` are those of the last round that was finished."""
    cdef Shortlist rivals = pick_rivals(&player.candidates, FIRST_MARGIN, FIRST_ROUND)
    if rivals.size < 2:
        return 0
    cdef int code = begin_lines(player, mines) or rescore(player, mines, &rivals, False)
    rivals = pick_rivals(&player.candidates, SECOND_MARGIN, SECOND_ROUND)
    if code or rivals.size < 2 or not uses(player, LONGER_LINES):
        return code
    return rescore(player, mines, &rivals, True)


cdef Shortlist pick_rivals(const Shortlist* candidates, double margin, int most) noexcept nogil:
    """Guesses with equal scores are nearly always mirror images, so one stands for them all."""
    cdef Shortlist rivals
    cdef int i
    rivals.size = 0
    for i in range(candidates.size):
        score = candidates.best[i].score
        if rivals.size < most and score > candidates.best[0].score * margin:
            if not i or score < candidates.best[i - 1].score - ROUNDING:
                add_candidate(&rivals, candidates.best[i])
    return rivals


cdef int rescore(
    Player* player, Py_ssize_t mines, const Shortlist* rivals, bint longer
) noexcept nogil:
    cdef Shortlist scored
    cdef Py_ssize_t place
    cdef int i, code
    scored.size = 0
    for i in range(rivals.size):
        place = rivals.best[i].place
        code = list_outlooks(player, mines, place, longer)
        if code:
            return code
        add_candidate(&scored, Candidate(place, score_outlooks(player)))
    player.candidates = scored
    return 0


cdef double score_outlooks(const Player* player) noexcept nogil:
    """The network gives logarithms, and only their differences within a position mean anything."""
    cdef const double* first = <double*>player.outlooks.data
    cdef double total = 0, chance = 0
    cdef Py_ssize_t i
    for i in range(player.n_outlooks):
        outlook = first + i * OUTLOOK_SIZE
        total += outlook[CHANCE_OF_LINE] * worth_of_outlook(outlook)
        chance += outlook[CHANCE_OF_LINE]
    return first[SAFETY] * first[BONUS] * exp(total / chance) if chance else 0


cdef double worth_of_outlook(const double* outlook) noexcept nogil:
    """One hidden layer of rectified linear units."""
    cdef double[N_UNITS] units
    cdef double worth = 0
    cdef int i, unit
    memcpy(units, WEIGHTS[0], sizeof(units))
    for i in range(1, OUTLOOK_SIZE):
        for unit in range(N_UNITS):
            units[unit] += outlook[i] * WEIGHTS[i][unit]
    for unit in range(N_UNITS):
        worth += max(0.0, units[unit]) * WEIGHTS[OUTLOOK_SIZE][unit]
    return worth
