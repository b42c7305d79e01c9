from collections.abc import Iterable
from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

def generate(
    rows: SupportsIndex,
    cols: SupportsIndex,
    mines: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    click: Iterable[SupportsIndex] | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
) -> NDArray[np.bool_]: ...
def solvable(
    layout: NDArray[np.bool_],
    click: Iterable[SupportsIndex],
    *,
    budget: SupportsIndex | None = None,
) -> bool: ...
