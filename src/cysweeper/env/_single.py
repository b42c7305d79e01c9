"""The environment of one game."""

import operator
from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from cysweeper import Game, Status
from cysweeper._core.episodes.steps import hidden_cells, reward
from cysweeper.env._task import (
    METADATA,
    FixedSettings,
    Info,
    Observation,
    Rewards,
    Task,
    draw,
    game_seed,
    read_options,
    read_seed,
    refuse_setting,
)


class MinesweeperEnv(FixedSettings, gymnasium.Env[Observation, SupportsIndex]):
    """One game after another, as a Gymnasium environment.

    An episode terminates when its game ends, and is truncated after ``rows * cols`` steps.

    Parameters
    ----------
    rows, cols, mines, first_click, cascade
        As for `Game`.
    observation : "codes" or "one_hot"
        A copy of the view, or its float32 planes.
    rewards : Rewards or dict, optional
        By default, the share of all safe cells that a step opened, or -1 for a mine or for a
        click that changes nothing.
    render_mode : "ansi" or "rgb_array", optional
        Whether `render` gives text or pixels.

    Raises
    ------
    ValueError
        If `Game` refuses the settings, no cell is safe, or a name is not one of these.

    Examples
    --------
    >>> env = gymnasium.make("cysweeper/Minesweeper-v0", rows=9, cols=9, mines=10)
    >>> view, info = env.reset(seed=1)
    >>> view, reward, terminated, truncated, info = env.step(40)
    >>> reward > 0
    True
    """

    metadata = METADATA.copy()

    # A game from a layout has no seed. While one is played, this keeps the seed and the settings.
    _stand_in: Game | None = None
    _needs_reset = False  # for older pickles

    def __init__(
        self,
        rows: int = 16,
        cols: int = 30,
        mines: int = 99,
        *,
        first_click: Literal["any", "safe", "opening", "no_guess"] = "safe",
        cascade: bool = True,
        observation: Literal["codes", "one_hot"] = "codes",
        rewards: Rewards | Mapping[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._game = Game(rows, cols, mines, first_click=first_click, cascade=cascade)
        self._task = Task(self._game.shape, mines, observation, rewards, render_mode)
        self._first_click, self._cascade = first_click, cascade
        self._steps, self._needs_reset = 0, True
        self.observation_space, self.action_space = self._task.spaces()
        self.render_mode = render_mode

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        if "_cascade" not in state:  # In the oldest pickles only the game's own state has these.
            stored: Any = self._game.__reduce__()
            self._first_click, self._cascade = stored[1][4:6]

    @property
    def game(self) -> Game:
        """The game being played, not a copy. A reset may put another in its place."""
        return self._game

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start a new game.

        Parameters
        ----------
        seed : int, optional
            From 0 up. Below 2**64 it is the `Game`'s seed. Later games' seeds follow from it.
        options : dict, optional
            Either ``"mines"``, the number of mines in this game and later ones, or ``"layout"``,
            the mines of this game alone.

        Returns
        -------
        observation, info

        Raises
        ------
        TypeError, ValueError
            If the seed or an option is bad, or an option is unknown. The game stays as it was.

        Examples
        --------
        >>> env = gymnasium.make("cysweeper/Minesweeper-v0").unwrapped
        >>> view, info = env.reset(seed=1, options={"mines": 40})
        >>> env.game.seed, env.game.n_mines
        (1, 40)
        """
        mines, layout = read_options(options, "mines", "layout")
        seed = read_seed(seed)
        if mines is not None and layout is not None:
            raise ValueError("give mines or layout, not both: a layout has its own total")
        given = None if layout is None else self._game_on(layout)
        seeded = self._stand_in or self._game
        if mines is not None:
            rules: Info = {"first_click": self._first_click, "cascade": self._cascade}
            seeded = Game(*seeded.shape, mines, seed=seeded.seed, **rules)
            self._task.check_playable(seeded.n_mines)
        seeded.reset(seed=game_seed(seed))
        game, stand_in = (seeded, None) if given is None else (given, seeded)
        # Here and in `step`, going through `__setattr__` would take a fifth of the time.
        self.__dict__.update(_game=game, _stand_in=stand_in, _steps=0, _needs_reset=False)
        super().reset(seed=seed)
        return self._observe(self._game.status)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Reveal one cell.

        Parameters
        ----------
        action : int
            ``row * cols + col``.

        Returns
        -------
        observation, reward, terminated, truncated, info

        Raises
        ------
        IndexError
            If the action is outside the board.
        BudgetError
            If ``first_click="no_guess"`` finds no layout. The step does not count.
        gymnasium.error.ResetNeeded
            Before the first reset.

        Examples
        --------
        >>> env = gymnasium.make("cysweeper/Minesweeper-v0", rows=1, cols=2, mines=1)
        >>> _ = env.reset()
        >>> view, reward, terminated, truncated, info = env.step(0)
        >>> decode(view), reward, info["is_success"]
        ([['1', 'E']], 1.0, True)
        """
        if self._needs_reset:
            raise ResetNeeded("call reset before step")
        game, task, action = self._game, self._task, operator.index(action)
        try:
            changed = game.reveal(*divmod(action, task.shape[1]))
        except IndexError:
            raise IndexError(f"action is {action}, not from 0 to {task.cells - 1}") from None
        self.__dict__["_steps"] += 1
        status = game.status
        earned = reward(task.rewards, changed, status, task.cells - game.n_mines)
        observation, info = self._observe(status)
        return observation, earned, status != Status.PLAYING, self._steps >= task.cells, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions would open a cell, as ``(rows * cols,)`` bools for sb3-contrib.

        Examples
        --------
        >>> gymnasium.make("cysweeper/Minesweeper-v0").unwrapped.action_masks().shape
        (480,)
        """
        return hidden_cells(self._game.view).view(np.bool_)

    def render(self) -> Any:
        """Return the view as text or ``(height, width, 3)`` uint8 pixels, as `render_mode` says.

        Examples
        --------
        >>> env = gymnasium.make("cysweeper/Minesweeper-v0", rows=1, mines=9, render_mode="ansi")
        >>> _ = env.reset()
        >>> env.render()
        'EEEEEEEEEEEEEEEEEEEEEEEEEEEEEE\\n'
        """
        if self._needs_reset and self.spec:  # Gymnasium asks this of environments that it made.
            raise ResetNeeded("call reset before render")
        return draw(self._game.view, self.render_mode)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """As in Gymnasium, but a setting such as "mines" is an `AttributeError`.

        Examples
        --------
        >>> gymnasium.make("cysweeper/Minesweeper-v0").set_wrapper_attr("level", 2)
        True
        """
        if type(self) is MinesweeperEnv:  # Otherwise a wrapper would keep it, to no effect.
            refuse_setting(name)
        return super().set_wrapper_attr(name, value, force=force)

    def _observe(self, status: Status) -> tuple[Observation, Info]:
        view = self._game.view
        info = {"action_mask": hidden_cells(view), "is_success": status == Status.WON}
        return self._task.observe(view), info

    def _game_on(self, layout: Any) -> Game:
        game = Game.from_layout(layout, cascade=self._cascade)
        if game.shape != self._task.shape:
            raise ValueError(f"layout must be {self._task.shape}, not {game.shape}")
        self._task.check_playable(game.n_mines)
        return game
