# The search with single numbers and pairs, which notes for each cell the inference that decided it.
#
# It is breadth-first. A round finds all the inferences that the earlier rounds allow, and only then
# applies them, so each cell is reached by as short a chain as there is. Pairs have a round only
# when single numbers are stuck.


cdef enum:
    LENGTH_OF_PAIR = 3  # it takes about as long to follow as three single numbers


cdef int search_locally(Prover* prover) noexcept nogil:
    """If it does not reach the goal, it leaves all that pairs decide in `known`."""
    cdef Survey* known = &prover.known
    if not reserve(&prover.decided_by, 64 * known.words, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t first
    cdef int code = 0
    prover.logic = SINGLE
    while not code and not prover.found and (known.head != known.tail or known.top):
        first = prover.n_inferences
        if known.head != known.tail:
            code = find_singles(prover)
        else:
            prover.logic, code = PAIRS, find_pairs(prover)
        code = code or apply_round(prover, first)
    return code


cdef int find_singles(Prover* prover) noexcept nogil:
    cdef Survey* known = &prover.known
    cdef Py_ssize_t word, place
    cdef uint64_t numbers
    cdef int code = 0
    while not code and known.head != known.tail:
        word = dequeue(known)
        numbers = deciding_numbers(known, word)
        wait_for_pairs(known, word)
        code = spend_freely(&prover.counter.budget, PRICE_OF_INFERENCE)
        while not code and numbers:
            place, numbers = 64 * word + lowest_bit(numbers), numbers & (numbers - 1)
            code = add_inference(prover, place, ALONE, weigh_numbers(known, place, ALONE))
    return code


cdef int find_pairs(Prover* prover) noexcept nogil:
    cdef Pair pair
    cdef int code = 0
    while not code and prover.known.top:
        pair = pairs_of_next_word(&prover.known)
        code = spend_freely(&prover.counter.budget, 16 * PRICE_OF_INFERENCE)
        while not code and next_pair(&prover.known, &pair):
            code = add_inference(prover, pair.place, pair.partner, pair.verdict)
    return code


cdef int add_inference(
    Prover* prover, Py_ssize_t place, int partner, Verdict verdict
) noexcept nogil:
    if verdict.impossible:
        prover.known.fault = place
        return CONTRADICTION
    if not reserve(&prover.inferences, prover.n_inferences + 1, sizeof(Inference)):
        return NO_MEMORY
    cdef uint64_t premises = premises_of(&prover.known, place, partner, verdict), rest = premises
    cdef double length = 1 if partner == ALONE else LENGTH_OF_PAIR
    cdef const Inference* previous = NULL
    while rest:
        earlier = decider_of(prover, place_in_frame(&prover.known, place, lowest_bit(rest)))
        length += earlier.length if earlier != previous else 0
        previous, rest = earlier, rest & (rest - 1)
    inferences_of(prover)[prover.n_inferences] = Inference(
        place, partner, False, length, premises, verdict
    )
    prover.n_inferences += 1
    return spend_freely(&prover.counter.budget, PRICE_OF_INFERENCE)


cdef uint64_t premises_of(
    const Survey* known, Py_ssize_t place, int partner, Verdict verdict
) noexcept nogil:
    """A number that finds mines rests on the safe cells round it, and one that finds safe cells
    on the mines. In a pair, one number does each, and the cells that they share do not matter.
    """
    cdef uint64_t first = around(known, known.hidden, place, CENTER), second = 0
    cdef uint64_t maybe = around(known, known.maybe, place, CENTER)
    cdef uint64_t mines = around(known, known.mines, place, CENTER)
    if partner != ALONE:
        second = around(known, known.hidden, place, partner)
        maybe |= around(known, known.maybe, place, partner)
        mines |= around(known, known.mines, place, partner)
    if verdict.safe & first or verdict.mines & second:
        first, second = second, first
    return first & ~second & ~maybe | second & ~first & mines


cdef int apply_round(Prover* prover, Py_ssize_t first) noexcept nogil:
    """Where several inferences decide a cell, it goes to the one with the shortest proof."""
    cdef Survey* known = &prover.known
    cdef Py_ssize_t i, place, goal = prover.goal
    cdef uint64_t cells
    cdef bint mine, wanted
    for i in range(first, prover.n_inferences):
        step = inferences_of(prover) + i
        cells = step.verdict.safe | step.verdict.mines
        while cells:
            place = place_in_frame(known, step.place, lowest_bit(cells))
            mine, cells = step.verdict.mines >> lowest_bit(cells) & 1 != 0, cells & (cells - 1)
            if is_undecided(known, place):
                decide(known, place, mine)
            elif has(known.mines, place) != mine:
                known.fault = step.place
                return CONTRADICTION
            elif decider_of(prover, place).length <= step.length:
                continue
            indices_in(prover.decided_by)[place] = i
            wanted = prover.goal == ANY_SAFE_CELL and not mine and not has_flag(known, place)
            if wanted or place == prover.goal:
                if not prover.found or step.length < decider_of(prover, goal).length:
                    prover.found, goal = True, place
    prover.goal = goal
    return 0
