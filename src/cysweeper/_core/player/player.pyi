from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

def suggest(
    view: NDArray[np.uint8],
    mines: SupportsIndex,
    *,
    strategy: Literal["lookahead", "safest"] = "lookahead",
    budget: SupportsIndex | None = None,
) -> tuple[int, int]: ...
