"""A fast Minesweeper engine for solvers and reinforcement learning."""

from cysweeper import reference
from cysweeper._board import Solution, decode, encode, update_board
from cysweeper._codes import Cell
from cysweeper._core.analysis.frontier import constraints
from cysweeper._core.analysis.layouts import generate
from cysweeper._core.analysis.measures import mine_counts, stats
from cysweeper._core.batch import Batch
from cysweeper._core.fill.arrays import reveal, reveal_changed
from cysweeper._core.game import Game
from cysweeper._formats import load, save
from cysweeper.results import Constraints, Stats, Status

__version__ = "0.1.0"

__all__ = [
    "Batch",
    "Cell",
    "Constraints",
    "Game",
    "Solution",
    "Stats",
    "Status",
    "constraints",
    "decode",
    "encode",
    "generate",
    "load",
    "mine_counts",
    "reference",
    "reveal",
    "reveal_changed",
    "save",
    "stats",
    "update_board",
]
