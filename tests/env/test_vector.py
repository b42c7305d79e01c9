import copy
import doctest
import inspect

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode

from cysweeper import Cell, decode
from cysweeper.env import MinesweeperEnv, MinesweeperVectorEnv
from tests.env.common import ID, REWARDS, SMALL, N, assert_same, layouts, pair, play

NEXT_STEP, SAME_STEP, DISABLED = AutoresetMode


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "one_hot"},
        {"rewards": REWARDS, "first_click": "any"},
        {"rewards": REWARDS, "observation": "one_hot", "max_episode_steps": 4},
        {"cascade": False, "max_episode_steps": -1, "disable_env_checker": True, "mines": 1},
    ],
)
def test_it_steps_as_single_environments_do(mode, options):
    ours, theirs = pair(mode, **options)
    for name in "observation_space", "action_space", "single_observation_space", "metadata":
        assert getattr(ours, name) == getattr(theirs, name)
    results = []
    for seed in 7, None, [5, 2**64 - 1, None, 5, 2**127, None], 2**64 - 2:
        assert_same(ours.reset(seed=seed), theirs.reset(seed=seed))
        assert_same(found := play(ours, 40), play(theirs, 40))
        results += [result for result in found if len(result) == 5]
    assert any(terminated.any() for _, _, terminated, _, _ in results)
    assert any(truncated.any() for _, _, _, truncated, _ in results)
    if options.get("cascade", True):
        assert any(info.get("final_info", info)["is_success"].any() for *_, info in results)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("first_click", ["any", "opening"])
def test_totals_and_layouts_are_those_of_single_environments(mode, first_click):
    ours, theirs = pair(mode, first_click=first_click, rewards=REWARDS)
    totals, fixed = [0, 1, 2, 3, 4, 5], layouts(N)
    ours.reset(seed=1), theirs.reset(seed=1)
    for name, values in ("layout", fixed), ("layout", fixed[::-1]), ("mines", totals):
        ours.reset(options={"layouts" if name == "layout" else name: values})
        theirs.reset(options={name: values[0]})
        for env, value in zip(theirs.envs, values, strict=True):  # It has one option for all.
            game = env.unwrapped._stand_in or env.unwrapped.game
            env.reset(seed=game.seed, options={name: value})
        assert_same(play(ours, 25), play(theirs, 25))
    assert ours.batch.n_mines.tolist() == totals


@pytest.mark.parametrize("observation", ["codes", "one_hot"])
def test_large_arrays_are_recycled_only_when_nothing_refers_to_them(observation):
    ours, theirs = pair(n=3, rows=211, cols=211, mines=9000, observation=observation)
    ours.reset(seed=0), theirs.reset(seed=0)
    kept, expected = [], []
    for step in range(9):
        for envs, results in (ours, kept), (theirs, expected):
            observations, *_, info = envs.step([step, 500 * step, 44520 - step])
            if step % 3 == 0:  # Only a part of each, and through another type.
                results.append((observations[1:], np.asarray(memoryview(info["action_mask"]))))
            else:
                observations[:] = info["action_mask"][:] = 7
    del ours, envs, observations, info
    assert_same(kept, expected)


def test_the_arrays_of_a_step_are_separate_and_writable():
    envs = MinesweeperVectorEnv(3, **SMALL)
    envs.reset()
    *arrays, info = envs.step([0, 1, 2])
    arrays += [*info.values(), envs.batch.views]
    assert all(array.flags.writeable and array.flags.aligned for array in arrays[:-1])
    assert sum(np.shares_memory(a, b) for a in arrays for b in arrays) == len(arrays)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_resetting_some_environments(mode):
    results, mask = [], np.arange(3) != 1
    for envs in pair(mode, 3, cascade=False):
        envs.reset(seed=0)
        envs.step(np.arange(3))
        views, info = envs.reset(seed=[9, 9, None], options={"reset_mask": mask})
        if mode == NEXT_STEP and isinstance(envs, MinesweeperVectorEnv):
            assert np.array_equal(info["action_mask"], views.reshape(3, -1) == Cell.HIDDEN)
            info["action_mask"][1] = 0
        results.append((views, info, envs.step(np.arange(3)), envs.get_attr("np_random_seed")))
    assert_same(*results)


