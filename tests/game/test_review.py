"""`review`, against brute force."""

import dataclasses
import math
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from cysweeper import BudgetError, Cell, Game, Status, review
from tests.game.test_history import game_on, make, random_move
from tests.game.test_redraw import layouts_that_fit
from tests.oracles import game_state, neighbors


def by_brute_force(view, mines, move):
    layouts, (action, *cell) = layouts_that_fit(view, mines), move
    cells = [tuple(cell)] if action == "reveal" else neighbors(view.shape, *cell)
    risk = np.any([layouts[:, *each] for each in cells if view[each] == Cell.HIDDEN], 0).mean()
    return risk, layouts.mean(axis=0)[view >= Cell.HIDDEN].min()


def careless_chord(game, random):
    """Flags on any of a number's neighbours, and then the chord."""
    numbers = np.argwhere(game.view < Cell.MINE).tolist()
    cell = numbers[random.integers(len(numbers))]
    around = [each for each in neighbors(game.shape, *cell) if game.view[each] > Cell.MINE]
    flagged = random.permutation(len(around)) < game.view[*cell]
    flags = [("flag" if on else "unflag", *each) for on, each in zip(flagged, around, strict=True)]
    return [*flags, ("chord", *cell)]


@pytest.mark.parametrize(("first_click", "cascade"), [("any", True), ("safe", False)])
def test_against_brute_force(first_click, cascade):
    random, seen = np.random.default_rng(0), Counter()
    for seed in range(150):
        game, expected = Game(3, 4, 3, seed=seed, first_click=first_click, cascade=cascade), []
        for _ in range(random.integers(30)):
            chord = game.layout is not None and not game.status and random.random() < 0.3
            for move in careless_chord(game, random) if chord else [random_move(game, random)]:
                view, protected = game.view.copy(), game.layout is None and first_click == "safe"
                if make(game, move) and move[0] in ("reveal", "chord"):
                    expected.append(
                        (move, *((0, 0) if protected else by_brute_force(view, 3, move)))
                    )
        before, found = game_state(game), review(game)
        for verdict, (move, risk, least) in zip(found.verdicts, expected, strict=True):
            kind = {0: "safe", 1: "blunder"}.get(risk, "guess" if least else "needless_guess")
            assert (verdict.move, verdict.kind) == (move, kind)
            assert (verdict.risk, verdict.least_risk) == pytest.approx((risk, least), abs=1e-9)
            seen[move[0], kind] += 1
        assert found.survival == pytest.approx(math.prod(1 - risk for _, risk, _ in expected))
        assert found.proof is None or str(found).endswith(str(found.proof))
        assert game_state(game) == before
        if expected:
            game.redraw()
        assert review(pickle.loads(pickle.dumps(game))) == found
    assert len(seen) == 8


def test_a_resumed_game_is_reviewed_from_where_it_was_resumed():
    game = Game(9, 9, 10, seed=1, first_click="no_guess")
    game.reveal(4, 4)
    resumed = Game.from_layout(game.layout, view=game.view)
    assert str(review(resumed)) == "There is no reveal or chord to review."
    game.reveal_safe(), resumed.reveal_safe()
    assert review(resumed).verdicts == review(game).verdicts[1:]
    assert str(review(game)) == f"The game was won, with {len(game.moves)} safe moves."


def stored_review():
    """What fixtures/review-v1.pickle holds."""
    game = game_on("EEEE", "MEEM", "EEEM")
    game.reveal_many([(0, 0), (0, 1), (1, 0)])
    return review(game)


def test_a_needless_guess_comes_with_the_proof_that_was_missed():
    found = stored_review()
    assert (found.status, found.proof.is_mine) == (Status.LOST, False)
    assert found.proof.cell in [(0, 2), (1, 2)]
    assert str(dataclasses.replace(found)).splitlines() == [
        "The game was lost, after 2 forced guesses and 1 needless guess. "
        "The chance of surviving that play was 25.0%.",
        "The fatal mistake was opening (1, 0), which had a risk of 50.0% while a cell was certain "
        "to be safe.",
        *str(found.proof).splitlines(),
    ]


def test_a_stored_review():
    stored = pickle.loads((Path(__file__).parents[1] / "fixtures/review-v1.pickle").read_bytes())
    assert dataclasses.replace(stored, proof=None) == dataclasses.replace(
        stored_review(), proof=None
    )
    assert str(stored).endswith("safe.")


def test_a_chord_that_had_to_lose_is_shown_its_wrong_flag():
    game = game_on("EEEE", "MEEM", "EEEM")
    game.play([("reveal", 0, 0), ("reveal", 0, 1), ("flag", 1, 2), ("chord", 0, 1)])
    found = review(game)
    assert (found.verdicts[-1].risk, found.proof.cell, found.proof.is_mine) == (1, (1, 2), False)
    assert "mistake was the chord on (0, 1), which was certain to hit a mine" in str(found)


def test_errors():
    game = Game(16, 30, 99, seed=1, first_click="no_guess")
    game.reveal(8, 15), game.reveal_safe()
    with pytest.raises(BudgetError):
        review(game, budget=1)
    with pytest.raises(TypeError, match="must be a Game"):
        review(game.view)
