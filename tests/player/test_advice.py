import dataclasses
import json
import pickle
from collections import Counter

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import advise, encode, probabilities, suggest
from tests import counting
from tests.oracles import HIDDEN


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("lookahead", {"safe", "endgame", "fifty_fifty", "lookahead"}),
        ("safest", {"safe", "safest"}),
    ],
)
def test_advice_is_the_suggestion_with_its_reasons(strategy, expected):
    reasons = Counter()
    for view, _ in counting.views_from_play((9, 12, 24), range(150)):
        advice, chances = advise(view, 24, strategy=strategy), probabilities(view, 24)
        cells = [candidate.cell for candidate in advice.candidates]
        scores = [candidate.score for candidate in advice.candidates]
        assert advice.move == cells[0] == suggest(view, 24, strategy=strategy)
        assert len(set(cells)) == len(cells) <= 5
        assert scores == sorted(scores, reverse=True)
        for candidate in advice.candidates:
            assert view[candidate.cell] == HIDDEN
            assert candidate.safety == pytest.approx(1 - chances[candidate.cell])
        assert (advice.reason == "safe") == (chances[view == HIDDEN].min() == 0)
        assert advice.win_chance is None or advice.reason == "endgame"
        assert str(advice.move) in str(advice)
        reasons[advice.reason] += 1
    assert expected <= set(reasons) <= expected | {"safest"}


def test_the_sentence_names_a_safer_cell_that_was_passed_over():
    first = cs.Candidate(cell=(0, 1), safety=0.8, score=0.7)
    second = cs.Candidate(cell=(2, 3), safety=0.99999, score=0.6)
    advice = cs.Advice(move=(0, 1), reason="endgame", candidates=(first, second), win_chance=0.7)
    assert str(advice) == (
        "No cell is certain to be safe. Guess (0, 1), which is safe with a chance of 80.0%. With "
        "perfect play it wins 70.0%, and no move wins more. (2, 3) is safer, at 99.9%, but "
        "promises less."
    )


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
    assert suggest(view, size[2], strategy=strategy, first_click=first_click) != expected
    view[expected], view[-1, -1] = HIDDEN, 1
    assert suggest(view, size[2], first_click=first_click) == suggest(view, size[2])


def test_an_unknown_first_click():
    with pytest.raises(ValueError, match="first_click must be"):
        suggest(encode(["EE"]), 1, first_click="corner")
