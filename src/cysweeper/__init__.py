"""A fast Minesweeper engine for solvers, games and reinforcement learning."""

import importlib as _importlib
import typing as _typing

from cysweeper import _stored, reference
from cysweeper._boards.characters import Solution, decode, encode, update_board, view_of
from cysweeper._boards.codes import Cell
from cysweeper._core.batch import Batch
from cysweeper._core.fill.arrays import reveal, reveal_changed
from cysweeper._core.game import Game
from cysweeper._core.layouts.generation import generate, grade, solvable
from cysweeper._core.layouts.measures import mine_counts, stats
from cysweeper._core.solver.queries import (
    constraints,
    deduce,
    log_count,
    number_chances,
    probabilities,
    sample,
)
from cysweeper._records.moves import Move
from cysweeper.results import (
    BudgetError,
    Constraints,
    ContradictionError,
    Deductions,
    Grade,
    Outcomes,
    Saved,
    Stats,
    Status,
)

__version__ = "0.4.0"

__all__ = [
    "Advice",
    "Batch",
    "BudgetError",
    "Candidate",
    "Cell",
    "Clues",
    "Comparison",
    "Constraints",
    "ContradictionError",
    "Deductions",
    "Disagreement",
    "Game",
    "Grade",
    "Move",
    "Outcomes",
    "Picture",
    "Proof",
    "Review",
    "Saved",
    "Solution",
    "Stats",
    "Status",
    "Step",
    "Verdict",
    "advise",
    "compare",
    "constraints",
    "decode",
    "deduce",
    "encode",
    "explain",
    "generate",
    "grade",
    "load",
    "load_all",
    "loads",
    "log_count",
    "mine_counts",
    "number_chances",
    "one_hot",
    "probabilities",
    "reference",
    "render",
    "reveal",
    "reveal_changed",
    "review",
    "sample",
    "save",
    "simulate",
    "solvable",
    "stats",
    "suggest",
    "update_board",
    "view_of",
    "win_chances",
]

# Loaded at their first use, so that a program that only clicks does not wait for them.
_ON_DEMAND = {
    "cysweeper._clues": ("Clues",),
    "cysweeper._records.advice": ("Advice", "Candidate"),
    "cysweeper._records.comparison": ("Comparison", "Disagreement"),
    "cysweeper._records.review": ("Review", "Verdict"),
    "cysweeper._core.game.review": ("review",),
    "cysweeper._core.player.advice": ("advise", "suggest", "win_chances"),
    "cysweeper._core.tournament.simulation": ("compare", "simulate"),
    "cysweeper._core.solver.proofs.prover": ("explain",),
    "cysweeper.proofs": ("Proof", "Step"),
    "cysweeper._core.episodes.one_hot": ("one_hot",),
    "cysweeper._boards.formats": ("load", "load_all", "loads", "save"),
    "cysweeper._boards.pictures": ("Picture", "render"),
}

_stored.register_old_modules()


def _publish(value: _typing.Any) -> object:
    """A function is pickled under its module's name, so it gets the one that never changes."""
    if callable(value) and not isinstance(value, type):
        value.__module__ = __name__
    return value


for _name in globals().keys() & __all__:
    _publish(globals()[_name])

if _typing.TYPE_CHECKING:
    from cysweeper._boards.formats import load, load_all, loads, save
    from cysweeper._boards.pictures import Picture, render
    from cysweeper._clues import Clues
    from cysweeper._core.episodes.one_hot import one_hot
    from cysweeper._core.game.review import review
    from cysweeper._core.player.advice import advise, suggest, win_chances
    from cysweeper._core.solver.proofs.prover import explain
    from cysweeper._core.tournament.simulation import compare, simulate
    from cysweeper._records.advice import Advice, Candidate
    from cysweeper._records.comparison import Comparison, Disagreement
    from cysweeper._records.review import Review, Verdict
    from cysweeper.proofs import Proof, Step
else:

    def __getattr__(name: str) -> object:
        for module, names in _ON_DEMAND.items():
            if name in names:
                globals()[name] = value = _publish(getattr(_importlib.import_module(module), name))
                return value
        raise AttributeError(f"module 'cysweeper' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
