"""What `compare` returns, and its confidence intervals."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_Z = 1.959963984540054  # 95% of a normal distribution lies within so many standard deviations


@dataclass(frozen=True, kw_only=True, eq=False)
class Disagreement:
    """The first position of a game in which two strategies guessed differently.

    >>> found = compare("lookahead", "safest", 100, 9, 9, 10, seed=1).disagreements[0]
    >>> found.moves[1] == suggest(found.view, 10, strategy="safest") != found.moves[0]
    True

    Attributes
    ----------
    view
        The position, with no flags.
    moves
        The ``(row, col)`` of the first strategy, and that of the second.
    """

    view: NDArray[np.uint8]
    moves: tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """How two strategies did on the same games.

    The intervals are 95% confidence intervals, for any number of games.

    >>> result = compare("lookahead", "safest", 5000, 8, 8, 16, seed=1)
    >>> 0 < result.interval[0] < result.difference < result.interval[1]
    True

    Attributes
    ----------
    difference, interval
        The first's win rate less the second's, and its interval as ``(low, high)``.
    win_rates, intervals
        A pair of each, for the two strategies.
    disagreements
        One for each of the first 100 games in which the two guessed differently.
    """

    difference: float
    interval: tuple[float, float]
    win_rates: tuple[float, float]
    intervals: tuple[tuple[float, float], tuple[float, float]]
    disagreements: tuple[Disagreement, ...] = field(repr=False)


def summarize(weights: NDArray[np.float64], disagreements: tuple[Disagreement, ...]) -> Comparison:
    """From each game's estimate of a win by each strategy, as an array ``(games, 2)``."""
    first, second = (_estimate(weights[:, side], 0.0) for side in (0, 1))
    difference, interval = _estimate(weights[:, 0] - weights[:, 1], -1.0)
    return Comparison(
        difference=difference,
        interval=interval,
        win_rates=(first[0], second[0]),
        intervals=(first[1], second[1]),
        disagreements=disagreements,
    )


def _estimate(values: NDArray[np.float64], least: float) -> tuple[float, tuple[float, float]]:
    """The mean of values that lie between `least` and 1, and its interval.

    A few games may show no loss, or no disagreement, and then seem not to vary at all. So each end
    is the normal approximation's after adding one imaginary game that is as extreme as can be in
    that direction. In a long run, that game hardly counts.
    """
    if not len(values):
        return math.nan, (least, 1.0)
    low, high = _bound(np.append(values, least), -_Z), _bound(np.append(values, 1), _Z)
    return float(values.mean()), (max(low, least), min(high, 1.0))


def _bound(values: NDArray[np.float64], standard_errors: float) -> float:
    return float(values.mean() + standard_errors * values.std(ddof=1) / math.sqrt(len(values)))
