"""Flags are notes, and known cells are facts."""

import dataclasses

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Cell, advise, encode, suggest, win_chances
from tests import counting
from tests.oracles import HIDDEN


def on_random_cells(view, code, cells, random):
    return np.where(cells & (random.random(view.shape) < random.random()), code, view).astype("u1")


@pytest.mark.parametrize("strategy", ["safest", "lookahead"])
@pytest.mark.parametrize(("size", "games"), [((9, 12, 24), 40), ((16, 30, 99), 8)])
def test_flags_change_no_move_but_to_prefer_a_safe_cell_without_one(strategy, size, games):
    random, mines, seen = np.random.default_rng(0), size[2], set()
    for view, _ in counting.views_from_play(size, range(games)):
        noted = on_random_cells(view, Cell.FLAG, view == HIDDEN, random)
        plain, advice = (advise(it, mines, strategy=strategy) for it in (view, noted))
        assert suggest(noted, mines, strategy=strategy) == advice.move
        assert advice.flagged == (noted[advice.move] == Cell.FLAG)
        assert ("lift" in str(advice).lower()) == advice.flagged
        unflagged = cs.deduce(noted, mines).safe
        if len(unflagged) and noted[plain.move] == Cell.FLAG:
            assert advice.move in unflagged
            seen.add("moved")
        else:
            assert dataclasses.replace(advice, flagged=False) == plain
            seen.add((advice.reason == "safe", advice.flagged))
    assert len(seen) == 5


def test_flags_change_no_chance_of_winning():
    random, checked = np.random.default_rng(0), 0
    for view, _ in counting.views_from_play((4, 5, 5), range(40)):
        if cs.log_count(view, 5) < np.log(300):
            noted = on_random_cells(view, Cell.FLAG, view == HIDDEN, random)
            np.testing.assert_array_equal(win_chances(noted, 5), win_chances(view, 5))
            checked += 1
    assert checked > 40


def test_the_words_for_a_wrong_flag():
    assert str(advise(encode(["121", "EFE"]), 2)) == (
        "Open (1, 1), which is certain to be safe. The flag on it is wrong, so lift that first."
    )


def test_a_known_cell_is_never_a_move():
    random, reasons = np.random.default_rng(0), set()
    for view, layout in counting.views_from_play((9, 12, 24), range(60)):
        known = on_random_cells(view, Cell.KNOWN_MINE, layout, random)
        known[*cs.deduce(known, 24).safe.T] = Cell.KNOWN_SAFE
        known = on_random_cells(known, Cell.KNOWN_SAFE, (view == HIDDEN) & ~layout, random)
        if ((known == HIDDEN) & ~layout).any():
            advice = advise(known, 24)
            assert all(known[candidate.cell] == HIDDEN for candidate in advice.candidates)
            assert cs.probabilities(known, 24)[advice.move] < 1
            reasons.add(advice.reason)
        else:
            with pytest.raises(ValueError, match="no hidden cell can be safe"):
                suggest(known, 24)
    assert {"safe", "endgame", "lookahead"} <= reasons
    assert suggest(encode(["SEE"]), 1, first_click="opening") != (0, 0)
