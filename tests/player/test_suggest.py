import numpy as np
import pytest

import cysweeper as cs
from cysweeper import encode, probabilities, suggest
from tests import counting
from tests.oracles import HIDDEN, numbers

EXPERT = 16, 30, 99


def test_a_safe_cell_if_there_is_one_and_else_the_safest_and_loneliest():
    guesses = 0
    for view, _ in counting.views_from_play(EXPERT, range(25)):
        risk = np.where(view == HIDDEN, probabilities(view, 99), 2)
        safest = risk <= risk.min() * (1 + 1e-12)
        expected = divmod(np.where(safest, numbers(view == HIDDEN), 99).argmin(), 30)
        assert suggest(view, 99, strategy="safest") == expected
        assert risk[suggest(view, 99)] < (1 if risk.min() else 1e-300)
        guesses += risk.min() > 0
    assert guesses > 40


def test_a_suggestion_depends_on_its_arguments_alone():
    views = [view for view, _ in counting.views_from_play(EXPERT, range(10))]
    forwards = [suggest(view, 99) for view in views]
    suggest(counting.lattice(7), 11)
    assert [suggest(np.asfortranarray(view), 99) for view in views[::-1]] == forwards[::-1]


def test_a_small_budget():
    view = counting.lattice(7)
    outcomes = set()
    for budget in np.geomspace(100, 1e7, 40).astype(int):
        try:
            outcomes.add(view[suggest(view, 11, budget=budget)])
        except cs.BudgetError:
            outcomes.add("too hard")
            with pytest.raises(cs.BudgetError):
                probabilities(view, 11, budget=budget)
    assert outcomes == {HIDDEN, "too hard"}
    # A safe cell that one number shows needs no count.
    hard = np.pad(counting.lattice(41), (0, 3), constant_values=HIDDEN)
    hard[-1, -1] = 0
    assert min(suggest(hard, 400, budget=1000)) >= 42
    # Nor does it wait for one: this budget would outlast the machine's memory.
    assert min(suggest(hard, 400, budget=10**15)) >= 42


@pytest.mark.parametrize(
    ("rows", "mines", "keywords", "error", "message"),
    [
        (["1E"], 1, {}, ValueError, "no hidden cell can be safe"),
        (["EE"], 2, {}, ValueError, "no hidden cell can be safe"),
        (["BB"], 0, {}, ValueError, "no hidden cell can be safe"),
        (["BEE"], 2, {}, cs.ContradictionError, "total of 2"),
        (["EM"], 1, {}, ValueError, "MINE at row 0, col 1"),
        (["EE"], 1, {"strategy": "best"}, ValueError, "'safest' or 'lookahead', not 'best'"),
    ],
)
def test_bad_input_to_suggest(rows, mines, keywords, error, message):
    with pytest.raises(error, match=message):
        suggest(encode(rows), mines, **keywords)
