"""The `solve` command: the chances, the certain cells, and the move with its reason."""

import dataclasses
import json
import re
import textwrap
from argparse import Namespace

import numpy as np
from numpy.typing import NDArray

import cysweeper
from cysweeper import Advice, BudgetError, Cell, Proof
from cysweeper._boards.formats.replace import check_replace, replace
from cysweeper._boards.pictures.looks import chance_text
from cysweeper._cli import inputs, output
from cysweeper._cli.mines import total_mines
from cysweeper._core.base.checks import checked_click

_View = NDArray[np.uint8]
_Chances = NDArray[np.float64]
_NOT_HIDDEN = {Cell.KNOWN_MINE: "known to be a mine", Cell.KNOWN_SAFE: "known to be safe"}


def solve(arguments: Namespace) -> None:
    if arguments.output is not None:
        if not arguments.output.lower().endswith(".svg"):
            raise ValueError(f"{arguments.output}: the suffix must be .svg")
        check_replace(arguments.output)
    saved = inputs.read(arguments.file, arguments)
    total, density = arguments.mines, arguments.density
    if total is None and density is None:
        total = total_mines(saved, trust_flags=arguments.trust_flags)
    has_chances = total is not None or density is not None
    view = cysweeper.view_of(saved.board)
    flags, hidden = view == Cell.FLAG, view == Cell.HIDDEN
    if arguments.trust_flags:
        view[flags] = Cell.KNOWN_MINE
    asked = arguments.why and checked_click(arguments.why, *view.shape)

    chances = _chances(view, total, density)
    safe, mines, wrong_flags = (
        np.argwhere(cells & (chances == proved)).tolist()
        for cells, proved in ((hidden, 0), (hidden, 1), (flags, 0))
    )
    move, advice = _move(view, total, chances)
    subject = asked or (move if move and not chances[move] else None)
    proof, why = _reason(view, total, chances, subject) if subject else (None, None)

    # A flag is drawn where it is certain. Elsewhere the cell's chance says more.
    shown = np.where(flags, Cell.FLAG, view)
    picture = cysweeper.render(shown, np.where(flags & (chances == 1), np.nan, chances))
    if arguments.output is not None:
        replace(arguments.output, [picture.svg.encode()])
    if arguments.json:
        found = {"total": total, "density": density, "safe": safe, "mines": mines}
        found |= {"wrong_flags": wrong_flags, "move": move, "start": saved.click}
        found["proof"] = proof and dataclasses.asdict(proof)
        found["advice"] = advice and dataclasses.asdict(advice)
        found["why"] = why or (advice and str(advice))
        found["probabilities"] = chances.tolist() if has_chances else None
        output.write(json.dumps(found) + "\n")
        return

    fields = {"safe": _places(safe), "mines": _places(mines)}
    if wrong_flags:
        fields["wrong flags"] = _places(wrong_flags)
    if move:
        risk = f"a guess: its chance of a mine is {chance_text(chances[move])}"
        lift = "; lift its flag first" if flags[move] else ""
        fields["move"] = f"{output.place(move)} ({risk if chances[move] else 'safe'}{lift})"
    else:
        fields["move"] = f"none: no hidden cell {'can be' if has_chances else 'is proved'} safe"
    if advice:
        fields["advice"] = f"{advice}\n{other_guesses(advice)}"
    if why:
        fields["why"] = why
    if not has_chances:
        cause = "a flag may cover a mine" if Cell.MINE in saved.board else "the file gives none"
        fields["chances"] = f"they need the total, and {cause}, so pass --mines or --density"
    if saved.click:
        fields["start"] = f"{output.place(saved.click)} (named by the file, and not opened here)"
    output.write_picture(picture)
    output.write("\n" + "".join(_wrapped(name, text) for name, text in fields.items()))


def other_guesses(advice: Advice) -> str:
    """A sentence on the candidates that the player ranked below its move."""
    others = [f"{it.cell} is {chance_text(it.safety)} safe" for it in advice.candidates[1:]]
    return f"Next best: {', '.join(others)}." if others else ""


def _chances(view: _View, total: int | None, density: float | None) -> _Chances:
    """With neither, they are 0 or 1 on the cells that are proved, and NaN elsewhere."""
    if total is not None or density is not None:
        return cysweeper.probabilities(view, total, density=density)
    proved = cysweeper.deduce(cysweeper.view_of(view, keep_flags=False))
    chances = np.full(view.shape, np.nan)
    chances[*proved.safe.T], chances[*proved.mines.T] = 0, 1
    return chances


def _move(
    view: _View, total: int | None, chances: _Chances
) -> tuple[tuple[int, int] | None, Advice | None]:
    """The player needs the total. Without one, the move is the safest cell."""
    risks = np.where(np.isin(view, (Cell.HIDDEN, Cell.FLAG)), np.nan_to_num(chances, nan=1), 1)
    if (least := risks.min()) == 1:
        return None, None
    if total is not None:
        advice = cysweeper.advise(view, total)
        return advice.move, advice if least else None
    if (unflagged := (risks == 0) & (view == Cell.HIDDEN)).any():
        return divmod(int(unflagged.argmax()), view.shape[1]), None
    return divmod(int(risks.argmin()), view.shape[1]), None


def _reason(
    view: _View, total: int | None, chances: _Chances, cell: tuple[int, int]
) -> tuple[Proof | None, str]:
    """The proof for a cell, if there is one, and the text to print for it."""
    if view[cell] not in (Cell.HIDDEN, Cell.FLAG):
        return None, f"{cell} is {_NOT_HIDDEN.get(view[cell], 'already open')}."
    if chances[cell] not in (0, 1):
        text = f"{cell} cannot be proved to be safe or to be a mine."
        if not np.isnan(chances[cell]):
            text += f" Its chance of a mine is {chance_text(chances[cell])}."
        return None, text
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
