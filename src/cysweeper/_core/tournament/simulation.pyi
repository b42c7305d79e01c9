from collections.abc import Callable, Iterable
from typing import Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cysweeper._core.player.player import Without
from cysweeper._records.comparison import Comparison
from cysweeper.results import Outcomes

_Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.float64]], Iterable[SupportsIndex]]
_Strategy: TypeAlias = Literal["lookahead", "safest"] | _Policy | Without

BUDGET: int

def simulate(
    games: SupportsIndex,
    rows: SupportsIndex,
    cols: SupportsIndex,
    mines: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
    click: Iterable[SupportsIndex] | None = None,
    strategy: _Strategy = "lookahead",
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
) -> Outcomes: ...
def compare(
    first: _Strategy,
    second: _Strategy,
    games: SupportsIndex,
    rows: SupportsIndex,
    cols: SupportsIndex,
    mines: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
    click: Iterable[SupportsIndex] | None = None,
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
) -> Comparison: ...
