import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from cysweeper import Cell, Game
from cysweeper.env import MinesweeperVectorEnv

ID = "cysweeper/Minesweeper-v0"
SMALL = {"rows": 3, "cols": 5, "mines": 2}


@pytest.mark.parametrize("options", [{}, SMALL | {"cascade": False, "render_mode": "ansi"}])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


def test_an_episode_is_the_game_with_its_seed():
    env, game = gymnasium.make(ID, render_mode="ansi"), Game(16, 30, 99, seed=4)
    _, info = env.reset(seed=4)
    env.action_space.seed(0)
    terminated = False
    while not terminated:
        action = env.action_space.sample(info["action_mask"])
        view, reward, terminated, truncated, info = env.step(action)
        changed = game.reveal(*divmod(action, 30))
        assert changed
        assert not truncated
        assert np.array_equal(view, game.view)
        assert np.array_equal(info["action_mask"], view.ravel() == Cell.HIDDEN)
        assert reward == (-1 if terminated else changed / 381)
    assert env.render().count("X") == 1
    assert len(env.render().splitlines()) == 16


def test_a_win_is_worth_one():
    env = gymnasium.make(ID, rows=2, cols=2, mines=0)
    env.reset()
    assert env.step(0)[1:4] == (1, True, False)


def test_truncation_after_as_many_steps_as_cells():
    env = gymnasium.make(ID, **SMALL, cascade=False)
    env.reset()
    assert [env.step(0)[3] for _ in range(15)] == [False] * 14 + [True]


@pytest.mark.parametrize("seed", [7, [5, 2**64 - 1, 5, 0, 1, 2]])
@pytest.mark.parametrize(
    "options", [{}, {"cascade": False}, {"first_click": "any"}, {"max_episode_steps": 4}]
)
def test_the_vector_environment_steps_as_single_ones_do(seed, options):
    options = options | SMALL | {"render_mode": "ansi"}
    ours, single = (gymnasium.make_vec(ID, 6, mode, **options) for mode in (None, "sync"))
    assert isinstance(ours, MinesweeperVectorEnv)
    assert ours.observation_space == single.observation_space
    assert ours.action_space == single.action_space
    assert ours.metadata["autoreset_mode"] == single.metadata["autoreset_mode"]

    random = np.random.default_rng(0)
    handed_out, expected = [ours.reset(seed=seed)], [single.reset(seed=seed)]
    for step in range(200):
        actions = random.integers(15, size=6)
        actions[0] = 0  # this game gets nowhere, and is truncated
        handed_out.append(ours.step(actions))
        expected.append(copy.deepcopy(single.step(actions)))
        assert ours.render() == single.render()
        if step == 100:
            handed_out.append(ours.reset())
            expected.append(single.reset())
    # Compared only now, which also shows that nothing handed out has changed since.
    assert data_equivalence(handed_out, expected, exact=True)
    assert any(step[2].any() for step in expected if len(step) == 5)
    assert any(step[3].any() for step in expected if len(step) == 5)


def test_resetting_some_environments():
    results = []
    for mode in (None, "sync"):
        envs = gymnasium.make_vec(ID, 3, mode)
        envs.reset(seed=0)
        envs.step(np.arange(3))
        views, info = envs.reset(seed=[9, 9, None], options={"reset_mask": np.arange(3) != 1})
        results.append((views, info["_action_mask"], envs.step(np.arange(3))))
    assert data_equivalence(*results, exact=True)


def test_single_observations_never_change():
    env = gymnasium.make(ID)
    view, info = env.reset(seed=0)
    env.step(0)
    assert (view == Cell.HIDDEN).all()
    assert info["action_mask"].all()


@pytest.mark.parametrize("action", [-1, 15])
def test_actions_outside_the_board(action):
    env, envs = gymnasium.make(ID, **SMALL), gymnasium.make_vec(ID, 2, **SMALL)
    env.reset(), envs.reset()
    with pytest.raises(IndexError, match=str(action)):
        env.step(action)
    with pytest.raises(IndexError, match=str(action)):
        envs.step([0, action])
