"""The environment of many games, in one `Batch`."""

import operator
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from cysweeper import Batch
from cysweeper._core.episodes.steps import Episodes, hidden_cells, step_limit, vector_info
from cysweeper.env._slots import Slots
from cysweeper.env._task import (
    RENDER_FPS,
    RENDER_MODES,
    Info,
    Observation,
    Rewards,
    Task,
    plain,
    read_options,
    yielding_property,
)

Flags = NDArray[np.bool_]

# Looking a member up on its enum would be a measurable part of a small step.
_SAME_STEP, _DISABLED = AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


class ResetNeededWarning(ResetNeeded, UserWarning):
    """Only a warning, since programs may step without a reset. As an error, it is Gymnasium's."""


class MinesweeperVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """One `Batch` that steps exactly as ``SyncVectorEnv`` over single environments would.

    Parameters
    ----------
    num_envs : int
    rows, cols, mines, first_click, cascade, observation, rewards, render_mode
        As for `MinesweeperEnv`.
    threads : int
        As for `Batch`.
    max_episode_steps : int, optional
        Truncates episodes sooner than after ``rows * cols`` steps, unless it is -1.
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

    metadata = {  # noqa: RUF012
        "render_modes": list(RENDER_MODES),
        "render_fps": RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }
    autoreset_mode = AutoresetMode.NEXT_STEP
    _needs_reset = False
    _seeded_apart = False  # the last seeds came as a list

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
        self._batch = Batch(
            num_envs, rows, cols, mines, first_click=first_click, cascade=cascade, threads=threads
        )
        self._task = Task(self._batch.views.shape[1:], mines, observation, rewards, render_mode)
        # Gymnasium's TimeLimit wraps only single environments, and leaves this one to us.
        self._most_steps = step_limit(max_episode_steps, self._task.cells)
        self._steps, self._ended = np.zeros(num_envs, np.intp), np.zeros(num_envs, bool)
        self._all, self._slots = np.ones(num_envs, bool), Slots(num_envs)
        self._episodes, self._needs_reset = self._new_episodes(), True
        self.num_envs, self.render_mode = num_envs, render_mode
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = self._task.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def __getstate__(self) -> Info:
        return {name: value for name, value in vars(self).items() if name != "_episodes"}

    def __setstate__(self, state: Info) -> None:
        # The oldest pickles lack the first two, and out-of-band arrays load read-only.
        self._all, self._slots = np.ones(state["num_envs"], bool), Slots(state["num_envs"])
        vars(self).update(state)
        self._steps, self._ended = self._steps.astype(np.intp), self._ended.copy()
        # The oldest also hold the limit as it was given, which may be a float or negative.
        limit = self._most_steps if self._most_steps > 0 else None
        self._most_steps = step_limit(limit, self._task.cells)
        self._episodes = self._new_episodes()

    @yielding_property
    def batch(self) -> Batch:
        """The games being played, not a copy."""
        return self._batch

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
            As in Gymnasium's own vector environments, an integer seeds slot i with ``seed + i``.
        options : dict, optional
            ``"reset_mask"``, ``"mines"`` and ``"layouts"`` are the `mask`, `mines` and `layouts`
            of `Batch.reset`. Any other key warns.

        Returns
        -------
        observations, info

        Raises
        ------
        TypeError, ValueError
            If a seed or an option is bad. No slot changes then.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", num_envs=2)
        >>> views, info = envs.reset(seed=7, options={"mines": [10, 20]})
        >>> envs.batch.seeds.tolist(), envs.batch.n_mines.tolist()
        ([7, 8], [10, 20])
        """
        mask, mines, layouts = read_options(options, "reset_mask", "mines", "layouts")
        mask = self._all if mask is None else np.asarray(mask)
        seeds: Any = seed
        listed = isinstance(seed, Sequence) or np.ndim(seed) > 0  # type: ignore[arg-type]
        if seed is not None and not listed:
            seeds = range(operator.index(seeds), operator.index(seeds) + self.num_envs)
        self._restart(seeds, [(mask, mines, layouts)])
        if seed is not None:
            self._seeded_apart = listed
            super().reset(seed=None if listed else plain(seed))  # type: ignore[arg-type]

        views = self._batch.views
        hidden = hidden_cells(views)
        # Gymnasium has zeros for the slots that it left alone. In the default mode programs may
        # rely on finding their masks there.
        if self.autoreset_mode is not AutoresetMode.NEXT_STEP:
            hidden[~mask] = 0
        return self._task.observe(views), vector_info(hidden, ~self._all, mask.copy(), mask.copy())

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
            If autoreset is disabled and an episode has ended. After each of these, no slot has
            changed.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2, rows=1, cols=2, mines=1)
        >>> _ = envs.reset()
        >>> views, rewards, terminated, truncated, info = envs.step([0, 1])
        >>> rewards.tolist(), info["is_success"].tolist()
        ([1.0, 1.0], [True, True])
        """
        mode = self.autoreset_mode
        if self._needs_reset:
            self._warn_of_reset("step")
        if mode is _DISABLED and self._ended.any():
            raise ResetNeeded(
                f"slot {self._ended.argmax()}: its episode has ended, and autoreset is disabled: "
                "reset it with options={'reset_mask': terminated | truncated}"
            )
        result = self._episodes.step(actions)
        if mode is _SAME_STEP and self._ended.any():
            self._restart_ended(result[0], result[4])
        return result

    def action_masks(self) -> Flags:
        """Say which actions would open a cell.

        Returns
        -------
        ndarray
            ``(num_envs, rows * cols)`` bool.

        Examples
        --------
        >>> gymnasium.make_vec("cysweeper/Minesweeper-v0", 8).action_masks().shape
        (8, 480)
        """
        return hidden_cells(self._batch.views).view(np.bool_)

    def render(self) -> Any:
        """Draw each view.

        Returns
        -------
        tuple or None
            What `MinesweeperEnv.render` gives for each, or None without a `render_mode`.

        Examples
        --------
        >>> options = {"rows": 1, "cols": 3, "mines": 1, "render_mode": "ansi"}
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2, **options)
        >>> _ = envs.reset()
        >>> envs.render()
        ('EEE\\n', 'EEE\\n')
        """
        if self._needs_reset:
            self._warn_of_reset("render")
        frames = self.call("render")
        return frames if self.render_mode or any(each is not None for each in frames) else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method of `MinesweeperEnv` for each slot, or read an attribute.

        Parameters
        ----------
        name : str
            Any public name but "step". A slot's "game" is a copy.
        *args, **kwargs
            For a method.

        Returns
        -------
        tuple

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
        found = (self._slots.get(self, i, name) for i in range(self.num_envs))
        return tuple(each(*args, **kwargs) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Read an attribute of each slot. As in Gymnasium, this is `call` with no arguments.

        Parameters
        ----------
        name : str

        Returns
        -------
        tuple

        Raises
        ------
        AttributeError
            If there is no such name.

        Examples
        --------
        >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", 2)
        >>> _ = envs.reset(seed=5)
        >>> [game.seed for game in envs.get_attr("game")]
        [5, 6]
        """
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Give each slot an attribute, for `get_attr` to find. It changes no rule of the games.

        Parameters
        ----------
        name : str
        values : list, tuple or anything else
            One value for each slot, or else one for all.

        Raises
        ------
        ValueError
            If a list or tuple has another length than `num_envs`.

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
        self._slots.set(range(self.num_envs), name, values)

    def _new_episodes(self) -> Episodes:
        rewards, one_hot = self._task.rewards, self._task.observation == "one_hot"
        return Episodes(self._batch, self._steps, self._ended, self._most_steps, rewards, one_hot)

    def _restart(self, seeds: Any, orders: list[tuple[Flags, Any, Any]]) -> None:
        """Carry out all the orders, each a mask with its mines and layouts, or none of them."""
        if any(mines is not None or layouts is not None for _, mines, layouts in orders):
            trial = self._batch.copy()
            for mask, mines, layouts in orders:
                trial.reset(mask, seeds=seeds, mines=mines, layouts=layouts)
            totals = trial.n_mines
            if len(totals):
                self._task.check_playable(int(totals.max()), f"slot {totals.argmax()}: ")
        for mask, mines, layouts in orders:
            self._batch.reset(mask, seeds=seeds, mines=mines, layouts=layouts)
            self._steps[mask], self._ended[mask] = 0, False
            if seeds is not None:
                self._slots.seed(mask, seeds)
        self._needs_reset = False

    def _reset_each(self, calls: Mapping[int, tuple[int | None, Info | None]]) -> None:
        """Reset some slots, each with the seed and the options of a single environment."""
        seeds: list[Any] = [None] * self.num_envs
        mines, layouts = seeds.copy(), seeds.copy()
        masks: dict[tuple[bool, bool], Flags] = {}
        for i, (seed, options) in calls.items():
            seeds[i], (mines[i], layouts[i]) = seed, read_options(options, "mines", "layout")
            masks.setdefault((mines[i] is not None, layouts[i] is not None), ~self._all)[i] = True
        orders = [
            (mask, mines if has_mines else None, layouts if has_layouts else None)
            for (has_mines, has_layouts), mask in masks.items()
        ]
        self._restart(seeds, orders)

    def _restart_ended(self, observations: Observation, info: Info) -> None:
        """Put new episodes into a step's results, and the ends of the old under "final"."""
        ended, masks = self._ended.copy(), info["action_mask"]
        last = np.full(self.num_envs, None)
        for i, observation in zip(ended.nonzero()[0].tolist(), observations[ended], strict=True):
            last[i] = observation
        last_masks = np.zeros_like(masks)
        last_masks[ended] = masks[ended]
        last_info = vector_info(last_masks, info["is_success"], ended.copy(), ended.copy())
        info.update(final_obs=last, _final_obs=ended.copy(), final_info=last_info)
        info.update(_final_info=ended, is_success=~self._all)

        self._episodes.restart_ended()
        views = self._batch.views[ended]
        observations[ended], masks[ended] = self._task.observe(views), hidden_cells(views)

    def _warn_of_reset(self, method: str) -> None:
        # Gymnasium asks this only of environments that it made itself.
        if self.spec and self.spec.order_enforce:
            warnings.warn(f"call reset before {method}", ResetNeededWarning, stacklevel=3)


def _read_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        values = ", ".join(repr(each.value) for each in AutoresetMode)
        raise ValueError(
            f"autoreset_mode must be an AutoresetMode, or one of {values}, not {mode!r}"
        ) from None
