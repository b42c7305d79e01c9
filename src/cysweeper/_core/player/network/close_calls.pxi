# Settling a close call: several guesses to which the lookahead gives nearly the same score.
#
# The lookahead takes every safe cell for progress, yet some open the whole board and others only
# put the next guess off. A small neural network tells them apart. It judges the positions
# straight after each guess.

include "weights.pxi"

cdef enum:
    MOST_RIVALS = 5  # it trades wins for time


cdef int settle_close_call(Player* player) noexcept nogil:
    """Score `player.candidates` again. After an error they are as they were."""
    cdef Shortlist scored, rivals = pick_rivals(&player.candidates)
    if rivals.size < 2:
        return 0
    cdef double[OUTLOOK_SIZE] before
    cdef Outlooks outlooks
    renew(&player.trial.budget)
    cdef int i, code = measure_before(player, before)
    scored.size = 0
    for i in range(rivals.size):
        place = rivals.best[i].place
        code = code or list_outlooks(player, place, before, &outlooks)
        if code:
            return code
        promise = (1 - chances_of(player)[place]) * bonuses_of(player)[place]
        add_candidate(&scored, Candidate(place, promise * worth_of_outlooks(&outlooks)))
    player.candidates = scored
    return 0


cdef Shortlist pick_rivals(const Shortlist* candidates) noexcept nogil:
    """Guesses with equal scores are nearly always mirror images, so one stands for them all."""
    cdef Shortlist rivals
    cdef int i
    rivals.size = 0
    for i in range(candidates.size):
        if not i or candidates.best[i].score < candidates.best[i - 1].score - ROUNDING:
            add_candidate(&rivals, candidates.best[i])
    rivals.size = min(rivals.size, MOST_RIVALS)
    return rivals


cdef double worth_of_outlooks(const Outlooks* outlooks) noexcept nogil:
    """The network gives logarithms, and only their differences within a position mean anything."""
    cdef double total = 0, chance = 0
    cdef int i
    for i in range(outlooks.size):
        total += outlooks.rows[i][0] * worth_of_outlook(outlooks.rows[i])
        chance += outlooks.rows[i][0]
    return exp(total / chance) if chance else 0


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
