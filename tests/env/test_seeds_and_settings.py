"""Seeds of any size, counts of any integer type, and settings that come too late."""

import warnings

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


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
@pytest.mark.parametrize("name", ["mines", "rows", "first_click", "rewards", "max_episode_steps"])
def test_a_setting_warns_before_it_is_stored(mode, name):
    envs = gymnasium.make_vec(ID, 2, mode)
    for set_it in lambda: envs.set_attr(name, 6), lambda: envs.call("set_wrapper_attr", name, 6):
        with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match=name):
            set_it()
    assert envs.call("has_wrapper_attr", name) == (False, False)


def test_the_warning_points_at_the_caller():
    with pytest.warns(UserWarning, match="options={'mines'") as caught:
        MinesweeperVectorEnv(1).set_attr("mines", 6), MinesweeperEnv().set_wrapper_attr("mines", 6)
    assert [each.filename for each in caught] == [__file__] * 2
