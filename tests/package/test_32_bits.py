"""Sizes near the limit of a 32-bit Python, where a careless product of sizes would wrap."""

import pickle
import sys

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Cell

pytestmark = pytest.mark.skipif(sys.maxsize > 2**32, reason="needs a 32-bit Python")

SIDE = 2**13  # a square of the most cells allowed
SHAPES = [(SIDE, SIDE), (1, SIDE**2), (SIDE**2, 1)]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_largest_game(shape):
    corner = shape[0] - 1, shape[1] - 1
    game = cs.Game(*shape, 20, seed=1, first_click="opening")
    assert game.reveal(*corner) == SIDE**2 - 20 - game.n_safe_left
    layout = game.layout
    assert np.count_nonzero(layout) == 20
    is_open = game.view != Cell.HIDDEN
    assert np.array_equal(game.view[is_open], cs.mine_counts(layout)[is_open])
    del layout, is_open
    assert np.array_equal(pickle.loads(pickle.dumps(game)).view, game.view)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_largest_view_and_layout(shape):
    view = np.full(shape, Cell.HIDDEN)
    view[-1, -1] = Cell.BLANK
    safe = cs.deduce(view, SIDE**2 // 2).safe
    assert len(safe) == len(cs.constraints(view).cells) == (3 if min(shape) > 1 else 1)
    chance = cs.probabilities(view, SIDE**2 // 2)[0, 0]
    assert chance == pytest.approx(SIDE**2 // 2 / (SIDE**2 - 1 - len(safe)), abs=1e-9)
    assert cs.stats(view == Cell.BLANK).openings == 1


def test_a_board_that_is_only_clicked_has_no_limit():
    board = np.full((3 * SIDE, 4 * SIDE), Cell.HIDDEN)
    board[-3:, -3] = board[-3, -3:] = Cell.MINE
    with pytest.raises(MemoryError):  # the positions would take 6 GB
        cs.reveal_changed(board, 0, 0)
    assert board.min() == Cell.MINE
    assert cs.reveal(board, 0, 0) == board.size - 9


def test_the_largest_batch():
    batch = cs.Batch(SIDE**2 // 480, 16, 30, 99, seed=1, first_click="opening", threads=2)
    changed = batch.step(np.full(len(batch), 479))
    game = cs.Game(16, 30, 99, seed=batch.seeds[-1], first_click="opening")
    assert changed[-1] == game.reveal(15, 29)
    assert np.array_equal(batch.views[-1], game.view)
    with pytest.raises((MemoryError, ValueError)):  # the planes would take 2.7 GB
        cs.one_hot(batch.views)


@pytest.mark.parametrize(
    "call",
    [
        lambda: cs.generate(SIDE, SIDE + 1, 0),
        lambda: cs.Game(2**16, 2**16, 0),  # whose product wraps to zero
        lambda: cs.Game(2**16 + 1, 2**16 + 1, 0),
        lambda: cs.Batch(2**24, 16, 16, 0),
        lambda: cs.Batch(1, 16, 16, 0).take(np.zeros(2**24, int)),
        lambda: cs.sample(np.full((16, 16), Cell.HIDDEN), 1, 2**24),
        lambda: cs.probabilities(np.broadcast_to(Cell.HIDDEN, (SIDE, SIDE + 1)), 1),
    ],
)
def test_past_the_limit(call):
    with pytest.raises(ValueError, match=r"limit of 2\*\*26"):
        call()


def test_a_budget_is_not_cut_to_a_word():
    view = cs.encode(["E1E", "EEE", "E1E"])
    for budget in 2**32, 2**32 + 1, 2**31, 2**70:
        assert cs.probabilities(view, 2, budget=budget).sum() == pytest.approx(2)