def test_only_the_options_under_the_mask_count():
    envs, fixed = MinesweeperVectorEnv(3, **SMALL), layouts(3)
    envs.reset(options={"reset_mask": [True, False, False], "mines": [7, -1, 99]})
    envs.reset(options={"reset_mask": [False, False, True], "layouts": [None, None, fixed[2]]})
    assert envs.batch.n_mines.tolist() == [7, 2, fixed[2].sum()]
    assert np.array_equal(envs.batch.layouts[2], fixed[2])


def full_in_slot_one():
    stack = layouts(3)
    stack[1] = True
    return stack


@pytest.mark.parametrize(
    ("method", "arguments", "error", "match"),
    [
        ("step", {"actions": [0, -1, 0]}, IndexError, r"actions\[1\] is -1, not from 0 to 14"),
        ("step", {"actions": np.array([0, -1, 0], object)}, IndexError, r"actions\[1\] is -1"),
        ("step", {"actions": [0, 0, 15]}, IndexError, r"actions\[2\] is 15"),
        ("step", {"actions": [0, 0, 2**70]}, IndexError, rf"actions\[2\] is {2**70}"),
        ("step", {"actions": [0, 0]}, ValueError, "shape"),
        ("step", {"actions": np.zeros(3)}, TypeError, "integers"),
        ("reset", {"seed": [0, -1, 0]}, ValueError, "slot 1.*seed"),
        ("reset", {"seed": np.ma.array([1, 2, 3], mask=[0, 1, 0])}, TypeError, "slot 1.*seed"),
        ("reset", {"seed": -1, "options": {"reset_mask": np.arange(3) > 0}}, ValueError, "seed"),
        ("reset", {"seed": 0, "options": {"reset_mask": [True] * 4}}, ValueError, "shape"),
        ("reset", {"seed": [0, 1]}, ValueError, "shape"),
        ("reset", {"seed": 1.5}, TypeError, "integer"),
        ("reset", {"seed": 0, "options": {"mines": [1, 1, 16]}}, ValueError, "slot 2.*16"),
        ("reset", {"options": {"mines": [1, 15, 1]}}, ValueError, "slot 1.*no cell to open"),
        ("reset", {"options": {"layouts": full_in_slot_one()}}, ValueError, "slot 1.*no cell"),
        ("reset", {"options": {"layouts": layouts(2)}}, ValueError, "shape"),
        ("reset", {"options": {"layouts": layouts(3), "mines": 1}}, ValueError, "not both"),
        ("reset", {"options": {"layouts": layouts(3), "layout": 0}}, ValueError, "not both"),
        ("reset", {"options": {"layout": layouts(3)}}, ValueError, "2-D|shape"),
        ("reset", {"seed": 1, "options": {"mine": 1}}, ValueError, "'mine'.*mines"),
        ("reset", {"options": {"reset_mask": [0, 1, 0]}}, TypeError, "bool"),
        ("reset", {"options": {"reset_mask": [True]}}, ValueError, "shape"),
    ],
)
def test_a_bad_call_changes_no_slot(method, arguments, error, match):
    envs = MinesweeperVectorEnv(3, **SMALL, first_click="any", max_episode_steps=3)
    envs.reset(seed=0, options={"layouts": layouts(3)})
    envs.step([0, 0, int(layouts(3)[2].argmax())])  # The last slot now waits for its reset.
    twin = copy.deepcopy(envs)
    with pytest.raises(error, match=match):
        getattr(envs, method)(**arguments)
    assert_same(*[(play(e, 8), e.get_attr("np_random_seed")) for e in (envs, twin)])


