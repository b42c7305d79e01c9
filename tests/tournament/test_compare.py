import itertools
import pickle

import numpy as np
import pytest

from cysweeper import Game, Status, compare, probabilities, simulate, suggest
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
