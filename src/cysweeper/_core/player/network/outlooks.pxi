# An *outlook* describes the position after a guess has shown one of its numbers. It is a row of
# measures, which the network turns into a worth.
#
# The weights were fitted to exactly these measures, so a change here needs a new fit.


cdef double NEGLIGIBLE = 0.02  # the least likely numbers, up to this chance in all, are left out

# The *surroundings* of a cell, which say how likely its number is to decide something.
cdef enum:
    NEIGHBORS  # the undecided ones, which are the only ones that count below
    INTERIOR_NEIGHBORS  # those that touch no number
    ROOM  # their own undecided neighbours, summed
    MINES_AROUND  # on average
    VARIANCE_AROUND  # this and the next take the neighbours to be independent
    CHANCE_OF_NO_MINES
    N_SURROUNDINGS

cdef enum:
    CHANCE_OF_NUMBER  # if the guess survives. It is no measure, but weighs the outlook
    # Sums over the whole position, each less what it was before the guess.
    UNDECIDED_CELLS
    KNOWN_MINES
    LOG_LAYOUTS
    GROUPS
    COMPONENTS
    FRONTIER_CELLS
    FRONTIER_VARIANCE
    NEARLY_SAFE_CELLS
    NEARLY_CERTAIN_MINES
    EVEN_CHANCES
    CRAMPED_CELLS  # with at most two undecided neighbours; they often end in a 50/50
    CELLS_WITH_THREE_NEIGHBORS
    # What the next move looks like.
    NEXT_RISK
    BEST_PROMISE  # the safety of a guess, less a little for each neighbour
    SECOND_PROMISE
    LACK_OF_TELLING_CELLS  # 1 if there is none, and 0.6 times as much for each
    AROUND_TELLING_CELLS  # their mean surroundings
    AROUND_NEXT_CLICK = AROUND_TELLING_CELLS + N_SURROUNDINGS
    # The guess itself, and the position before it.
    SAFETY = AROUND_NEXT_CLICK + N_SURROUNDINGS
    BONUS = SAFETY + 1
    IS_INTERIOR = BONUS + 1
    NEARER_EDGE = IS_INTERIOR + 1
    FARTHER_EDGE = NEARER_EDGE + 1
    RISK_BEFORE = FARTHER_EDGE + 1
    PROMISE_BEFORE = RISK_BEFORE + 1
    LATENESS = PROMISE_BEFORE + 1  # near 1 if few cells are undecided
    AROUND_GUESS = LATENESS + 1


cdef int measure_before(Player* player, double* before) noexcept nogil:
    """Measure the position itself. That changes a counter, so it is done on a trial."""
    cdef ViewCounter* trial = &player.trial
    cdef int code = begin_trial(player) or count(trial, player.mines) or find_chances(trial)
    if not code:
        measure_position(trial, chances_of(player), before)
    return code


cdef int list_outlooks(
    Player* player, Py_ssize_t place, double* before, Outlooks* outlooks
) noexcept nogil:
    cdef Click click = begin_click(player, place)
    cdef double* outlook
    cdef int i, code
    measure_guess(player, place, before)
    outlooks.size = 0
    while True:
        code = try_next_number(player, &click, NEGLIGIBLE * before[SAFETY])
        if code <= 0:
            return code
        code = note_trial_chances(player)
        if code:
            return code
        outlook = outlooks.rows[outlooks.size]
        outlooks.size += 1
        memcpy(outlook, before, sizeof(outlooks.rows[0]))
        measure_position(&player.trial, trial_chances_of(player), outlook)
        outlook[CHANCE_OF_NUMBER] = click.chance / before[SAFETY]
        for i in range(UNDECIDED_CELLS, NEXT_RISK):
            outlook[i] -= before[i]


