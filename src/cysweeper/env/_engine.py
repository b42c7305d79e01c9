"""The games and episodes behind both vector environments, Gymnasium's and Stable-Baselines3's."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper import Batch, Cell
from cysweeper._core.episodes.steps import Episodes, hidden_cells, step_limit
from cysweeper.env._task import RENDER_MODES, Info, Task, draw, game_seed, read_options, read_seed

Flags = NDArray[np.bool_]

_LIST_MODES: dict[str | None, str] = {f"{mode}_list": mode for mode in RENDER_MODES}


class Engine:
    """A batch, with what an environment must know about each slot's episode.

    Pickles name this class and hold its attributes, so neither can be renamed.
    """

    # In a render mode that ends in "_list": each slot's views since it was reset or rendered.
    frames: list[list[NDArray[np.uint8]]] | None = None

    def __init__(self, batch: Batch, task: Task, max_episode_steps: int | None) -> None:
        self.batch, self.task, self.needs_reset = batch, task, True
        # Gymnasium's TimeLimit wraps only single environments, so the limit is applied here.
        self.most_steps = step_limit(max_episode_steps, task.cells)
        self.steps, self.ended = np.zeros(len(batch), np.intp), np.zeros(len(batch), bool)
        # For `Slot`: the seed that each slot was last given, its `np_random`, and what was set.
        self.seeds, self.generators = np.full(len(batch), None), np.full(len(batch), None)
        self.attributes: dict[int, Info] = defaultdict(dict)
        self.episodes = self._new_episodes()

    @classmethod
    def start(
        cls,
        batch: Batch,
        mines: int,
        observation: str,
        rewards: Any,
        max_episode_steps: int | None,
        render_mode: str | None,
    ) -> "Engine":
        """Start from the settings of a single environment."""
        frame_mode = _LIST_MODES.get(render_mode, render_mode)
        task = Task(batch.views.shape[1:], mines, observation, rewards, frame_mode)
        engine = cls(batch, task, max_episode_steps)
        engine.frames = [[] for _ in range(len(batch))] if render_mode in _LIST_MODES else None
        return engine

    @classmethod
    def from_old_pickle(cls, state: Info) -> "Engine":
        """Take the engine's parts out of the state of a vector environment of 0.1 or 0.2."""
        limit = state.pop("_most_steps")  # In 0.1 it may be a float, or negative.
        engine = cls(state.pop("_batch"), state.pop("_task"), limit if limit > 0 else None)
        parts = {"steps": state.pop("_steps"), "ended": state.pop("_ended")}
        parts["needs_reset"] = state.pop("_needs_reset", False)
        state.pop("_all", None)
        if slots := state.pop("_slots", None):
            parts.update(seeds=slots._seeds, generators=slots._generators, attributes=slots._stored)
        engine.__setstate__(parts)
        return engine

    def __getstate__(self) -> Info:
        return {name: value for name, value in vars(self).items() if name != "episodes"}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        # Up to 0.3, games could be played with no reset before them.
        self.needs_reset = self.needs_reset and bool((self.batch.views == Cell.HIDDEN).all())
        # Arrays that were pickled out of band come back read-only.
        self.steps, self.ended = self.steps.astype(np.intp), self.ended.copy()
        self.episodes = self._new_episodes()

    def action_masks(self) -> Flags:
        return hidden_cells(self.batch.views).view(np.bool_)

    def render(self, i: int, render_mode: str | None) -> Any:
        if self.frames is None or render_mode not in _LIST_MODES:
            return draw(self.batch.views[i], render_mode)
        views, self.frames[i] = self.frames[i], []
        return [draw(view, _LIST_MODES[render_mode]) for view in views]

    def collect_frames(self, mask: Flags | None = None) -> None:
        """As Gymnasium's `RenderCollection` does after a step or a reset."""
        if self.frames is not None:
            for i, view in enumerate(self.batch.views):
                if mask is None or mask[i]:
                    if not self.steps[i]:
                        self.frames[i].clear()
                    self.frames[i].append(view.copy())

    def reset(self, seeds: Any, groups: list[tuple[Flags, Any, Any]]) -> None:
        """Reset groups of slots, each a mask with its mines and layouts, or raise and reset none.

        `Batch.reset` checks the shapes, and only the seeds under a mask are looked at.
        """
        given = {}
        if seeds is not None:
            chosen = {i for mask, _, _ in groups for i in np.flatnonzero(mask).tolist()}
            given = {
                i: read_seed(seed, i)
                for i, seed in enumerate(seeds)
                if seed is not None and i in chosen
            }
            seeds = [game_seed(given.get(i)) for i in range(len(seeds))]
        if any(mines is not None or layouts is not None for _, mines, layouts in groups):
            trial = self.batch.copy()
            for mask, mines, layouts in groups:
                trial.reset(mask, seeds=seeds, mines=mines, layouts=layouts)
            totals = trial.n_mines
            if len(totals):
                self.task.check_playable(int(totals.max()), f"slot {totals.argmax()}: ")
        for mask, mines, layouts in groups:
            self.batch.reset(mask, seeds=seeds, mines=mines, layouts=layouts)
            self.steps[mask], self.ended[mask] = 0, False
            self.collect_frames(mask)
        if given:
            self.seeds[list(given)], self.generators[list(given)] = list(given.values()), None
        self.needs_reset = False

    def reset_each(self, calls: Mapping[int, tuple[int | None, Info | None]]) -> None:
        """Reset some slots, each with the seed and the options of a single environment."""
        seeds: list[Any] = [None] * len(self.batch)
        mines, layouts = seeds.copy(), seeds.copy()
        masks: dict[tuple[bool, bool], Flags] = defaultdict(lambda: np.zeros(len(seeds), bool))
        for i, (seed, options) in calls.items():
            seeds[i], (mines[i], layouts[i]) = seed, read_options(options, "mines", "layout")
            masks[mines[i] is not None, layouts[i] is not None][i] = True
        groups = [
            (mask, mines if has_mines else None, layouts if has_layouts else None)
            for (has_mines, has_layouts), mask in masks.items()
        ]
        self.reset(seeds, groups)

    def _new_episodes(self) -> Episodes:
        rewards, one_hot = self.task.rewards, self.task.observation == "one_hot"
        return Episodes(self.batch, self.steps, self.ended, self.most_steps, rewards, one_hot)
