import functools
import itertools
import pickle
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from scipy.stats import binom

from cysweeper import Comparison, Game, Status, compare, probabilities, simulate, suggest
from cysweeper._core.tournament import simulation
from cysweeper._records.comparison import summarize
from tests.tournament.policies import as_policy, first_safest, last_hidden, play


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


def test_games_that_are_given_up_bias_nothing():
    size, games = (2, 7, 6), 100_000
    weights = pool_of_games("safest", size, games)[:, 0]
    assert min((weights == 0).mean(), (weights == weights[weights > 0].min()).mean()) > 0.1
    error = weights.mean() - true_win_rate("safest", *size, "safe")
    assert abs(error) < 3.3 * weights.std() / games**0.5 < 0.001


def test_a_game_on_a_longer_board_takes_no_more_guesses():
    def guesses(cols):
        policy = mock.Mock(side_effect=first_safest)
        compare(policy, "safest", 20, 4, cols, 4 * cols // 5, seed=1)
        return policy.call_count

    assert guesses(3000) < 1.5 * guesses(300)


@functools.cache
def pool_of_games(first, size, games):
    """Each game's estimates of a win by `first` and by "safest"."""
    with mock.patch.object(simulation, "summarize", lambda weights, _: weights):
        return compare(first, "safest", games, *size, seed=2)


@pytest.mark.parametrize("games", [1, 3, 10, 30, 100, 1000])
@pytest.mark.parametrize("first", ["lookahead", last_hidden])
def test_the_intervals_cover_the_truth(first, games):
    """Runs are drawn from a pool of beginner games, whose means are then the truth."""
    pool = pool_of_games(first, (9, 9, 10), 4000)
    truths = [*pool.mean(axis=0), (pool[:, 0] - pool[:, 1]).mean()]
    runs = pool[np.random.default_rng(games).integers(len(pool), size=(800, games))]
    found = np.array([[*it.intervals, it.interval] for it in (summarize(run, ()) for run in runs)])
    assert ((found[..., 0] <= truths) & (truths <= found[..., 1])).mean(axis=0).min() >= 0.93


@pytest.mark.parametrize("games", [*range(1, 21), 50, 200])
def test_the_exact_coverage_of_plain_wins_and_losses(games):
    """Values at the two extremes are the hardest case. Coverage is least just outside an end."""
    wins = np.arange(games + 1)[:, None]
    results = [summarize(np.c_[won, ~won].astype(float), ()) for won in np.arange(games) < wins]
    rates = np.array([result.intervals[0] for result in results])
    differences = np.array([result.interval for result in results])
    for ends in rates, (differences + 1) / 2:
        truths = (ends + np.array([-1e-9, 1e-9])).clip(0, 1).ravel()
        covered = (ends[:, :1] <= truths) & (truths <= ends[:, 1:])
        assert (binom.pmf(wins, games, truths) * covered).sum(axis=0).min() >= 0.93


def test_a_long_run_has_nearly_the_normal_interval():
    pool = np.tile(pool_of_games("lookahead", (9, 9, 10), 4000), (100, 1))
    result = summarize(pool, ())
    for (low, high), values in (result.interval, pool @ [1, -1]), (result.intervals[0], pool[:, 0]):
        assert 1 < (high - low) / (2 * 1.9599 * values.std() / len(values) ** 0.5) < 1.05


def test_compare_agrees_with_counting_wins_on_a_board_with_many_components():
    counted = simulate(40_000, 12, 12, 28, seed=1, strategy="safest", threads=2)
    weighed = compare("safest", "safest", 20_000, 12, 12, 28, seed=2, threads=2)
    assert abs(weighed.win_rates[0] - counted.win_rate) < 0.01
    assert (weighed.difference, weighed.disagreements) == (0, ())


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


def test_a_comparison_from_version_0_3_opens_and_prints():
    path = Path(__file__).parents[1] / "fixtures" / "comparison-v1.pickle"
    stored = pickle.loads(path.read_bytes())
    assert isinstance(stored, Comparison)
    assert stored.interval == pytest.approx((-0.131169, 0.264861), abs=1e-6)
    assert stored.disagreements[1].moves == ((3, 0), (0, 4))
    assert stored.disagreements[1].view[1, 1] == 4
    assert "difference=0.0668" in str(stored)


def test_compare_with_hardly_any_games():
    calls = []
    none, one = (compare("safest", "lookahead", n, 9, 9, 10, progress=calls.append) for n in (0, 1))
    assert np.isnan(none.difference)
    assert none.interval == one.interval == (-1, 1)
    assert calls[-1] == 1
    assert compare("safest", "safest", 5, 2, 2, 4, first_click="any").win_rates == (1, 1)
    with pytest.raises(ValueError, match="not 'best'; or pass a function"):
        compare("safest", "best", 1, 9, 9, 10)
