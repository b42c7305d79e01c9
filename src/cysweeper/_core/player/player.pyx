"""Choosing a move from a view. Each idea for guessing has a file of its own."""

from libc.math cimport NAN

from cysweeper._core.base.checks cimport as_choice
from cysweeper._core.codes cimport NO_MEMORY, OVER_BUDGET
from cysweeper._core.rules.setup cimport NO_GUESS, OPENING
from cysweeper._core.solver.budget cimport Budget, new_budget, renew
from cysweeper._core.solver.buffer cimport free_buffer, reserve
from cysweeper._core.solver.counter cimport (
    apply_proofs, count, find_chances, free_counter, write_chances
)
from cysweeper._core.solver.survey cimport has_safe_cell, settle, size_of, survey_view

IDEAS = (
    "endgame", "sealed_regions", "chains", "fifty_fifties", "lookahead", "close_calls",
    "longer_lines",
)

cdef enum Idea:  # in the order of IDEAS
    ENDGAME_SEARCH, SEALED_REGIONS, CHAINS, FIFTY_FIFTIES, ONE_MOVE_AHEAD, CLOSE_CALLS, LONGER_LINES

cdef enum:
    GUESS_BUDGET = 30_000_000  # for each of a guess's three parts: searches, lookahead, close call
    # A count that only picks among safe cells gets this much, and so much more for each word.
    BRIEF_BUDGET = 1 << 20
    BRIEF_BUDGET_PER_WORD = 1 << 14

include "candidates.pxi"
include "safest.pxi"
include "trials.pxi"
include "search.pxi"
include "win_chances.pxi"
include "endgame.pxi"
include "sealed_regions.pxi"
include "chains.pxi"
include "fifty_fifties.pxi"
include "lookahead.pxi"
include "outlooks.pxi"
include "lines.pxi"
include "weights.pxi"
include "close_calls.pxi"


cdef inline bint uses(const Player* player, Idea idea) noexcept nogil:
    return not player.ideas_off >> <int>idea & 1


cdef void free_player(Player* player) noexcept nogil:
    free_counter(&player.position)
    for i in range(MOST_CLICKS + 1):
        free_counter(&player.trials[i])
        free_buffer(&player.trial_chances[i])
    free_buffer(&player.outlooks)
    free_buffer(&player.chances)
    free_buffer(&player.bonuses)
    free_buffer(&player.layouts)
    free_buffer(&player.memos)


cdef Strategy read_strategy(object name) except *:
    return <Strategy>as_choice(name, "strategy", ("safest", "lookahead"))


cdef Position usual_first_click(FirstClick rule, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    """A corner is the likeliest blank. If a blank is promised, some way in opens more."""
    if rule == NO_GUESS:
        return Position(rows // 2, cols // 2)
    if rule == OPENING:
        return Position(min(3, rows // 4), min(3, cols // 4))
    return Position(0, 0)


cdef int note_chances(Player* player) noexcept nogil:
    if not reserve(&player.chances, 64 * player.position.survey.words, sizeof(double)):
        return NO_MEMORY
    write_chances(&player.position, chances_of(player), player.position.survey.stride)
    return 0


cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil:
    """Each way of choosing gives a place, an error, or NO_MOVE to leave it to the next."""
    cdef Counter* position = &player.position
    cdef Py_ssize_t place = note_chances(player) or NO_MOVE
    cdef Budget share = new_budget(
        min(position.budget.allowance // 3, GUESS_BUDGET), position.budget.worker
    )
    player.win_chance, player.candidates.size, player.trials[0].budget = NAN, 0, share
    if strategy == LOOKAHEAD:
        if place == NO_MOVE and uses(player, ENDGAME_SEARCH):
            place = search_endgame(player, position, &share)
        if place == NO_MOVE and uses(player, SEALED_REGIONS):
            place = search_sealed_regions(player, &share)
        if place == NO_MOVE and uses(player, CHAINS):
            place = find_chain(player)
        if place == NO_MOVE:
            place = weigh_fifty_fifties(player, mines)
        if place == NO_MOVE and uses(player, ONE_MOVE_AHEAD):
            place = weigh_candidates(player, mines)
    return guess_safest(player) if place == NO_MOVE or place == OVER_BUDGET else place


cdef Py_ssize_t weigh_candidates(Player* player, Py_ssize_t mines) noexcept nogil:
    """If the budget runs out, the best of those that were scored is taken."""
    cdef Shortlist* candidates = &player.candidates
    cdef double margin = FIRST_MARGIN if uses(player, CLOSE_CALLS) else 1
    cdef int code = look_ahead(player, mines, margin)
    if not code and margin < 1:
        code = settle_close_call(player, mines)
    if code and code != OVER_BUDGET or not candidates.size:
        return code or NO_MOVE
    cdef Candidate best = candidates.best[0]
    player.reason, player.score = BEST_OUTLOOK, best.score
    if not code and player.lists_candidates and candidates.size == 1:
        candidates.size = 0
        renew(&player.trials[0].budget)
        code = look_ahead(player, mines, 0)
    return best.place if code in (0, OVER_BUDGET) else code


cdef Py_ssize_t choose_move(
    Player* player, View view, Py_ssize_t mines, Strategy strategy, int64_t budget, Worker* worker
) noexcept nogil:
    cdef Counter* position = &player.position
    cdef int code = survey_view(&position.survey, view)
    if code:
        return code
    settle(&position.survey, True)
    if has_safe_cell(&position.survey):
        budget = min(budget, BRIEF_BUDGET + BRIEF_BUDGET_PER_WORD * position.survey.words)
    position.budget = new_budget(budget, worker)
    code = count(position, mines) or find_chances(position)
    # Counting again without the proved mines gives the very counter that a game arrives at.
    if not code and apply_proofs(position) and not has_safe_cell(&position.survey):
        renew(&position.budget)
        code = count(position, mines) or find_chances(position)
    if code in (0, OVER_BUDGET) and has_safe_cell(&position.survey):
        player.reason, player.score, player.win_chance = SAFE_CELL, 1, NAN
        player.candidates.size = 0
        return safe_cell(&position.survey)
    if code or not position.n_undecided:
        return code or NO_MOVE
    # A game begins in a corner, which is where the rule of the safest cell leads.
    cdef bint untouched = size_of(&position.survey, position.survey.hidden) == view.rows * view.cols
    return guess(player, SAFEST if untouched else strategy, mines)
