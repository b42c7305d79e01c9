"""Gymnasium environments. Importing this registers ``cysweeper/Minesweeper-v0``.

The observation is a copy of the view, and the action is ``row * cols + col``. The reward is
the share of all safe cells that the step opened, or -1 for a mine. ``info["action_mask"]`` is
1 for each hidden cell, as int8, which is what ``action_space.sample(mask)`` takes.
"""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from cysweeper import Batch, Cell, Game, Status
from cysweeper._board import text_rows

__all__ = ["MinesweeperEnv", "MinesweeperVectorEnv"]

_View = NDArray[np.uint8]
_Info = dict[str, Any]

_METADATA = {"render_modes": ["ansi"], "render_fps": 4}


class MinesweeperEnv(gymnasium.Env[_View, SupportsIndex]):
    """One game. ``reset(seed=s)`` starts the game that ``Game(..., seed=s)`` is.

    >>> env = gymnasium.make("cysweeper/Minesweeper-v0", rows=9, cols=9, mines=10)
    >>> view, info = env.reset(seed=1)
    >>> view, reward, terminated, truncated, info = env.step(40)
    >>> reward > 0
    True
    """

    metadata = _METADATA

    def __init__(
        self,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        *,
        first_click: str = "safe",
        cascade: bool = True,
        render_mode: str | None = None,
    ) -> None:
        self._game = Game(rows, cols, mines, first_click=first_click, cascade=cascade)
        self._task = _Task(self._game.shape, mines, render_mode)
        self._steps = 0
        self.observation_space, self.action_space = self._task.spaces()
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_View, _Info]:
        """Start a new game."""
        self._game.reset(seed=seed)
        super().reset(seed=_plain(seed))
        self._steps = 0
        return self._game.view.copy(), self._task.info(self._game.view)

    def step(self, action: SupportsIndex) -> tuple[_View, float, bool, bool, _Info]:
        """Reveal one cell."""
        game, action = self._game, operator.index(action)
        if not 0 <= action < self._task.cells:
            raise IndexError(f"action is {action}, not from 0 to {self._task.cells - 1}")
        changed = game.reveal(*divmod(action, game.shape[1]))
        self._steps += 1
        reward = self._task.reward(changed, game.status == Status.LOST)
        terminated, truncated = game.status != Status.PLAYING, self._steps >= self._task.cells
        return game.view.copy(), reward, terminated, truncated, self._task.info(game.view)

    def render(self) -> Any:
        """The view as text, if ``render_mode`` is "ansi"."""
        return _render(self._game.view) if self.render_mode else None


class MinesweeperVectorEnv(VectorEnv):
    """One `Batch`. It steps exactly as ``SyncVectorEnv`` over single environments would.

    The step after an episode's last ignores its action and starts the next episode.

    >>> envs = gymnasium.make_vec("cysweeper/Minesweeper-v0", num_envs=8)
    >>> views, info = envs.reset(seed=1)
    >>> views.shape, info["action_mask"].shape
    ((8, 16, 30), (8, 480))
    """

    def __init__(
        self,
        num_envs: int = 1,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        *,
        first_click: str = "safe",
        cascade: bool = True,
        threads: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._batch = Batch(
            num_envs, rows, cols, mines, first_click=first_click, cascade=cascade, threads=threads
        )
        self._task = _Task((rows, cols), mines, render_mode)
        self._steps = np.zeros(num_envs, np.intp)
        self._ended = np.zeros(num_envs, bool)
        # Gymnasium's TimeLimit wraps only single environments, and leaves this one to us.
        self._most_steps = min(self._task.cells, max_episode_steps or self._task.cells)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = {**_METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space, self.single_action_space = self._task.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[_View, _Info]:
        """Start new games: all, or those in ``options["reset_mask"]``.

        As in Gymnasium's own vector environments, an integer seeds slot i with ``seed + i``.
        """
        seeds: Sequence[int | None]
        if seed is None:
            seeds = [None] * self.num_envs
        elif isinstance(seed, Sequence) or np.ndim(seed):
            seeds, seed = list(seed), None  # type: ignore[arg-type]
        else:
            seeds = range(operator.index(seed), operator.index(seed) + self.num_envs)
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        self._batch._reset_with(mask, seeds)
        super().reset(seed=_plain(seed))
        self._steps[mask], self._ended[mask] = 0, False
        return self._batch.views.copy(), self._info(mask.copy())

    def step(
        self, actions: ArrayLike
    ) -> tuple[_View, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], _Info]:
        """Reveal one cell in each game."""
        batch, restarted = self._batch, self._ended
        # Stricter than the batch, which takes -1 for a pass.
        values, cells = np.asarray(actions), self._task.cells
        if values.dtype.kind in "iu" and len(
            bad := np.flatnonzero((values < 0) | (values >= cells))
        ):
            raise IndexError(
                f"actions[{bad[0]}] is {values.flat[bad[0]]}, not from 0 to {cells - 1}"
            )
        changed = batch.step(actions)
        batch.reset(restarted)
        changed[restarted] = 0
        self._steps = np.where(restarted, 0, self._steps + 1)
        rewards = self._task.reward(changed, batch.status == np.uint8(Status.LOST))
        terminated, truncated = batch.status.astype(bool), self._steps >= self._most_steps
        self._ended = terminated | truncated
        info = self._info(np.ones(self.num_envs, bool))
        return batch.views.copy(), rewards, terminated, truncated, info

    def render(self) -> Any:
        """Each view as text, if ``render_mode`` is "ansi"."""
        return tuple(map(_render, self._batch.views)) if self.render_mode else None

    def _info(self, present: NDArray[np.bool_]) -> _Info:
        # Gymnasium pairs each key with one that says which environments have it.
        return {**self._task.info(self._batch.views), "_action_mask": present}


class _Task:
    """What both environments agree on. Its methods take one game's values, or arrays of them."""

    def __init__(self, shape: tuple[int, int], mines: int, render_mode: str | None) -> None:
        self.shape, self.cells = shape, int(shape[0]) * int(shape[1])
        self.safe_cells = self.cells - int(mines)
        if not self.safe_cells:
            raise ValueError(f"mines is {mines}, which leaves no cell to open")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode must be 'ansi' or None, not {render_mode!r}")

    def spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        return Box(0, int(Cell.EXPLODED), self.shape, np.uint8), Discrete(self.cells)

    def reward(self, changed: Any, lost: Any) -> Any:
        share = changed / self.safe_cells
        # Arithmetic, to suit arrays too. A loss changes one cell, and later steps none.
        return share * (1 - lost) - changed * lost

    def info(self, views: _View) -> _Info:
        hidden = views.reshape(*views.shape[:-2], self.cells) == Cell.HIDDEN
        return {"action_mask": hidden.view(np.int8)}


def _plain(seed: SupportsIndex | None) -> int | None:
    """Gymnasium refuses NumPy's integers as seeds."""
    return None if seed is None else operator.index(seed)


def _render(view: _View) -> str:
    return "\n".join(text_rows(view)) + "\n"


gymnasium.register(
    "cysweeper/Minesweeper-v0",
    entry_point="cysweeper.env:MinesweeperEnv",
    vector_entry_point="cysweeper.env:MinesweeperVectorEnv",
)
