"""The commands, except `solve`. They pass arguments to the library and print its results."""

import json
import os
import sys
from argparse import Namespace
from importlib.util import find_spec
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import cysweeper
from cysweeper import BudgetError, Cell, Game, Saved
from cysweeper._boards.formats import check_save, json_lists
from cysweeper._cli import inputs, output
from cysweeper._cli.mines import UnknownMines, find_mines, resume
from cysweeper._cli.play.session import Session, opened_at


def new(arguments: Namespace) -> None:
    rows, cols, mines = inputs.parse_size(arguments.size)
    if arguments.with_start and not arguments.no_guess:
        raise ValueError("--with-start needs --no-guess: other boards have no cell to start from")
    first_click = _first_click(arguments)
    start = (rows // 2, cols // 2) if arguments.no_guess else None
    stored_start = start if arguments.with_start else None
    if name := _output_file(arguments):  # now, since the search for a board can take minutes
        if _has_suffix(name, ".mine"):
            raise ValueError(
                f"{name}: .mine holds only what a player sees, and would lose the mines"
            )
        check_save(name, (rows, cols), click=stored_start)
    layout = cysweeper.generate(
        rows,
        cols,
        mines,
        seed=arguments.seed,
        click=start,
        first_click=first_click if start else "any",
        logic=arguments.logic or "total",
    )
    board, total = cysweeper.encode(layout), mines if stored_start else None
    if name:
        cysweeper.save(name, board, mines=total, click=stored_start)
    _print_board(board, arguments, total, stored_start)
    if start:  # on standard error, so that the board can be piped
        output.tell(f"start from {output.place(start)}\n")


def reveal(arguments: Namespace) -> None:
    saved = inputs.read(arguments.file, arguments)
    try:
        layout = find_mines(saved).layout
    except UnknownMines as error:
        name = "standard input" if arguments.file == "-" else arguments.file
        raise ValueError(f"{name}: {error}, so it cannot be clicked; try cysweeper solve") from None
    # The library counts only `M`, so every other mine is one while the numbers are written.
    board, marked = saved.board, layout & (saved.board != Cell.MINE)
    marks = board[marked]
    board[marked] = Cell.MINE
    cysweeper.reveal(board, arguments.row, arguments.col)
    board[marked] = marks
    if output_name := _output_file(arguments):
        _save_position(output_name, saved, int(layout.sum()), arguments.file)
    _print_board(board, arguments)


def stats(arguments: Namespace) -> None:
    saved = inputs.read(arguments.file, arguments)
    rows, cols = saved.board.shape
    fields: dict[str, object] = {"rows": rows, "cols": cols}
    try:
        layout = find_mines(saved).layout
    except UnknownMines as error:
        fields["mines"] = "unknown" if saved.mines is None else saved.mines
        fields["3BV"] = f"unknown: {error}"
    else:
        found = cysweeper.stats(layout)
        fields |= {"mines": layout.sum(), "3BV": found.bbbv}
        fields |= {"openings": found.openings, "islands": found.islands}
        if saved.click:
            fields |= {"start": output.place(saved.click), "grade": _grade(layout, saved.click)}
    output.write_fields(fields)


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
    from cysweeper._cli.play.app import INTERRUPTED, PlayApp

    rules = {"logic": arguments.logic, "fair": arguments.fair, "animated": arguments.animate}
    app = PlayApp(Session(game, start=start, **rules))
    app.run()
    if app.return_code != 0:  # Textual has printed the cause of a crash.
        sys.exit(INTERRUPTED if app.return_code is None else app.return_code)


def _grade(layout: NDArray[np.bool_], start: tuple[int, int]) -> str:
    if layout[start]:
        return "none: the start is a mine"
    try:
        grade = cysweeper.grade(layout, start)
    except BudgetError as error:
        return f"unknown: {error}"
    times = ", ".join(f"{logic} {count}" for logic, count in grade.needed.items())
    return f"{grade.logic} (times needed: {times})" if grade.logic else "needs a guess"


def _first_game(arguments: Namespace) -> tuple[Game, tuple[int, int] | None]:
    """The game that `play` begins with, and the start cell if its file names one. It is opened."""
    if not inputs.names_a_file(arguments.size):
        size = inputs.parse_size(arguments.size)
        for flag in ("format", "legend"):
            if getattr(arguments, flag) is not None:
                raise ValueError(f"--{flag} is for a file, and none is named")
        return Game(*size, seed=arguments.seed, first_click=_first_click(arguments)), None
    (name,) = arguments.size
    if arguments.seed is not None or arguments.no_guess or arguments.logic:
        flag = "--no-guess" if arguments.no_guess else "--logic" if arguments.logic else "--seed"
        raise ValueError(f"{flag} is for a random board, and {name} already has its mines")
    saved = inputs.read(name, arguments)
    game = resume(saved, name)
    if saved.click and saved.board[saved.click] == Cell.HIDDEN:
        game = opened_at(game, saved.click)
    return game, saved.click


def _first_click(arguments: Namespace) -> Literal["no_guess", "safe"]:
    if arguments.logic and not arguments.no_guess:
        raise ValueError("--logic needs --no-guess: it says how hard a no-guess board may be")
    return "no_guess" if arguments.no_guess else "safe"


def _output_file(arguments: Namespace) -> str | None:
    if arguments.output == "":
        raise ValueError("-o needs the name of a file")
    return None if arguments.output == "-" else arguments.output


def _has_suffix(name: str, suffix: str) -> bool:
    return name.lower().endswith(suffix)


def _print_board(
    board: NDArray[np.uint8],
    arguments: Namespace,
    mines: int | None = None,
    start: tuple[int, int] | None = None,
) -> None:
    """A board that was saved is printed only with --json. Only JSON can carry a start cell."""
    is_saved = _output_file(arguments) is not None
    if arguments.json or (start and not is_saved):
        output.write(b"".join(json_lists.write(board, mines, start or ())).decode())
    elif not is_saved:
        output.write_board(board)


def _save_position(name: str, saved: Saved, total: int, source: str) -> None:
    """Save all that the format can hold. The file that was read is never replaced with less."""
    if _has_suffix(name, ".json"):
        cysweeper.save(name, saved.board, mines=saved.mines, click=saved.click)
        return
    is_view = _has_suffix(name, ".mine")
    losses = {
        "mines": is_view and Cell.MINE in saved.board,
        "start cell": saved.click,
        "total": not is_view and saved.mines is not None and Cell.FLAG in saved.board,
    }
    lost = [what for what, is_lost in losses.items() if is_lost]
    if lost and source != "-" and os.path.exists(name) and os.path.samefile(name, source):
        raise ValueError(f"{name}: it would lose its {' and '.join(lost)}; save to a .json file")
    if is_view:
        cysweeper.save(name, cysweeper.view_of(saved.board), mines=total)
    else:
        cysweeper.save(name, saved.board)
