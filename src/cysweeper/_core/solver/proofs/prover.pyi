from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper.proofs import Proof

def explain(
    view: NDArray[np.uint8],
    mines: SupportsIndex | None = None,
    *,
    cell: Iterable[SupportsIndex] | None = None,
    budget: SupportsIndex | None = None,
) -> Proof | None: ...
