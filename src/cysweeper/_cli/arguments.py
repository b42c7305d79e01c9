"""The commands' arguments and help."""

import argparse
from collections.abc import Callable, Sequence
from typing import NoReturn, get_args

from cysweeper import __version__
from cysweeper._boards.formats.table import FORMATS
from cysweeper._cli import commands
from cysweeper._cli.inputs import SIZE_HELP, parse_legend
from cysweeper._cli.solve import solve as run_solve
from cysweeper._core.fill.click import current_path
from cysweeper.results import Logic

_FILE_HELP = "a board in any format that is read; - is standard input"
_EXAMPLES = {
    "new": "expert --seed 7 -o board.txt",
    "reveal": "board.txt 8 15",
    "stats": "board.txt",
    "solve": "position.txt --mines 99 -o chances.svg",
    "simulate": "expert --games 10000",
    "play": "intermediate --no-guess",
}
_EPILOG = "\n".join(
    [
        "examples:",
        *(f"  cysweeper {name} {example}" for name, example in _EXAMPLES.items()),
        "  cysweeper new 5 12 6 | cysweeper reveal - 0 0 --json",
        "\nCells are M (mine), E (hidden), B (blank), 1-8, X (exploded), F (flag),",
        "K (known mine) and S (known safe). Rows and columns count from 0.",
    ]
)


class UsageError(Exception):
    """The command line cannot be understood."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog}: {message} (see --help)")


def parse(words: Sequence[str]) -> argparse.Namespace:
    # argparse would take a legend such as "-1=F" for a flag, unless it is joined to its own.
    joined: list[str] = []
    for word in words:
        if joined and len(joined[-1]) > 3 and "--legend".startswith(joined[-1]) and "=" in word:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return make_parser().parse_args(joined)


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cysweeper",
        description="Make, click on, measure, solve and play Minesweeper boards.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=f"cysweeper {__version__} ({current_path()})"
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        name = run.__name__
        example = f"example: cysweeper {name} {_EXAMPLES[name]}"
        sub = subparsers.add_parser(name, help=summary, description=summary, epilog=example)
        sub.set_defaults(run=run)
        return sub

    new = command(commands.new, "make a random board")
    reveal = command(commands.reveal, "click on a board and print the result")
    stats = command(commands.stats, "print a board's size, mines, 3BV, openings, islands and grade")
    solve = command(run_solve, "print each cell's chance of a mine, the move to make, and why")
    simulate = command(commands.simulate, "let the computer play, and print its win rate")
    play = command(commands.play, "play in the terminal")

    for sub in (reveal, stats, solve):
        sub.add_argument("file", metavar="FILE", help=_FILE_HELP)
    for sub in (new, simulate):
        sub.add_argument("size", metavar="SIZE", nargs="*", help=SIZE_HELP)

    new.add_argument(
        "--with-start", action="store_true", help="with --no-guess: store the start cell, as JSON"
    )

    reveal.add_argument("row", metavar="ROW", type=int, help="from 0, at the top")
    reveal.add_argument("col", metavar="COL", type=int, help="from 0, at the left")

    amount, flags = solve.add_mutually_exclusive_group(), solve.add_mutually_exclusive_group()
    amount.add_argument("--mines", metavar="N", type=int, help="the total, flagged or not")
    amount.add_argument(
        "--density", metavar="P", type=float, help="with no total: each cell's chance of a mine"
    )
    flags.add_argument(
        "--ignore-flags", action="store_true", help="take flags for hidden cells (the default)"
    )
    flags.add_argument("--trust-flags", action="store_true", help="take flags for known mines")
    solve.add_argument(
        "--why", metavar=("ROW", "COL"), type=int, nargs=2, help="explain this cell, not the move"
    )
    solve.add_argument("-o", "--output", metavar="OUT.svg", help="save the picture too")

    simulate.add_argument("--games", metavar="N", type=int, default=1000, help="1000 by default")
    simulate.add_argument(
        "--strategy", metavar="S", default="lookahead", help="lookahead (the default) or safest"
    )
    simulate.add_argument(
        "--first-click",
        metavar="RULE",
        default="safe",
        help="safe (the default), any, opening or no_guess",
    )
    simulate.add_argument("--threads", metavar="T", type=int, help="by default, one per processor")

    play.add_argument("size", metavar="BOARD", nargs="*", help=f"a file, {SIZE_HELP}")
    play.add_argument("--animate", action="store_true", help="show openings spread cell by cell")
    play.add_argument("--fair", action="store_true", help="a guess that is forced never loses")

    for sub in (new, simulate, play):
        sub.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same mines")
    for sub in (new, play):
        sub.add_argument("--no-guess", action="store_true", help="a board that needs no guess")
        sub.add_argument(
            "--logic",
            metavar="LEVEL",
            choices=get_args(Logic),
            help="the hardest logic that it may need: single, pairs, numbers or total (default)",
        )
    for sub in (reveal, stats, solve, play):
        sub.add_argument(
            "--format", metavar="NAME", choices=FORMATS, help=f"one of {', '.join(FORMATS)}"
        )
        sub.add_argument(
            "--legend", metavar="PAIRS", type=parse_legend, help="the file's symbols: '*=E,-1=F'"
        )
    for sub, last in ((new, ".mbf"), (reveal, ".mine")):
        sub.add_argument(
            "-o", "--output", metavar="OUT", help=f"save to .txt, .csv, .json, .npy or {last}"
        )
    for sub in (new, reveal, solve, simulate):
        sub.add_argument("--json", action="store_true", help="print JSON")
    return parser
