# The last step of a proof that single numbers and pairs cannot finish.
#
# The counter first says which cells the level decides. For such a cell, a set of numbers grows
# outwards until it decides the cell too. Then each number, the farthest first, is dropped if the
# others do without it. That is deletion-based minimisation, as used for unsatisfiable cores.


cdef enum:
    MOST_GOALS = 8  # of the safe cells, so many are tried for the smallest set of numbers
    FEWEST_NUMBERS = 3  # two would be a pair


cdef int search_by_counting(Prover* prover, Logic logic) noexcept nogil:
    cdef Survey* counted = &prover.counter.survey
    renew(&prover.counter.budget)
    cdef int code = copy_survey(counted, &prover.known)
    code = code or decide_at_level(&prover.counter, logic, prover.mines)
    if code:
        return code
    cdef Py_ssize_t[MOST_GOALS] goals
    cdef Py_ssize_t i, n_goals = 0
    cdef Walk walk = walk_over(counted, counted.hidden)
    if prover.goal == ANY_SAFE_CELL:
        while n_goals < (1 if logic == TOTAL else MOST_GOALS) and advance(&walk):
            if not has(counted.maybe, walk.place) and not has_flag(counted, walk.place):
                goals[n_goals], n_goals = walk.place, n_goals + 1
    elif has(counted.hidden, prover.goal) and not is_undecided(counted, prover.goal):
        goals[0], n_goals = prover.goal, 1
    prover.logic = logic
    renew(&prover.counter.budget)
    for i in range(n_goals):
        if not code and not (prover.found and prover.n_numbers == FEWEST_NUMBERS):
            code = choose_numbers(prover, goals[i])
    return code


cdef int choose_numbers(Prover* prover, Py_ssize_t goal) noexcept nogil:
    """Find numbers that decide a cell with none to spare. Keep them if they are the fewest yet."""
    cdef Survey* known = &prover.known
    if not reserve(&prover.trial, size_of(known, known.sources) + 1, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t* numbers = indices_in(prover.trial)
    cdef Py_ssize_t i, n = 0, listed = list_numbers(prover, goal, numbers)
    cdef int enough = prover.logic == TOTAL
    if enough:
        n = listed
    while enough == 0 and n < listed:
        n = min(listed, max(FEWEST_NUMBERS, n + n // 2))
        enough = numbers_decide(prover, numbers, n, goal)
    for i in range(n - 1, -1, -1):
        if enough >= 0:
            numbers[i], numbers[n - 1] = numbers[n - 1], numbers[i]
            enough = numbers_decide(prover, numbers, n - 1, goal)
            n -= enough > 0
    if enough < 0:
        return enough
    if not prover.found or n < prover.n_numbers:
        prover.numbers, prover.trial = prover.trial, prover.numbers
        prover.found, prover.goal, prover.n_numbers = True, goal, n
    return 0


cdef Py_ssize_t list_numbers(Prover* prover, Py_ssize_t goal, Py_ssize_t* numbers) noexcept nogil:
    """Those that may bear on a cell: all with the total, and otherwise the numbers linked to it
    through undecided cells, nearest first. A listed number is out of `sources` meanwhile.
    """
    cdef Survey* known = &prover.known
    cdef Py_ssize_t i = 0, n = 0
    cdef Walk walk = walk_over(known, known.sources)
    cdef uint32_t cells
    if prover.logic == TOTAL:
        while advance(&walk):
            numbers[n], n = walk.place, n + 1
        return n
    take_numbers(known, goal, numbers, &n)
    while i < n:
        cells = vicinity(known, known.maybe, numbers[i]) & ~vicinity(known, known.mines, numbers[i])
        while cells:
            take_numbers(known, take_place(known, numbers[i], &cells), numbers, &n)
        i += 1
    for i in range(n):
        put(known.sources, numbers[i], True)
    return n


cdef void take_numbers(
    Survey* known, Py_ssize_t cell, Py_ssize_t* numbers, Py_ssize_t* n
) noexcept nogil:
    cdef uint32_t beside = vicinity(known, known.sources, cell)
    while beside:
        numbers[n[0]] = take_place(known, cell, &beside)
        put(known.sources, numbers[n[0]], False)
        n[0] += 1


cdef int numbers_decide(
    Prover* prover, const Py_ssize_t* numbers, Py_ssize_t n, Py_ssize_t goal
) noexcept nogil:
    cdef const Survey* part = &prover.counter.survey
    cdef Py_ssize_t total = prover.mines if prover.logic == TOTAL else ANY_TOTAL
    cdef int code = count_subset(&prover.counter, &prover.known, numbers, n, total)
    if code:
        return code
    cdef Position at = position_of(&prover.known, goal), corner = prover.counter.corner
    cdef Py_ssize_t row = at.row - corner.row, col = at.col - corner.col
    if not (0 <= row < part.rows and 0 <= col < part.cols):
        return 0
    return has(part.hidden, row * part.stride + col)
