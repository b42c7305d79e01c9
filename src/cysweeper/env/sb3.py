"""Stable-Baselines3's vector environment, over one `Batch`. It needs the extra ``sb3``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from cysweeper import Batch
from cysweeper._core.episodes.steps import hidden_cells
from cysweeper.env._task import RENDER_FPS, Info, Observation
from cysweeper.env._vector import MinesweeperVectorEnv

try:
    from stable_baselines3.common import vec_env
except ModuleNotFoundError as error:
    error.add_note("cysweeper.env.sb3 needs the extra: pip install 'cysweeper[sb3]'")
    raise

__all__ = ["VecEnv"]

_Indices = int | Iterable[int] | None


class VecEnv(vec_env.VecEnv):
    """One `Batch` that steps exactly as ``DummyVecEnv`` over single environments would.

    The methods are those of Stable-Baselines3's ``VecEnv``. `set_options` takes the options of
    `MinesweeperEnv.reset`, and `get_attr` and `env_method` its public names but "step".

    Parameters
    ----------
    num_envs : int
    **keywords
        Those of `MinesweeperVectorEnv`, but for `autoreset_mode`: an episode that ends is
        followed by the next in the same step.

    Raises
    ------
    TypeError, ValueError
        If a keyword is unknown or bad, or `num_envs` is below 1.

    Examples
    --------
    >>> from cysweeper.env.sb3 import VecEnv
    >>> envs = VecEnv(64, rows=6, cols=6, mines=4, observation="one_hot")
    >>> envs.reset().shape, envs.action_masks().shape
    ((64, 10, 6, 6), (64, 36))
    """

    def __init__(self, num_envs: int, **keywords: Any) -> None:
        if "autoreset_mode" in keywords:
            raise TypeError("VecEnv takes no autoreset_mode: it always resets in the same step")
        envs = MinesweeperVectorEnv(num_envs, **keywords, autoreset_mode=AutoresetMode.SAME_STEP)
        if not envs.num_envs:
            raise ValueError("num_envs must be at least 1, not 0")
        self._envs, self.num_envs = envs, len(envs.batch)
        self._actions: ArrayLike = []
        super().__init__(self.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = RENDER_FPS

    @property
    def batch(self) -> Batch:
        """The games being played, not a copy."""
        return self._envs.batch

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions would open a cell: ``(num_envs, rows * cols)`` bool."""
        return self._envs.action_masks()

    def reset(self) -> Observation:
        """Start new games, with what `seed` and `set_options` were given since the last reset."""
        if len(self._options) != self.num_envs:
            raise ValueError(f"options must have {self.num_envs} entries, not {len(self._options)}")
        self._envs._reset_each(dict(enumerate(zip(self._seeds, self._options, strict=True))))
        self._reset_seeds()
        self._reset_options()
        views = self.batch.views
        masks = hidden_cells(views)
        self.reset_infos = [{"action_mask": mask, "is_success": False} for mask in masks]
        return self._envs._task.observe(views)

    def step_async(self, actions: ArrayLike) -> None:
        """Note the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        """Reveal one cell in each game, and restart the games that end."""
        if self._envs._needs_reset:
            raise ResetNeeded("call reset before step")
        # All games start alike, so `reset_infos` holds for the new ones too.
        return self._envs._episodes.step_and_restart(self._actions)

    def close(self) -> None:
        """There is nothing to release."""

    def get_images(self) -> list[NDArray[np.uint8] | None]:
        """Each view's pixels, or None for each unless ``render_mode="rgb_array"``."""
        if self.render_mode != "rgb_array":
            return [None] * self.num_envs
        return self.env_method("render")

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        """An attribute that `MinesweeperEnv` would have, for some slots or all."""
        return [self._envs._slots.get(self._envs, i, attr_name) for i in self._chosen(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: _Indices = None) -> None:
        """Give slots an attribute, for `get_attr` to find. It changes no rule of the games."""
        chosen = self._chosen(indices)
        self._envs._slots.set(chosen, attr_name, [value] * len(chosen))

    def env_method(
        self, method_name: str, *method_args: Any, indices: _Indices = None, **method_kwargs: Any
    ) -> list[Any]:
        """Call a method that `MinesweeperEnv` would have, for some slots or all."""
        if method_name == "action_masks" and indices is None:  # MaskablePPO asks at every step.
            return self._envs._episodes.action_masks(*method_args, **method_kwargs)
        methods = self.get_attr(method_name, indices)
        return [method(*method_args, **method_kwargs) for method in methods]

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        """No slot has a wrapper. For episode statistics, wrap the whole in ``VecMonitor``."""
        return [False] * len(self._chosen(indices))

    def _chosen(self, indices: _Indices) -> list[int]:
        slots, chosen = range(self.num_envs), list(self._get_indices(indices))
        for i in chosen:
            if not -len(slots) <= i < len(slots):  # As in a list of environments, -1 is the last.
                raise IndexError(f"slot {i} is outside the batch of {len(slots)}")
        return [slots[i] for i in chosen]
