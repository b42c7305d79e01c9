import copy
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from cysweeper import Batch, Game, Status
from tests.oracles import batch_state, game_state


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


@pytest.mark.parametrize("duplicate", [Batch.copy, copy.copy, copy.deepcopy])
def test_a_copy_plays_on_alone(duplicate):
    batch = Batch(50, 5, 6, 4, seed=1, first_click="opening")
    list(play(batch, 3))
    twin, before = duplicate(batch), batch_state(batch)
    moves = list(play(twin, 5))
    assert batch_state(batch) == before
    assert np.array_equal(list(play(batch, 5)), moves)


def random_layouts(random, n, shape):
    """Of all densities, the empty and the full one among them."""
    return random.random((n, *shape)) < random.choice([0, 0.1, 0.3, 1], (n, 1, 1))


def check_slots(batch, games):
    assert batch.n_mines.tolist() == [game.n_mines for game in games]
    assert batch.status.tolist() == [game.status for game in games]
    assert batch.seeds.tolist() == [game.seed or 0 for game in games]
    for i, game in enumerate(games):
        view, _, _, counters = game_state(game)
        assert game_state(batch.game(i))[::3] == (view, counters)
        assert batch.views[i].tobytes() == view
        assert (batch.layouts[i] == (False if game.layout is None else game.layout)).all()


@pytest.mark.parametrize(
    "options", [None, {}, {"first_click": "opening"}, {"first_click": "any", "cascade": False}]
)
def test_slots_follow_games_through_every_kind_of_reset(options):
    """With no options, the batch is made from layouts, and has no settings to go back to."""
    random, n, shape = np.random.default_rng(0), 8, (4, 5)
    has_settings, options, own = options is not None, options or {}, np.full(n, 3)
    batch = Batch(n, *shape, 3, seed=1, **options)
    if not has_settings:
        batch = Batch.from_layouts(np.stack([np.eye(*shape, 2, bool)] * n))
        batch.reset(seed=1)
    games = [Game(*shape, 3, seed=seed, **options) for seed in batch.seeds]
    for _ in range(120):
        mask, seeds = random.random(n) < 0.4, random.integers(2**64, size=n, dtype=np.uint64)
        totals, layouts = random.integers(12, size=n), random_layouts(random, n, shape)
        given = [{}, {"seeds": seeds}, {"mines": totals}, {"layouts": layouts}][random.integers(4)]
        batch.reset(mask, **given)
        for i in np.flatnonzero(mask):
            if "layouts" in given:
                games[i] = Game.from_layout(layouts[i], cascade=options.get("cascade", True))
            elif "seeds" in given:
                games[i].reset(seed=seeds[i])
            else:  # after a layout, a game's next seed could be any
                games[i].reset(seed=batch.seeds[i] if games[i].seed is None else None)
            own[i] = given.get("mines", own)[i]
            if "mines" in given or (has_settings and "layouts" not in given):
                games[i] = Game(*shape, own[i], seed=games[i].seed, **options)
        indices = random.integers(n, size=n) if random.random() < 0.3 else range(n)
        batch, games, own = batch.take(indices), [games[i].copy() for i in indices], own[indices]
        batch = pickle.loads(pickle.dumps(batch)) if random.random() < 0.3 else batch
        actions = random.integers(-1, 20, size=n)
        for game, action, changed in zip(games, actions, batch.step(actions), strict=True):
            assert changed == (action >= 0 and game.reveal(*divmod(action, 5)))
        check_slots(batch, games)


@pytest.mark.parametrize("convert", [np.copy, list, np.asfortranarray])
def test_from_layouts_copies_them(convert):
    layouts = random_layouts(np.random.default_rng(0), 12, (3, 4))
    given, games = convert(layouts.copy()), [Game.from_layout(each) for each in layouts]
    batch = Batch.from_layouts(given)
    for each in given:
        each[:] = ~each
    check_slots(batch, games)
    assert {0, 12} < set(batch.n_mines)


def test_a_slot_taken_as_a_game_plays_on_alone():
    batch = Batch(2, 9, 9, 10, seed=1, first_click="opening")
    batch.reset([False, True], mines=30)
    game, before = batch.game(1), batch_state(batch)
    twin = Game(9, 9, 30, seed=batch.seeds[1], first_click="opening")
    for each in (game, twin):
        each.reveal(0, 0), each.reset(), each.reveal(4, 4)
    assert game_state(game) == game_state(twin)
    assert batch_state(batch) == before


def test_entries_outside_the_mask_are_not_looked_at():
    batch, mask = Batch(2, 1, 2, 0, seed=1), [False, True]
    first = batch.seeds[0]
    batch.reset(mask, seeds=["x", 2**64 - 1], mines=[None, 1])
    assert (batch.seeds.tolist(), batch.n_mines.tolist()) == ([first, 2**64 - 1], [0, 1])
    batch.reset(mask, seeds=np.array([-1, 5]), mines=np.array([-1, 0]))
    assert (batch.seeds.tolist(), batch.n_mines.tolist()) == ([first, 5], [0, 0])
    batch.reset(mask, layouts=[None, np.ones((1, 2), bool)])
    assert batch.n_mines.tolist() == [0, 2]


def test_none_among_the_seeds_follows_the_chain():
    batch, plain = Batch(2, 3, 3, 1, seed=1), Batch(2, 3, 3, 1, seed=1)
    batch.reset(seeds=[None, 7]), plain.reset()
    assert batch.seeds.tolist() == [plain.seeds[0], 7]


def test_only_a_seed_repeats_the_games_after_a_layout():
    def later_seeds(**seed):
        batch = Batch.from_layouts(layouts)
        batch.reset(layouts=layouts, **seed)
        batch.reset()
        return set(batch.seeds.tolist())

    layouts = np.zeros((5, 2, 2), bool)
    assert len(later_seeds() | later_seeds()) == 10
    assert len(later_seeds(seed=1) | later_seeds(seed=1)) == 5


def test_threads_change_nothing_for_slots_of_their_own():
    random = np.random.default_rng(0)
    layouts, totals = random_layouts(random, 10_000, (13, 19)), random.integers(99, size=10_000)
    states = []
    for threads in (1, 3):
        batch = Batch.from_layouts(layouts, threads=threads)
        batch.reset(totals % 2 == 0, seed=1, mines=totals)
        batch = batch.take(np.arange(10_000)[::-1])
        states.append([batch.step(totals).tolist(), *batch_state(batch)])
    assert states[0] == states[1]
    assert np.array_equal(batch.layouts.sum((1, 2)), batch.n_mines)


def test_the_repr_gives_the_range_of_totals():
    batch = Batch(2, 3, 4, 5)
    assert repr(batch) == "<Batch of 2 games, 3x4 with 5 mines>"
    batch.reset(mines=[7, 2])
    assert repr(batch) == "<Batch of 2 games, 3x4 with 2 to 7 mines>"
    assert repr(batch.take([])) == "<Batch of 0 games, 3x4 with 5 mines>"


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
    batch.reset([], seeds=[], mines=[])
    assert Batch.from_layouts(batch.layouts).views.shape == (0, 3, 4)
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
