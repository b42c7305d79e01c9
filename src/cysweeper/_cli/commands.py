"""What each command does. The library keeps the rules; these pass arguments in and results out."""

import json
import os
import sys
import textwrap
import warnings
from argparse import Namespace
from importlib.util import find_spec
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import cysweeper
from cysweeper import Cell, ContradictionError, Game, Saved
from cysweeper._cli import inputs, output
from cysweeper._formats import json_lists
from cysweeper._formats.replace import replace
from cysweeper._pictures import render
from cysweeper._pictures.looks import chance_text


def new(arguments: Namespace) -> None:
    rows, cols, mines = inputs.parse_size(arguments.size)
    if arguments.with_start and not arguments.no_guess:
        raise ValueError("--with-start needs --no-guess: other boards have no cell to start from")
    start = (rows // 2, cols // 2) if arguments.no_guess else None
    layout = cysweeper.generate(
        rows, cols, mines, seed=arguments.seed, click=start, first_click=_first_click(arguments)
    )
    _deliver(cysweeper.encode(layout), mines, arguments, start if arguments.with_start else None)
    if start:
        output.tell(f"start from {_place(start)}\n")  # apart from the board, which may be piped


def reveal(arguments: Namespace) -> None:
    saved = inputs.read(arguments.file, arguments)
    if inputs.why_no_layout(saved) == inputs.ONLY_A_VIEW:
        warnings.warn(f"{inputs.ONLY_A_VIEW}, so the click meets none", stacklevel=1)
    board = saved.board.copy()
    cysweeper.reveal(board, arguments.row, arguments.col)
    _deliver(board, inputs.total_mines(saved), arguments)


def stats(arguments: Namespace) -> None:
    saved = inputs.read(arguments.file, arguments)
    rows, cols = saved.board.shape
    fields: dict[str, object] = {"rows": rows, "cols": cols}
    if cause := inputs.why_no_layout(saved):
        fields["mines"] = "unknown" if saved.mines is None else saved.mines
        fields["3BV"] = f"unknown: {cause}"
    else:
        layout = inputs.layout_of(saved)
        found = cysweeper.stats(layout)
        fields |= {"mines": layout.sum(), "3BV": found.bbbv}
        fields |= {"openings": found.openings, "islands": found.islands}
    output.write_fields(fields)


def solve(arguments: Namespace) -> None:
    if arguments.output is not None and not arguments.output.lower().endswith(".svg"):
        raise ValueError(f"{arguments.output}: the suffix must be .svg")
    saved = inputs.read(arguments.file, arguments)
    view, total = _position(saved, arguments)
    try:
        chances = _certain_cells(view) if total is None else cysweeper.probabilities(view, total)
    except ContradictionError as error:
        advice = "; if a flag may be wrong, try --ignore-flags" * bool((view == Cell.FLAG).any())
        raise ValueError(f"{error}{advice}") from None
    hidden = view == Cell.HIDDEN
    safe, mines = (np.argwhere(hidden & (chances == proved)).tolist() for proved in (0, 1))
    move = (safe[0][0], safe[0][1]) if safe else None
    if total is not None and hidden.sum() > len(mines):
        move = cysweeper.suggest(view, total)

    picture = render(view, chances)
    if arguments.output is not None:
        replace(arguments.output, [picture.svg.encode()])
    if arguments.json:
        found = {"total": total, "safe": safe, "mines": mines, "move": move, "start": saved.click}
        found["probabilities"] = None if total is None else chances.tolist()
        output.write(json.dumps(found) + "\n")
        return
    verdict = "none: no hidden cell " + ("is proved safe" if total is None else "can be safe")
    if move:
        risk = f"a guess: its chance of a mine is {chance_text(chances[move])}"
        verdict = f"{_place(move)} ({risk if chances[move] else 'safe'})"
    output.write_picture(picture)
    output.write(f"\n{_listed('safe', safe)}\n{_listed('mines', mines)}\nmove: {verdict}\n")
    if total is None:
        output.write("chances: they need the total number of mines, so pass --mines\n")
    if saved.click:
        output.write(f"start: {_place(saved.click)} (named by the file, and not opened here)\n")


def simulate(arguments: Namespace) -> None:
    rows, cols, mines = inputs.parse_size(arguments.size)
    if (games := arguments.games) < 1:
        raise ValueError(f"--games must be at least 1, not {games}")
    # Drawn here so that it can be printed, and the run repeated.
    seed = int.from_bytes(os.urandom(4)) if arguments.seed is None else arguments.seed
    threads = (os.cpu_count() or 1) if arguments.threads is None else arguments.threads
    rules = {"first_click": arguments.first_click, "strategy": arguments.strategy, "seed": seed}
    with output.progress_bar(games) as progress:
        outcomes = cysweeper.simulate(
            games, rows, cols, mines, threads=threads, progress=progress, **rules
        )
    won, guesses = int(outcomes.won.sum()), float(outcomes.guesses.mean())
    if arguments.json:
        found = {"rows": rows, "cols": cols, "mines": mines, **rules, "games": games, "won": won}
        found |= {"win_rate": outcomes.win_rate, "interval": outcomes.interval, "guesses": guesses}
        output.write(json.dumps(found) + "\n")
        return
    rate = "{:.2%} (95% interval {:.2%} to {:.2%})".format(outcomes.win_rate, *outcomes.interval)
    output.write_fields(
        {"seed": seed, "games": games, "won": won, "win rate": rate}
        | {"guesses a game": f"{guesses:.2f}"}
    )


def play(arguments: Namespace) -> None:
    game, start = _first_game(arguments)
    if not find_spec("textual"):
        raise ValueError("play needs Textual: pip install textual (or '.[play]' in a clone)")
    if not (output.is_terminal(sys.stdin) and output.is_terminal(sys.stdout)):
        raise ValueError("play needs a terminal")
    from cysweeper._cli.play import PlayApp

    PlayApp(game, animate=arguments.animate, start=start).run()


def _first_game(arguments: Namespace) -> tuple[Game, tuple[int, int] | None]:
    """A game, and the cell to start from if its file names one. That cell is opened."""
    if not inputs.names_a_file(arguments.size):
        size = inputs.parse_size(arguments.size)
        for flag in ("format", "legend"):
            if getattr(arguments, flag) is not None:
                raise ValueError(f"--{flag} is for a file, and none is named")
        return Game(*size, seed=arguments.seed, first_click=_first_click(arguments)), None
    (name,) = arguments.size
    if arguments.seed is not None or arguments.no_guess:
        flag = "--no-guess" if arguments.no_guess else "--seed"
        raise ValueError(f"{flag} is for a random board, and {name} has its mines")
    saved = inputs.read(name, arguments)
    game = inputs.resume(saved, name)
    if saved.click and saved.board[saved.click] == Cell.HIDDEN:
        game.reveal(*saved.click)
    return game, saved.click


def _first_click(arguments: Namespace) -> Literal["no_guess", "safe"]:
    return "no_guess" if arguments.no_guess else "safe"


def _position(saved: Saved, arguments: Namespace) -> tuple[NDArray[np.uint8], int | None]:
    """What a player would see of a file: the view, and the total."""
    total = arguments.mines
    if total is None:
        total = inputs.total_mines(saved, trust_flags=not arguments.ignore_flags)
    return cysweeper.view_of(saved.board, keep_flags=not arguments.ignore_flags), total


def _certain_cells(view: NDArray[np.uint8]) -> NDArray[np.float64]:
    """The chances that hold for any total: 0 or 1 where that is proved, and NaN elsewhere."""
    proved, chances = cysweeper.deduce(view), np.full(view.shape, np.nan)
    chances[tuple(proved.safe.T)], chances[tuple(proved.mines.T)] = 0, 1
    return chances


def _deliver(
    board: NDArray[np.uint8],
    mines: int | None,
    arguments: Namespace,
    start: tuple[int, int] | None = None,
) -> None:
    """Save the board, print it, or both. Only JSON can carry the cell to start from."""
    printed = arguments.output in (None, "-")
    if not printed:
        _save(arguments.output, board, mines, start)
    if arguments.json or (printed and start):
        output.write(b"".join(json_lists.write(board, mines, start)).decode())
    elif printed:
        output.write_board(board)


def _save(
    name: str, board: NDArray[np.uint8], mines: int | None, start: tuple[int, int] | None
) -> None:
    # `save` warns that 0s and 1s alone may be meant as a layout. Here they never are.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        if not name.lower().endswith(".mine"):
            cysweeper.save(name, board, mines=mines if start else None, click=start)
        elif mines is None:
            raise ValueError(f"{name}: it needs the total, which the input lacks")
        else:
            cysweeper.save(name, cysweeper.view_of(board), mines=mines, click=start)


def _place(cell: tuple[int, int]) -> str:
    return f"row {cell[0]}, col {cell[1]}"


def _listed(name: str, cells: list[list[int]]) -> str:
    places = " ".join(f"({row},{col})" for row, col in cells) or "none"
    return textwrap.fill(f"{name}: {places}", 79, subsequent_indent=" " * len(f"{name}: "))
