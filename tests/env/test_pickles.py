"""Stored environments go on where they stopped."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

from cysweeper import Game
from cysweeper.env import MinesweeperEnv, MinesweeperVectorEnv
from tests.env.common import ID, REWARDS, SMALL, layouts

FIXTURES = Path(__file__).parents[1] / "fixtures"


def as_in_version_1():
    env = MinesweeperEnv(**SMALL, cascade=False, render_mode="ansi", rewards={"repeat": 0})
    envs = MinesweeperVectorEnv(
        2, **SMALL, cascade=False, max_episode_steps=2, rewards={"repeat": 0}
    )
    env.reset(seed=1), envs.reset(seed=1)
    env.step(0), envs.step([0, 0])
    return env, envs


def as_in_version_2():
    options = SMALL | {"first_click": "opening", "observation": "one_hot", "rewards": REWARDS}
    env = MinesweeperEnv(**options, render_mode="ansi")
    envs = MinesweeperVectorEnv(2, **options, max_episode_steps=2, autoreset_mode="SameStep")
    env.reset(seed=1, options={"layout": layouts(1)[0]})
    envs.reset(seed=[1, 2], options={"layouts": layouts(2)})
    env.step(0), envs.step([0, 0])
    # A single environment kept only the layout's total then, and no record of its own.
    env._stand_in = Game(3, 5, layouts(1).sum(), seed=1)
    return env, envs


def as_in_version_4():
    options = SMALL | {"first_click": "opening"}
    env = gymnasium.make(ID, **options, render_mode="ansi")
    envs = gymnasium.make_vec(ID, 2, **options, max_episode_steps=2, render_mode="ansi_list")
    env.reset(seed=1, options={"layout": layouts(1)[0]})
    envs.reset(seed=[1, 2], options={"layouts": layouts(2)})
    env.step(0), envs.step([0, 0]), envs.set_attr("level", 1)
    return env, envs


def future(env, envs):
    results = [env.render(), envs.render(), env.step(0), env.step(7), env.reset(), env.step(7)]
    results += [env.reset(options={"mines": 1}), env.step(0), env.observation_space]
    results += [envs.step([action, 14 - action]) for action in range(6)]
    return [*results, envs.reset(seed=[3, 4]), envs.np_random_seed, envs.call("action_masks")]


@pytest.mark.parametrize(
    ("version", "make"),
    [(1, as_in_version_1), (2, as_in_version_2), (3, as_in_version_2), (4, as_in_version_4)],
)
def test_stored_environments(version, make):
    if version == 4 and np.__version__.startswith("1."):
        pytest.skip("NumPy 1 cannot read the random generators that NumPy 2 pickled")
    stored = pickle.loads((FIXTURES / f"environments-v{version}.pickle").read_bytes())
    assert data_equivalence(future(*stored), future(*make()), exact=True)


@pytest.mark.parametrize(("limit", "steps"), [(2.5, 3), (np.float32(2), 2), (-1, 15)])
def test_version_1_stored_the_limit_as_it_was_given(limit, steps):
    made = MinesweeperVectorEnv(1, **SMALL, max_episode_steps=limit)
    loaded = MinesweeperVectorEnv.__new__(MinesweeperVectorEnv)
    state = vars(copy.deepcopy(made))
    engine = state.pop("_engine")
    parts = {f"_{name}": getattr(engine, name) for name in ("batch", "task", "steps", "ended")}
    loaded.__setstate__(state | parts | {"_most_steps": limit})
    for envs in (made, loaded):
        envs.reset(options={"layouts": np.eye(3, 5, 1, bool)[None]})
        assert [envs.step([0])[3][0] for _ in range(steps)] == [False] * (steps - 1) + [True]


def test_games_that_were_played_with_no_reset_go_on():
    envs = MinesweeperVectorEnv(1, **SMALL, cascade=False)
    with pytest.raises(ResetNeeded):
        copy.deepcopy(envs).step([0])
    envs.batch.step([0])
    assert copy.deepcopy(envs).step([0])[1] == -1


def out_of_band(value):
    buffers = []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer) for buffer in buffers])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, out_of_band])
@pytest.mark.parametrize("make", [as_in_version_2, as_in_version_4])
def test_copies_are_independent(duplicate, make):
    originals = make()
    twins = duplicate(originals)
    assert data_equivalence(future(*twins), future(*originals), exact=True)


def test_a_damaged_state_is_refused():
    envs = MinesweeperVectorEnv(3)
    envs._engine.ended = np.zeros(2, bool)
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(pickle.dumps(envs))


def test_a_spec_makes_the_same_environment():
    envs = gymnasium.make_vec(ID, 2, **SMALL, rewards=REWARDS, autoreset_mode="SameStep")
    twin = gymnasium.make_vec(gymnasium.envs.registration.EnvSpec.from_json(envs.spec.to_json()))
    assert data_equivalence(*[(e.reset(seed=0), e.step([0, 7])) for e in (envs, twin)], exact=True)
    assert twin.metadata == envs.metadata
