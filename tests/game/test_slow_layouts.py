"""Games and batches under "no_guess", where laying mines takes long and can fail."""

import os
import pickle
import signal

import numpy as np
import pytest

from cysweeper import Batch, BudgetError, Game
from tests.oracles import batch_state, game_state

# After an opening in the corner, a lone mine shows the same numbers in either row of its column.
HOPELESS = 2, 4, 1


@pytest.mark.parametrize("threads", [1, 3])
def test_every_slot_is_a_game_with_its_own_total(threads):
    batch = Batch(6, 9, 9, 10, seed=1, first_click="no_guess", threads=threads)
    batch.reset(mines=[0, 5, 10, 15, 10, 10])
    batch.reset(np.arange(6) >= 4, layouts=[np.eye(9, dtype=bool)] * 6)
    batch.reset(np.arange(6) == 5)
    batch = pickle.loads(pickle.dumps(batch))
    games = [
        Game(9, 9, mines, seed=seed, first_click="no_guess")
        for mines, seed in zip([0, 5, 10, 15, 10, 10], batch.seeds, strict=True)
    ]
    games[4] = Game.from_layout(np.eye(9, dtype=bool))
    for actions in ([40, 0, -1, 80, 8, 3], [1, 2, 3, 4, 5, 6]):
        for i, changed in enumerate(batch.step(actions)):
            assert changed == (actions[i] >= 0 and games[i].reveal(*divmod(actions[i], 9)))
            assert np.array_equal(batch.views[i], games[i].view)
            assert np.array_equal(batch.game(i).layout, games[i].layout)


def test_a_game_stays_as_it_was_when_no_layout_is_found():
    game = Game(*HOPELESS, first_click="no_guess")
    game.flag(1, 1)
    before = game_state(game)
    for move in (lambda: game.reveal(0, 0), lambda: game.reveal_many([(1, 1), (0, 0)])):
        with pytest.raises(BudgetError):
            move()
        assert game_state(game) == before


@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_slot_to_fail_is_named_and_no_slot_changes(threads):
    batch = Batch(6, *HOPELESS, first_click="no_guess", threads=threads)
    batch.reset(np.arange(6) < 3, mines=0)
    before = batch_state(batch)
    with pytest.raises(BudgetError, match="slot 4: "):
        batch.step([0, -1, 0, -1, 0, 0])
    assert batch_state(batch) == before
    assert batch.step([0, -1, 0, -1, -1, -1]).tolist() == [8, 0, 8, 0, 0, 0]


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_leaves_the_batch_whole(threads):
    batch = Batch(20_000, 16, 30, 120, first_click="no_guess", threads=threads)
    before, actions = batch_state(batch), np.full(len(batch), 250)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            batch.step(actions)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert batch_state(batch) == before
