"""The slots of a vector environment, as callers see them who take each for an environment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import Env
from gymnasium.utils.seeding import np_random
from numpy.typing import NDArray

from cysweeper._core.episodes.steps import hidden_cells
from cysweeper.env._task import Info, Observation, draw, plain

if TYPE_CHECKING:
    from cysweeper.env._vector import MinesweeperVectorEnv


class Slots:
    """The attributes that single environments would have. Each is made when it is asked for."""

    def __init__(self, count: int) -> None:
        self._seeds = np.full(count, None)  # the last that each was given
        self._generators = np.full(count, None)
        self._stored: dict[int, Info] = defaultdict(dict)

    def seed(self, mask: NDArray[np.bool_], seeds: Sequence[Any]) -> None:
        given = [i for i in np.flatnonzero(mask).tolist() if seeds[i] is not None]
        self._seeds[given], self._generators[given] = [plain(seeds[i]) for i in given], None

    def set(self, indices: Iterable[int], name: str, values: Iterable[Any]) -> None:
        for i, value in zip(indices, values, strict=True):
            self._stored[i][name] = value

    def get(self, envs: "MinesweeperVectorEnv", i: int, name: str) -> Any:
        if name in self._stored.get(i, ()):
            return self._stored[i][name]
        match name:
            case "metadata" | "render_mode" | "spec":
                return getattr(envs, name)
            case "observation_space" | "action_space":
                return getattr(envs, f"single_{name}")
            case "np_random_seed":
                if self._seeds[i] is None:
                    self._generators[i], self._seeds[i] = np_random()
                return self._seeds[i]
            case "np_random":
                seed = self.get(envs, i, "np_random_seed")
                self._generators[i] = self._generators[i] or np_random(seed)[0]
                return self._generators[i]
            case "game":
                return envs._batch.game(i)
            case "action_masks":
                return lambda: hidden_cells(envs._batch.views[i]).view(np.bool_)
            case "render":
                return lambda: draw(envs._batch.views[i], self.get(envs, i, "render_mode"))
            case "reset":
                return partial(_reset_one, envs, i)
            case "close":
                return lambda: None
            case "unwrapped":
                return _Slot(envs, i)
            case "get_wrapper_attr" | "has_wrapper_attr" | "set_wrapper_attr":
                return partial(getattr(Env, name), _Slot(envs, i))
            case "step":
                raise AttributeError("a slot cannot step alone: step the vector environment")
        raise AttributeError(f"an environment has no attribute {name!r}")


class _Slot:
    """Stands for the environment that a slot would be."""

    def __init__(self, envs: "MinesweeperVectorEnv", i: int) -> None:
        vars(self).update(_envs=envs, _i=i)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # `copy` asks for such names before there is any state
            raise AttributeError(name)
        return self._envs._slots.get(self._envs, self._i, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._envs._slots.set([self._i], name, [value])


def _reset_one(
    envs: "MinesweeperVectorEnv", i: int, *, seed: int | None = None, options: Info | None = None
) -> tuple[Observation, Info]:
    envs._reset_each({i: (seed, options)})
    view = envs._batch.views[i]
    return envs._task.observe(view), {"action_mask": hidden_cells(view), "is_success": False}
