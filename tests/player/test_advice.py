import contextlib
import dataclasses
import functools
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import advise, encode, probabilities, suggest
from tests import counting
from tests.oracles import HIDDEN, numbers
from tests.player.test_ideas import position_for

FIXTURES = Path(__file__).parents[1] / "fixtures"
SIZE = _, _, MINES = 9, 12, 24


@functools.cache
def advised(strategy):
    views = [view for view, _ in counting.views_from_play(SIZE, range(150))]
    return [(view, advise(view, MINES, strategy=strategy, first_click="any")) for view in views]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("lookahead", {"safe", "endgame", "fifty_fifty", "lookahead"}),
        ("safest", {"safe", "safest"}),
    ],
)
def test_advice_is_the_suggestion_with_its_reasons(strategy, expected):
    for view, advice in advised(strategy):
        chances = probabilities(view, MINES)
        cells = [candidate.cell for candidate in advice.candidates]
        scores = [candidate.score for candidate in advice.candidates]
        assert advice.move == cells[0] == suggest(view, MINES, strategy=strategy)
        assert len(set(cells)) == len(cells) <= 5
        assert scores == sorted(scores, reverse=True)
        assert 0 < scores[-1] <= scores[0] == 1
        for candidate in advice.candidates:
            assert view[candidate.cell] == HIDDEN
            assert candidate.safety == pytest.approx(1 - chances[candidate.cell])
        assert (advice.reason == "safe") == (chances[view == HIDDEN].min() == 0)
        assert (advice.win_chance is not None) == (advice.reason == "endgame")
        assert str(advice.move) in str(advice)
        assert str(dataclasses.replace(advice)) == str(advice)
    assert expected <= {advice.reason for _, advice in advised(strategy)} <= expected | {"safest"}


def test_a_safer_cell_is_named_and_is_a_candidate():
    passed_over = set()
    for view, advice in advised("lookahead"):
        chances = probabilities(view, MINES)
        least = chances[view == HIDDEN].min()
        safest = [it.cell for it in advice.candidates if chances[it.cell] < least + 1e-9]
        if safest[0] != advice.move:
            assert re.search(
                re.escape(str(safest[0])) + " is (slightly )?safer.*, but", str(advice)
            )
            passed_over.add(advice.reason)
        elif least:
            assert str(advice).endswith("No cell is safer.")
    assert passed_over == {"endgame", "fifty_fifty", "lookahead"}


def test_the_figures_of_a_guess_against_trying_each_number():
    guesses = [(view, advice) for view, advice in advised("lookahead") if advice.reason != "safe"]
    for view, advice in guesses[::3]:
        for candidate in advice.candidates:
            layouts, helps, after = np.zeros(9), np.zeros(9), view.copy()
            for after[candidate.cell] in range(9):
                number = after[candidate.cell]
                layouts[number] = np.exp(cs.log_count(after, MINES))
                helps[number] = layouts[number] and len(cs.deduce(after, MINES).safe) > 0
            layouts /= layouts.sum()
            has_room = numbers(view == HIDDEN)[candidate.cell] > 0
            assert candidate.progress == pytest.approx(layouts @ helps, abs=1e-8)
            assert candidate.opening == pytest.approx(layouts[0] * has_room, abs=1e-8)


def test_no_number_tells_the_two_arrangements_of_a_fifty_fifty_apart():
    kinds = set()
    for view, advice in advised("lookahead"):
        assert advice.fifty_fifty or advice.reason != "fifty_fifty"
        if advice.fifty_fifty:
            assert all(str(cell) in str(advice) for cell in advice.fifty_fifty)
            cells, trapped = np.zeros(view.shape, bool), []
            cells[*np.transpose(advice.fifty_fifty)] = True
            for layout in cs.sample(view, MINES, 100, seed=0):
                differs = numbers(layout) != numbers(layout ^ cells)
                trapped.append(
                    (layout ^ cells).sum() == MINES and not differs[~layout & ~cells].any()
                )
            chance = advice.fifty_fifty_chance
            assert abs(np.mean(trapped) - chance) <= 4 * (chance * (1 - chance) / 100) ** 0.5
            kinds.add((advice.reason, chance == 1))
    assert {("fifty_fifty", True), ("lookahead", False)} <= kinds


@pytest.mark.parametrize(
    ("idea", "words"),
    [
        (
            "chains",
            "Guess (0, 4), which is safe with a chance of 50.0%. If it is safe, it always makes "
            "another cell safe. (0, 4), (1, 4), (3, 4) and (4, 4) form a 50/50 that no number can "
            "settle, so that guess has to be made sooner or later. (0, 7) is safer, at 75.0%, but "
            "the 50/50 would still be left, and taking it first may spare that guess.",
        ),
        (
            "fifty_fifties",
            "Guess (0, 6), which is safe with a chance of 78.6%. If it is safe, it makes another "
            "cell safe 42% of the time, and opens an area 42% of the time. Surviving it also ends "
            "the danger, now 36.3%, that (0, 5) and (0, 6) form a 50/50 that no number can settle. "
            "No cell is safer.",
        ),
    ],
)
def test_the_words(idea, words):
    assert str(advise(*position_for(idea))) == f"No cell is certain to be safe. {words}"


