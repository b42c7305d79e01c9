"""The one rule for the first click with which a step can fail."""

import pickle

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from cysweeper import BudgetError, solvable
from cysweeper.env import MinesweeperEnv, MinesweeperVectorEnv
from tests.env.common import assert_same, pair, play

# On two rows, a lone mine shows the same numbers in either row of its column.
HOPELESS = {"rows": 2, "cols": 4, "mines": 1, "first_click": "no_guess"}


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_environment_has_the_same_solvable_games(mode):
    ours, theirs = pair(mode, rows=6, cols=6, mines=5, first_click="no_guess")
    for envs in ours, theirs:
        envs.reset(seed=0)
        envs.step(np.full(envs.num_envs, 14))
    if mode == AutoresetMode.NEXT_STEP:
        assert all(solvable(layout, (2, 2)) for layout in ours.batch.layouts)
    assert_same(ours.reset(), theirs.reset())
    assert_same(play(ours, 20), play(theirs, 20))


def test_a_given_layout_lasts_one_game():
    settings = {"rows": 6, "cols": 6, "mines": 5, "first_click": "no_guess"}
    options = {"layout": np.eye(6, dtype=bool)}
    env, envs = MinesweeperEnv(**settings), MinesweeperVectorEnv(1, **settings)
    env.reset(seed=0, options=options), envs.reset(seed=0, options=options)
    assert env.step(0)[2]
    assert envs.step([0])[2].all()
    env.reset(), envs.step([0])
    for _ in range(10):
        env.step(14), envs.step([14])
        for layout in env.game.layout, envs.batch.layouts[0]:
            assert layout.sum() == 5
            assert solvable(layout, (2, 2))
        env.reset(), envs.reset()


def test_a_step_that_finds_no_layout_does_not_count():
    env = MinesweeperEnv(**HOPELESS)
    env.reset(seed=0)
    before = pickle.dumps(env)
    with pytest.raises(BudgetError):
        env.step(0)
    assert pickle.dumps(env) == before


def test_no_slot_changes_when_one_finds_no_layout():
    envs = MinesweeperVectorEnv(3, **HOPELESS)
    envs.reset(seed=0, options={"mines": 0})
    envs.step([0, 0, 0])
    # The first slot now waits for its reset, and the second would win.
    envs.reset(options={"reset_mask": [False, True, True], "mines": [0, 0, 1]})
    before = pickle.dumps(envs)
    with pytest.raises(BudgetError, match="slot 2"):
        envs.step([0, 0, 0])
    assert pickle.dumps(envs) == before
    envs.reset(options={"reset_mask": [False, False, True], "mines": 0})
    assert envs.step([0, 0, 0])[1].tolist() == [0, 1, 1]
