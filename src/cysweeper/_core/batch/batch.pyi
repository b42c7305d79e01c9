from collections.abc import Sequence
from typing import Literal, SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cysweeper._core.game.game import Game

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
        first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
        cascade: bool = True,
        threads: SupportsIndex = 1,
    ) -> Batch: ...
    @staticmethod
    def from_layouts(
        layouts: NDArray[np.bool_] | Sequence[NDArray[np.bool_]],
        *,
        cascade: bool = True,
        threads: SupportsIndex = 1,
    ) -> Batch: ...
    def step(self, actions: ArrayLike) -> NDArray[np.intp]: ...
    def reveal_safe(self, mask: ArrayLike | None = None) -> NDArray[np.intp]: ...
    def redraw(
        self, mask: ArrayLike | None = None, *, seed: SupportsIndex | None = None
    ) -> None: ...
    def reset(
        self,
        mask: ArrayLike | None = None,
        *,
        seed: SupportsIndex | None = None,
        seeds: ArrayLike | Sequence[SupportsIndex | None] | None = None,
        mines: ArrayLike | SupportsIndex | None = None,
        layouts: NDArray[np.bool_] | Sequence[NDArray[np.bool_] | None] | None = None,
    ) -> None: ...
    def take(self, indices: ArrayLike) -> Batch: ...
    def game(self, i: SupportsIndex) -> Game: ...
    def copy(self) -> Batch: ...
    def __copy__(self) -> Batch: ...
    def __deepcopy__(self, memo: object) -> Batch: ...
    def __len__(self) -> int: ...
    @property
    def views(self) -> NDArray[np.uint8]: ...
    @property
    def status(self) -> NDArray[np.uint8]: ...
    @property
    def n_mines(self) -> NDArray[np.intp]: ...
    @property
    def seeds(self) -> NDArray[np.uint64]: ...
    @property
    def layouts(self) -> NDArray[np.bool_]: ...

def _load(version: object, *state: object) -> Batch: ...
