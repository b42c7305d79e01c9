import functools
from collections import defaultdict

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import advise, encode, suggest, win_chances
from tests import counting
from tests.oracles import HIDDEN


def best_play(view, layouts):
    """By a plain search of every click: how many layouts each first click can win."""
    cells, flat = np.flatnonzero(view == HIDDEN).tolist(), layouts.reshape(len(layouts), -1)
    shows = np.where(flat, -1, flat @ counting.adjacency(view.shape)).tolist()

    def wins_after(possible, cell):
        parts = defaultdict(list)
        for layout in possible:
            parts[shows[layout][cell]].append(layout)
        return sum(wins(tuple(part)) for number, part in parts.items() if number >= 0)

    @functools.cache
    def wins(possible):
        useful = [cell for cell in cells if len({shows[layout][cell] for layout in possible}) > 1]
        return max((wins_after(possible, cell) for cell in useful), default=1)

    return {divmod(cell, view.shape[1]): wins_after(range(len(layouts)), cell) for cell in cells}


def test_the_endgame_against_a_plain_search():
    searched = not_the_safest = 0
    for view, _ in counting.views_from_play((5, 5, 7), range(500)):
        found = cs.deduce(view, 7)
        view[*found.mines.T] = cs.Cell.KNOWN_MINE
        if len(found.safe) or (view == HIDDEN).sum() > 13 or cs.log_count(view, 7) > np.log(70):
            continue
        layouts = counting.all_layouts(view)
        wins = best_play(view, layouts[layouts.sum(axis=(1, 2)) == 7])
        assert wins[suggest(view, 7)] == max(wins.values())
        advice = advise(view, 7)
        total = (layouts.sum(axis=(1, 2)) == 7).sum()
        assert advice.win_chance == max(wins.values()) / total
        assert advice.reason == "endgame"
        scores = [round(candidate.score * max(wins.values())) for candidate in advice.candidates]
        assert scores == [wins[candidate.cell] for candidate in advice.candidates]
        assert scores[:4] == sorted(wins.values(), reverse=True)[:4]  # the fifth may be the safest
        not_the_safest += wins[suggest(view, 7, strategy="safest")] < max(wins.values())
        searched += 1
    assert searched > 100
    assert not_the_safest > 5


def test_win_chances_against_a_plain_search():
    """With safe cells, proved mines and known cells left in the view."""
    checked = with_safe_cells = 0
    for i, (view, layout) in enumerate(counting.views_from_play((4, 5, 5), range(160))):
        if i % 3 == 0:
            view.flat[np.flatnonzero(layout)[0]] = cs.Cell.KNOWN_MINE
        if i % 4 == 0:
            view.flat[np.flatnonzero(~layout & (view == HIDDEN))[:1]] = cs.Cell.KNOWN_SAFE
        if (view == HIDDEN).sum() > 13 or cs.log_count(view, 5) > np.log(60):
            continue
        layouts = counting.all_layouts(view)
        layouts = layouts[layouts.sum(axis=(1, 2)) == 5]
        expected = np.full(view.shape, np.nan)
        for cell, wins in best_play(view, layouts).items():
            expected[cell] = wins / len(layouts)
        np.testing.assert_array_equal(win_chances(view, 5), expected)
        checked += 1
        with_safe_cells += len(cs.deduce(view, 5).safe) > 0 and len(layouts) > 2
    assert checked > 100
    assert with_safe_cells > 20


def test_the_published_values_of_four_by_four():
    wins = win_chances(np.full((4, 4), HIDDEN, np.uint8), 4) * 1820
    assert wins[0].round(6).tolist() == [949, 961, 961, 949]
    assert np.array_equal(wins, wins.T)
    assert np.array_equal(wins, wins[::-1])


def test_a_row_of_more_than_64_cells():
    """With one mine, an end opens all but for the mine's far side, which the total then clears."""
    chances = win_chances(np.full((1, 100), HIDDEN, np.uint8), 1)
    assert chances[0, 0] == chances[0, -1] == 0.99


def test_a_finished_game():
    np.testing.assert_array_equal(win_chances(encode(["1E"]), 1), [[np.nan, 0]])
    assert np.isnan(win_chances(encode(["BB"]), 0)).all()


def test_the_budget_decides_how_far_it_goes():
    view = np.full((4, 4), HIDDEN, np.uint8)
    with pytest.raises(cs.BudgetError, match="budget of 100000 "):
        win_chances(view, 3, budget=100_000)
    assert np.array_equal(win_chances(view, 3, budget=10**8), win_chances(view, 3))
    with pytest.raises(cs.BudgetError, match="too large to search"):
        win_chances(np.full((16, 30), HIDDEN, np.uint8), 99, budget=10**18)


def test_a_search_that_is_cut_short_claims_no_chance_of_winning():
    view = encode(["1EEE", "EEEE", "EEEE", "EEEE"])
    assert advise(view, 3).win_chance == np.nanmax(win_chances(view, 3))
    assert advise(view, 3, budget=20_000).win_chance is None


@pytest.mark.parametrize(
    ("rows", "mines", "error", "message"),
    [
        (["2E"], 1, cs.ContradictionError, "contradict"),
        (["EM"], 1, ValueError, "MINE at row 0, col 1"),
        (["EE"], -1, ValueError, "mines must be at least 0"),
    ],
)
def test_bad_input(rows, mines, error, message):
    with pytest.raises(error, match=message):
        win_chances(encode(rows), mines)
