"""Under the default rewards, a click on an open cell never pays."""

import numpy as np
import pytest

from cysweeper.env import MinesweeperEnv

DISCOUNTS = np.array([0, 0.1, 0.5, 0.9, 0.99, 1])


def episode(env, layout, actions):
    """The return at each discount, and the actions that changed something."""
    mask = env.reset(options={"layout": layout})[1]["action_mask"]
    returns, moves = np.zeros(len(DISCOUNTS)), []
    for step, action in enumerate(actions):
        moves += [action] * mask[action]
        _, reward, terminated, truncated, info = env.step(action)
        returns, mask = returns + reward * DISCOUNTS**step, info["action_mask"]
        if terminated or truncated:
            break
    return returns, moves


def most_gained_by_idling(rewards):
    """Against the same play without its idle clicks, which meets a mine in the steps it saves."""
    random, gains = np.random.default_rng(0), []
    for _ in range(400):
        layout = random.random((2, 4)) < random.random()
        layout[0, 0], layout[1, 3] = False, True
        env, limit = MinesweeperEnv(2, 4, 1, rewards=rewards), random.integers(2, 9)
        idling, moves = episode(env, layout, random.integers(random.integers(1, 9), size=limit))
        gains.append(idling - episode(env, layout, [*moves, 7][:limit])[0])
    return np.max(gains)


@pytest.mark.parametrize("rewards", [None, {"lose": -10}, {"progress": 0, "win": 1, "lose": 0}])
def test_idling_never_pays_at_any_discount_or_limit(rewards):
    assert most_gained_by_idling(rewards) < 1e-12


def test_a_smaller_cost_would_not_do():
    assert most_gained_by_idling({"repeat": -0.95}) == pytest.approx(0.05)
