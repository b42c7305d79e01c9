"""`solvable`, `grade` and no-guess layouts at each level of logic, against tests/reasoning.py."""

import hashlib
import itertools
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import cysweeper as cs
from tests import reasoning
from tests.oracles import numbers
from tests.reasoning import LEVELS


def no_guess(size, seed, click, logic):
    return cs.generate(*size, seed=seed, click=click, first_click="no_guess", logic=logic)


def play_by_oracle(layout, click, levels):
    def find(view, logic):
        decided = reasoning.decide(view, logic, layout.sum())
        return [cell for cell, is_mine in decided.items() if not is_mine]

    return reasoning.play(layout, click, levels, find)


def play_by_deduce(layout, click, levels):
    return reasoning.play(
        layout, click, levels, lambda view, logic: cs.deduce(view, layout.sum(), logic=logic).safe
    )


def check_grade(layout, click, play):
    won, used = play(layout, click, LEVELS)
    strongest = max(used, key=LEVELS.index, default="single") if won else None
    needed = {logic: used.count(logic) for logic in LEVELS[1:]}
    assert cs.grade(layout, click) == cs.Grade(logic=strongest, needed=needed)
    for logic in LEVELS:
        enough = won and LEVELS.index(logic) >= LEVELS.index(strongest)
        assert cs.solvable(layout, click, logic=logic) == enough
    return strongest


def test_small_games_against_the_oracle():
    grades = Counter()
    for seed in range(200):
        layout = cs.generate(5, 6, 6, seed=seed, click=(0, 0), first_click="opening")
        grades[check_grade(layout, (0, 0), play_by_oracle)] += 1
    assert min(grades[logic] for logic in [*LEVELS, None]) > 0


def test_large_games_against_a_loop_over_deduce():
    grades = Counter()
    for size, games in ((16, 30, 99), 60), ((40, 70, 520), 4), ((3, 200, 100), 10):
        for seed in range(games):
            layout = no_guess(size, seed, (1, 15), "total")
            grades[check_grade(layout, (1, 15), play_by_deduce)] += 1
            check_grade(cs.generate(*size, seed=seed), (1, 15), play_by_deduce)
    assert min(grades[logic] for logic in LEVELS[1:]) > 0


@pytest.mark.parametrize("logic", LEVELS[:3])
@pytest.mark.parametrize(
    ("size", "click", "play"),
    [
        ((9, 9, 10), (0, 0), play_by_oracle),
        ((9, 9, 30), (4, 4), play_by_oracle),
        ((1, 70, 9), (0, 30), play_by_oracle),
        ((1, 1, 0), (0, 0), play_by_oracle),
        ((16, 30, 99), (8, 15), play_by_deduce),
        ((16, 30, 150), (0, 29), play_by_deduce),
        ((70, 70, 1000), (35, 35), play_by_deduce),
    ],
)
def test_weaker_layouts_are_won_by_their_logic(size, click, play, logic):
    for seed in range(2):
        layout = no_guess(size, seed, click, logic)
        assert (layout.sum(), numbers(layout)[click]) == (size[2], 0)
        assert play(layout, click, [logic])[0]


@pytest.mark.parametrize("logic", LEVELS[:2])
def test_small_boards_are_drawn_uniformly(logic):
    expected, allowed = set(), [cell for cell in range(15) if cell % 5 > 1 or cell > 9]
    for mines in itertools.combinations(allowed, 3):
        layout = np.isin(np.arange(15), mines).reshape(3, 5)
        if play_by_oracle(layout, (0, 0), [logic])[0]:
            expected.add(layout.tobytes())
    drawn = Counter(no_guess((3, 5, 3), seed, (0, 0), logic).tobytes() for seed in range(3000))
    assert set(drawn) == expected
    assert chisquare(list(drawn.values())).pvalue > 0.001


PINNED = [
    ((9, 9, 10), (0, 0)),
    ((16, 30, 99), (3, 29)),
    ((9, 9, 30), (4, 4)),
    ((16, 30, 150), (8, 15)),
    ((100, 100, 2000), (50, 50)),
]


@pytest.mark.parametrize(
    ("logic", "digests"),
    [
        ("single", "25974c61a26f 88a06ab16dab 1e2c3cebadab 103252f0f891 4e488daf8c64"),
        ("pairs", "a068efee4038 78ce555118cf c8663311a2bb ee735417ac71 75204456fb67"),
        ("numbers", "256543ebbca3 6ec2c233c458 a4b58329975a 65da276e58c5 37aa6f2d8eee"),
    ],
)
def test_what_seeds_give_never_changes(logic, digests):
    for (size, click), digest in zip(PINNED, digests.split(), strict=True):
        layouts = [no_guess(size, seed, click, logic) for seed in (0, 1, 2**64 - 1)]
        assert hashlib.sha256(np.array(layouts).tobytes()).hexdigest()[:12] == digest


@pytest.mark.parametrize("logic", LEVELS[:3])
def test_requests_that_cannot_be_met(logic):
    with pytest.raises(cs.BudgetError, match="2x4 with 1 mines .* its limit of work"):
        no_guess((2, 4, 1), 0, (0, 0), logic)
    with pytest.raises(ValueError, match=f"logic='{logic}' needs first_click='no_guess'"):
        cs.generate(9, 9, 10, logic=logic)


def test_bad_input():
    layout = no_guess((16, 30, 99), 0, (0, 0), "pairs")
    for logic in ("all", None, 2):
        with pytest.raises((TypeError, ValueError), match="logic must be"):
            cs.solvable(layout, (0, 0), logic=logic)
        with pytest.raises((TypeError, ValueError), match="logic must be"):
            no_guess((9, 9, 10), 0, (0, 0), logic)
    with pytest.raises(IndexError, match="outside"):
        cs.grade(layout, (16, 0))
    with pytest.raises(TypeError, match="dtype bool"):
        cs.grade(cs.encode(layout), (0, 0))


def test_only_counting_takes_from_the_budget():
    layout = no_guess((16, 30, 99), 0, (0, 0), "pairs")
    assert cs.solvable(layout, (0, 0), logic="pairs", budget=0)
    assert cs.grade(layout, (0, 0), budget=0).logic == "pairs"
    with pytest.raises(cs.BudgetError, match="budget of 0"):
        cs.grade(cs.generate(16, 30, 170, seed=0, click=(8, 8)), (8, 8), budget=0)


def test_a_grade_is_plain_data():
    found = cs.grade(np.eye(3, dtype=bool), (0, 0))
    assert found == cs.Grade(logic=None, needed={"pairs": 0, "numbers": 0, "total": 0})
    assert {found} == {pickle.loads(pickle.dumps(found))}
