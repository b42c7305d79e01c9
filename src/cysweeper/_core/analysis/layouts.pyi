from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

def generate(
    rows: SupportsIndex,
    cols: SupportsIndex,
    mines: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    click: Iterable[SupportsIndex] | None = None,
    first_click: str = "safe",
) -> NDArray[np.bool_]: ...
