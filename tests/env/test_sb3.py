"""Against Stable-Baselines3 itself. `make test-sb3` installs it."""

import doctest
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from tests.env.common import ID, REWARDS, SMALL, assert_same, layouts

pytest.importorskip("sb3_contrib")

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

from cysweeper.env.sb3 import VecEnv

N = 5
BRIEFLY = {"n_steps": 16, "batch_size": 16, "n_epochs": 1, "seed": 0}

torch.set_num_threads(1)


def pair(**options):
    options = SMALL | options
    return VecEnv(N, **options), DummyVecEnv([lambda: gymnasium.make(ID, **options)] * N)


def play(envs, steps):
    random, results = np.random.default_rng(0), []
    for _ in range(steps):
        actions = random.integers(15, size=N)
        actions[0] = 0  # this game gets nowhere, and is truncated
        results.append((*envs.step(actions), get_action_masks(envs), list(envs.reset_infos)))
        envs.reset_infos[:] = [{}] * N  # so that only an automatic reset fills one in
    return results


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "one_hot", "rewards": REWARDS},
        {"first_click": "any", "max_episode_steps": 3},
    ],
)
def test_it_steps_as_dummy_vec_env_does(options):
    mixed = [{}, {"mines": 1}, {"layout": layouts(1)[0]}, {"mines": 4}, {}]
    results = []
    for envs in pair(**options):
        found = [envs.observation_space, envs.action_space, envs.seed(3)]
        for each in None, mixed, {"mines": 3}:
            envs.set_options(each)
            found += [envs.reset(), steps := play(envs, 40)]
        results.append(found)
    assert_same(*results)
    infos = [info for step in steps for info in step[3] if "terminal_observation" in info]
    assert {info["TimeLimit.truncated"] for info in infos} == {False, True}


def test_slots_answer_as_single_environments_do():
    results = []
    for envs in pair(render_mode="rgb_array"):
        envs.seed(0), envs.reset(), play(envs, 2), envs.set_attr("level", 3, [1, 2])
        results.append(
            [
                (envs.render(), list(envs.get_images()), envs.metadata["render_fps"]),
                (envs.has_attr("action_masks"), envs.has_attr("nothing")),
                (envs.get_attr("level", 2), envs.get_attr("np_random_seed", [-1, 0])),
                [game.seed for game in envs.get_attr("game")],
                envs.env_method("action_masks", indices=[3, 1]),
                envs.env_method("reset", seed=8, options={"mines": 1}, indices=1),
                envs.env_is_wrapped(gymnasium.wrappers.TimeLimit, [0, 1]),
                play(envs, 5),
            ]
        )
        with pytest.raises(IndexError):
            envs.get_attr("game", N)
        envs.close()
    assert_same(*results)


def test_frames_and_specs():
    results = []
    for envs in pair(render_mode="ansi_list", max_episode_steps=3):
        envs.seed(0), envs.reset(), play(envs, 4)
        specs = [(spec.id, spec.max_episode_steps) for spec in envs.get_attr("spec")]
        results.append((envs.env_method("render"), envs.render_mode, specs))
    assert_same(*results)


def test_bad_input_names_the_slot_and_changes_none():
    envs = VecEnv(N, **SMALL)
    with pytest.raises(ResetNeeded):
        envs.step(np.zeros(N, int))
    envs.reset(), envs.step(np.zeros(N, int))
    views, seeds = envs.batch.views.copy(), envs.batch.seeds
    with pytest.raises(IndexError, match=r"actions\[4\]"):
        envs.step([1, 1, 1, 1, -1])
    envs.set_options([{}, {"mines": 1}, {}, {"layout": np.zeros((2, 2), bool)}, {}])
    with pytest.raises(ValueError, match="slot 3"):
        envs.reset()
    envs.set_options([{}])
    with pytest.raises(ValueError, match="5 entries"):
        envs.reset()
    assert_same((envs.batch.views, envs.batch.seeds), (views, seeds))
    with pytest.raises(TypeError, match="autoreset_mode"):
        VecEnv(N, autoreset_mode="NextStep")
    with pytest.raises(ValueError, match="num_envs"):
        VecEnv(0)


def test_make_vec_env():
    envs = make_vec_env(ID, 4)
    assert envs.reset().shape == (4, 16, 30)
    assert envs.render().ndim == 3
    assert PPO("MlpPolicy", envs, **BRIEFLY).learn(64).num_timesteps == 64


def test_maskable_ppo_on_the_registered_id():
    model = MaskablePPO("MlpPolicy", ID, **BRIEFLY).learn(32)
    buffer = model.rollout_buffer
    assert np.array_equal(buffer.action_masks, buffer.observations.reshape(16, -1) == 10)
    assert not buffer.action_masks.all()


def test_maskable_ppo_learns_the_same_weights_from_both():
    models = []
    for envs in map(VecMonitor, pair(observation="one_hot", rewards={"repeat": -1000})):
        models.append(MaskablePPO("MlpPolicy", envs, **BRIEFLY).learn(160))
        returns, _ = evaluate_policy(models[-1], envs, 10, return_episode_rewards=True)
        assert min(returns) >= -1  # No click was repeated.
    assert_same(*[model.policy.parameters_to_vector() for model in models])
    assert list(models[0].ep_success_buffer) == list(models[1].ep_success_buffer) != []


def test_an_off_policy_learner_behind_a_wrapper():
    envs = VecNormalize(VecEnv(N, **SMALL, observation="one_hot"))
    model = DQN("MlpPolicy", envs, buffer_size=500, learning_starts=50, seed=0).learn(100)
    assert model.replay_buffer.dones.any()


def test_the_documented_examples():
    runner = doctest.DocTestRunner()
    runner.run(doctest.DocTestParser().get_doctest(VecEnv.__doc__, {}, "VecEnv", None, 0))
    assert (runner.failures, runner.tries) == (0, 3)


@pytest.mark.filterwarnings("ignore:::torch", "ignore:::tensordict", "ignore:::torchrl")
@pytest.mark.parametrize("library", ["stable_baselines3", "torchrl"])
def test_the_examples_in_the_guide(library):
    """The other tests of the docs run without torch, and leave `py` blocks to this one."""
    pytest.importorskip(library)
    page = (Path(__file__).parents[2] / "docs" / "batches.md").read_text("utf-8")
    blocks = re.findall(r"^```py\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    exec("".join(code for code in blocks if library in code), names := {})
    assert names["steps"].shape if library == "torchrl" else names["model"].num_timesteps