def test_rounding_never_makes_a_guess_look_certain():
    first = cs.Candidate(cell=(0, 1), safety=0.8, score=1)
    second = cs.Candidate(cell=(2, 3), safety=0.99999, score=0.5)
    advice = cs.Advice(move=(0, 1), reason="endgame", candidates=(first, second), win_chance=0.7)
    assert str(advice).endswith("(2, 3) is safer, at 99.9%, but wins only 35.0%.")


@pytest.mark.parametrize("idea", ["endgame", "chains", "fifty_fifties", "close_calls"])
def test_advice_is_whole_on_any_budget(idea):
    view, mines = position_for(idea)
    safety, has_figures = 1 - probabilities(view, mines)[view == HIDDEN].min(), set()
    for budget in np.geomspace(2000, 3e6, 40).astype(int):
        with contextlib.suppress(cs.BudgetError):
            advice = advise(view, mines, budget=budget)
            assert advice.move == suggest(view, mines, budget=budget)
            assert max(it.safety for it in advice.candidates) == pytest.approx(safety)
            assert all(0 < it.score <= 1 for it in advice.candidates)
            assert str(advice.move) in str(advice)
            has_figures.add(advice.candidates[0].progress is not None)
    assert has_figures == {False, True}


def test_advice_from_version_0_3_opens_and_prints():
    stored = pickle.loads((FIXTURES / "advice-v1.pickle").read_bytes())
    assert {it.reason for it in stored} == {"safe", "endgame", "safest", "fifty_fifty", "lookahead"}
    for advice in stored:
        assert str(advice.move) in str(advice)
        assert ("No cell is safer" in str(advice)) == (advice.reason == "safest")
        assert ("50/50" in str(advice)) == (advice.reason == "fifty_fifty")
        assert dataclasses.replace(advice) == advice
        assert dataclasses.asdict(advice)["candidates"][0]["progress"] is None
    assert "With perfect play it wins 33.3%" in str(stored[1])


def test_stored_advice_keeps_its_figures():
    advice = pickle.loads((FIXTURES / "advice-v2.pickle").read_bytes())
    assert (advice.flagged, len(advice.fifty_fifty), advice.fifty_fifty_chance) == (True, 4, 1)
    assert (advice.candidates[0].progress, advice.candidates[0].opening) == (1, 0)
    assert "(0, 7) is safer" in str(advice)


def test_advice_is_a_plain_record():
    advice = advise(encode(["1EE", "EEE"]), 2)
    assert pickle.loads(pickle.dumps(advice)) == advice
    assert json.loads(json.dumps(dataclasses.asdict(advice)))["move"] == list(advice.move)
    with pytest.raises(dataclasses.FrozenInstanceError):
        advice.move = 0, 0


@pytest.mark.parametrize("strategy", ["safest", "lookahead"])
@pytest.mark.parametrize(
    ("size", "first_click", "expected"),
    [
        ((16, 30, 99), "safe", (0, 0)),
        ((3, 4, 2), "any", (0, 0)),
        ((16, 30, 99), "opening", (3, 3)),
        ((9, 9, 10), "opening", (2, 2)),
        ((16, 30, 99), "no_guess", (8, 15)),
    ],
)
def test_the_first_click(strategy, size, first_click, expected):
    view = np.full(size[:2], HIDDEN, np.uint8)
    assert suggest(view, size[2], strategy=strategy, first_click=first_click) == expected
    view[expected] = cs.Cell.FLAG
    assert suggest(view, size[2], strategy=strategy, first_click=first_click) == expected
    advice = advise(view, size[2], strategy=strategy, first_click=first_click)
    assert (advice.move, advice.flagged) == (expected, True)
    assert advice.reason == ("safest" if first_click == "any" else "first_click")
    assert (advice.candidates[0].safety == 1) == (first_click != "any")
    assert (advice.candidates[0].opening == 1) == (first_click in ("opening", "no_guess"))
    assert suggest(view, 0, first_click=first_click) != expected
    view[expected], view[-1, -1] = HIDDEN, 1
    assert suggest(view, size[2], first_click=first_click) == suggest(view, size[2])


def test_the_words_for_a_first_click():
    assert str(advise(encode(["EEEEE"]), 1)) == (
        "Open (0, 0), since the first click is always safe. It opens an area 75% of the time."
    )


@pytest.mark.parametrize("function", [suggest, advise])
def test_an_unknown_first_click(function):
    with pytest.raises(ValueError, match="first_click must be"):
        function(encode(["EE"]), 1, first_click="corner")
