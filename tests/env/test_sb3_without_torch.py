"""The Stable-Baselines3 adapter over a stand-in for its base class, which would bring torch."""

import importlib.util
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from cysweeper.env import MinesweeperVectorEnv
from tests.env.common import ID, REWARDS, SMALL, N, assert_same, layouts


class BaseVecEnv:
    """What the adapter uses of `stable_baselines3.common.vec_env.VecEnv`."""

    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs = num_envs
        self.observation_space, self.action_space = observation_space, action_space
        self.render_mode, self.metadata = self.get_attr("render_mode")[0], {}
        self.reset_infos = [{} for _ in range(num_envs)]
        self._reset_seeds()
        self._reset_options()

    def seed(self, seed):
        self._seeds = [seed + i for i in range(self.num_envs)]
        return self._seeds

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _reset_options(self):
        self._options = [{}] * self.num_envs

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else np.atleast_1d(indices).tolist()

    def step(self, actions):
        self.step_async(actions)
        return self.step_wait()


@pytest.fixture
def adapter(monkeypatch):
    """A copy of the module, so that the tests against the real base class never see this one."""
    common = SimpleNamespace(vec_env=SimpleNamespace(VecEnv=BaseVecEnv))
    monkeypatch.setitem(sys.modules, "stable_baselines3", SimpleNamespace(common=common))
    monkeypatch.setitem(sys.modules, "stable_baselines3.common", common)
    origin = importlib.util.find_spec("cysweeper.env.sb3").origin
    spec = importlib.util.spec_from_file_location("adapter", origin)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module.VecEnv


def step_each(singles, actions):
    """The step that Stable-Baselines3 documents, over single environments."""
    observations, rewards, dones, infos = [], [], [], []
    for env, action in zip(singles, actions, strict=True):
        observation, reward, terminated, truncated, info = env.step(action)
        info["TimeLimit.truncated"] = truncated and not terminated
        if terminated or truncated:
            info["terminal_observation"], observation = observation, env.reset()[0]
        observations.append(observation), rewards.append(reward), infos.append(info)
        dones.append(terminated or truncated)
    return np.array(observations), np.array(rewards, np.float32), np.array(dones), infos


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "one_hot", "rewards": REWARDS},
        {"first_click": "any", "max_episode_steps": 3},
    ],
)
def test_it_steps_as_single_environments_do(adapter, options):
    envs = adapter(N, **SMALL, **options)
    singles = [gymnasium.make(ID, **SMALL, **options) for _ in range(N)]
    seeds = envs.seed(3)
    envs._options = each = [{}, {"mines": 1}, {"layout": layouts(1)[0]}, {"mines": 4}, {}, {}]
    first = [
        env.reset(seed=s, options=o)[0] for env, s, o in zip(singles, seeds, each, strict=True)
    ]
    assert_same(envs.reset(), np.array(first))
    ours, theirs = [], []
    for actions in np.random.default_rng(0).integers(15, size=(60, N)):
        actions[0] = 0  # this game gets nowhere, and is truncated
        ours.append((envs.step(actions), envs.env_method("action_masks")))
        theirs.append((step_each(singles, actions), [e.unwrapped.action_masks() for e in singles]))
    assert_same(ours, theirs)  # only now, which shows that no later step wrote to a result
    ends = [info for (*_, infos), _ in ours for info in infos if "terminal_observation" in info]
    assert {info["TimeLimit.truncated"] for info in ends} == {False, True}


def test_numpy_integers_do_not_overflow(adapter):
    envs = adapter(np.int8(2), **SMALL)
    envs.seed(np.int32(2**31 - 1)), envs.reset()
    assert envs.batch.seeds.tolist() == [2**31 - 1, 2**31]


def test_settings_and_options_take_effect_or_raise(adapter):
    envs = adapter(2, max_episode_steps=7)
    assert [spec.max_episode_steps for spec in envs.get_attr("spec")] == [7, 7]
    with pytest.raises(AttributeError, match="'mines' cannot be set"):
        envs.set_attr("mines", 6)
    with pytest.raises(AttributeError, match="'mines' cannot be set"):
        envs.mines = 6
    envs._options = [{}, {"mine": 6}]
    with pytest.raises(ValueError, match="'mine'"):
        envs.reset()


def test_an_automatic_reset_gives_a_new_reset_info(adapter):
    envs = adapter(2, **SMALL, cascade=False)
    envs._options = [{}, {"layout": np.eye(3, 5, dtype=bool)}]
    envs.reset()
    first = envs.reset_infos[1].copy()
    envs.reset_infos[0].clear(), envs.reset_infos[1].clear()
    envs.step([0, 0])
    assert_same(envs.reset_infos, [{}, first])


def test_a_pickle_of_version_2_held_a_vector_environment(adapter):
    made, loaded = adapter(2, **SMALL), adapter.__new__(adapter)
    state = vars(made) | {"_envs": MinesweeperVectorEnv(2, **SMALL)}
    del state["_engine"]
    loaded.__setstate__(state)
    assert_same(*[(e.seed(1), e.reset(), e.step([0, 7])) for e in (made, loaded)])


def test_a_refused_step_changes_no_game(adapter):
    envs = adapter(N, **SMALL)
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros(N, int))
    envs.reset()
    before = envs.batch.views.copy()
    with pytest.raises(IndexError, match=r"actions\[5\]"):
        envs.step([1, 1, 1, 1, 1, 15])
    assert_same(envs.batch.views, before)
