"""Seeds of any size, counts of any integer type, and settings that come too late."""

import gymnasium
import numpy as np
import pytest

from cysweeper.env import MinesweeperEnv, MinesweeperVectorEnv
from tests.env.common import ID, assert_same, play


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int32, np.uint64])
def test_numpy_integers_count_as_pythons_do(kind):
    results = []
    for integer in kind, int:
        sizes = {"rows": 100, "cols": 100, "mines": 120, "max_episode_steps": 2, "threads": 2}
        envs = gymnasium.make_vec(ID, integer(3), **{k: integer(v) for k, v in sizes.items()})
        resets = [envs.reset(seed=seed) for seed in (2**31 + 5, 2**64 - 1, integer(127))]
        results.append((envs.num_envs, resets, play(envs, 4), envs.get_attr("np_random_seed")))
    assert_same(*results)


# The large seeds' values are from sha256sum, on their hexadecimal digits.
@pytest.mark.parametrize(
    ("seed", "of_game"),
    [(2**64 - 1, 2**64 - 1), (2**64, 0x139EB39367570781), (2**128 - 1, 0x352302489BC2FCF0)],
)
def test_the_seed_of_the_game(seed, of_game):
    env, envs = MinesweeperEnv(), MinesweeperVectorEnv(2)
    for options in None, {"mines": 5}:
        env.reset(seed=seed, options=options), envs.reset(seed=seed - 1, options=options)
        assert env.game.seed == int(envs.batch.seeds[1]) == of_game
        assert env.np_random_seed == envs.get_attr("np_random_seed")[1] == seed


def test_gymnasiums_own_seeds_are_taken():
    for env in MinesweeperEnv(), MinesweeperVectorEnv(2):
        env.reset()
        seed = env.np_random_seed
        env.reset(seed=seed)
        assert env.np_random_seed == seed >= 2**64
    seeds = MinesweeperVectorEnv(2).get_attr("np_random_seed")
    env.reset(seed=seeds)
    assert env.np_random_seed == seeds


SETTINGS = ["mines", "rows", "first_click", "rewards", "max_episode_steps", "autoreset_mode"]


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
@pytest.mark.parametrize("name", SETTINGS)
def test_a_slots_setting_cannot_be_set(mode, name):
    envs = gymnasium.make_vec(ID, 2, mode, max_episode_steps=9)
    for set_it in lambda: envs.set_attr(name, 6), lambda: envs.call("set_wrapper_attr", name, 6):
        with pytest.raises(AttributeError, match=f"'{name}' cannot be set.*options={{'mines'"):
            set_it()
    assert envs.call("has_wrapper_attr", name) == (False, False)


def test_an_environments_setting_cannot_be_set():
    env, envs = gymnasium.make(ID), gymnasium.make_vec(ID, 2)
    for owner, names in (env, SETTINGS[:-1]), (envs, [*SETTINGS, "num_envs", "batch"]):
        for name in names:
            with pytest.raises(AttributeError, match=name):
                setattr(owner, name, 6)
        owner.level = 6


def test_the_render_mode_takes_effect_or_raises():
    envs = gymnasium.make_vec(ID, 1, rows=1, cols=2, mines=1, render_mode="rgb_array_list")
    envs.reset(), envs.set_attr("render_mode", "ansi")
    assert envs.render() == ("EE\n",)
    envs.set_attr("render_mode", "human")
    with pytest.raises(ValueError, match="'human'"):
        envs.render()


def test_a_subclass_can_give_a_setting_its_effect():
    class Curriculum(MinesweeperEnv):
        def reset(self, *, seed=None, options=None):
            return super().reset(seed=seed, options={"mines": self.mines})

    envs = gymnasium.vector.SyncVectorEnv([Curriculum])
    envs.set_attr("mines", 6), envs.reset()
    assert envs.get_attr("game")[0].n_mines == 6
