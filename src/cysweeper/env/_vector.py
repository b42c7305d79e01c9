"""The environment of many games, in one `Batch`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from cysweeper import Batch
from cysweeper._core.episodes.steps import hidden_cells, vector_info
from cysweeper.env._engine import Engine, Flags
from cysweeper.env._slots import Slot, single_spec
from cysweeper.env._task import (
    METADATA,
    FixedSettings,
    Info,
    Observation,
    Rewards,
    read_options,
    read_seed,
)

# Looking a member up on its enum would be a measurable part of a small step.
_SAME_STEP, _DISABLED = AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


class MinesweeperVectorEnv(FixedSettings, VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games in one `Batch`, with the results of ``SyncVectorEnv`` over single environments.

    Parameters
    ----------
    num_envs : int
    rows, cols, mines, first_click, cascade, observation, rewards, render_mode
        As for `MinesweeperEnv`. With "ansi_list" or "rgb_array_list", `render` gives each slot's
        frames since its last reset or `render`.
    threads : int
        As for `Batch`.
    max_episode_steps : int, optional
        Episodes are truncated after this many steps, or after ``rows * cols`` if that is fewer or
        this is -1.
    autoreset_mode : AutoresetMode, or its value
        When a slot whose episode has ended starts the next: at the next step, which ignores its
        action; in the same step; or only at a `reset`.
    disable_env_checker : bool, optional
        Ignored: Gymnasium's checker wraps only single environments.

    Raises
    ------
    ValueError
        If `MinesweeperEnv` refuses the settings, or the limit or the mode is not one of these.

    Examples
    --------
    >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", num_envs=8)
    >>> views, info = envs.reset(seed=1)
    >>> views.shape, info["action_mask"].shape
    ((8, 16, 30), (8, 480))
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    autoreset_mode = AutoresetMode.NEXT_STEP
    _seeded_apart = False  # whether the last seeds came as a list

    def __init__(
        self,
        num_envs: int = 1,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        *,
        first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
        cascade: bool = True,
        threads: int = 1,
        observation: Literal["codes", "one_hot"] = "codes",
        rewards: Rewards | Mapping[str, float] | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        batch = Batch(
            num_envs, rows, cols, mines, first_click=first_click, cascade=cascade, threads=threads
        )
        engine = Engine.start(batch, mines, observation, rewards, max_episode_steps, render_mode)
        self._engine, self.num_envs, self.render_mode = engine, len(batch), render_mode
        object.__setattr__(self, "autoreset_mode", _read_mode(autoreset_mode))
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        if engine.frames is not None:
            self.metadata["render_modes"] = [*self.metadata["render_modes"], render_mode]
        self.single_observation_space, self.single_action_space = engine.task.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def __setstate__(self, state: Info) -> None:
        if "_engine" not in state:
            state["_engine"] = Engine.from_old_pickle(state)
            state["num_envs"] = len(state["_engine"].batch)
        vars(self).update(state)

    @property
    def batch(self) -> Batch:
        """The games being played, not a copy."""
        return self._engine.batch

    @property
    def np_random_seed(self) -> Any:
        """The integer that `reset` was last given, or after a list of seeds a tuple of them."""
        return self.get_attr("np_random_seed") if self._seeded_apart else super().np_random_seed

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start new games.

        Parameters
        ----------
        seed : int, or one for each slot, optional
            From 0 up. As in Gymnasium, an integer seeds slot i with ``seed + i``.
        options : dict, optional
            ``"reset_mask"``, ``"mines"`` and ``"layouts"`` are the `mask`, `mines` and `layouts`
            of `Batch.reset`. ``"layout"`` is one layout for all those slots.

        Returns
        -------
        observations, info

        Raises
        ------
        TypeError, ValueError
            If a seed or an option is bad, or an option is unknown. No slot changes then.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", num_envs=2)
        >>> views, info = envs.reset(seed=7, options={"mines": [10, 20]})
        >>> envs.batch.seeds.tolist(), envs.batch.n_mines.tolist()
        ([7, 8], [10, 20])
        """
        names = "reset_mask", "mines", "layout", "layouts"
        mask, mines, layout, layouts = read_options(options, *names)
        if layout is not None:
            if layouts is not None:
                raise ValueError("give layout or layouts, not both")
            layouts = [layout] * self.num_envs
        mask = np.ones(self.num_envs, bool) if mask is None else np.asarray(mask)
        listed = isinstance(seed, Sequence) or np.ndim(seed) > 0  # type: ignore[arg-type]
        first = None if listed else read_seed(seed)
        seeds = seed if first is None else range(first, first + self.num_envs)
        self._engine.reset(seeds, [(mask, mines, layouts)])
        if seed is not None:
            self._seeded_apart = listed
            super().reset(seed=first)

        views = self._engine.batch.views
        hidden = hidden_cells(views)
        # Gymnasium has zeros for the slots that it left alone. In the default mode programs may
        # rely on finding their masks there.
        if self.autoreset_mode is not AutoresetMode.NEXT_STEP:
            hidden[~mask] = 0
        info = vector_info(hidden, np.zeros_like(mask), mask.copy(), mask.copy())
        return self._engine.task.observe(views), info

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """Reveal one cell in each game.

        Parameters
        ----------
        actions : (num_envs,) integers
            Each is ``row * cols + col``, even where it is ignored.

        Returns
        -------
        observations, rewards, terminated, truncated, info

        Raises
        ------
        IndexError
            If an action is outside the board.
        BudgetError
            If ``first_click="no_guess"`` finds no layout for a slot.
        gymnasium.error.ResetNeeded
            Before the first reset, or if autoreset is disabled and an episode has ended. After
            each of these, no slot has changed.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2, rows=1, cols=2, mines=1)
        >>> _ = envs.reset()
        >>> views, rewards, terminated, truncated, info = envs.step([0, 1])
        >>> rewards.tolist(), info["is_success"].tolist()
        ([1.0, 1.0], [True, True])
        """
        mode, engine = self.autoreset_mode, self._engine
        if engine.needs_reset:
            raise ResetNeeded("call reset before step")
        if mode is _DISABLED and engine.ended.any():
            raise ResetNeeded(
                f"slot {engine.ended.argmax()}: its episode has ended, and autoreset is disabled: "
                "reset it with options={'reset_mask': terminated | truncated}"
            )
        result = engine.episodes.step(actions)
        if mode is _SAME_STEP and engine.ended.any():
            self._restart_ended(result[0], result[4])
        if engine.frames is not None:
            engine.collect_frames()
        return result

    def action_masks(self) -> Flags:
        """Return which actions would open a cell, as ``(num_envs, rows * cols)`` bools.

        Examples
        --------
        >>> gymnasium.make_vec("cysweeper/Minesweeper-v0", 8).action_masks().shape
        (8, 480)
        """
        return self._engine.action_masks()

    def render(self) -> Any:
        """Return a tuple of what `MinesweeperEnv.render` gives, or None without a `render_mode`.

        Examples
        --------
        >>> options = {"rows": 1, "cols": 3, "mines": 1, "render_mode": "ansi"}
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2, **options)
        >>> _ = envs.reset()
        >>> envs.render()
        ('EEE\\n', 'EEE\\n')
        """
        if self._engine.needs_reset and self.spec:  # as in `MinesweeperEnv`
            raise ResetNeeded("call reset before render")
        frames = self.call("render")
        return frames if self.render_mode or any(each is not None for each in frames) else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of `MinesweeperEnv` for each slot, or read an attribute. Return a tuple.

        Parameters
        ----------
        name : str
            Any public name except "step". A slot's "game" is a copy.
        *args, **kwargs
            For a method.

        Raises
        ------
        AttributeError
            If there is no such name.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2)
        >>> [mask.shape for mask in envs.call("action_masks")]
        [(480,), (480,)]
        """
        found = (getattr(slot, name) for slot in self._as_slots())
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return each slot's attribute. As in Gymnasium, this is `call` with no arguments.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2)
        >>> _ = envs.reset(seed=5)
        >>> [game.seed for game in envs.get_attr("game")]
        [5, 6]
        """
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Give each slot an attribute, for `get_attr` to find.

        Parameters
        ----------
        name : str
        values : list, tuple or anything else
            One value for each slot, or else one for all.

        Raises
        ------
        ValueError
            If a list or tuple has another length than `num_envs`.
        AttributeError
            If the name is that of a setting. To change "mines", use the options of `reset`.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2)
        >>> envs.set_attr("level", [1, 2])
        >>> envs.get_attr("level")
        (1, 2)
        """
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"values must have {self.num_envs} entries, not {len(values)}")
        for slot, value in zip(self._as_slots(), values, strict=True):
            setattr(slot, name, value)

    @cached_property
    def _single_spec(self) -> EnvSpec | None:
        spec = self.spec
        return spec and single_spec(replace(spec, kwargs={}), self._engine, spec.kwargs)

    def _as_slots(self) -> list[Slot]:
        shared: Info = {"metadata": self.metadata, "render_mode": self.render_mode}
        shared["spec"] = self.spec and self._single_spec
        shared["observation_space"] = self.single_observation_space
        shared["action_space"] = self.single_action_space
        return [Slot(self._engine, i, shared) for i in range(self.num_envs)]

    def _restart_ended(self, observations: Observation, info: Info) -> None:
        """Restart the episodes that ended in a step, and move their last results to the info."""
        ended, masks = self._engine.ended.copy(), info["action_mask"]
        last = np.full(self.num_envs, None)
        for i, observation in zip(ended.nonzero()[0].tolist(), observations[ended], strict=True):
            last[i] = observation
        last_masks = np.zeros_like(masks)
        last_masks[ended] = masks[ended]
        last_info = vector_info(last_masks, info["is_success"], ended.copy(), ended.copy())
        info.update(final_obs=last, _final_obs=ended.copy(), final_info=last_info)
        info.update(_final_info=ended, is_success=np.zeros_like(ended))

        self._engine.episodes.restart_ended()
        views = self._engine.batch.views[ended]
        observations[ended], masks[ended] = self._engine.task.observe(views), hidden_cells(views)


def _read_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        values = ", ".join(repr(each.value) for each in AutoresetMode)
        raise ValueError(
            f"autoreset_mode must be an AutoresetMode, or one of {values}, not {mode!r}"
        ) from None
