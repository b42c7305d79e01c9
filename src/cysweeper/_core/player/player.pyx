"""Choosing a move from a view."""

cimport cython
from libc.stdint cimport int64_t

from cysweeper._core.base.checks cimport as_choice, as_count
from cysweeper._core.base.threads cimport Worker, lone_worker
from cysweeper._core.codes cimport NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport Budget, new_budget, renew
from cysweeper._core.solver.buffer cimport free_buffer, reserve, spare_or_new
from cysweeper._core.solver.counter cimport (
    apply_proofs, count, find_chances, free_counter, write_chances
)
from cysweeper._core.solver.queries cimport raise_failure, read_budget, stayed_small
from cysweeper._core.solver.survey cimport (
    View, has_safe_cell, position_of, read_view, settle, survey_view
)

include "safest.pxi"
include "trials.pxi"
include "endgame.pxi"
include "fifty_fifties.pxi"
include "lookahead.pxi"


cdef enum:
    GUESS_BUDGET = 30_000_000  # for one guess, in the endgame and in each of the two trials
    # A count that only picks among safe cells gets this much, and so much more for each word.
    BRIEF_BUDGET = 1 << 20
    BRIEF_BUDGET_PER_WORD = 1 << 14

cdef list spare_players = []


cdef void free_player(Player* player) noexcept nogil:
    free_counter(&player.position)
    free_counter(&player.trials[0])
    free_counter(&player.trials[1])
    free_buffer(&player.chances)
    free_buffer(&player.bonuses)
    free_buffer(&player.endgame)


cdef Strategy read_strategy(object name) except *:
    return <Strategy>as_choice(name, "strategy", ("safest", "lookahead"))


cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil:
    """Each way of choosing gives a place, an error, or NO_MOVE to leave it to the next."""
    cdef Counter* position = &player.position
    if not reserve(&player.chances, 64 * position.survey.words, sizeof(double)):
        return NO_MEMORY
    write_chances(position, <double*>player.chances.data, position.survey.stride)
    cdef Py_ssize_t place = NO_MOVE
    cdef Budget share, budget = position.budget
    if strategy == LOOKAHEAD:
        share = new_budget(min(budget.allowance // 3, GUESS_BUDGET), budget.worker)
        player.trials[0].budget = player.trials[1].budget = share
        place = search_endgame(player, share)
        if place == NO_MOVE:
            place = weigh_fifty_fifties(player, mines)
        if place == NO_MOVE:
            place = look_ahead(player, mines)
    if place == NO_MOVE or place == OVER_BUDGET:
        return safest_cell(&position.survey, <double*>player.chances.data)
    return place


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
        return safe_cell(&position.survey)
    if code:
        return code
    return guess(player, strategy, mines) if position.n_undecided else NO_MOVE


@cython.final
@cython.internal
cdef class Workspace:
    """A player for one call. One that stayed small is kept for the next."""

    cdef Player player

    def __dealloc__(self):
        free_player(&self.player)


def suggest(view, mines, *, strategy="lookahead", budget=None):
    """Return a hidden cell that is safe if there is one, and otherwise the best guess.

    The result depends on the arguments alone. Flags are taken to be right.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int
        The total on the board.
    strategy : {"lookahead", "safest"}
        "safest" takes the lowest chance of a mine, and among equals the fewest hidden
        neighbours. "lookahead" is the strongest play, and may get stronger in a later release.
    budget : int, optional
        As for `probabilities`. The view may be counted a second time, without its proved mines.
        Looking ahead has as much again, up to about 10**8, and stops early if that runs out.

    Returns
    -------
    (row, col)

    Raises
    ------
    ValueError
        No hidden cell can be safe.
    ContradictionError
        No layout fits.
    BudgetError
        The position is too hard to count, and no single number shows a safe cell.

    Examples
    --------
    >>> suggest(encode(["121", "EEE"]), 2)
    (1, 1)
    >>> suggest(encode(["2EE", "EEE", "EEE"]), 3, strategy="safest")
    (0, 2)
    """
    cdef int64_t limit = read_budget(budget)
    cdef Strategy chosen = read_strategy(strategy)
    cdef Py_ssize_t place, total = as_count(mines, "mines", 0)
    cdef Workspace work = spare_or_new(spare_players, Workspace)
    cdef View cells
    view = read_view(view, &cells)
    cdef Worker worker = lone_worker()
    with nogil:
        place = choose_move(&work.player, cells, total, chosen, limit, &worker)
    if place == NO_MOVE:
        raise ValueError("no hidden cell can be safe: the game is over")
    if place < 0:
        raise_failure(&work.player.position, <int>place, total)
    at = position_of(&work.player.position.survey, place)
    cdef const Counter* trials = work.player.trials
    if stayed_small(&work.player.position) and stayed_small(trials) and stayed_small(trials + 1):
        spare_players.append(work)
    return at.row, at.col
