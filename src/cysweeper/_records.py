"""The results of `stats` and `constraints`. They are not tuples, so that they can gain fields."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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

    __module__ = "cysweeper"

    bbbv: int
    openings: int
    islands: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Constraints:
    """A view as sparse equations: the cells that source ``i`` covers hold ``counts[i]`` mines.

    >>> found = constraints(encode(["E1E"]))
    >>> found.cells[found.indices[found.indptr[0] : found.indptr[1]]].tolist()
    [[0, 0], [0, 2]]

    Attributes
    ----------
    cells
        (n, 2), row-major: the hidden cells that touch an open cell.
    sources
        (m, 2), row-major: the open cells that touch a hidden cell or whose count is not zero.
    counts
        (m,): each source's number less its known mines, even where that is impossible.
    indptr, indices
        CSR: source ``i`` covers ``cells[indices[indptr[i]:indptr[i + 1]]]``, ascending.
    component
        (n,): cells linked through sources share a label; 0, 1, ... by first appearance.
    interior
        How many hidden cells touch no open cell.
    known_mines
        How many cells are flagged or exploded.
    """

    __module__ = "cysweeper"

    cells: NDArray[np.intp]
    sources: NDArray[np.intp]
    counts: NDArray[np.intp]
    indptr: NDArray[np.intp]
    indices: NDArray[np.intp]
    component: NDArray[np.intp]
    interior: int
    known_mines: int
