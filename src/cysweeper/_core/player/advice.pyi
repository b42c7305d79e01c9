from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper._records.advice import Advice

def suggest(
    view: NDArray[np.uint8],
    mines: SupportsIndex,
    *,
    strategy: Literal["lookahead", "safest"] = "lookahead",
    budget: SupportsIndex | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
) -> tuple[int, int]: ...
def advise(
    view: NDArray[np.uint8],
    mines: SupportsIndex,
    *,
    strategy: Literal["lookahead", "safest"] = "lookahead",
    budget: SupportsIndex | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
) -> Advice: ...
def win_chances(
    view: NDArray[np.uint8], mines: SupportsIndex, *, budget: SupportsIndex | None = None
) -> NDArray[np.float64]: ...
