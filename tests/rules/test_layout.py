"""Laying mines."""

import collections
import math

import numpy as np
import pytest
from scipy.stats import chisquare

from cysweeper import Batch, Game, generate
from tests import oracles


@pytest.mark.parametrize(
    ("seed", "options", "mines"),
    [
        (0, {}, [1, 8, 13, 19, 25, 31, 60, 63, 72, 77]),
        (18446744073709551615, {}, [0, 16, 19, 31, 53, 61, 63, 64, 66, 73]),
        (1, {"click": (4, 4)}, [22, 32, 33, 41, 54, 58, 64, 68, 71, 78]),
        (
            12345,
            {"click": (0, 8), "first_click": "opening"},
            [10, 11, 14, 18, 28, 36, 40, 70, 77, 79],
        ),
    ],
)
def test_seeds_give_the_layouts_they_always_have(seed, options, mines):
    assert np.flatnonzero(generate(9, 9, 10, seed=seed, **options)).tolist() == mines


def test_seeds_follow_one_another_as_they_always_have():
    game = Game(9, 9, 10, seed=0)
    game.reset()
    assert game.seed == 3703370420611038912
    assert Batch(2, 9, 9, 10, seed=0).seeds.tolist() == [7042660769813076436, 6945095942816516380]


@pytest.mark.parametrize(
    ("first_click", "mines", "free"), [("any", 2, 12), ("safe", 9, 11), ("opening", 3, 6)]
)
def test_every_layout_is_equally_likely(first_click, mines, free):
    layouts = math.comb(free, mines)
    seen = collections.Counter(
        generate(3, 4, mines, seed=seed, click=(1, 0), first_click=first_click).tobytes()
        for seed in range(300 * layouts)
    )
    assert len(seen) == layouts
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (7, 1), (2, 2), (5, 6), (700, 800)])
def test_the_densest_layouts(shape):
    rows, cols = shape
    assert generate(rows, cols, rows * cols).all()
    for click in [(0, 0), (rows // 2, cols // 2), (rows - 1, 0), (rows - 1, cols - 1)]:
        for rule, free in [("safe", []), ("opening", oracles.neighbors(shape, *click))]:
            layout = generate(
                rows, cols, rows * cols - 1 - len(free), click=click, first_click=rule
            )
            assert set(map(tuple, np.argwhere(~layout).tolist())) == {click, *free}


def test_a_safe_first_click_needs_the_click():
    with pytest.raises(ValueError, match="first_click='safe' needs a click"):
        generate(3, 3, 8, first_click="safe")
    assert np.array_equal(generate(3, 3, 8, seed=1), generate(3, 3, 8, seed=1, first_click="any"))
    assert not generate(3, 3, 8, click=(1, 2))[1, 2]


def test_no_seed_means_a_new_one():
    assert (generate(30, 30, 400) != generate(30, 30, 400)).any()
    assert Game(9, 9, 10).seed != Game(9, 9, 10).seed
