from typing import Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

MOST_CELLS: int

@disjoint_base
class ClueTable:
    def __new__(
        cls,
        shape: tuple[int, ...],
        starts: NDArray[np.integer],
        indices: NDArray[np.integer],
        counts: NDArray[np.integer],
        ends_with_open_cells: bool,
    ) -> Self: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def _starts(self) -> NDArray[np.intc]: ...
    @property
    def _indices(self) -> NDArray[np.int64]: ...
    @property
    def _counts(self) -> NDArray[np.int64]: ...
    @property
    def _ends_with_open_cells(self) -> bool: ...
