"""What `explain` returns. `cysweeper` offers the same names.

Pickles name this module, so it can never move.
"""

from dataclasses import InitVar, dataclass
from typing import Any

from cysweeper._records.sentences import Cells, proof_text
from cysweeper.results import Logic


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a `Proof`. Its cells are ``(row, col)`` tuples, in row-major order.

    >>> explain(encode(["1E1E"])).steps[0]
    Step(numbers=((0, 0),), uses_total=False, safe=(), mines=((0, 1),))

    Attributes
    ----------
    numbers
        The open cells whose numbers it uses.
    uses_total
        Whether it uses the total number of mines too.
    safe, mines
        All the cells that these decide, given the steps before it.
    """

    numbers: Cells
    uses_total: bool
    safe: Cells
    mines: Cells


@dataclass(frozen=True, kw_only=True)
class Proof:
    """Why a cell is safe, or is a mine. ``str(proof)`` gives the argument in plain English.

    >>> proof = explain(encode(["121", "EEE"]), cell=(1, 0))
    >>> proof.is_mine, proof.logic, proof.steps[0].numbers
    (True, 'pairs', ((0, 1), (0, 2)))

    Attributes
    ----------
    cell
        The ``(row, col)`` that the last step decides.
    is_mine
        Whether that cell is a mine. If not, it is safe.
    logic
        The weakest level of logic that decides it.
    steps
        Each follows from its own numbers and the steps before it. No step can be left out, and
        no number can be left out of a step.
    """

    cell: tuple[int, int]
    is_mine: bool
    logic: Logic
    steps: tuple[Step, ...]
    # The view and the total, for the sentences. An InitVar is no field, so `asdict` gives only
    # plain values, and yet `dataclasses.replace` passes it on.
    _position: InitVar[Any] = None

    def __post_init__(self, _position: Any) -> None:
        vars(self)["_position"] = _position

    def __str__(self) -> str:
        position = vars(self).get("_position")
        return proof_text(self.cell, self.steps, *position) if position else repr(self)
