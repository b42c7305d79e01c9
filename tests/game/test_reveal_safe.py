"""`reveal_safe`, against a loop of `deduce` and `reveal_many`."""

import os
import pickle
import signal

import numpy as np
import pytest

from cysweeper import Batch, BudgetError, Cell, Game, Status, deduce, generate, mine_counts
from tests.oracles import batch_state, game_state


def by_deducing(game):
    while game.status == Status.PLAYING:
        unflagged = np.where(game.view == Cell.FLAG, Cell.HIDDEN, game.view)
        if not game.reveal_many(deduce(unflagged, game.n_mines).safe):
            break


@pytest.mark.parametrize("flags", [0, 0.1])
@pytest.mark.parametrize("cascade", [True, False])
@pytest.mark.parametrize("size", [(4, 4, 3), (16, 30, 80), (150, 1, 9), (1, 150, 9), (9, 130, 150)])
def test_a_game_ends_where_the_loop_does(size, cascade, flags):
    random, opened = np.random.default_rng(0), 0
    for seed in range(8):
        game = Game(*size, seed=seed, cascade=cascade, first_click="opening")
        game.reveal(0, 0)
        game.flag_many(np.argwhere(random.random(game.shape) < flags))  # Most of them are wrong.
        for guess in random.permutation(np.argwhere(~game.layout))[:4]:
            before, expected = game.view.copy(), game.copy()
            by_deducing(expected)
            opened += (count := game.reveal_safe())
            assert np.array_equal(game.view, expected.view)
            assert game_state(game)[3] == game_state(expected)[3]
            assert np.array_equal(game.changed, np.argwhere(game.view != before))
            assert count == len(game.changed)
            assert game_state(pickle.loads(pickle.dumps(game))) == game_state(game)
            game.reveal(*guess)
    assert opened


def test_it_uses_the_total():
    game = Game.from_layout(np.array([[0, 1, 0, 0, 0]], bool))
    assert (game.reveal(0, 0), game.reveal_safe(), game.status) == (1, 3, Status.WON)


def test_nothing_happens_before_the_first_click_or_after_the_end():
    lost = Game.from_layout(np.array([[0, 1, 0, 0, 0]], bool))
    lost.reveal_many([(0, 0), (0, 1)])
    for game in Game(3, 3, 0), Game.from_layout(np.zeros((3, 3), bool)), lost:
        before = game.view.copy()
        assert game.reveal_safe() == len(game.changed) == 0
        assert np.array_equal(game.view, before)


@pytest.mark.parametrize("threads", [1, 3])
def test_each_slot_plays_as_a_game(threads):
    random, n = np.random.default_rng(0), 200
    batch = Batch(n, 9, 9, 10, seed=1, threads=threads)
    batch.reset(mines=random.integers(20, size=n))
    for mask in random.random(n) < 0.5, None, np.zeros(n, bool), None:
        batch.step(np.where(random.random(n) < 0.2, -1, random.integers(81, size=n)))
        games = [batch.game(i) for i in range(n)]
        expected = [g.reveal_safe() if mask is None or mask[i] else 0 for i, g in enumerate(games)]
        counts = batch.reveal_safe(mask)
        assert (counts.tolist(), counts.dtype) == (expected, np.intp)
        assert np.array_equal(batch.views, [game.view for game in games])
        assert batch.status.tolist() == [game.status for game in games]
    assert set(batch.status.tolist()) == {0, 1, 2}
    assert Batch(0, 9, 9, 10).reveal_safe().shape == (0,)
    with pytest.raises(TypeError, match="bool"):
        batch.reveal_safe(np.arange(n))


def test_too_hard_a_position_changes_no_game():
    # Numbers in a lattice, most of them between 2 and 4, decide next to nothing.
    layout = np.random.default_rng(0).random((41, 41)) < 0.4
    layout[1::2, 1::2] = False
    lattice = np.zeros_like(layout)
    lattice[1::2, 1::2] = True
    lattice &= np.isin(mine_counts(layout), [2, 3, 4, 5])
    easy = generate(41, 41, 100, seed=0, click=(1, 1), first_click="opening")
    batch = Batch.from_layouts([easy, layout], cascade=False)
    for cell in np.flatnonzero(lattice):
        batch.step([42, cell])
    before, game = batch_state(batch), batch.game(1)
    with pytest.raises(BudgetError, match="slot 1: "):
        batch.reveal_safe()
    assert batch_state(batch) == before
    with pytest.raises(BudgetError):
        game.reveal_safe()
    assert game_state(game) == game_state(batch.game(1))
    assert batch.reveal_safe([True, False])[0] > 1000


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
def test_ctrl_c_changes_no_game():
    batch = Batch(30_000, 16, 30, 99, seed=0, first_click="opening", threads=2)
    batch.step(np.full(len(batch), 250))
    before = batch_state(batch)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            batch.reveal_safe()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert batch_state(batch) == before
