# Weighing a guess by each number that it may show, and by the position that would follow.
#
# A position is worth the safety of its next guess, and a little more than 1 if it needs none. Safe
# cells count only if they can tell something. A lone one is weak progress, so it is opened too.

from libc.stdint cimport uint32_t, uint64_t

from cysweeper._core.base.primitives cimport bit, count_bits, lowest_bit
from cysweeper._core.codes cimport OVER_BUDGET
from cysweeper._core.solver.counter cimport apply_proofs, find_chances, groups_of, log_layouts
from cysweeper._core.solver.survey cimport (
    Survey,
    Tally,
    decide,
    near,
    proved_safe,
    settle,
    show_numbers,
    take_place,
    undecided,
    vicinity,
)


# Tuned by play.
cdef double NEARLY_AS_SAFE = 0.9  # a candidate's safety, over that of the safest cell
cdef double COST_OF_NEIGHBOR = 0.006  # in the order of the candidates
cdef double PROGRESS = 1.025  # the worth of a position that needs no guess
cdef double WEIGHT_OF_LONE_CELL = 0.8  # how far what follows a lone safe cell replaces that
cdef double UNLIKELY = 0.1  # of a lone cell's numbers, so much is taken to be like the others
cdef double WEIGHT_OF_SECOND = 0.1  # of the second safest cell, in the risk of the next guess

# A click that is being weighed.
cdef struct Click:
    Py_ssize_t place
    double safety
    double expected  # about how many of its undecided neighbours are mines
    double to_beat  # it need not be weighed to the end if it cannot score more


cdef Py_ssize_t look_ahead(Player* player, Py_ssize_t mines) noexcept nogil:
    cdef Shortlist shortlist = list_candidates(player)
    cdef Candidate other, best = Candidate(NO_MOVE, 0)
    cdef int i, code = 0
    for i in range(shortlist.size):
        other = shortlist.best[i]
        code = score_guess(player, mines, &other, best.score * (1 + ROUNDING))
        if code:
            break
        if other.score > best.score * (1 + ROUNDING):
            best = other
    player.reason, player.score = BEST_OUTLOOK, best.score
    # Cells were dropped as soon as they could not win, so their scores are still to be found.
    if player.lists_candidates and not code:
        renew(&player.trials[0].budget)
        renew(&player.trials[1].budget)
        for i in range(shortlist.size):
            code = code or score_guess(player, mines, &shortlist.best[i], 0)
            if not code:
                add_candidate(&player.candidates, shortlist.best[i])
    return best.place if code in (0, OVER_BUDGET) else code


cdef int score_guess(
    Player* player, Py_ssize_t mines, Candidate* guess, double to_beat
) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = chances_of(player)
    cdef double bonus = (<double*>player.bonuses.data)[guess.place]
    cdef uint32_t around = undecided_neighbors(survey, guess.place)
    cdef Click click = Click(guess.place, 1 - chances[guess.place], 0, to_beat / bonus)
    while around:
        click.expected += chances[take_place(survey, guess.place, &around)]
    cdef int code = weigh_click(player, &player.position, mines, click, &guess.score)
    guess.score *= bonus
    return code


cdef Shortlist list_candidates(const Player* player) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = <double*>player.chances.data
    cdef const double* bonuses = <double*>player.bonuses.data
    cdef double promise, least = NEARLY_AS_SAFE * (1 - lowest_chance(survey, chances))
    cdef Shortlist shortlist
    cdef Candidate candidate, remote = Candidate(-1, -1)
    cdef Py_ssize_t word, place
    cdef uint64_t cells, informed
    cdef int neighbors
    shortlist.size = 0
    for word in range(survey.words):
        cells = undecided(survey, word)
        informed = near(survey, survey.frontier, word) if cells else 0
        while cells:
            place = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            promise = (1 - chances[place]) * bonuses[place]
            if promise < least:
                continue
            neighbors = count_bits(undecided_neighbors(survey, place))
            candidate = Candidate(place, promise - COST_OF_NEIGHBOR * neighbors)
            # Cells with no neighbour on the frontier differ only in how many neighbours they have.
            if informed >> (place & 63) & 1 or bonuses[place] > 1:
                add_candidate(&shortlist, candidate)
            elif candidate.score > remote.score + ROUNDING:
                remote = candidate
    if remote.place >= 0:
        add_candidate(&shortlist, remote)
    return shortlist


