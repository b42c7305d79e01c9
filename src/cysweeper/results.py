"""What calls return and raise. `cysweeper` offers the same names.

Pickles name this module, so it can never move. Records are not tuples, so that they can gain
fields.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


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
