"""Views with no total, and the chance of each number, against brute force."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom, chisquare

import cysweeper as cs
from tests.counting import (
    adjacency,
    all_layouts,
    assert_exact,
    lattice,
    small_view,
    views_from_play,
    with_notes,
)
from tests.oracles import HIDDEN


def weights_of(layouts, mines=None, density=None):
    totals = layouts.sum(axis=(1, 2)).tolist()
    if density is None:
        return np.array([Fraction(total == mines) for total in totals])
    return np.array([(Fraction(density) / (1 - Fraction(density))) ** total for total in totals])


@pytest.mark.parametrize("density", [None, 0.2, 0.5, 0.9, 1e-200, 1 - 1e-16])
def test_against_brute_force(density):
    random = np.random.default_rng(0)
    for _ in range(60):
        view, mines = small_view(random, most_hidden=8)
        view = with_notes(view, random)
        amount = {"density": density} if density else {"mines": mines}
        layouts = all_layouts(view)
        weights = weights_of(layouts, **amount)
        if not weights.sum():
            for call in (cs.probabilities, cs.sample, cs.number_chances):
                with pytest.raises(cs.ContradictionError):
                    call(view, **amount)
            continue
        flat, weights = layouts.reshape(len(layouts), -1), weights / weights.sum()
        assert_exact(cs.probabilities(view, **amount).ravel(), weights @ flat)
        shown, expected = (
            (flat @ adjacency(view.shape)).astype(int),
            np.zeros((view.size, 9), object),
        )
        for i, cell in np.argwhere(~flat):
            expected[cell, shown[i, cell]] += weights[i]
        found = cs.number_chances(view, **amount)
        assert_exact(found.ravel(), expected.ravel())
        cells = random.integers(view.shape, size=(3, 2))
        assert cs.number_chances(view, cells=cells, **amount) == pytest.approx(found[*cells.T])


@pytest.mark.parametrize("amount", [{"mines": 99}, {"density": 0.2}])
def test_the_numbers_of_expert_views_agree_with_their_chances(amount):
    for view, _ in list(views_from_play((16, 30, 99), range(3)))[::4]:
        safe = 1 - cs.probabilities(view, **amount)
        assert cs.number_chances(view, **amount).sum(axis=2) == pytest.approx(safe, abs=1e-11)


def test_a_large_board_loses_no_digits():
    view, k, cell = np.full((3000, 3000), HIDDEN, np.uint8), np.arange(9), [(5, 5)]
    expected = 0.8 * binom.pmf(k, 8, 0.2)
    assert cs.number_chances(view, density=0.2, cells=cell)[0] == pytest.approx(expected, abs=1e-13)
    ways = [math.comb(1_800_000, n) * math.comb(7_199_999, 8 - n) for n in range(9)]
    expected = [0.8 * each / sum(ways) for each in ways]
    assert cs.number_chances(view, 1_800_000, cells=cell)[0] == pytest.approx(expected, abs=1e-13)


def test_the_budget_is_for_the_whole_call():
    view = lattice(7)
    assert cs.number_chances(view, 10, cells=[(0, 0)], budget=10**6).shape == (1, 9)
    assert cs.number_chances(view, 10, cells=[], budget=10**6).shape == (0, 9)
    with pytest.raises(cs.BudgetError, match="pass cells"):
        cs.number_chances(view, 10, budget=10**6)
    with pytest.raises(IndexError, match=r"cells\[1\]"):
        cs.number_chances(view, 10, cells=[(0, 0), (7, 0)])


def test_a_mesh_with_a_density_is_the_sum_over_totals():
    view, totals = lattice(11), range(17, 42)
    logs = np.array([cs.log_count(view, mines) + mines * np.log(0.25) for mines in totals])
    weights = np.exp(logs - logs.max())
    parts = [w * cs.probabilities(view, n) for w, n in zip(weights, totals, strict=True) if w]
    rest = [cs.log_count(view, n) + n * np.log(0.25) for n in range(97) if n not in totals]
    lost = np.exp(np.array(rest) - logs.max()).sum() / weights.sum()
    expected = sum(parts) / weights.sum()
    assert cs.probabilities(view, density=0.2) == pytest.approx(expected, abs=lost + 1e-10)
    drawn = cs.sample(view, n=4000, density=0.2, seed=0)
    assert drawn.mean(axis=0) == pytest.approx(expected, abs=0.04)


def test_samples_follow_the_weights():
    view = cs.encode(["E1E2E", "EEEEF", "KSSEE"])
    layouts, bits = all_layouts(view), 1 << np.arange(15)
    weights = weights_of(layouts, density=0.4).astype(float)
    drawn = cs.sample(view, n=20_000, density=0.4, seed=1).reshape(-1, 15) @ bits
    seen = np.bincount(drawn, minlength=1 << 15)[layouts.reshape(-1, 15) @ bits]
    assert chisquare(seen, 20_000 * weights / weights.sum()).pvalue > 0.001


def test_a_stack_takes_a_density_and_leaves_none_behind():
    views = np.array([view for view, _ in views_from_play((9, 9, 10), range(3))])
    before = cs.probabilities(views[0], 10)
    expected = [cs.probabilities(view, density=0.3) for view in views]
    assert np.array_equal(cs.probabilities(views, density=0.3), expected)
    assert np.array_equal(cs.probabilities(views[0], 10), before)
    views[1, 0, 0] = 8
    with pytest.raises(cs.ContradictionError, match="view 1: "):
        cs.probabilities(views, density=0.3)


@pytest.mark.parametrize("call", [cs.probabilities, cs.sample, cs.number_chances])
@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({}, TypeError, "either mines"),
        ({"mines": 1, "density": 0.5}, TypeError, "not both"),
        ({"density": "0.5"}, TypeError, "must be a number"),
        *(({"density": it}, ValueError, "between 0 and 1") for it in (0, 1, -0.1, 20, np.nan)),
    ],
)
def test_a_bad_amount(call, keywords, error, message):
    with pytest.raises(error, match=message):
        call(cs.encode(["1E"]), **keywords)
