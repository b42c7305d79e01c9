import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import cysweeper
from cysweeper import Cell, Game, Status
from cysweeper.env import MinesweeperEnv, MinesweeperVectorEnv, Rewards
from tests.env.common import ID, REWARDS, SMALL, layout

CORNER = layout("....M", ".....", ".....")


@pytest.mark.parametrize(
    "options",
    [
        {},
        SMALL | {"cascade": False, "render_mode": "ansi"},
        SMALL | {"observation": "one_hot", "rewards": REWARDS, "render_mode": "rgb_array"},
    ],
)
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
        assert data_equivalence(env.unwrapped.action_masks(), view.ravel() == Cell.HIDDEN)
        assert reward == (-1 if terminated else changed / 381)
        assert info["is_success"] is False
    assert env.render().count("X") == 1
    assert len(env.render().splitlines()) == 16
    assert (env.unwrapped.game.seed, env.unwrapped.game.status) == (4, Status.LOST)


def test_a_win_is_worth_one():
    env = gymnasium.make(ID, rows=2, cols=2, mines=0)
    env.reset()
    *outcome, info = env.step(0)[1:]
    assert outcome == [1, True, False]
    assert info["is_success"] is True


@pytest.mark.parametrize(
    ("rewards", "winning", "losing"),
    [
        (None, [1 / 4, -1, 3 / 4, -1], [-1, -1]),
        ({"win": 2, "repeat": 0}, [1 / 4, 0, 3 / 4 + 2, 0], [-1, 0]),
        ({"lose": -9}, [1 / 4, -9, 3 / 4, -9], [-9, -9]),
        (Rewards(8, 100, -7, -0.5), [2, -0.5, 106, -0.5], [-7, -0.5]),
    ],
)
def test_rewards(rewards, winning, losing):
    env = MinesweeperEnv(1, 5, 3, rewards=rewards)
    for actions, expected in ([0, 0, 4, 4], winning), ([1, 0], losing):
        env.reset(options={"layout": layout(".M...")})
        earned = [env.step(action)[1] for action in actions]
        assert earned == expected
        assert {type(each) for each in earned} == {float}


def test_one_hot_observations():
    env = MinesweeperEnv(1, 5, 1, observation="one_hot")
    env.reset(options={"layout": layout("..M..")})
    env.step(0)
    planes = env.step(2)[0]
    assert planes.dtype == np.float32
    assert planes in env.observation_space
    assert np.argwhere(planes[:, 0]).tolist() == [[0, 0], [1, 1], [9, 3], [9, 4]]


def test_pixels():
    env = gymnasium.make(ID, **SMALL, render_mode="rgb_array")
    env.reset(seed=0)
    view = env.step(0)[0]
    assert data_equivalence(env.render(), cysweeper.render(view).rgb, exact=True)
    assert MinesweeperEnv().render() is None


def test_truncation_after_as_many_steps_as_cells():
    env = gymnasium.make(ID, **SMALL, cascade=False)
    env.reset()
    assert [env.step(0)[3] for _ in range(15)] == [False] * 14 + [True]


def test_observations_never_change():
    env = gymnasium.make(ID)
    view, info = env.reset(seed=0)
    env.step(0)
    assert (view == Cell.HIDDEN).all()
    assert info["action_mask"].all()


def test_a_total_stays_and_keeps_the_rules_and_the_chain_of_seeds():
    rules = {"first_click": "opening", "cascade": False}
    env, game = MinesweeperEnv(6, 6, 3, **rules), Game(6, 6, 27, seed=5, **rules)
    env.reset(seed=5)
    for options in {"mines": 27}, None:
        env.reset(options=options), game.reset()
        env.step(14), game.reveal(2, 2)
        assert np.array_equal(env.game.layout, game.layout)
        assert np.array_equal(env.game.view, game.view)


def test_a_layout_takes_the_place_of_one_game():
    env, game = MinesweeperEnv(**SMALL), Game(3, 5, 2, seed=5)
    env.reset(seed=5, options={"layout": CORNER})
    assert np.array_equal(env.game.layout, CORNER)
    assert env.step(0)[1:3] == (1, True)
    env.reset(), game.reset()
    assert (env.game.seed, env.game.n_mines) == (game.seed, 2)


@pytest.mark.parametrize(
    ("arguments", "error", "match"),
    [
        ({"seed": -1}, ValueError, "seed"),
        ({"seed": -1, "options": {"mines": 1}}, ValueError, "seed"),
        ({"options": {"mines": 16}}, ValueError, "mines is 16"),
        ({"options": {"mines": 15}}, ValueError, "no cell to open"),
        ({"options": {"mines": 1.0}}, TypeError, "mines"),
        ({"options": {"layout": np.ones((3, 5), bool)}}, ValueError, "no cell to open"),
        ({"options": {"layout": CORNER.T}}, ValueError, r"\(3, 5\), not \(5, 3\)"),
        ({"options": {"layout": CORNER.astype(int)}}, TypeError, "bool"),
        ({"options": {"layout": CORNER, "mines": 1}}, ValueError, "not both"),
        ({"options": {"layouts": CORNER}}, ValueError, "'layouts'.*mines, layout"),
        ({"options": ["mines"]}, TypeError, "options"),
    ],
)
def test_a_bad_reset_changes_nothing(arguments, error, match):
    env = MinesweeperEnv(**SMALL, first_click="any")
    env.reset(seed=0, options={"layout": CORNER}), env.step(3)
    twin = copy.deepcopy(env)
    with pytest.raises(error, match=match):
        env.reset(**arguments)
    after = [(e.step(9), e.reset(), e.game.seed, e.np_random_seed) for e in (env, twin)]
    assert data_equivalence(*after, exact=True)


@pytest.mark.parametrize("env", [MinesweeperEnv(), gymnasium.make(ID)])
def test_a_step_before_a_reset_is_refused(env):
    with pytest.raises(ResetNeeded):
        env.step(0)
    assert env.unwrapped.game.layout is None


@pytest.mark.parametrize("action", [-1, -15, 15, 2**70])
def test_actions_outside_the_board(action):
    env = gymnasium.make(ID, **SMALL)
    env.reset()
    with pytest.raises(IndexError, match=f"action is {action}, not from 0 to 14"):
        env.step(action)


@pytest.mark.parametrize("kind", [MinesweeperEnv, MinesweeperVectorEnv])
@pytest.mark.parametrize(
    ("keywords", "error", "match"),
    [
        ({"mines": 480, "first_click": "any"}, ValueError, "no cell to open"),
        ({"observation": "planes"}, ValueError, "'planes'"),
        ({"render_mode": "svg"}, ValueError, "'svg'"),
        ({"rewards": {"loss": -1}}, ValueError, "'loss'.*lose"),
        ({"rewards": {"win": "1"}}, TypeError, "'win'"),
        ({"rewards": {"lose": -np.inf}}, ValueError, "'lose'"),
        ({"rewards": (1, 0, -1, 0)}, TypeError, "rewards"),
    ],
)
def test_bad_settings(kind, keywords, error, match):
    with pytest.raises(error, match=match):
        kind(**keywords)
