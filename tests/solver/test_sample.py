import numpy as np
import pytest
from scipy.stats import chisquare

from cysweeper import encode, generate, probabilities, sample
from tests import counting


@pytest.mark.parametrize(
    ("rows", "mines"),
    [
        (["E1E1EEEEE1E1E"], 5),
        (["E1E1EKEE2E", "EEEEKKEEEE"], 8),
        (["1EEE2E", "EEEEEE", "EEE2E1"], 5),
        (["EEEEEEE"], 3),
    ],
)
def test_draws_are_uniform_over_all_layouts(rows, mines):
    view = encode(rows)
    layouts = counting.all_layouts(view)
    layouts = layouts[layouts.sum(axis=(1, 2)) == mines]
    codes = 1 << np.arange(view.size).reshape(view.shape)
    drawn = (sample(view, mines, 60 * len(layouts), seed=1) * codes).sum(axis=(1, 2))
    seen, times = np.unique(drawn, return_counts=True)
    assert seen.tolist() == sorted((layouts * codes).sum(axis=(1, 2)))
    assert len(layouts) > 5
    assert chisquare(times).pvalue > 0.001


def test_successive_draws_are_independent():
    first = sample(encode(["E1EKEEE"]), 3, 12_000, seed=2)[:, 0]
    which = 3 * first[:, 0] + first[:, 4:].argmax(axis=1)
    assert chisquare(np.bincount(6 * which[::2] + which[1::2], minlength=36)).pvalue > 0.001


def test_draws_follow_the_chances_on_a_large_board():
    view = counting.scattered_view(generate(70, 70, 900, seed=1), 0.12)
    chances, layouts = probabilities(view, 900), sample(view, 900, 1500, seed=1)
    assert (layouts.sum(axis=(1, 2)) == 900).all()
    spread = np.sqrt(chances * (1 - chances) / 1500)
    assert (abs(layouts.mean(axis=0) - chances) <= 5.5 * spread).all()


def test_seeds_and_shapes():
    view = encode(["E" * 9] * 9)
    one = sample(view, 10, seed=7)
    assert (one.shape, one.dtype) == ((9, 9), bool)
    assert np.array_equal(sample(view, 10, 3, seed=7)[0], one)
    assert not np.array_equal(sample(view, 10, seed=8), one)
    assert not np.array_equal(sample(view, 10), sample(view, 10))
    assert sample(view, 10, 0).shape == (0, 9, 9)
    with pytest.raises(ValueError, match="n must be at least 0"):
        sample(view, 10, -1)
    with pytest.raises(ValueError, match=r"limit of 2\*\*"):
        sample(view, 10, 2**40)
