"""Views with cells open at random, whose numbers form meshes that need windows and trees."""

import math

import numpy as np
import pytest
from scipy import ndimage

import cysweeper as cs
from tests import counting
from tests.oracles import HIDDEN, KNOWN_MINE, MINE, numbers


def puzzle(side, mines, share, seed):
    layout = cs.generate(side, side, mines, seed=seed)
    return counting.scattered_view(layout, share, seed), layout


@pytest.mark.parametrize("share", [0.3, 0.35, 0.4])
@pytest.mark.parametrize(("side", "mines"), [(36, 453), (50, 750), (100, 2060)])
def test_random_puzzles_fit_the_default_budget(side, mines, share):
    for seed in range(8):
        view, layout = puzzle(side, mines, share, seed)
        chances = cs.probabilities(view, mines)
        assert layout[chances == 1].all()
        assert not layout[chances == 0].any()
        assert chances.sum() == pytest.approx(mines, abs=1e-8)
        expected_numbers = ndimage.convolve(chances, np.ones((3, 3)), mode="constant")
        assert abs(expected_numbers - view)[view < MINE].max() < 1e-10


@pytest.mark.parametrize("seed", range(3))
def test_each_way_of_asking_agrees(seed):
    """A known mine or a transposition changes the tree, and `log_count` needs no pass forwards."""
    view, _ = puzzle(50, 750, 0.35, seed)
    chances, layouts = cs.probabilities(view, 750), cs.log_count(view, 750)
    assert abs(cs.probabilities(view.T, 750).T - chances).max() < 1e-11
    assert np.array_equal(cs.deduce(view, 750).safe, np.argwhere((chances == 0) & (view == HIDDEN)))
    for cell in np.argwhere(chances % 1 > 0)[::300]:
        supposed = view.copy()
        supposed[*cell] = KNOWN_MINE
        assert chances[*cell] == pytest.approx(math.exp(cs.log_count(supposed, 750) - layouts))
    drawn = cs.sample(view, 750, 1000, seed=0)
    assert (drawn.sum(axis=(1, 2)) == 750).all()
    assert all((numbers(layout) == view)[view < MINE].all() for layout in drawn[:20])
    spread = np.sqrt(chances * (1 - chances) / 1000)
    assert (abs(drawn.mean(axis=0) - chances) <= 5.5 * spread + 0.002).all()


def holed_mesh(seed):
    """Hidden cells in a square grid, most of them joined to the next by a number that says that
    one of the two is a mine. So the colours of a chessboard are the only two layouts that fit.
    """
    view = np.full((43, 43), KNOWN_MINE, np.uint8)
    view[::2, ::2] = HIDDEN
    between = np.indices(view.shape).sum(axis=0) % 2 == 1
    view[between & (np.random.default_rng(seed).random(view.shape) < 0.7)] = 0
    pieces, _ = ndimage.label(view != KNOWN_MINE)
    view[pieces != np.bincount(pieces[pieces > 0]).argmax()] = KNOWN_MINE
    black = np.indices(view.shape).sum(axis=0) % 4 == 0
    layouts = [(view == KNOWN_MINE) | (view == HIDDEN) & colour for colour in (black, ~black)]
    return np.where(view == 0, numbers(layouts[0]), view).astype(np.uint8), layouts


def test_listing_the_two_layouts_of_a_mesh():
    meshes = [holed_mesh(seed) for seed in range(60)]
    even = [(view, black) for view, (black, white) in meshes if black.sum() == white.sum()]
    assert even
    for view, layout in even[:3]:
        assert (cs.probabilities(view, layout.sum())[view == HIDDEN] == 0.5).all()
        assert (cs.win_chances(view, layout.sum())[view == HIDDEN] == 0.5).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_contradiction_that_only_a_long_loop_shows(seed):
    """A new number asks for one mine among four cells, where both layouts have two."""
    view, _ = holed_mesh(seed)
    refused = 0
    for row, col in np.ndindex(21, 21):
        wrong = view.copy()
        square = wrong[2 * row : 2 * row + 3, 2 * col : 2 * col + 3]
        if (square[::2, ::2] == HIDDEN).all() and (square < MINE).sum() <= 1:
            square -= square < MINE  # the middle is no longer a mine
            square[1, 1] = (square == KNOWN_MINE).sum()
            with pytest.raises(cs.ContradictionError, match="numbers") as raised:
                cs.deduce(wrong)
            assert wrong[raised.value.cell] < MINE
            refused += 1
    assert refused > 10
