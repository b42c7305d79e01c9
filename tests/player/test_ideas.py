"""Each of the player's ideas for guessing, judged by perfect play."""

import tracemalloc

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import advise, encode, probabilities, suggest, win_chances
from cysweeper._core.player.player import IDEAS, Without
from tests import counting
from tests.oracles import HIDDEN

POSITIONS = {
    "endgame": ("1E4EEEE 12EE4EE B234E21 B2E422B B2E3E1B", 10, "endgame"),
    "chains": ("11B1EEEE E1B1EEEE 22112EEE 2E43EEEE 2EEEEEEE", 11, "fifty_fifty"),
    "fifty_fifties": ("B113EEE B1E4EEE 233EEEE EE3EEEE EEEEEEE", 10, "lookahead"),
    "lookahead": ("BB1EEEE B12EEEE B1E4EEE 134EEEE EEEEEEE", 10, "lookahead"),
    "close_calls": ("BBB1EEE 1222EEE 2EE323E EEEEEEE EEEEEEE", 10, "lookahead"),
}


def position_for(idea):
    rows, mines, _ = POSITIONS[idea]
    return encode(rows.split()), mines


@pytest.mark.parametrize("idea", IDEAS)
def test_a_position_whose_best_move_needs_the_idea(idea):
    view, mines = position_for(idea)
    wins, advice = win_chances(view, mines), advise(view, mines)
    without = suggest(view, mines, strategy=Without(idea))
    assert wins[advice.move] == np.nanmax(wins) > wins[without]
    assert advice.reason == POSITIONS[idea][2]
    assert (advice.win_chance is not None) == (idea == "endgame")


def in_the_corner_of_a_large_board(rows):
    view, corner = np.full((12, 12), HIDDEN, np.uint8), encode(rows)
    view[: len(corner), : corner.shape[1]] = corner
    return view


@pytest.mark.parametrize(
    ("rows", "cells", "alone"),
    [
        (["EEK", "36K", "KKK"], [(0, 0), (0, 1)], "fifty_fifties"),
        (["EEK", "36K", "KKK"], [(0, 0), (0, 1)], "chains"),
        (["KKKKK", "KE7EK", "KKKKK"], [(1, 1), (1, 3)], "chains"),
    ],
)
def test_an_unavoidable_fifty_fifty_is_taken_first(rows, cells, alone):
    view = in_the_corner_of_a_large_board(rows)
    chances = probabilities(view, 30)
    assert [chances[cell] for cell in cells] == [0.5, 0.5]
    assert chances[suggest(view, 30, strategy="safest")] < 0.2
    assert suggest(view, 30) in cells
    assert suggest(view, 30, strategy=Without(*set(IDEAS) - {alone})) in cells


def test_a_fifty_fifty_that_a_later_number_may_settle_is_left():
    view = in_the_corner_of_a_large_board(["KKKKK", "KE7EK", "KKKKE"])
    assert probabilities(view, 30)[1, 1] == 0.5
    assert suggest(view, 30) not in [(1, 1), (1, 3)]


def test_the_network_gains_on_the_lookahead_by_perfect_play():
    gains = []

    def policy(view, _):
        if np.log(1000) < cs.log_count(view, 10) < np.log(3000):  # just too many for the endgame
            move, other = suggest(view, 10), suggest(view, 10, strategy=Without("close_calls"))
            if move != other:
                wins = win_chances(view, 10)
                gains.append(wins[move] - wins[other])
        return suggest(view, 10, strategy="safest")

    cs.simulate(1000, 5, 7, 10, seed=9, strategy=policy)
    assert len(gains) > 25
    assert np.mean(gains) > 0.002


def test_a_guess_on_a_large_board_keeps_to_its_budget():
    """Memory is paid for from the budget, so it shows without a clock how much work was done."""
    view = np.full((2000, 2000), HIDDEN, np.uint8)
    view[:7, :7] = counting.lattice(7)

    def peak(**arguments):
        tracemalloc.start()
        try:
            assert view[suggest(view, 800_000, **arguments)] == HIDDEN
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # A bonus for each cell fits. The chances after even one supposed click do not.
    safest, doubles = peak(strategy="safest"), 8 * view.size
    assert safest + doubles <= peak() < safest + 2 * doubles