@pytest.mark.parametrize("mask", [None, np.arange(N) % 2 == 0])
def test_one_layout_serves_every_slot(mask):
    results = []
    for envs in pair(first_click="opening"):
        envs.reset(seed=0)
        options = {"layout": layouts(1)[0]} | ({} if mask is None else {"reset_mask": mask})
        results.append((envs.reset(options=options)[0], play(envs, 25)))
    assert_same(*results)


@pytest.mark.parametrize(
    ("keywords", "error"),
    [
        ({"max_episode_steps": 0}, ValueError),
        ({"max_episode_steps": -2}, ValueError),
        ({"max_episode_steps": "2"}, TypeError),
        ({"autoreset_mode": "same"}, ValueError),
    ],
)
def test_bad_settings(keywords, error):
    with pytest.raises(error, match=next(iter(keywords))):
        gymnasium.make_vec(ID, 2, **keywords)


def test_without_autoreset_an_ended_episode_must_be_reset():
    envs = MinesweeperVectorEnv(2, **SMALL, autoreset_mode="Disabled")
    envs.reset(options={"mines": [9, 0]})
    views = envs.step([7, 7])[0]
    with pytest.raises(ResetNeeded, match="slot 1"):
        envs.step([0, 0])
    assert np.array_equal(envs.batch.views, views)


def test_use_before_a_reset_is_refused():
    for envs in pair(n=2, render_mode="ansi"):
        with pytest.raises(ResetNeeded):
            envs.step([0, 0])
        with pytest.raises(ResetNeeded):
            envs.render()
    with pytest.raises(ResetNeeded):
        MinesweeperVectorEnv(2).step([0, 0])


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_slots_answer_as_single_environments_do(render_mode):
    results = []
    for envs in pair(n=3, render_mode=render_mode, observation="one_hot"):
        envs.reset(seed=[4, 2**64 - 1, 6]), envs.reset(seed=[None, None, 0]), envs.step([0, 7, 14])
        envs.set_attr("level", [1, 2, 3]), envs.set_attr("name", "same")
        names = "render_mode", "action_masks", "np_random_seed", "level", "name", "action_space"
        results.append(
            [
                envs.np_random_seed,
                [envs.get_attr(name) for name in (*names, "observation_space")],
                [[each.random() for each in envs.get_attr("np_random")] for _ in range(2)],
                [(game.seed, game.view.copy()) for game in envs.get_attr("game")],
                [env.game.seed for env in envs.get_attr("unwrapped")],
                [envs.call("has_wrapper_attr", name) for name in ("game", "level", "nothing")],
                envs.call("set_wrapper_attr", "level", 7),
                envs.call("set_wrapper_attr", "nothing", 7, force=False),
                envs.call("get_wrapper_attr", "level"),
                (envs.render(), envs.call("render"), envs.call("close")),
                envs.call("reset", seed=3, options={"mines": 1}),
                play(envs, 5),
            ]
        )
        with pytest.raises(AttributeError, match="nothing"):
            envs.get_attr("nothing")
        with pytest.raises(ValueError, match="3"):
            envs.set_attr("level", [1, 2])
    assert_same(*results)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("render_mode", ["ansi_list", "rgb_array_list"])
def test_frames_are_collected_as_by_gymnasiums_wrapper(mode, render_mode):
    results = []
    for envs in pair(mode, 3, render_mode=render_mode):
        envs.reset(seed=0)
        results.append([envs.render_mode, envs.metadata])
        for steps in 0, 0, 1, 4, 2, 16:
            play(envs, steps), results[-1].append(envs.render())
        play(envs, 2), envs.reset(options={"reset_mask": np.arange(3) == 1})
        results[-1].append(envs.call("render"))
    assert_same(*results)
    assert len(results[0][-1][0]) > len(results[0][-1][1]) == 1


@pytest.mark.parametrize(
    "options",
    [{}, {"max_episode_steps": 4}, {"max_episode_steps": -1}, {"render_mode": "ansi_list"}],
)
def test_a_slots_spec_is_that_of_a_single_environment(options):
    ours, theirs = pair(SAME_STEP, 2, **options)
    assert ours.get_attr("spec") == theirs.get_attr("spec")
    assert MinesweeperVectorEnv(1).get_attr("spec") == (None,)


