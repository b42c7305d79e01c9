import hashlib
import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import cysweeper as cs
from cysweeper import BudgetError, solvable
from tests import counting
from tests.oracles import FLAG, HIDDEN, MINE, numbers


def no_guess(size, seed, click):
    return cs.generate(*size, seed=seed, click=click, first_click="no_guess")


def logic_wins(layout, click, find_safe):
    """Single numbers are read here. Where they are stuck, `find_safe` gives a mask."""
    view, shown = np.full(layout.shape, HIDDEN, np.uint8), numbers(layout)
    safe = np.zeros(layout.shape, bool)
    safe[click] = True
    while safe.any() and not layout[safe].any():
        view[safe] = shown[safe]
        if ((view < MINE) == ~layout).all():
            return True
        view[(view == HIDDEN) & (numbers(view == numbers(view >= HIDDEN)) > 0)] = FLAG
        safe = (view == HIDDEN) & (numbers(view == numbers(view == FLAG)) > 0)
        safe = safe if safe.any() else find_safe(view, int(layout.sum()))
    return False


def by_brute_force(view, mines):
    layouts = counting.all_layouts(view)
    return (view == HIDDEN) & ~layouts[layouts.sum(axis=(1, 2)) == mines].any(axis=0)


def by_checked_hints(view, mines):
    """The engine only says where to look. Python's integers show that the cell is safe."""
    hints, safe = cs.deduce(view, mines).safe[:1].tolist(), np.zeros(view.shape, bool)
    for cell, chance in zip(hints, counting.exact_count(view, mines, hints)[1], strict=True):
        safe[*cell] = chance == 0
    return safe


def test_solvable_against_brute_force():
    random, answers = np.random.default_rng(0), []
    for _ in range(400):
        layout = random.random(random.integers(1, [4, 6])) < 0.2
        click = tuple(random.integers(layout.shape))
        answers.append(solvable(layout, click))
        assert answers[-1] == logic_wins(layout, click, by_brute_force)
    assert 80 < sum(answers) < 320


def test_solvable_is_a_loop_over_deduce():
    answers = []
    for seed in range(60):
        game = cs.Game(16, 30, 99, seed=seed, first_click="opening")
        game.reveal(8, 15)
        while game.reveal_many(cs.deduce(game.view, 99).safe):
            pass
        answers.append(solvable(np.asfortranarray(game.layout), (8, 15)))
        assert answers[-1] == (game.status == cs.Status.WON)
    assert 3 < sum(answers) < 30


@pytest.mark.parametrize(
    ("size", "click", "games"),
    [
        ((9, 9, 10), (0, 0), 10),
        ((16, 16, 40), (3, 15), 3),
        ((16, 30, 99), (8, 15), 2),
        ((20, 30, 130), (10, 15), 1),
        ((9, 9, 35), (4, 4), 10),
        ((16, 30, 170), (0, 29), 1),
        ((100, 100, 2000), (50, 50), 1),
        ((6, 6, 27), (2, 2), 1),
        ((1, 70, 9), (0, 30), 3),
        ((1, 1, 0), (0, 0), 1),
    ],
)
def test_an_independent_solver_wins_every_kind(size, click, games):
    for seed in range(games):
        layout = no_guess(size, seed, click)
        assert (layout.sum(), numbers(layout)[click]) == (size[2], 0)
        assert logic_wins(layout, click, by_checked_hints)


def test_small_boards_are_drawn_uniformly():
    expected = set()
    for mines in itertools.combinations(
        [cell for cell in range(15) if cell % 5 > 1 or cell > 9], 3
    ):
        layout = np.isin(np.arange(15), mines).reshape(3, 5)
        if logic_wins(layout, (0, 0), by_brute_force):
            expected.add(layout.tobytes())
    drawn = Counter(no_guess((3, 5, 3), seed, (0, 0)).tobytes() for seed in range(5000))
    assert set(drawn) == expected
    assert 20 < len(expected) < 150  # of 165
    assert chisquare(list(drawn.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("size", "click", "digest"),
    [
        ((9, 9, 10), (0, 0), "6aedac5f359279f3"),
        ((16, 16, 40), (8, 8), "8e03f69b7a183e38"),
        ((16, 30, 99), (3, 29), "9258ce7d54fa7eb6"),
        ((20, 30, 130), (10, 15), "8b1226f1aadb9964"),
        ((8, 8, 28), (0, 3), "a2522e62b5d43ee5"),
        ((9, 9, 35), (4, 4), "8075a690fc88593a"),
        ((16, 30, 170), (8, 15), "a7e967b83c145190"),
        ((100, 100, 2000), (50, 50), "fd63973734f5c1b3"),
    ],
)
def test_what_seeds_give_never_changes(size, click, digest):
    layouts = [no_guess(size, seed, click) for seed in (0, 1, 2**64 - 1)]
    assert hashlib.sha256(np.array(layouts).tobytes()).hexdigest()[:16] == digest


def test_a_game_lays_what_generate_does():
    game = cs.Game(9, 9, 35, seed=5, first_click="no_guess")
    game.reveal(2, 7)
    assert np.array_equal(game.layout, no_guess((9, 9, 35), 5, (2, 7)))


def test_requests_that_cannot_be_met():
    with pytest.raises(BudgetError, match="2x4 with 1 mines .* its limit of work"):
        no_guess((2, 4, 1), 0, (0, 0))
    with pytest.raises(ValueError, match="needs a click"):
        no_guess((9, 9, 10), 0, None)
    with pytest.raises(ValueError, match="room for 72"):
        no_guess((9, 9, 73), 0, (4, 4))


def test_bad_input_to_solvable():
    layout = no_guess((16, 30, 99), 0, (0, 0))
    with pytest.raises(BudgetError, match="budget of 200"):
        solvable(layout, (0, 0), budget=200)
    with pytest.raises(IndexError, match="outside"):
        solvable(layout, (16, 0))
    with pytest.raises(TypeError, match="dtype bool"):
        solvable(cs.encode(layout), (0, 0))


def test_a_long_board_does_not_use_up_the_work_allowed():
    assert solvable(no_guess((6, 12_000, 9000), 1, (3, 0)), (3, 0))


def test_a_long_chain_of_deductions_needs_no_counting():
    """A count takes in the whole board, so one for each link of the chain would be quadratic."""
    layout = np.zeros((3, 100_000), bool)
    layout[1, 2::3] = True
    assert solvable(layout, (0, 0), budget=100)
