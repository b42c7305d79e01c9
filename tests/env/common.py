"""What the tests of the environments share."""

import numpy as np

ID = "cysweeper/Minesweeper-v0"
SMALL = {"rows": 3, "cols": 5, "mines": 2}
# No sum of these is another, so a reward shows which were given.
REWARDS = {"progress": 0.7, "win": 3, "lose": -5, "repeat": -0.25}


def layout(*rows):
    return np.array([[cell == "M" for cell in row] for row in rows])


def layouts(n, seed=0):
    """With totals that differ, and never without a safe cell."""
    mines = np.random.default_rng(seed).random((n, 3, 5)) < 0.2
    mines[:, 0, 0] = False
    return mines