cdef int weigh_click(
    Player* player, const Counter* position, Py_ssize_t mines, Click click, double* score
) noexcept nogil:
    """Sum over the numbers that it may show, from the expected one outwards.

    A guess that can show only one number scores nothing, since it can wait.
    """
    cdef bint is_guess = position == &player.position
    cdef Counter* trial = &player.trials[0 if is_guess else 1]
    cdef int known = count_bits(vicinity(&position.survey, position.survey.mines, click.place))
    cdef int most = count_bits(undecided_neighbors(&position.survey, click.place))
    cdef int code, found, below = <int>click.expected, above = below + 1, outcomes = 0
    cdef double chance = 0, value = 0, total = 0, untried = click.safety
    cdef double log_before = log_layouts(position)
    score[0] = 0
    while untried > (ROUNDING if is_guess else UNLIKELY) and (below >= 0 or above <= most):
        if total + untried * PROGRESS <= click.to_beat:
            return 0
        if above > most or (below >= 0 and click.expected - below <= above - click.expected):
            found, below = below, below - 1
        else:
            found, above = above, above + 1
        code = begin_trial(trial, position)
        if code:
            return code
        suppose_number(&trial.survey, click.place, known + found)
        code = count_trial(trial, mines, log_before, &chance)
        if chance:
            code = weigh_position(player, trial, mines, &value)
        if code:
            return code
        untried, total, outcomes = untried - chance, total + chance * value, outcomes + (chance > 0)
    if outcomes > is_guess:
        score[0] = total / (click.safety - untried) * click.safety
    return 0


cdef inline void suppose_number(Survey* survey, Py_ssize_t place, int number) noexcept nogil:
    """Negating a digit copies it to all 64 places."""
    cdef Tally digits = Tally(-(number & 1), -(number >> 1 & 1), -(number >> 2 & 1), -(number >> 3))
    decide(survey, place, False)
    show_numbers(survey, place >> 6, bit(place & 63), digits)


cdef int weigh_position(
    Player* player, Counter* trial, Py_ssize_t mines, double* value
) noexcept nogil:
    cdef Survey* survey = &trial.survey
    cdef int code = find_chances(trial)
    if code:
        return code
    cdef double risk = risk_of_next_guess(trial), after = 0
    apply_proofs(trial)
    cdef Py_ssize_t word, place = -1, telling = 0
    cdef uint64_t cells
    cdef Click click
    for word in range(survey.words):
        survey.frontier[word] = undecided(survey, word)  # the trial has no more use for this set
    for word in range(survey.words):
        cells = proved_safe(survey, word)
        cells &= near(survey, survey.frontier, word) if cells else 0
        if cells:
            place, telling = 64 * word + lowest_bit(cells), telling + count_bits(cells)
    value[0] = PROGRESS if telling or not risk else 1 - risk
    if telling == 1 and trial == &player.trials[0]:
        settle(survey, True)
        click = Click(place, 1, count_bits(undecided_neighbors(survey, place)) / 3.0, 0)
        code = weigh_click(player, trial, mines, click, &after)
        value[0] += (after - value[0]) * WEIGHT_OF_LONE_CELL
    return code


cdef double risk_of_next_guess(const Counter* trial) noexcept nogil:
    """Mostly that of the safest undecided cell, and partly of the next. 0 if there is none."""
    cdef double chance, first = 1, second = 1
    cdef Py_ssize_t i, size
    for i in range(trial.n_groups + 1):
        if i < trial.n_groups:
            chance, size = groups_of(trial)[i].chance, groups_of(trial)[i].size
        else:
            chance, size = trial.interior_chance, trial.interior
        if chance and size:
            second = min(second, max(first, chance), chance if size > 1 else 1)
            first = min(first, chance)
    return first + WEIGHT_OF_SECOND * (second - first) if first < 1 else 0
