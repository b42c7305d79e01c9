"""A user's policy in `simulate` and `compare`, against plain loops over `Game`."""

import gc
import itertools
import pickle
import threading
import weakref

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Game, Status, compare, probabilities, simulate, suggest
from cysweeper._core.player import simulation
from tests.oracles import HIDDEN


def first_safest(view, chances):
    """It compares chances exactly, so any difference in rounding would change its moves."""
    return np.unravel_index(np.where(view == HIDDEN, chances, 2).argmin(), view.shape)


def last_hidden(view, chances):
    """It even clicks on proved mines."""
    return np.argwhere(view == HIDDEN)[-1]


def as_policy(strategy, mines):
    return strategy if callable(strategy) else lambda v, _: suggest(v, mines, strategy=strategy)


def play(game, policy):
    """Returns the guesses as (view, move)."""
    guesses = []
    game.reveal(0, 0)
    while game.status == Status.PLAYING:
        if not game.reveal_many(cs.deduce(game.view, game.n_mines).safe):
            view = game.view.copy()
            guesses.append((view, tuple(policy(view, probabilities(view, game.n_mines)))))
            game.reveal(*guesses[-1][1])
    return guesses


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


def true_win_rate(strategy, rows, cols, mines, first_click):
    """By playing every layout."""
    cells, wins = range(first_click == "safe", rows * cols), []
    for chosen in itertools.combinations(cells, mines):
        game = Game.from_layout(np.isin(np.arange(rows * cols), chosen).reshape(rows, cols))
        play(game, as_policy(strategy, mines))
        wins.append(game.status == Status.WON)
    return np.mean(wins)


@pytest.mark.parametrize(
    ("first", "size", "first_click", "games"),
    [
        ("lookahead", (2, 5, 3), "safe", 20_000),
        ("safest", (2, 7, 4), "any", 100_000),
        (last_hidden, (3, 4, 2), "safe", 10_000),
    ],
)
def test_compare_is_unbiased(first, size, first_click, games):
    result = compare(first, "safest", games, *size, seed=1, first_click=first_click, threads=2)
    truths = [true_win_rate(strategy, *size, first_click) for strategy in (first, "safest")]
    estimates = [*result.win_rates, result.difference]
    intervals = [*result.intervals, result.interval]
    truths.append(truths[0] - truths[1])
    for truth, estimate, (low, high) in zip(truths, estimates, intervals, strict=True):
        assert abs(estimate - truth) <= 0.85 * (high - low) < 0.03  # 3.3 standard errors


def test_the_interval_covers_the_truth_95_times_in_100():
    size, runs = (3, 3, 3), 300
    truths = [true_win_rate(name, *size, "safe") for name in ("lookahead", "safest")]
    results = [compare("lookahead", "safest", 200, *size, seed=seed) for seed in range(runs)]
    assert truths[0] > truths[1]
    for truth, intervals in [
        (truths[0] - truths[1], [result.interval for result in results]),
        (truths[1], [result.intervals[1] for result in results]),
    ]:
        assert 0.91 < np.mean([low <= truth <= high for low, high in intervals]) < 0.985


def test_compare_agrees_with_counting_wins_on_a_board_with_many_components():
    counted = simulate(40_000, 12, 12, 28, seed=1, strategy="safest", threads=2)
    weighed = compare("safest", "safest", 20_000, 12, 12, 28, seed=2, threads=2)
    assert abs(weighed.win_rates[0] - counted.win_rate) < 0.01
    assert (weighed.difference, weighed.interval, weighed.disagreements) == (0, (0, 0), ())


def test_disagreements_and_threads():
    alone = compare(first_safest, "lookahead", 300, 9, 9, 16, seed=4)
    shared = pickle.loads(
        pickle.dumps(compare(first_safest, "lookahead", 300, 9, 9, 16, seed=4, threads=3))
    )
    assert (alone.interval, alone.intervals) == (shared.interval, shared.intervals)
    assert len(alone.disagreements) == 100
    for found, again in zip(alone.disagreements, shared.disagreements, strict=True):
        assert np.array_equal(found.view, again.view)
        ours = first_safest(found.view, probabilities(found.view, 16))
        assert found.moves == again.moves == (ours, suggest(found.view, 16))
        assert found.moves[0] != found.moves[1]


def test_compare_with_hardly_any_games():
    calls = []
    none, one = (compare("safest", "lookahead", n, 9, 9, 10, progress=calls.append) for n in (0, 1))
    assert np.isnan(none.difference)
    assert none.interval == one.interval == (-1, 1)
    assert calls[-1] == 1
    assert compare("safest", "safest", 5, 2, 2, 4, first_click="any").win_rates == (1, 1)
    with pytest.raises(ValueError, match="not 'best'; or pass a function"):
        compare("safest", "best", 1, 9, 9, 10)
