"""What calls return and raise. `cysweeper` offers the same names.

Pickles name this module, so it can never move. Records are not tuples, so that they can gain
fields.
"""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Logic = Literal["single", "pairs", "numbers", "total"]


class Status(IntEnum):
    """How a game stands.

    >>> Game(9, 9, 10).status
    <Status.PLAYING: 0>
    """

    PLAYING = 0
    WON = 1
    LOST = 2


@dataclass(frozen=True, kw_only=True)
class Stats:
    """How much work a layout takes.

    >>> stats(np.zeros((3, 3), bool)).bbbv
    1

    Attributes
    ----------
    bbbv
        3BV, the fewest clicks that win without flags: the openings plus the islands' cells.
    openings
        How many 8-connected groups of zeros there are.
    islands
        How many 8-connected groups there are of numbers that touch no zero.
    """

    bbbv: int
    openings: int
    islands: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Constraints:
    """A view as sparse equations: the cells that source ``i`` covers hold ``counts[i]`` mines.

    >>> found = constraints(encode(["E1E"]))
    >>> found.cells[found.indices[found.indptr[0] : found.indptr[1]]].tolist()
    [[0, 0], [0, 2]]
    """

    cells: NDArray[np.intp]  # (n, 2): hidden, and next to an open cell
    sources: NDArray[np.intp]  # (m, 2): open, and next to a hidden cell or in contradiction
    counts: NDArray[np.intp]
    indptr: NDArray[np.intp]  # with `indices`, a CSR matrix of sources by cells
    indices: NDArray[np.intp]
    component: NDArray[np.intp]  # (n,): cells linked through sources share a label
    interior: int  # hidden, and next to no open cell
    known_mines: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Deductions:
    """The hidden cells that are the same in all layouts that fit a view.

    >>> deduce(encode(["1E1E"])).safe.tolist()
    [[0, 3]]

    Attributes
    ----------
    safe, mines
        Positions: ``(n, 2)`` intp arrays in row-major order.
    """

    safe: NDArray[np.intp]
    mines: NDArray[np.intp]


@dataclass(frozen=True, kw_only=True)
class Grade:
    """How hard a game is to win without guessing.

    >>> grade(np.zeros((3, 3), bool), (0, 0)).logic
    'single'

    Attributes
    ----------
    logic
        The strongest level of logic that the game needs, or None if it needs a guess.
    needed
        How many times it needed each of "pairs", "numbers" and "total", up to any guess.
    """

    logic: Logic | None
    needed: dict[Logic, int] = field(hash=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcomes:
    """How the games of `simulate` ended.

    >>> outcomes = simulate(100, 3, 3, 0)
    >>> outcomes.win_rate, round(outcomes.interval[0], 3)
    (1.0, 0.963)

    Attributes
    ----------
    won
        For each game, whether it was won.
    guesses
        For each game, how many clicks after the first were not proved safe.
    seeds
        For each game, the seed with which `Game` replays it.
    """

    won: NDArray[np.bool_]
    guesses: NDArray[np.intp]
    seeds: NDArray[np.uint64]

    @property
    def win_rate(self) -> float:
        """The share of the games that were won, or NaN if there were none."""
        return float(self.won.mean()) if len(self.won) else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for the win rate."""
        games, wins, z = len(self.won), int(self.won.sum()), 1.959963984540054
        spread = z * math.sqrt(wins * (games - wins) / max(games, 1) + z * z / 4)
        low, high = ((wins + z * z / 2 + side) / (games + z * z) for side in (-spread, spread))
        return low if wins else 0.0, high if wins < games else 1.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Saved:
    """One board of a file.

    >>> _ = Path("position.mine").write_text("3x2x1\\n01H\\n01H\\n")
    >>> (saved,) = load_all("position.mine")
    >>> decode(saved.board), saved.mines, saved.click
    ([['B', '1', 'E'], ['B', '1', 'E']], 1, None)

    Attributes
    ----------
    board
        A uint8 board or view.
    mines
        The total number of mines, or None where the file has none.
    click
        The ``(row, col)`` to start from, or None where the file has none.
    """

    board: NDArray[np.uint8]
    mines: int | None
    click: tuple[int, int] | None


class ContradictionError(ValueError):
    """No layout fits a view. The message says whether the numbers or the total are at fault.

    >>> try:
    ...     probabilities(encode(["2E"]), 1)
    ... except ContradictionError as error:
    ...     print(error, error.cell, sep="\\n")
    no layout fits the numbers: they contradict one another round row 0, col 0
    (0, 0)

    Attributes
    ----------
    cell
        The ``(row, col)`` of one of the numbers at fault, or None if the total is at fault.
    """

    cell: tuple[int, int] | None = None


class BudgetError(RuntimeError):
    """An exact answer takes more work than is allowed.

    >>> try:
    ...     probabilities(encode(["E1E", "EEE", "E1E"]), 2, budget=1)
    ... except BudgetError as error:
    ...     print(error)
    the position is too hard for a budget of 1
    """
