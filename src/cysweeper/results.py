"""What calls return and raise. `cysweeper` offers the same names.

Pickles name this module, so it can never move. Records are not tuples, so that they can gain
fields.
"""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal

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


class CellArray(np.ndarray[Any, np.dtype[np.intp]]):
    """A NumPy array with a row for each cell, in which ``in`` matches whole cells.

    >>> safe = deduce(encode(["1E1E"])).safe
    >>> safe, (0, 3) in safe, (0, 1) in safe
    (array([[0, 3]]), True, False)
    """

    def __contains__(self, cell: object) -> bool:
        cells = np.asarray(self)
        if cells.ndim != 2:
            return cell in cells
        wanted = np.atleast_1d(np.asarray(cell))
        return wanted.shape == cells.shape[1:] and bool((cells == wanted).all(axis=1).any())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Shifted cells are still cells, but a sum is a number and a comparison a plain mask."""
        if array.ndim == 2 and array.dtype.kind in "iu":
            return array if type(array) is CellArray else array.view(CellArray)
        return np.asarray(array) if array.ndim else array[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _restore(record: object, state: dict[str, Any], *cell_fields: str) -> None:
    """Fill an unpickled record. Older pickles hold plain arrays, and lack the newer fields."""
    cells = {name: state.get(name, np.empty((0, 2), np.intp)) for name in cell_fields}
    vars(record).update(state, **{name: array.view(CellArray) for name, array in cells.items()})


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

    def __setstate__(self, state: dict[str, Any]) -> None:
        _restore(self, state, "cells", "sources")


@dataclass(frozen=True, kw_only=True, eq=False)
class Deductions:
    """The hidden cells that are the same in all layouts that fit a view.

    >>> deduce(encode(["1E1E"])).safe.tolist()
    [[0, 3]]

    Attributes
    ----------
    safe, mines
        Cells with no flag on them: ``(n, 2)`` intp arrays in row-major order.
    wrong_flags
        Flagged cells that are proved safe, in the same form.
    """

    safe: NDArray[np.intp]
    mines: NDArray[np.intp]
    wrong_flags: NDArray[np.intp] = field(default_factory=lambda: CellArray((0, 2), np.intp))

    def __setstate__(self, state: dict[str, Any]) -> None:
        _restore(self, state, "safe", "mines", "wrong_flags")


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
        For `Clues.from_numbers` it is an index tuple, and for other clues None.
    """

    cell: tuple[int, ...] | None = None


class BudgetError(RuntimeError):
    """An exact answer takes more work than is allowed.

    >>> try:
    ...     probabilities(encode(["E1E", "EEE", "E1E"]), 2, budget=1)
    ... except BudgetError as error:
    ...     print(error)
    the position is too hard for a budget of 1
    """
