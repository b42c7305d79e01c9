from collections.abc import Iterable
from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper.results import Grade, Logic

def generate(
    rows: SupportsIndex,
    cols: SupportsIndex,
    mines: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    click: Iterable[SupportsIndex] | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] | None = None,
    logic: Logic = "total",
) -> NDArray[np.bool_]: ...
def solvable(
    layout: NDArray[np.bool_],
    click: Iterable[SupportsIndex],
    *,
    logic: Logic = "total",
    budget: SupportsIndex | None = None,
) -> bool: ...
def grade(
    layout: NDArray[np.bool_],
    click: Iterable[SupportsIndex],
    *,
    budget: SupportsIndex | None = None,
) -> Grade: ...
