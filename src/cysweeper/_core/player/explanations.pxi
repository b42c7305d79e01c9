# The figures that `advise` gives. They are found after the move is chosen, so they never change it.

from cysweeper._records.advice import Advice
from cysweeper._records.advice import Candidate as Record


cdef enum:
    CANDIDATES_SHOWN = 5
    # For each of two parts: scoring the other moves, and the figures of those that are shown.
    ADVICE_BUDGET = 50_000_000
    ADVICE_BUDGET_PER_WORD = 1 << 12

cdef tuple REASONS = ("safe", "first_click", "endgame", "fifty_fifty", "lookahead", "safest")

# What follows a guess that survives. See `Candidate` for the first two.
cdef struct Prospect:
    bint known  # the budget was enough
    double progress
    double opening
    double worth  # as guesses/lookahead.pxi judges it


cdef object advice_on(Player* player, Py_ssize_t move, bint promised_blank):
    cdef const Survey* survey = &player.position.survey
    if player.reason == SAFE_CELL:
        candidates = [record_of(survey, move, 1, 1, Prospect(False, 0, 0, 0))]
    elif player.reason == FIRST_CLICK:
        begin_part(player)
        prospect = Prospect(True, 1, 1, 0) if promised_blank else foresee(player, move)
        candidates = [record_of(survey, move, 1, 1, prospect)]
    else:
        candidates = weigh_moves(player, move)
    cdef Py_ssize_t found
    if player.reason == BEST_OUTLOOK and bonuses_of(player)[move] > 1:
        with nogil:
            found = weigh_fifty_fifties(player, move)
        within_budget(player, 0 if found == NO_MOVE else <int>found)
    cells = []
    for i in range(player.fifty_fifty.size):
        cells.append(cell_at(survey, player.fifty_fifty.cells[i]))
    return Advice(
        move=cell_at(survey, move),
        reason=REASONS[<int>player.reason],
        candidates=tuple(candidates),
        win_chance=None if isnan(player.win_chance) else player.win_chance,
        flagged=has_flag(survey, move),
        fifty_fifty=tuple(sorted(cells)),
        fifty_fifty_chance=round(player.fifty_fifty.chance, 9) if cells else 0.0,
    )


cdef object record_of(
    const Survey* survey, Py_ssize_t place, double safety, double score, Prospect prospect
):
    return Record(
        cell=cell_at(survey, place),
        safety=safety,
        score=score,
        progress=prospect.progress if prospect.known else None,
        opening=prospect.opening if prospect.known else None,
    )


cdef list weigh_moves(Player* player, Py_ssize_t move):
    """The records of the move, the next best and the safest cell, in order of their scores."""
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = chances_of(player)
    begin_part(player)
    cdef dict scores = {move: 1} | score_moves(player)
    cdef list shown = sorted(scores, key=scores.get, reverse=True)[:CANDIDATES_SHOWN]
    cdef Py_ssize_t place, safest = safest_cell(survey, chances)
    cdef double least = chances[safest]
    for place in reversed(shown):
        if chances[place] < least + ROUNDING:
            safest = place
    if safest not in shown:
        shown[CANDIDATES_SHOWN - 1 :] = [safest]

    begin_part(player)
    cdef dict prospects = {}
    for place in [move, safest, *shown]:  # the sentences need the first two most
        if place not in prospects:
            prospects[place] = foresee(player, place)
    if safest not in scores:
        scores[safest] = estimate_score(player, safest, prospects[move], prospects[safest])
    records = []
    for place in sorted(shown, key=scores.get, reverse=True):
        safety = 1 - chances[place]
        records.append(record_of(survey, place, safety, scores[place], prospects[place]))
    return records


cdef dict score_moves(Player* player):
    """By place, the worth of other moves over that of the best, as far as the budget goes."""
    cdef dict scores = {}
    cdef double chance
    cdef int i, code
    if player.reason == ENDGAME:  # the search for the move only showed that no other is better
        player.search.budget = player.trial.budget
        for i in range(player.search.n_cells):
            with nogil:
                chance = chance_of_winning(&player.search, i)
            if not within_budget(player, player.search.code):
                break
            scores[player.search.places[i]] = chance / player.win_chance
        return scores
    with nogil:
        code = list_rivals(player)
    within_budget(player, code)
    cdef const Candidate* best = player.candidates.best
    for i in range(player.candidates.size):
        if best[i].score > 0:
            scores[best[i].place] = min(1.0, round(best[i].score / best[0].score, 9))
    return scores


cdef int list_rivals(Player* player) noexcept nogil:
    """Fill `player.candidates`, unless choosing the move has left some rivals there."""
    cdef const Survey* survey = &player.position.survey
    cdef Walk walk = walk_over(survey, survey.maybe)
    if player.reason == BEST_OUTLOOK and player.candidates.size == 1:
        player.candidates.size = 0
        return look_ahead(player, 0)
    while player.reason == LOWEST_CHANCE and advance(&walk):
        add_candidate(&player.candidates, Candidate(walk.place, 1 - chances_of(player)[walk.place]))
    return 0


cdef double estimate_score(const Player* player, Py_ssize_t place, Prospect move, Prospect other):
    """For the safest cell, if it was not scored. All that is certain is that it is no better."""
    if player.reason == FIFTY_FIFTY:  # it only takes a risk that the 50/50 might have spared
        return 1 - chances_of(player)[place] * move.progress
    if player.reason == BEST_OUTLOOK and move.known and other.known:
        return min(1.0, other.worth / move.worth)
    return 1


cdef Prospect foresee(Player* player, Py_ssize_t place) except *:
    cdef const Survey* after = &player.trial.survey
    cdef Click click = begin_click(player, place)
    cdef double negligible = ROUNDING * click.untried
    cdef double safety = 0, progress = 0, blank = 0, worth = 0
    cdef int code = 1
    with nogil:
        while code > 0:
            code = try_next_number(player, &click, negligible)
            if code > 0:
                safety += click.chance
                worth += click.chance * worth_of(&player.trial)
                progress += click.chance * has_safe_cell(after)
                blank += click.chance * (click.most > 0 and number_at(after, place) == 0)
    if not within_budget(player, code):
        return Prospect(False, 0, 0, 0)
    if player.reason == BEST_OUTLOOK:
        worth *= bonuses_of(player)[place]
    return Prospect(True, progress / safety, blank / safety, worth)


cdef void begin_part(Player* player) noexcept:
    cdef int64_t words = player.position.survey.words
    cdef int64_t most = ADVICE_BUDGET + ADVICE_BUDGET_PER_WORD * words
    player.trial.budget.allowance = min(player.position.budget.allowance // 2, most)
    renew(&player.trial.budget)


cdef bint within_budget(const Player* player, int code) except -1:
    """Any other error is raised."""
    if code and code != OVER_BUDGET:
        raise_failure(&player.position, code, player.mines)
    return not code
