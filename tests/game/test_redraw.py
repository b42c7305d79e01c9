"""Laying the hidden mines afresh, in a game and in a batch."""

import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from cysweeper import Batch, Cell, ContradictionError, Game, Status, encode
from tests.counting import all_layouts
from tests.oracles import batch_state, game_state

LAYOUT = encode(["EEEE", "MEEM", "EMEE"]) == Cell.MINE


def layouts_that_fit(view, mines):
    layouts = all_layouts(view)
    return layouts[layouts.sum(axis=(1, 2)) == mines]


def played():
    game = Game.from_layout(LAYOUT)
    game.play([("reveal", 0, 0), ("reveal", 0, 2), ("flag", 0, 3), ("flag", 1, 0)])
    return game


def check_uniform(drawn, expected):
    counts = Counter(layout.tobytes() for layout in drawn)
    assert set(counts) == {layout.tobytes() for layout in expected}
    assert len(counts) > 5
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize(("safe", "mines"), [([], []), ([(0, 0), (1, 0)], []), ([], [(2, 3)] * 2)])
def test_a_game_draws_uniformly_whatever_its_flags(safe, mines):
    game, drawn = played(), []
    for seed in range(3000):
        game.redraw(safe=safe, mines=np.array(mines, int), seed=seed)
        drawn.append(game.layout)
    expected = [
        layout
        for layout in layouts_that_fit(game.view, 3)
        if all(layout[cell] for cell in mines) and not any(layout[cell] for cell in safe)
    ]
    check_uniform(drawn, expected)
    assert game_state(game)[::2] == game_state(played())[::2]
    assert game.moves == played().moves


def test_a_batch_draws_uniformly_on_any_number_of_threads():
    batches = [Batch.from_layouts([LAYOUT] * 3000, threads=threads) for threads in (1, 3)]
    for batch in batches:
        batch.step([0] * 3000), batch.step([2] * 3000), batch.redraw(seed=1)
    assert batch_state(batches[0]) == batch_state(batches[1])
    check_uniform(batch.layouts, layouts_that_fit(batch.views[0], 3))


def test_each_slot_redraws_as_a_game():
    n, random = 60, np.random.default_rng(0)
    batch = Batch(n, 4, 4, 3, seed=1, first_click="opening")
    batch.reset(mines=random.integers(8, size=n))
    batch = batch.take(np.sort(random.integers(n, size=n)))
    for _ in range(2):
        batch.step(random.choice([-1, 0, 15], n))
    games, mask = [batch.game(i) for i in range(n)], random.random(n) < 0.8
    batch.redraw(mask, seed=7)
    batch = pickle.loads(pickle.dumps(batch))
    for i, (game, seed) in enumerate(zip(games, Batch(n, 1, 1, 0, seed=7).seeds, strict=True)):
        if mask[i] and game.layout is not None:
            game.redraw(seed=seed)
        slot = batch.game(i)
        assert (game_state(slot), batch.seeds[i]) == (game_state(game), game.seed or 0)
        for each in slot, game:
            each.reset(), each.reveal(0, 0)
        assert game_state(slot) == game_state(game)
    assert 10 < np.sum(batch.seeds == 0) < mask.sum()
    batch.reset(), batch.step([0] * n)
    assert np.array_equal(batch.views, [game.view for game in games])


def test_the_draw_cannot_peek_at_the_mines():
    game, other = played(), played()
    other.redraw(safe=[(1, 0)])
    game.redraw(seed=1), other.redraw(seed=1)
    assert game_state(game) == game_state(other)


def test_undo_keeps_the_new_mines_until_it_takes_them_up():
    game, fresh = Game(9, 9, 20, seed=1), Game(9, 9, 20, seed=1)
    game.reveal(4, 4)
    view = game.view.copy()
    game.reveal(*np.argwhere(~game.layout & (view == Cell.HIDDEN))[0])
    game.redraw(seed=2)
    layout, game = game.layout, pickle.loads(pickle.dumps(game))
    game.undo()
    assert (game.seed, game.view.tobytes()) == (None, view.tobytes())
    assert np.array_equal(game.layout, layout)
    game.undo()
    assert (game.seed, game.layout) == (1, None)
    game.reveal(0, 0), fresh.reveal(0, 0)
    assert game_state(game) == game_state(fresh)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"mines": [(0, 0)]}, ContradictionError, "col 0 is no mine: it is open"),
        ({"safe": [(2, 2)], "mines": [(2, 2)]}, ContradictionError, "among the safe cells"),
        ({"mines": [(1, 0), (1, 1)]}, ContradictionError, "those safe cells and mines, no layout"),
        ({"mines": [(2, 0), (2, 1), (2, 2)]}, ContradictionError, "the total of 3"),
        ({"safe": [(3, 0)]}, IndexError, "row 3"),
        ({"safe": (1, 1)}, TypeError, "pair"),
        ({"seed": -1}, ValueError, "seed"),
    ],
)
def test_an_error_changes_nothing(given, error, message):
    game = played()
    with pytest.raises(error, match=message):
        game.redraw(**given)
    assert game_state(game) == game_state(played())


def test_before_the_first_reveal_and_after_the_end():
    for game in Game(3, 4, 3), Game.from_layout(LAYOUT):
        with pytest.raises(ValueError, match="before the first reveal"):
            game.redraw()
    game = Game(3, 4, 3, seed=1)
    game.reveal(0, 0), game.reveal(*np.argwhere(game.layout)[0])
    before = game_state(game)
    game.redraw(mines=[(0, 0)])
    assert (game_state(game), game.status) == (before, Status.LOST)
