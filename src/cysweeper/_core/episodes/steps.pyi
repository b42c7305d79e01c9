from typing import Any, Protocol, SupportsIndex, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cysweeper._core.batch.batch import Batch

@type_check_only
class _Weights(Protocol):
    @property
    def progress(self) -> float: ...
    @property
    def win(self) -> float: ...
    @property
    def lose(self) -> float: ...
    @property
    def repeat(self) -> float: ...

_Flags = NDArray[np.bool_]
_Info = dict[str, Any]

@final
class Episodes:
    def __new__(
        cls,
        batch: Batch,
        steps: NDArray[np.intp],
        ended: _Flags,
        most_steps: int,
        rewards: _Weights,
        one_hot: bool,
    ) -> Episodes: ...
    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[np.float64], _Flags, _Flags, _Info]: ...
    def step_and_restart(
        self, actions: ArrayLike, reset_infos: list[_Info]
    ) -> tuple[NDArray[Any], NDArray[np.float32], _Flags, list[_Info]]: ...
    def action_masks(self) -> list[_Flags]: ...
    def restart_ended(self) -> None: ...

def vector_info(
    masks: NDArray[np.int8], won: _Flags, has_mask: _Flags, has_won: _Flags
) -> _Info: ...
def reward(rewards: _Weights, changed: int, status: int, safe_cells: int) -> float: ...
def step_limit(max_episode_steps: SupportsIndex | None, cells: int) -> int: ...
def hidden_cells(views: NDArray[np.uint8]) -> NDArray[np.int8]: ...