def test_a_slot_has_every_public_name_of_a_single_environment():
    (slot,) = MinesweeperVectorEnv(1).get_attr("unwrapped")
    names = [name for name in dir(MinesweeperEnv()) if not name.startswith("_")]
    assert [name for name in names if not hasattr(slot, name)] == ["step"]


def test_what_it_has_as_a_whole():
    envs = MinesweeperVectorEnv(2, autoreset_mode=SAME_STEP)
    envs.reset(seed=[1, 2]), envs.reset(seed=np.int64(7))
    assert envs.np_random_seed == 7
    assert envs.np_random.random() == np.random.default_rng(7).random()
    assert envs.get_attr("np_random_seed") == (7, 8)
    assert envs.batch.seeds.tolist() == [7, 8]
    info = envs.step([0, 0])[-1]
    assert_same(envs.action_masks(), info["action_mask"].astype(bool))
    assert envs.render() is None
    assert MinesweeperVectorEnv.metadata["autoreset_mode"] == NEXT_STEP
    assert MinesweeperVectorEnv.metadata["render_modes"] == MinesweeperEnv.metadata["render_modes"]
    with pytest.raises(AttributeError, match="cannot step alone"):
        envs.call("step", 0)


@pytest.mark.parametrize("mode", AutoresetMode)
def test_no_slots(mode):
    envs = MinesweeperVectorEnv(0, autoreset_mode=mode)
    assert envs.reset(seed=0, options={"mines": 1})[0].shape == (0, 16, 30)
    assert envs.step([])[4]["action_mask"].shape == (0, 480)


@pytest.mark.parametrize("mode", [NEXT_STEP, SAME_STEP])
def test_gymnasiums_statistics_wrapper_finds_the_same(mode):
    found = []
    for envs in pair(mode):
        counted = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        counted.autoreset_mode = mode
        counted.reset(seed=0), play(counted, 30)
        found.append((list(counted.return_queue), list(counted.length_queue)))
    assert found[0] == found[1]
    assert found[0][0]


@pytest.mark.filterwarnings("ignore")  # MoviePy's own
@pytest.mark.parametrize("vector", [False, True])
def test_recording_a_video(vector, tmp_path):
    moviepy = pytest.importorskip("moviepy")
    wrappers = gymnasium.wrappers.vector if vector else gymnasium.wrappers
    if not hasattr(wrappers, "RecordVideo"):
        pytest.skip("this Gymnasium records only single environments")
    make = gymnasium.make_vec if vector else gymnasium.make
    env = make(ID, **SMALL, cascade=False, render_mode="rgb_array")
    env = wrappers.RecordVideo(env, str(tmp_path / "videos"), episode_trigger=lambda _: True)
    env.reset(seed=0)
    env.step([0] if vector else 0)
    frame = np.squeeze(env.unwrapped.render())
    env.close()
    (path,) = (tmp_path / "videos").glob("*.mp4")
    with moviepy.VideoFileClip(path) as clip:
        frames = list(clip.iter_frames())
    assert len(frames) == 2
    assert np.abs(frames[1].astype(int) - frame).mean() < 5


def test_the_public_methods_have_working_examples():
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    for kind in MinesweeperEnv, MinesweeperVectorEnv:
        for name, method in vars(kind).items():
            if inspect.isfunction(method) and not name.startswith("_"):
                (test,) = finder.find(method, globs={"gymnasium": gymnasium, "decode": decode})
                failed, attempted = runner.run(test)
                assert (failed, attempted > 0) == (0, True), name


@pytest.mark.parametrize(("limit", "steps"), [(2.5, 3), (1e3, 15), (float("inf"), 15)])
def test_a_float_limits_the_steps_too(limit, steps):
    envs = MinesweeperVectorEnv(1, 3, 5, 2, cascade=False, max_episode_steps=limit)
    envs.reset(seed=0)
    assert [envs.step([0])[3][0] for _ in range(steps)] == [False] * (steps - 1) + [True]