cdef void measure_position(
    ViewCounter* trial, const double* chances, double* outlook
) noexcept nogil:
    """Write the measures before SAFETY.

    The next click is the telling cell that is likeliest to have no mine beside it, or else the best
    guess.
    """
    cdef Survey* survey = &trial.survey
    cdef Py_ssize_t word, place, guess = -1
    cdef uint64_t cells, frontier
    cdef int i, neighbors
    cdef double chance, promise, best = 0.5, second = 0.5
    memset(outlook, 0, SAFETY * sizeof(double))
    outlook[NEXT_RISK] = risk_of_next_guess(trial)
    apply_proofs(trial)
    settle(survey, True)
    put_undecided_in_frontier(survey)
    outlook[UNDECIDED_CELLS] = size_of(survey, survey.frontier)
    outlook[KNOWN_MINES], outlook[LOG_LAYOUTS] = size_of(survey, survey.mines), log_layouts(trial)
    outlook[GROUPS], outlook[COMPONENTS] = trial.core.n_groups, trial.core.n_components
    for word in range(survey.words):
        cells = survey.frontier[word]
        if not cells:
            continue
        frontier, around = near(survey, survey.sources, word), tally(survey, survey.frontier, word)
        cells &= frontier | ~(around.eights | around.fours & around.twos)  # or at most 5 neighbours
        while cells:
            i, cells = lowest_bit(cells), cells & cells - 1
            chance, neighbors = chances[64 * word + i], count_in(around, i)
            outlook[CRAMPED_CELLS] += neighbors <= 2
            outlook[CELLS_WITH_THREE_NEIGHBORS] += neighbors == 3
            if frontier >> i & 1:
                outlook[FRONTIER_CELLS] += 1
                outlook[FRONTIER_VARIANCE] += chance * (1 - chance)
                outlook[NEARLY_SAFE_CELLS] += max(0.0, 0.16 - chance)
                outlook[NEARLY_CERTAIN_MINES] += max(0.0, chance - 0.75)
                outlook[EVEN_CHANCES] += fabs(chance - 0.5) < ROUNDING
            promise = 1 - chance - 0.006 * neighbors if neighbors else 0
            if promise > best + ROUNDING:
                guess = 64 * word + i
            best, second = max(best, promise), max(second, min(best, promise))
    outlook[BEST_PROMISE], outlook[SECOND_PROMISE] = best, second
    place = measure_telling_cells(survey, chances, outlook)
    place = guess if place < 0 else place
    if place >= 0:
        measure_surroundings(survey, chances, place, outlook + AROUND_NEXT_CLICK)


cdef inline int count_in(Tally counts, int i) noexcept nogil:
    return (
        (counts.ones >> i & 1) + 2 * (counts.twos >> i & 1)
        + 4 * (counts.fours >> i & 1) + 8 * (counts.eights >> i & 1)
    )


cdef Py_ssize_t measure_telling_cells(
    const Survey* survey, const double* chances, double* outlook
) noexcept nogil:
    cdef double[N_SURROUNDINGS] around
    cdef double* means = outlook + AROUND_TELLING_CELLS
    cdef double highest = -1
    cdef Py_ssize_t i, word, place, best = -1, n = 0
    cdef uint64_t cells
    outlook[LACK_OF_TELLING_CELLS] = 1
    for word in range(survey.words):
        cells = telling_cells(survey, word)
        while cells:
            place, cells, n = 64 * word + lowest_bit(cells), cells & cells - 1, n + 1
            outlook[LACK_OF_TELLING_CELLS] *= 0.6
            measure_surroundings(survey, chances, place, around)
            for i in range(<int>N_SURROUNDINGS):
                means[i] += (around[i] - means[i]) / n
            if around[CHANCE_OF_NO_MINES] > highest + ROUNDING:
                best, highest = place, around[CHANCE_OF_NO_MINES]
    return best


cdef void measure_surroundings(
    const Survey* survey, const double* chances, Py_ssize_t place, double* out
) noexcept nogil:
    cdef uint32_t around = undecided_neighbors(survey, place)
    cdef Py_ssize_t other
    memset(out, 0, N_SURROUNDINGS * sizeof(double))
    out[NEIGHBORS], out[CHANCE_OF_NO_MINES] = count_bits(around), 1
    while around:
        other = take_place(survey, place, &around)
        out[INTERIOR_NEIGHBORS] += not vicinity(survey, survey.sources, other)
        out[ROOM] += count_bits(undecided_neighbors(survey, other))
        out[MINES_AROUND] += chances[other]
        out[VARIANCE_AROUND] += chances[other] * (1 - chances[other])
        out[CHANCE_OF_NO_MINES] *= 1 - chances[other]


cdef void measure_guess(const Player* player, Py_ssize_t place, double* outlook) noexcept nogil:
    """Add the measures from SAFETY on to an outlook that has those of the position before it."""
    cdef const Survey* survey = &player.position.survey
    cdef Position at = position_of(survey, place)
    cdef Py_ssize_t down = min(at.row, survey.rows - 1 - at.row)
    cdef Py_ssize_t across = min(at.col, survey.cols - 1 - at.col)
    outlook[SAFETY] = 1 - chances_of(player)[place]
    outlook[BONUS] = bonuses_of(player)[place]
    outlook[IS_INTERIOR] = not vicinity(survey, survey.sources, place)
    outlook[NEARER_EDGE], outlook[FARTHER_EDGE] = min(down, across, 4), min(max(down, across), 6)
    outlook[RISK_BEFORE], outlook[PROMISE_BEFORE] = outlook[NEXT_RISK], outlook[BEST_PROMISE]
    outlook[LATENESS] = 10 / (10 + outlook[UNDECIDED_CELLS])
    measure_surroundings(survey, chances_of(player), place, outlook + AROUND_GUESS)
