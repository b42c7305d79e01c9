"""Choosing a move from a view. Each idea for guessing has a file of its own."""

include "endgame/best_move.pxi"
include "endgame/search.pxi"
include "endgame/win_chances.pxi"
include "guesses/chains.pxi"
include "guesses/fifty_fifties.pxi"
include "guesses/lookahead.pxi"
include "guesses/safest.pxi"
include "guesses/trials.pxi"
include "network/close_calls.pxi"
include "network/outlooks.pxi"

IDEAS = "endgame", "chains", "fifty_fifties", "lookahead", "close_calls"

cdef enum:
    GUESS_BUDGET = 30_000_000  # for each of a guess's three parts: search, lookahead, close call
    # A count that only picks among safe cells gets this much, and so much more for each word.
    BRIEF_BUDGET = 1 << 20
    BRIEF_BUDGET_PER_WORD = 1 << 14

cdef double CLOSE = 0.955  # a score over the best that makes a close call; it trades wins for time


class Without:
    """The "lookahead" strategy less some of its IDEAS, to measure what those add. It is private."""

    def __init__(self, *ideas):
        self.strategy = LOOKAHEAD - sum({1 << IDEAS.index(idea) for idea in ideas})


cdef void free_player(void* memory) noexcept nogil:
    cdef Player* player = <Player*>memory
    free_counter(&player.position)
    free_counter(&player.trial)
    free_buffer(&player.chances)
    free_buffer(&player.trial_chances)
    free_buffer(&player.bonuses)
    free_buffer(&player.search.memory)
    free_buffer(&player.search.memos)


cdef Strategy read_strategy(object name) except *:
    if type(name) is Without:
        return name.strategy
    return LOOKAHEAD if as_choice(name, "strategy", ("safest", "lookahead")) else SAFEST


cdef Position usual_first_click(FirstClick rule, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    """A corner is the likeliest blank. If a blank is promised, some way in opens more."""
    if rule == NO_GUESS:
        return Position(rows // 2, cols // 2)
    if rule == OPENING:
        return Position(min(3, rows // 4), min(3, cols // 4))
    return Position(0, 0)


cdef int note_chances(const ViewCounter* counter, Buffer* chances) noexcept nogil:
    if not reserve(chances, 64 * counter.survey.words, sizeof(double)):
        return NO_MEMORY
    write_chances(counter, <double*>chances.data, counter.survey.stride)
    return 0


cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil:
    """Each way of choosing gives a place, an error, or NO_MOVE to leave it to the next."""
    cdef ViewCounter* position = &player.position
    cdef Py_ssize_t place = note_chances(position, &player.chances) or NO_MOVE
    cdef Budget share = new_budget(
        min(position.budget.allowance // 3, GUESS_BUDGET), position.budget.worker
    )
    player.mines, player.trial.budget = mines, share
    player.win_chance, player.candidates.size, player.fifty_fifty.size = NAN, 0, 0
    if place == NO_MOVE and strategy & ENDGAME_SEARCH:
        place = search_endgame(player, share)
    if place == NO_MOVE and strategy & CHAINS:
        place = find_chain(player)
    if place == NO_MOVE and strategy != SAFEST:
        place = clear_bonuses(player) or NO_MOVE
    if place == NO_MOVE and strategy & FIFTY_FIFTIES:
        place = weigh_fifty_fifties(player, NO_MOVE)
    if place == NO_MOVE and strategy & ONE_MOVE_AHEAD:
        place = weigh_candidates(player, CLOSE if strategy & CLOSE_CALLS else 1)
    if place != NO_MOVE and place != OVER_BUDGET:
        return place
    player.reason = LOWEST_CHANCE
    return safest_cell(&position.survey, chances_of(player))


cdef int clear_bonuses(Player* player) noexcept nogil:
    cdef Py_ssize_t place, places = 64 * player.position.survey.words
    if not reserve(&player.bonuses, places, sizeof(double)):
        return NO_MEMORY
    for place in range(places):
        bonuses_of(player)[place] = 1
    return 0


cdef Py_ssize_t weigh_candidates(Player* player, double margin) noexcept nogil:
    """If the budget runs out, the best of those that were scored is taken."""
    cdef Shortlist* candidates = &player.candidates
    cdef int code = look_ahead(player, margin)
    if not code and margin < 1:
        code = settle_close_call(player)
    if code and code != OVER_BUDGET or not candidates.size:
        return code or NO_MOVE
    player.reason = BEST_OUTLOOK
    return candidates.best[0].place


cdef Py_ssize_t choose_move(
    Player* player, View view, Py_ssize_t mines, Strategy strategy, int64_t budget, Worker* worker
) noexcept nogil:
    cdef ViewCounter* position = &player.position
    cdef int code = survey_view(&position.survey, view)
    if code:
        return code
    settle(&position.survey, True)
    if has_safe_cell(&position.survey):
        budget = min(budget, BRIEF_BUDGET + BRIEF_BUDGET_PER_WORD * <int64_t>position.survey.words)
    position.budget = new_budget(budget, worker)
    code = count(position, mines) or find_chances(position)
    # Counting again without the proved mines gives the very counter that a game arrives at.
    if not code and apply_proofs(position) and not has_safe_cell(&position.survey):
        renew(&position.budget)
        code = count(position, mines) or find_chances(position)
    if code in (0, OVER_BUDGET) and has_safe_cell(&position.survey):
        player.reason, player.win_chance, player.fifty_fifty.size = SAFE_CELL, NAN, 0
        return safe_cell(&position.survey)
    if code or not position.n_undecided:
        return code or NO_MOVE
    # A game begins in a corner, which is where the rule of the safest cell leads.
    return guess(player, SAFEST if is_untouched(&position.survey) else strategy, mines)
