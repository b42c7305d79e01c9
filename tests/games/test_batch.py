import copy
import os
import subprocess
import sys

import numpy as np
import pytest

from cysweeper import Batch, Game, Status
from tests.oracles import batch_state


def play(batch, steps):
    random = np.random.default_rng(0)
    for _ in range(steps):
        yield batch.step(random.integers(-1, batch.views[0].size, size=len(batch)))
        batch.reset((batch.status != Status.PLAYING) & (random.random(len(batch)) < 0.7))


@pytest.mark.usefixtures("each_path")
@pytest.mark.parametrize(
    ("n", "size", "options", "threads"),
    [
        (40, (3, 5, 2), {"first_click": "any"}, 1),
        (40, (9, 1, 1), {}, 2),
        (40, (7, 19, 12), {"cascade": False}, 3),
        (40, (13, 37, 40), {"first_click": "opening"}, 64),
        (7, (901, 1003, 120_000), {"first_click": "opening"}, 3),
    ],
)
def test_every_slot_is_a_game_replayed_from_its_seed(n, size, options, threads):
    random = np.random.default_rng(0)
    batch = Batch(n, *size, seed=1, threads=threads, **options)
    games = [Game(*size, seed=seed, **options) for seed in batch.seeds]
    for _ in range(12):
        actions = np.where(random.random(n) < 0.1, -1, random.integers(size[0] * size[1], size=n))
        changed, layouts = batch.step(actions), batch.layouts
        for i, (game, action) in enumerate(zip(games, actions, strict=True)):
            assert changed[i] == (action >= 0 and game.reveal(*divmod(action, size[1])))
            assert np.array_equal(batch.views[i], game.view)
            assert batch.status[i] == game.status
            assert (
                not layouts[i].any() if game.layout is None else (layouts[i] == game.layout).all()
            )
        mask = random.random(n) < 0.2
        batch.reset(mask)
        for i in np.flatnonzero(mask):
            games[i].reset()
        assert batch.seeds.tolist() == [game.seed for game in games]


@pytest.mark.parametrize("threads", [2, 3, 7, 10**30])
def test_threads_change_nothing(threads):
    one, many = (Batch(30_001, 13, 19, 25, seed=1, threads=count) for count in (1, threads))
    assert np.array_equal(list(play(one, 4)), list(play(many, 4)))
    assert batch_state(one) == batch_state(many)


def test_slots_episodes_and_batches_never_repeat_a_start():
    seeds, layouts = set(), set()
    for seed in range(3):
        batch = Batch(200, 16, 16, 40, seed=seed)
        for _ in range(20):
            batch.step(np.zeros(200, np.uint8))
            seeds.update(batch.seeds.tolist())
            layouts.update(layout.tobytes() for layout in batch.layouts)
            batch.reset()
    assert len(seeds) == len(layouts) == 3 * 200 * 20


def test_a_seeded_reset_starts_as_a_new_batch():
    batch, new = Batch(3, 5, 5, 3, seed=1), Batch(3, 5, 5, 3, seed=2)
    kept = batch.seeds[1]
    batch.reset([True, False, True], seed=2)
    assert batch.seeds.tolist() == [new.seeds[0], kept, new.seeds[2]]
    batch.step([0, 1, 2])
    batch.reset(seed=2)
    assert batch_state(batch) == batch_state(new)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_plays_on_alone(duplicate):
    batch = Batch(50, 5, 6, 4, seed=1, first_click="opening")
    list(play(batch, 3))
    twin, before = duplicate(batch), batch_state(batch)
    moves = list(play(twin, 5))
    assert batch_state(batch) == before
    assert np.array_equal(list(play(batch, 5)), moves)


def test_views_and_status_are_live_and_read_only():
    batch = Batch(1, 2, 2, 0)
    views, status = batch.views, batch.status
    actions = np.array([0], np.intp)
    batch.step(actions)
    assert (views.max(), status.tolist(), actions.tolist()) == (0, [Status.WON], [0])
    assert not views.flags.writeable
    assert not status.flags.writeable


def test_no_games():
    batch = copy.copy(Batch(0, 3, 4, 1, threads=2))
    batch.reset([])
    assert batch.step([]).shape == batch.seeds.shape == batch.status.shape == (0,)
    assert batch.views.shape == batch.layouts.shape == (0, 3, 4)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_threads_work_after_a_fork():
    script = """
import os, cysweeper
batch = cysweeper.Batch(20000, 16, 30, 99, threads=2)
batch.step([0] * 20000)
if os.fork() == 0:
    batch.reset()
    os._exit(0 if batch.step([1] * 20000).all() else 1)
assert os.wait()[1] == 0
"""
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True, timeout=120)
