"""Stable-Baselines3's vector environment, over one `Batch`. It needs the extra ``sb3``."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from cysweeper import Batch
from cysweeper._core.episodes.steps import hidden_cells
from cysweeper.env._engine import Engine
from cysweeper.env._slots import Slot, single_spec
from cysweeper.env._task import ID, METADATA, FixedSettings, Info, Observation, Rewards, read_seed

try:
    from stable_baselines3.common import vec_env
except ModuleNotFoundError as error:
    error.add_note("cysweeper.env.sb3 needs the extra: pip install 'cysweeper[sb3]'")
    raise

__all__ = ["VecEnv"]

_Indices = int | Iterable[int] | None


class VecEnv(FixedSettings, vec_env.VecEnv):
    """Many games in one `Batch`, with the results of ``DummyVecEnv`` over single environments.

    The methods are those of Stable-Baselines3's ``VecEnv``. `set_options` takes the options of
    `MinesweeperEnv.reset`, and `get_attr` and `env_method` its public names except "step".

    Parameters
    ----------
    num_envs : int
    rows, cols, mines, ...
        As for `MinesweeperVectorEnv`. There is no `autoreset_mode`: an episode that ends is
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

    _single_spec: EnvSpec | None = None  # for older pickles

    def __init__(
        self,
        num_envs: int,
        *,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
        cascade: bool = True,
        threads: int = 1,
        observation: Literal["codes", "one_hot"] = "codes",
        rewards: Rewards | Mapping[str, float] | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        keywords: Info = {"rows": rows, "cols": cols, "mines": mines, "first_click": first_click}
        batch = Batch(num_envs, threads=threads, cascade=cascade, **keywords)
        keywords.update(cascade=cascade, observation=observation, rewards=rewards)
        keywords.update(max_episode_steps=max_episode_steps, render_mode=render_mode)
        engine = Engine.start(batch, mines, observation, rewards, max_episode_steps, render_mode)
        if not len(batch):
            raise ValueError("num_envs must be at least 1, not 0")
        self._single_spec, self.render_mode = single_spec(ID, engine, keywords), render_mode
        self._engine = engine
        self._actions: ArrayLike = []
        super().__init__(len(batch), *engine.task.spaces())
        self.metadata["render_fps"] = METADATA["render_fps"]

    def __setstate__(self, state: Info) -> None:
        if "_envs" in state:  # Pickles of 0.2 hold a whole `MinesweeperVectorEnv`.
            state["_engine"] = vars(state.pop("_envs"))["_engine"]
        self.__dict__.update(state)

    @property
    def batch(self) -> Batch:
        """The games being played, not a copy."""
        return self._engine.batch

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions would open a cell: ``(num_envs, rows * cols)`` bool."""
        return self._engine.action_masks()

    def seed(self, seed: int | None = None) -> Any:
        """Give slot i the seed ``seed + i`` at the next `reset`, and return those seeds."""
        return super().seed(read_seed(seed))  # A NumPy integer could overflow in that sum.

    def reset(self) -> Observation:
        """Start new games, with what `seed` and `set_options` were given since the last reset."""
        if len(self._options) != self.num_envs:
            raise ValueError(f"options must have {self.num_envs} entries, not {len(self._options)}")
        self._engine.reset_each(dict(enumerate(zip(self._seeds, self._options, strict=True))))
        self._reset_seeds()
        self._reset_options()
        views = self.batch.views
        masks = hidden_cells(views)
        self.reset_infos[:] = [{"action_mask": mask, "is_success": False} for mask in masks]
        return self._engine.task.observe(views)

    def step_async(self, actions: ArrayLike) -> None:
        """Note the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        """Reveal one cell in each game, and restart the games that end."""
        if self._engine.needs_reset:
            raise ResetNeeded("call reset before step")
        result = self._engine.episodes.step_and_restart(self._actions, self.reset_infos)
        self._engine.collect_frames()
        return result

    def close(self) -> None:
        """There is nothing to release."""

    def get_images(self) -> list[NDArray[np.uint8] | None]:
        """Each view's pixels, or None for each unless ``render_mode="rgb_array"``."""
        if self.render_mode != "rgb_array":
            return [None] * self.num_envs
        return self.env_method("render")

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        """An attribute that `MinesweeperEnv` would have, for some slots or all."""
        return [getattr(slot, attr_name) for slot in self._chosen(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: _Indices = None) -> None:
        """Give slots an attribute. A setting such as "mines" is an `AttributeError`."""
        for slot in self._chosen(indices):
            setattr(slot, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: _Indices = None, **method_kwargs: Any
    ) -> list[Any]:
        """Call a method that `MinesweeperEnv` would have, for some slots or all."""
        if method_name == "action_masks" and indices is None:  # MaskablePPO asks at every step.
            return self._engine.episodes.action_masks(*method_args, **method_kwargs)
        methods = self.get_attr(method_name, indices)
        return [method(*method_args, **method_kwargs) for method in methods]

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        """No slot has a wrapper. For episode statistics, wrap the whole in ``VecMonitor``."""
        return [False] * len(self._chosen(indices))

    def _chosen(self, indices: _Indices) -> list[Slot]:
        slots, chosen = range(self.num_envs), list(self._get_indices(indices))
        for i in chosen:
            if not -len(slots) <= i < len(slots):  # As in a list of environments, -1 is the last.
                raise IndexError(f"slot {i} is outside the batch of {len(slots)}")
        shared: Info = {"metadata": dict(METADATA), "render_mode": self.render_mode}
        shared["spec"] = self._single_spec
        shared.update(observation_space=self.observation_space, action_space=self.action_space)
        return [Slot(self._engine, slots[i], shared) for i in chosen]
