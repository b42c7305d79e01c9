from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cysweeper._core.solver.clues.table import ClueTable
from cysweeper.results import Constraints, Deductions, Logic

def constraints(view: NDArray[np.uint8]) -> Constraints: ...
def probabilities(
    view: NDArray[np.uint8] | ClueTable,
    mines: SupportsIndex | ArrayLike | None = None,
    *,
    density: float | None = None,
    budget: SupportsIndex | None = None,
    threads: SupportsIndex = 1,
) -> NDArray[np.float64]: ...
def deduce(
    view: NDArray[np.uint8] | ClueTable,
    mines: SupportsIndex | None = None,
    *,
    logic: Logic | None = None,
    budget: SupportsIndex | None = None,
) -> Deductions: ...
def log_count(
    view: NDArray[np.uint8] | ClueTable,
    mines: SupportsIndex,
    *,
    budget: SupportsIndex | None = None,
) -> float: ...
def sample(
    view: NDArray[np.uint8] | ClueTable,
    mines: SupportsIndex | None = None,
    n: SupportsIndex | None = None,
    *,
    density: float | None = None,
    seed: SupportsIndex | None = None,
    budget: SupportsIndex | None = None,
) -> NDArray[np.bool_]: ...
def number_chances(
    view: NDArray[np.uint8],
    mines: SupportsIndex | None = None,
    *,
    density: float | None = None,
    cells: Iterable[Iterable[SupportsIndex]] | None = None,
    budget: SupportsIndex | None = None,
) -> NDArray[np.float64]: ...
