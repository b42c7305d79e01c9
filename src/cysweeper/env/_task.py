"""What all the environments share: spaces, observations, rewards, seeds, options and pictures."""

import hashlib
import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from cysweeper import Cell
from cysweeper._boards.characters import text_rows
from cysweeper._boards.pictures import render
from cysweeper._core.episodes.one_hot import one_hot

Info = dict[str, Any]
Observation = NDArray[Any]

ID = "cysweeper/Minesweeper-v0"
RENDER_MODES = ("ansi", "rgb_array")
METADATA: Info = {"render_modes": list(RENDER_MODES), "render_fps": 4}
_SETTINGS = {"num_envs", "rows", "cols", "shape", "mines", "n_mines", "layout", "layouts", "game"}
_SETTINGS |= {"first_click", "cascade", "observation", "rewards", "max_episode_steps", "threads"}
_SETTINGS |= {"autoreset_mode"}


@dataclass(frozen=True)
class Rewards:
    """What a step earns.

    Parameters
    ----------
    progress : float
        A click earns this times the share of all safe cells that it opened.
    win : float
        Added for the click that wins.
    lose : float
        For a click on a mine.
    repeat : float, optional
        For a click that changes nothing. By default it costs as much as a mine. A guess can lose
        no more than that, so waiting for the episode to be cut off never earns more than playing.

    Raises
    ------
    TypeError, ValueError
        If one is not a finite number.

    Examples
    --------
    >>> from cysweeper.env import MinesweeperEnv, Rewards
    >>> env = MinesweeperEnv(2, 2, 0, rewards=Rewards(progress=0.5, win=10))
    >>> _ = env.reset()
    >>> env.step(0)[1]
    10.5
    """

    progress: float = 1
    win: float = 0
    lose: float = -1
    repeat: float = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.repeat is None:
            object.__setattr__(self, "repeat", self.lose)
        for name, value in vars(self).items():
            if not isinstance(value, Real):
                raise TypeError(f"the reward {name!r} must be a number, not {value!r}")
            if not math.isfinite(value):
                raise ValueError(f"the reward {name!r} must be finite, not {value!r}")


class Task:
    """The settings that outlast an episode. Its methods take one view, or a stack of them.

    Environments are pickled as their attributes, so neither their classes nor this one can move.
    An attribute that older pickles lack needs a default on its class.
    """

    observation: str = "codes"
    rewards = Rewards(repeat=0)

    def __init__(
        self,
        shape: tuple[int, ...],
        mines: SupportsIndex,
        observation: str,
        rewards: Rewards | Mapping[str, float] | None,
        render_mode: str | None,
    ) -> None:
        self.shape, self.cells = shape, math.prod(shape)
        self.check_playable(operator.index(mines))
        if observation not in ("codes", "one_hot"):
            raise ValueError(f"observation must be 'codes' or 'one_hot', not {observation!r}")
        _check_render_mode(render_mode)
        self.observation, self.rewards = observation, _read_rewards(rewards)

    def check_playable(self, mines: int, place: str = "") -> None:
        """A game with no safe cell starts won, and an episode must have a step."""
        if mines == self.cells:
            raise ValueError(f"{place}mines is {mines}, which leaves no cell to open")

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        if self.observation == "codes":
            return Box(0, int(Cell.EXPLODED), self.shape, np.uint8), Discrete(self.cells)
        planes = one_hot(np.zeros(self.shape, np.uint8))
        return Box(0, 1, planes.shape, np.float32), Discrete(self.cells)

    def observe(self, views: NDArray[np.uint8]) -> Observation:
        return views.copy() if self.observation == "codes" else one_hot(views)


class FixedSettings:
    """Refuses to set a setting, which would change no game. A subclass's attributes are its own."""

    def __setattr__(self, name: str, value: Any) -> None:
        # Stable-Baselines3's constructor sets `num_envs`, so that may be set once.
        if FixedSettings in type(self).__bases__ and (name != "num_envs" or hasattr(self, name)):
            refuse_setting(name)
        object.__setattr__(self, name, value)


def refuse_setting(name: str) -> None:
    if name in _SETTINGS:
        raise AttributeError(
            f"{name!r} cannot be set: pass settings to a new environment, or change the mines "
            "with the options of reset, as in options={'mines': 10}"
        )


def _read_rewards(rewards: Rewards | Mapping[str, float] | None) -> Rewards:
    if rewards is None or isinstance(rewards, Rewards):
        return rewards or Rewards()
    if not isinstance(rewards, Mapping):
        raise TypeError(f"rewards must be a Rewards or a dict, not {rewards!r}")
    known = [field.name for field in fields(Rewards)]
    for name in rewards:
        if name not in known:
            raise ValueError(f"rewards has no {name!r}: it takes {', '.join(known)}")
    return Rewards(**rewards)


def read_options(options: Info | None, *names: str) -> list[Any]:
    """The values of the named options of `reset`, or None for each that is absent."""
    if not options:
        return [None] * len(names)
    if not isinstance(options, Mapping):
        raise TypeError(f"options must be a dict, not {type(options).__name__}")
    for name in options:
        if name not in names:
            raise ValueError(f"reset has no option {name!r}: it takes {', '.join(names)}")
    return [options.get(name) for name in names]


def read_seed(seed: Any, slot: int | None = None) -> int | None:
    """None, or a Python integer from 0 up. Gymnasium refuses NumPy's integers as seeds."""
    try:
        if seed is None or (seed := operator.index(seed)) >= 0:
            return seed  # type: ignore[no-any-return]
        kind: type[Exception] = ValueError
    except TypeError:
        kind = TypeError
    place = "" if slot is None else f"slot {slot}: "
    raise kind(f"{place}seed must be an integer from 0 up, not {seed!r}")


def game_seed(seed: int | None) -> int | None:
    """The 64-bit seed of a game. Users store seeds, so this rule of docs/batches.md is frozen."""
    if seed is None or seed < 2**64:
        return seed
    return int.from_bytes(hashlib.sha256(b"%x" % seed).digest()[:8], "big")


def _check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be 'ansi', 'rgb_array' or None, not {render_mode!r}")


def draw(view: NDArray[np.uint8], render_mode: str | None) -> Any:
    _check_render_mode(render_mode)
    if render_mode == "rgb_array":
        return render(view).rgb
    return "\n".join(text_rows(view)) + "\n" if render_mode else None
