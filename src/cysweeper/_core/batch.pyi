from collections.abc import Sequence
from typing import SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

@final
class Batch:
    def __new__(
        cls,
        n: SupportsIndex,
        rows: SupportsIndex,
        cols: SupportsIndex,
        mines: SupportsIndex,
        *,
        seed: SupportsIndex | None = None,
        first_click: str = "safe",
        cascade: bool = True,
        threads: SupportsIndex = 1,
    ) -> Batch: ...
    def step(self, actions: ArrayLike) -> NDArray[np.intp]: ...
    def reset(
        self, mask: ArrayLike | None = None, *, seed: SupportsIndex | None = None
    ) -> None: ...
    def _reset_with(self, mask: ArrayLike | None, seeds: Sequence[int | None]) -> None: ...
    def __len__(self) -> int: ...
    @property
    def views(self) -> NDArray[np.uint8]: ...
    @property
    def status(self) -> NDArray[np.uint8]: ...
    @property
    def seeds(self) -> NDArray[np.uint64]: ...
    @property
    def layouts(self) -> NDArray[np.bool_]: ...
