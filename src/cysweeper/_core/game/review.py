"""Judging a game's moves, by playing them again and asking the solver about each view."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import Cell
from cysweeper._core.game.game import Game
from cysweeper._core.solver.proofs.prover import explain
from cysweeper._core.solver.queries import log_count, probabilities
from cysweeper._records.moves import Move
from cysweeper._records.review import MISTAKES, Kind, Review, Verdict
from cysweeper.proofs import Proof
from cysweeper.results import BudgetError

View = NDArray[np.uint8]
Cells = list[tuple[int, int]]


def review(game: Game, *, budget: SupportsIndex | None = None) -> Review:
    """Judge each reveal and chord of a game by what the player could know before it.

    No verdict depends on a mine that the player did not see, or trusts a flag.

    Parameters
    ----------
    game : Game
        It may be over or not, and is not changed.
    budget : int, optional
        As for `probabilities`, for each position.

    Returns
    -------
    Review

    Raises
    ------
    BudgetError
        A position on the way is too hard.

    Examples
    --------
    >>> game = Game.from_layout(np.array([[False, True, False]]))
    >>> _ = game.reveal(0, 1)
    >>> print(review(game))
    The game was lost, after 1 forced guess. The chance of surviving that play was 66.7%.
    The loss was bad luck, since no cell was safe. The risk of opening (0, 1) was 33.3%, and no \
cell had less.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {type(game).__name__}")
    verdicts, mistake = [], None
    for verdict, view in _judge_each(game, budget):
        verdicts.append(verdict)
        if verdict.kind in MISTAKES:
            mistake = verdict, view.copy()
    return Review(
        verdicts=tuple(verdicts),
        survival=math.prod((1 - verdict.risk for verdict in verdicts), start=1.0),
        status=game.status,
        proof=_missed_proof(*mistake, game.n_mines, budget) if mistake else None,
    )


def _judge_each(game: Game, budget: SupportsIndex | None) -> Iterator[tuple[Verdict, View]]:
    """Each verdict, with the view before its move."""
    again, protected = game._rewound()
    view, mines = again.view, again.n_mines
    chances = np.ones(view.shape)
    for move in game.moves:
        action, row, col = move
        if action == "flag" or action == "unflag":
            again.flag(row, col, action == "flag")
            continue
        cells = [(row, col)] if action == "reveal" else _around(view, move, Cell.HIDDEN)
        if protected:
            chances[row, col], protected = 0, False
        # A cell that was proved safe stays so, which spares most moves a count of their own.
        if any(map(chances.item, cells)):
            chances = probabilities(view, mines, budget=budget)
        risks = [risk for risk in map(chances.item, cells) if risk]
        risk = max(risks, default=0.0)
        if len(risks) > 1 and risk < 1:
            risk = max(risk, _risk_of_any(view, mines, cells, budget))
        least = float(chances[view > Cell.MINE].min()) if risk else 0.0
        yield Verdict(move=move, risk=risk, least_risk=least, kind=_kind(risk, least)), view
        (again.reveal if action == "reveal" else again.chord)(row, col)


def _around(view: View, move: Move, code: SupportsIndex) -> Cells:
    rows, cols = view.shape
    return [
        (row, col)
        for row in range(max(move.row - 1, 0), min(move.row + 2, rows))
        for col in range(max(move.col - 1, 0), min(move.col + 2, cols))
        if view.item(row, col) == int(code)
    ]


def _risk_of_any(view: View, mines: int, cells: Cells, budget: SupportsIndex | None) -> float:
    """One less the share of the layouts in which all the cells are safe. Only a proof gives 1."""
    cleared = view.copy()
    cleared[*zip(*cells, strict=True)] = Cell.KNOWN_SAFE
    log_share = log_count(cleared, mines, budget=budget) - log_count(view, mines, budget=budget)
    return 1.0 if log_share == -math.inf else min(-math.expm1(log_share), math.nextafter(1, 0))


def _kind(risk: float, least: float) -> Kind:
    if risk in (0, 1):
        return "blunder" if risk else "safe"
    return "guess" if least else "needless_guess"


def _missed_proof(
    verdict: Verdict, view: View, mines: int, budget: SupportsIndex | None
) -> Proof | None:
    """That a blunder opened a mine, or chorded beside a wrong flag; or else that a cell is safe."""
    move, cell = verdict.move, None
    if verdict.kind == "blunder":
        chances = probabilities(view, mines, budget=budget)
        opened = [move[1:]] if move.action == "reveal" else _around(view, move, Cell.HIDDEN)
        telling = [cell for cell in opened if chances[cell] == 1]
        telling += [cell for cell in _around(view, move, Cell.FLAG) if chances[cell] == 0]
        cell = telling[0] if telling else None
    with suppress(BudgetError):  # A proof can take more work, and the verdicts stand without it.
        return explain(view, mines, cell=cell, budget=budget)
    return None
