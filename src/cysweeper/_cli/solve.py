"""The `solve` command: the chances, the certain cells, and the move with its reason."""

import dataclasses
import json
import re
import textwrap
from argparse import Namespace

import numpy as np
from numpy.typing import NDArray

import cysweeper
from cysweeper import Advice, BudgetError, Cell, ContradictionError, Proof
from cysweeper._boards.formats.replace import replace
from cysweeper._boards.pictures.looks import chance_text
from cysweeper._cli import inputs, output
from cysweeper._core.base.checks import checked_click


def solve(arguments: Namespace) -> None:
    if arguments.output is not None and not arguments.output.lower().endswith(".svg"):
        raise ValueError(f"{arguments.output}: the suffix must be .svg")
    saved, total = inputs.read(arguments.file, arguments), arguments.mines
    if total is None:
        total = inputs.total_mines(saved, trust_flags=not arguments.ignore_flags)
    view = cysweeper.view_of(saved.board, keep_flags=not arguments.ignore_flags)
    asked = arguments.why and checked_click(arguments.why, *view.shape)

    chances, hidden = _chances(view, total), view == Cell.HIDDEN
    safe, mines = (np.argwhere(hidden & (chances == proved)).tolist() for proved in (0, 1))
    move, advice = None, None
    if safe:
        move = (safe[0][0], safe[0][1]) if total is None else cysweeper.suggest(view, total)
    elif total is not None and hidden.sum() > len(mines):
        advice = cysweeper.advise(view, total)
        move = advice.move
    subject = asked or (move if safe else None)
    proof, why = _reason(view, total, chances, subject) if subject else (None, None)

    picture = cysweeper.render(view, chances)
    if arguments.output is not None:
        replace(arguments.output, [picture.svg.encode()])
    if arguments.json:
        found = {"total": total, "safe": safe, "mines": mines, "move": move, "start": saved.click}
        found["proof"] = proof and dataclasses.asdict(proof)
        found["advice"] = advice and dataclasses.asdict(advice)
        found["why"] = why or (advice and str(advice))
        found["probabilities"] = None if total is None else chances.tolist()
        output.write(json.dumps(found) + "\n")
        return

    fields = {"safe": _places(safe), "mines": _places(mines)}
    if move:
        risk = f"a guess: its chance of a mine is {chance_text(chances[move])}"
        fields["move"] = f"{output.place(move)} ({risk if chances[move] else 'safe'})"
    else:
        cause = "is proved safe" if total is None else "can be safe"
        fields["move"] = f"none: no hidden cell {cause}"
    if advice:
        fields["advice"] = f"{advice}\n{other_guesses(advice)}"
    if why:
        fields["why"] = why
    if total is None:
        fields["chances"] = "they need the total number of mines, so pass --mines"
    if saved.click:
        fields["start"] = f"{output.place(saved.click)} (named by the file, and not opened here)"
    output.write_picture(picture)
    output.write("\n" + "".join(_wrapped(name, text) for name, text in fields.items()))


def other_guesses(advice: Advice) -> str:
    """A sentence on the candidates that the player ranked below its move."""
    others = [f"{it.cell} is {chance_text(it.safety)} safe" for it in advice.candidates[1:]]
    return f"Next best: {', '.join(others)}." if others else ""


def _chances(view: NDArray[np.uint8], total: int | None) -> NDArray[np.float64]:
    """Without a total, they are 0 or 1 on the cells that are proved, and NaN elsewhere."""
    try:
        if total is not None:
            return cysweeper.probabilities(view, total)
        proved, chances = cysweeper.deduce(view), np.full(view.shape, np.nan)
    except ContradictionError as error:
        advice = "; if a flag may be wrong, try --ignore-flags" * (Cell.FLAG in view)
        raise ValueError(f"{error}{advice}") from None
    chances[tuple(proved.safe.T)], chances[tuple(proved.mines.T)] = 0, 1
    return chances


def _reason(
    view: NDArray[np.uint8], total: int | None, chances: NDArray[np.float64], cell: tuple[int, int]
) -> tuple[Proof | None, str]:
    """The proof for a cell, if there is one, and the text to print for it."""
    if view[cell] != Cell.HIDDEN:
        state = "flagged, so it is taken for a mine" if view[cell] == Cell.FLAG else "already open"
        return None, f"{cell} is {state}."
    if chances[cell] not in (0, 1):
        chance = "" if total is None else f" Its chance of a mine is {chance_text(chances[cell])}."
        return None, f"{cell} cannot be proved to be safe or to be a mine.{chance}"
    try:
        proof = cysweeper.explain(view, total, cell=cell)
    except BudgetError:
        return None, f"{cell} is decided, but finding a short proof takes too much work."
    return proof, str(proof)


def _places(cells: list[list[int]]) -> str:
    return " ".join(f"({row},{col})" for row, col in cells) or "none"


def _wrapped(name: str, text: str) -> str:
    # A no-break space keeps the two halves of "(2, 3)" on one line.
    paragraphs = re.sub(r"(\(\d+,) ", "\\1\xa0", text).splitlines()
    lines = [line for each in paragraphs for line in textwrap.wrap(each, 77 - len(name))]
    return f"{name}: " + f"\n{' ' * len(name)}  ".join(lines).replace("\xa0", " ") + "\n"
