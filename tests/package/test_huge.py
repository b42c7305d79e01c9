"""Past 2**31 cells. These take about 12 GB, so only `make test-huge` runs them."""

import os

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Cell

pytestmark = pytest.mark.skipif("CYSWEEPER_HUGE" not in os.environ, reason="make test-huge")

SIDE = 46_400
LAST = SIDE - 1


def test_a_board():
    board = np.full((SIDE, SIDE), Cell.HIDDEN)
    assert board.size > 2**31
    board[-3:, -3] = board[-3, -3:] = Cell.MINE
    assert cs.reveal(board, 0, 0) == board.size - 9
    assert np.count_nonzero(board) == 16
    changed = cs.reveal_changed(board, LAST, LAST)
    assert changed.tolist() == [[row, col] for row in (LAST - 1, LAST) for col in (LAST - 1, LAST)]


def test_a_game():
    game = cs.Game(SIDE, SIDE, 10_000, seed=1, first_click="opening")
    assert game.reveal(LAST, LAST) == SIDE * SIDE - 10_000 - game.n_safe_left
    layout = game.layout
    assert np.count_nonzero(layout) == 10_000
    assert layout.ravel()[2**31 :].any()
    shown = np.where(layout[-200:], Cell.HIDDEN, cs.mine_counts(layout[-201:])[1:])
    assert np.array_equal(game.view[-200:], shown)


def test_reading_a_layout():
    layout = np.zeros((SIDE, SIDE), bool)
    layout[-2, -1] = True
    assert cs.stats(layout) == cs.Stats(bbbv=2, openings=1, islands=1)
    assert cs.mine_counts(layout)[-2:, -2:].tolist() == [[1, 9], [1, 1]]


def test_a_batch():
    batch = cs.Batch(4_500_000, 16, 30, 99, seed=1, first_click="opening", threads=2)
    assert batch.views.size > 2**31
    changed = batch.step(np.full(len(batch), 479))
    game = cs.Game(16, 30, 99, seed=batch.seeds[-1], first_click="opening")
    assert changed[-1] == game.reveal(15, 29)
    assert np.array_equal(batch.views[-1], game.view)
    assert np.array_equal(batch.take([len(batch) - 1]).views[0], game.view)
    assert np.array_equal(batch.game(len(batch) - 1).layout, game.layout)


def test_planes():
    views = np.full((450_000, 16, 30), Cell.HIDDEN)
    views[-1, -1, -1] = Cell.EIGHT
    planes = cs.one_hot(views, bool)
    assert planes.size > 2**31
    assert np.count_nonzero(planes) == views.size
    assert planes[-1, :, -1, -1].nonzero()[0].tolist() == [8]
