from collections.abc import Callable, Iterable
from typing import Literal, SupportsIndex

from cysweeper.results import Outcomes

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
    strategy: Literal["lookahead", "safest"] = "lookahead",
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
) -> Outcomes: ...
