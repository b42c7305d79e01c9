# Looking one move ahead: a guess is weighed by each number that it may show.
#
# The position that follows is worth the safety of its next guess, unless a *telling* cell spares
# that guess. A telling cell is hidden and proved safe, and has an undecided neighbour. This score
# is rough but quick, and picks the guesses that the network looks at more carefully.


# These were tuned by play.
cdef double NEARLY_AS_SAFE = 0.85  # a candidate's safety, over that of the safest cell
cdef double COST_OF_NEIGHBOR = 0.015  # a cell with few neighbours is likelier to decide them
cdef double NOTABLE_BONUS = 1.005
cdef double UNLIKELY = 0.15  # the least likely numbers, up to this chance in all, are not tried
cdef double PROGRESS = 1.025  # the worth of a position that needs no guess
cdef double CHANCE_OF_DEAD_END = 0.3  # that a telling cell leads nowhere
cdef double WEIGHT_OF_SECOND = 0.1  # of the second safest cell, in the risk of the next guess


cdef int look_ahead(Player* player, double margin) noexcept nogil:
    """Put in `player.candidates` the guesses that score at least `margin` times the best."""
    cdef Shortlist shortlist = list_candidates(player)
    cdef Shortlist* scored = &player.candidates
    cdef double least = 0
    cdef int i, code = 0
    for i in range(shortlist.size):
        code = score_guess(player, &shortlist.best[i], least)
        if code:
            break
        if shortlist.best[i].score > least:
            add_candidate(scored, shortlist.best[i])
            least = scored.best[0].score * (margin - ROUNDING)
    while scored.size and scored.best[scored.size - 1].score <= least:
        scored.size -= 1
    return code


cdef Shortlist list_candidates(const Player* player) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = chances_of(player)
    cdef const double* bonuses = bonuses_of(player)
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
            if informed >> (place & 63) & 1 or bonuses[place] > NOTABLE_BONUS:
                add_candidate(&shortlist, candidate)
            elif candidate.score > remote.score + ROUNDING:
                remote = candidate
    if remote.place >= 0:
        add_candidate(&shortlist, remote)
    return shortlist


cdef int score_guess(Player* player, Candidate* guess, double least) noexcept nogil:
    """The score is 0 as soon as it cannot exceed `least`. It is also 0 if the guess can show only
    one number, since such a guess tells nothing and can wait.
    """
    cdef Click click = begin_click(player, guess.place)
    cdef double total = 0, bonus = bonuses_of(player)[guess.place]
    cdef double safety = click.untried
    cdef int code
    guess.score = 0
    while (total + click.untried * PROGRESS) * bonus > least:
        code = try_next_number(player, &click, UNLIKELY * safety)
        if code <= 0:
            guess.score = total * bonus * safety / (safety - click.untried) if total else 0
            return code
        if click.chance > safety * (1 - ROUNDING):
            break
        total += click.chance * worth_of(&player.trial)
    return 0


cdef double worth_of(ViewCounter* trial) noexcept nogil:
    cdef Survey* survey = &trial.survey
    cdef double risk = risk_of_next_guess(trial)
    cdef Py_ssize_t word, telling = 0
    apply_proofs(trial)
    put_undecided_in_frontier(survey)
    for word in range(survey.words):
        telling += count_bits(telling_cells(survey, word))
    return PROGRESS - (PROGRESS - 1 + risk) * CHANCE_OF_DEAD_END ** telling if risk else PROGRESS


cdef void put_undecided_in_frontier(Survey* survey) noexcept nogil:
    """`near` and `tally` need a stored set, and a counted trial has no more use for this one."""
    cdef Py_ssize_t word
    for word in range(survey.words):
        survey.frontier[word] = undecided(survey, word)


cdef uint64_t telling_cells(const Survey* survey, Py_ssize_t word) noexcept nogil:
    """After `put_undecided_in_frontier`."""
    cdef uint64_t safe = proved_safe(survey, word)
    return safe & near(survey, survey.frontier, word) if safe else 0


cdef double risk_of_next_guess(const ViewCounter* trial) noexcept nogil:
    """Mostly that of the safest undecided cell, and partly of the next. 0 if there is none."""
    cdef double chance, first = 1, second = 1
    cdef Py_ssize_t i, size
    for i in range(trial.core.n_groups + 1):
        if i < trial.core.n_groups:
            chance, size = groups_of(&trial.core)[i].chance, groups_of(&trial.core)[i].size
        else:
            chance, size = trial.core.interior_chance, trial.core.interior
        if chance and size:
            second = min(second, max(first, chance), chance if size > 1 else 1)
            first = min(first, chance)
    return first + WEIGHT_OF_SECOND * (second - first) if first < 1 else 0
