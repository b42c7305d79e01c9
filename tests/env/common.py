"""What the tests of the environments share."""

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from cysweeper.env import MinesweeperVectorEnv

ID = "cysweeper/Minesweeper-v0"
N = 6
SMALL = {"rows": 3, "cols": 5, "mines": 2}
# No sum of these is another, so a reward shows which were given.
REWARDS = {"progress": 0.7, "win": 3, "lose": -5, "repeat": -0.25}


def layout(*rows):
    return np.array([[cell == "M" for cell in row] for row in rows])


def layouts(n, seed=0):
    """With totals that differ, and never without a safe cell."""
    mines = np.random.default_rng(seed).random((n, 3, 5)) < 0.2
    mines[:, 0, 0] = False
    return mines


def pair(mode=AutoresetMode.NEXT_STEP, n=N, **options):
    """Ours, and Gymnasium's own over single environments."""
    options = SMALL | options
    ours = gymnasium.make_vec(ID, n, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, n, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, MinesweeperVectorEnv)
    return ours, theirs


def play(envs, steps):
    """All that the steps return. It is compared only later, which shows that none of it changes."""
    random, results = np.random.default_rng(0), []
    for _ in range(steps):
        actions = random.integers(envs.single_action_space.n, size=envs.num_envs)
        actions[0] = 0  # this game gets nowhere, and is truncated
        results.append(envs.step(actions))
        ended = results[-1][2] | results[-1][3]
        if envs.autoreset_mode == AutoresetMode.DISABLED and ended.any():
            results.append(envs.reset(options={"reset_mask": ended}))
    return results


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True)
