# Leaving out all that a proof can do without.
#
# First go back from the goal and keep only the inferences that it rests on, as a SAT solver walks
# its implication graph. Then try to drop each of those, from the last to the first, by replaying
# the ones after it. With less known a step never decides more, so whatever is found to be needed
# stays needed, and one pass is enough.


cdef int shorten(Prover* prover) noexcept nogil:
    """Afterwards each inference's verdict, and the counter's survey, say what its step decides."""
    cdef Survey* known = &prover.known
    cdef Inference* steps = inferences_of(prover)
    cdef Py_ssize_t i, n = 0
    mark_needed(prover)
    for i in range(known.words):
        known.mines[i] &= ~known.hidden[i]
        known.maybe[i] |= known.hidden[i]
    for i in range(prover.n_inferences):
        steps[n] = steps[i]
        if steps[n].needed and apply_step(known, steps + n):
            n += 1
        elif steps[n].verdict.impossible:  # only on a view that was too hard to check
            return contradiction_at(prover, steps[n].place)

    cdef Py_ssize_t kept = n  # the steps from here on are needed
    cdef int code
    for i in range(n - 1, -1, -1):
        undo_step(known, steps + i)
        code = reach_goal(prover, steps + kept, n - kept)
        if code == 0:
            kept -= 1
            steps[kept] = steps[i]
            code = try_numbers_alone(prover, steps + kept, n - kept)
        if code < 0:
            return code
    prover.n_inferences = n - kept
    for i in range(n - kept):
        steps[i] = steps[kept + i]
        apply_step(known, steps + i)
    return min(0, finishes(prover))


cdef void mark_needed(Prover* prover) noexcept nogil:
    cdef const Survey* known = &prover.known
    cdef Py_ssize_t i, place
    cdef uint32_t cells
    cdef uint64_t premises
    if prover.logic <= PAIRS:
        decider_of(prover, prover.goal).needed = True
    for i in range(prover.n_numbers):
        number = indices_in(prover.numbers)[i]
        cells = vicinity(known, known.hidden, number)
        while cells:
            place = take_place(known, number, &cells)
            if not is_undecided(known, place):
                decider_of(prover, place).needed = True
    for i in range(prover.n_inferences - 1, -1, -1):
        step = inferences_of(prover) + i
        step.needed |= prover.logic == TOTAL  # every decided cell bears on the total
        premises = step.premises if step.needed else 0
        while premises:
            place = place_in_frame(known, step.place, lowest_bit(premises))
            decider_of(prover, place).needed, premises = True, premises & (premises - 1)


cdef int try_numbers_alone(Prover* prover, Inference* steps, Py_ssize_t n) noexcept nogil:
    """If the first step is a pair and one of its numbers is enough, keep only that one."""
    cdef Inference pair = steps[0]
    if pair.partner == ALONE:
        return 0
    steps.partner = ALONE
    cdef int code = reach_goal(prover, steps, n)
    if code == 0:
        steps.place = place_in_frame(&prover.known, pair.place, pair.partner)
        code = reach_goal(prover, steps, n)
    if code == 0:
        steps[0] = pair
    return code


cdef int reach_goal(Prover* prover, Inference* steps, Py_ssize_t n) noexcept nogil:
    """1 if needed steps lead from what is known to the goal; 0 if not; or an error code.

    As each is needed, the replay can stop at the first that decides nothing. It is then undone.
    """
    cdef Py_ssize_t i, done = 0
    while done < n and apply_step(&prover.known, steps + done):
        done += 1
    cdef int code = spend_freely(&prover.counter.budget, PRICE_OF_INFERENCE * (done + 1))
    if not code and done == n:
        code = finishes(prover)
    for i in range(done):
        undo_step(&prover.known, steps + i)
    return code


cdef int finishes(Prover* prover) noexcept nogil:
    """Whether the goal is decided, by the counted step if there is one; or an error code."""
    if prover.logic <= PAIRS:
        return not is_undecided(&prover.known, prover.goal)
    return numbers_decide(prover, indices_in(prover.numbers), prover.n_numbers, prover.goal)


cdef bint apply_step(Survey* known, Inference* step) noexcept nogil:
    """Work out afresh what an inference decides, and say whether that is anything."""
    step.verdict = weigh_numbers(known, step.place, step.partner)
    if step.verdict.impossible:
        return False
    put_frame(known, known.maybe, step.place, step.verdict.safe, False)
    put_frame(known, known.mines, step.place, step.verdict.mines, True)
    return (step.verdict.safe | step.verdict.mines) != 0


cdef void undo_step(Survey* known, const Inference* step) noexcept nogil:
    put_frame(known, known.maybe, step.place, step.verdict.safe, True)
    put_frame(known, known.mines, step.place, step.verdict.mines, False)


cdef inline void put_frame(
    const Survey* survey, uint64_t* cells, Py_ssize_t center, uint64_t frame, bint member
) noexcept nogil:
    while frame:
        put(cells, place_in_frame(survey, center, lowest_bit(frame)), member)
        frame &= frame - 1
