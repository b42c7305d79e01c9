"""A slot of a vector environment, for callers who expect a single environment there."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium import Env, make
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.seeding import np_random

from cysweeper._core.episodes.steps import hidden_cells
from cysweeper.env._engine import Engine
from cysweeper.env._task import Info, Observation, refuse_setting


class Slot:
    """Has the public names of `MinesweeperEnv`. `shared` holds those that are the same for all."""

    def __init__(self, engine: Engine, index: int, shared: Info) -> None:
        vars(self).update(_engine=engine, _index=index, _shared=shared)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # `copy` asks for such names before there is any state.
            raise AttributeError(name)
        engine, i = self._engine, self._index
        for attributes in engine.attributes.get(i, {}), self._shared:
            if name in attributes:
                return attributes[name]
        match name:
            case "np_random_seed":
                if engine.seeds[i] is None:
                    engine.generators[i], engine.seeds[i] = np_random()
                return engine.seeds[i]
            case "np_random":
                seed = self.np_random_seed
                engine.generators[i] = engine.generators[i] or np_random(seed)[0]
                return engine.generators[i]
            case "game":
                return engine.batch.game(i)
            case "action_masks":
                return lambda: hidden_cells(engine.batch.views[i]).view(np.bool_)
            case "render":
                return lambda: engine.render(i, self.render_mode)
            case "reset":
                return self._reset
            case "close":
                return lambda: None
            case "unwrapped":
                return self
            case "get_wrapper_attr" | "has_wrapper_attr" | "set_wrapper_attr":
                return partial(getattr(Env, name), self)
            case "step":
                raise AttributeError("a slot cannot step alone: step the vector environment")
        raise AttributeError(f"an environment has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        refuse_setting(name)
        self._engine.attributes[self._index][name] = value

    def _reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        self._engine.reset_each({self._index: (seed, options)})
        view = self._engine.batch.views[self._index]
        info = {"action_mask": hidden_cells(view), "is_success": False}
        return self._engine.task.observe(view), info


def single_spec(env_id: EnvSpec | str, engine: Engine, keywords: Info) -> EnvSpec | None:
    """The spec of the single environment that a slot stands for."""
    ours = ("num_envs", "vectorization_mode", "threads", "autoreset_mode")
    keywords = {name: value for name, value in keywords.items() if name not in ours}
    if not isinstance(keywords.get("max_episode_steps"), int | None):  # `TimeLimit` takes only int.
        keywords["max_episode_steps"] = engine.most_steps
    return make(env_id, **keywords).spec


class Slots:
    """Pickles of 0.2 name this class. `Engine.from_old_pickle` reads its attributes."""
