"""Gymnasium environments. Importing this registers ``cysweeper/Minesweeper-v0``.

The observation is what the player sees, and the action is ``row * cols + col``.
``info["action_mask"]`` is 1 for each hidden cell, as int8, which is what
``action_space.sample(mask)`` takes. `cysweeper.env.sb3` has the same for Stable-Baselines3.
"""

import gymnasium

from cysweeper.env._single import MinesweeperEnv
from cysweeper.env._task import ID, Rewards, Task
from cysweeper.env._vector import MinesweeperVectorEnv

__all__ = ["MinesweeperEnv", "MinesweeperVectorEnv", "Rewards"]

_Task = Task  # Stored pickles name this.

gymnasium.register(
    ID,
    entry_point="cysweeper.env:MinesweeperEnv",
    vector_entry_point="cysweeper.env:MinesweeperVectorEnv",
    # `make` then adds no wrapper, which would take ``env.mines = 20`` for an attribute of its own.
    order_enforce=False,
    disable_env_checker=True,
)
