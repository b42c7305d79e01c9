"""A user's policy in `simulate` and `compare`, against plain loops over `Game`."""

import gc
import threading
import weakref

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Game, Status, compare, probabilities, simulate
from cysweeper._core.tournament import simulation
from tests.tournament.policies import first_safest, last_hidden, play


@pytest.mark.parametrize("policy", [first_safest, last_hidden])
@pytest.mark.parametrize(("games", "size"), [(60, (16, 30, 99)), (200, (5, 6, 7))])
def test_a_policy_ends_each_game_as_in_a_loop(policy, games, size):
    seen = []

    def recorded(view, chances):
        seen.append((view, chances))  # they are the policy's to keep
        return policy(view, chances)

    outcomes, views = simulate(games, *size, seed=5, strategy=recorded), []
    for seed, won, guesses in zip(outcomes.seeds, outcomes.won, outcomes.guesses, strict=True):
        game = Game(*size, seed=seed)
        made = play(game, policy)
        assert (game.status == Status.WON, len(made)) == (won, guesses)
        views += [view for view, _ in made]
    for (view, chances), expected in zip(seen, views, strict=True):
        assert np.array_equal(view, expected)
        assert np.array_equal(chances, probabilities(expected, size[2]))


def test_threads_and_a_policy_that_scribbles_change_nothing():
    callers = set()

    def scribble(view, chances):
        callers.add(threading.get_ident())
        move = first_safest(view, chances)
        view[:], chances[:] = 0, 0
        return move

    alone = simulate(400, 16, 30, 99, seed=1, strategy=first_safest)
    shared = simulate(400, 16, 30, 99, seed=1, strategy=scribble, threads=3)
    assert np.array_equal(alone.won, shared.won)
    assert np.array_equal(alone.guesses, shared.guesses)
    assert len(callers) > 1


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("move", "error", "message"),
    [
        ((0, 0), ValueError, "row 0, col 0 is open already"),
        ((9, 0), IndexError, "outside"),
        ((-1, 0), IndexError, "outside"),
        ((1.0, 2), TypeError, "integer"),
        (None, TypeError, "a move"),
    ],
)
def test_a_bad_move_names_the_first_game_that_made_one(threads, move, error, message):
    outcomes = simulate(500, 9, 9, 10, seed=3)
    seed = outcomes.seeds[outcomes.guesses > 0][0]
    with pytest.raises(error, match=f"in the game with seed {seed}: .*{message}"):
        simulate(10**6, 9, 9, 10, seed=3, strategy=lambda *_: move, threads=threads)


@pytest.mark.parametrize("kind", [LookupError, KeyboardInterrupt])
def test_an_exception_passes_through_stops_all_threads_and_leaks_nothing(kind):
    given, raised = [], kind("enough")

    def policy(view, chances):
        given.extend([weakref.ref(view), weakref.ref(chances)])
        if len(given) > 200:
            raise raised
        return first_safest(view, chances)

    with pytest.raises(kind) as caught:
        compare(policy, "safest", 10**6, 16, 30, 99, threads=3)
    assert caught.value is raised
    raised.__traceback__ = None
    del caught
    gc.collect()
    assert 200 < len(given) < 220
    assert not any(array() is not None for array in given)


def test_a_policy_is_not_asked_where_there_are_no_chances(monkeypatch):
    monkeypatch.setattr(simulation, "BUDGET", 300)  # too little for any frontier
    asked = []

    def policy(view, chances):
        asked.append(cs.probabilities(view, 8, budget=300))
        return first_safest(view, chances)

    assert simulate(50, 7, 7, 8, seed=2, strategy=policy).guesses.sum() > 2 * len(asked)
    assert 0.3 < compare(policy, "safest", 200, 7, 7, 8, seed=2).win_rates[0] < 0.9
