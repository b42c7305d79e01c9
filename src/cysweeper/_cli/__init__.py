"""The ``cysweeper`` command."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from cysweeper import Cell, Game, __version__, encode, generate, load, reveal, save, stats
from cysweeper._board import text_rows
from cysweeper._core.fill.click import current_path
from cysweeper._formats import format_json, format_text, read_one

_LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
_SIZE_HELP = "beginner (the default), intermediate, expert, or ROWS COLS MINES"
_FILE_HELP = "a text, .json or .mbf board; - reads standard input"
_ANSI_STYLES = {"B": "2", "1": "94", "2": "32", "3": "91", "4": "35", "E": "0"}
_ANSI_STYLES |= dict.fromkeys("5678", "36") | {"M": "1;33", "F": "1;31", "X": "1;97;41"}
_EXAMPLES = {
    "new": "expert --seed 7 -o board.txt",
    "reveal": "board.txt 8 15",
    "stats": "board.txt",
    "play": "intermediate --animate",
}
_EPILOG = "\n".join(
    [
        "examples:",
        *(f"  cysweeper {name} {example}" for name, example in _EXAMPLES.items()),
        "  cysweeper new 5 12 6 | cysweeper reveal - 0 0 --json",
        "\nCells are M (mine), E (hidden), B (blank), 1-8, X (exploded) and F (flag).",
        "Rows and columns count from 0.",
    ]
)

_Command = Callable[[argparse.Namespace], None]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Python leaves None for a stream that the shell has closed.
    sys.stdin, sys.stdout = sys.stdin or io.TextIOWrapper(io.BytesIO()), sys.stdout or io.StringIO()
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and that must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except (ValueError, IndexError, OSError, MemoryError) as error:
        cause = str(error) or "out of memory"
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        print(f"cysweeper: {cause}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cysweeper",
        description="Make, click on, measure and play Minesweeper boards.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=f"cysweeper {__version__} ({current_path()})"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: _Command, summary: str) -> argparse.ArgumentParser:
        example = f"example: cysweeper {name} {_EXAMPLES[name]}"
        sub = commands.add_parser(name, help=summary, description=summary, epilog=example)
        sub.set_defaults(run=run)
        return sub

    click = command("reveal", _reveal, "click on a board and print the result")
    click.add_argument("file", metavar="FILE", help=_FILE_HELP)
    click.add_argument("row", metavar="ROW", type=int, help="from 0, at the top")
    click.add_argument("col", metavar="COL", type=int, help="from 0, at the left")
    new = command("new", _new, "make a random board")
    new.add_argument("size", metavar="SIZE", nargs="*", help=_SIZE_HELP)
    measure = command("stats", _stats, "print a board's size, mines, 3BV, openings and islands")
    measure.add_argument("file", metavar="FILE", help=_FILE_HELP)
    play = command("play", _play, "play in the terminal")
    play.add_argument("size", metavar="BOARD", nargs="*", help=f"a file, {_SIZE_HELP}")
    play.add_argument("--animate", action="store_true", help="show openings spread cell by cell")
    for sub in (click, new):
        sub.add_argument(
            "-o", "--output", metavar="OUT", help="save to .txt, .json or .mbf instead"
        )
        sub.add_argument("--json", action="store_true", help="print JSON")
    for sub in (new, play):
        sub.add_argument("--seed", type=int, help="the same seed gives the same mines")
    return parser


def _reveal(arguments: argparse.Namespace) -> None:
    board = _read(arguments.file)
    reveal(board, arguments.row, arguments.col)
    _write(board, arguments)


def _new(arguments: argparse.Namespace) -> None:
    _write(encode(generate(*_size(arguments.size), seed=arguments.seed)), arguments)


def _stats(arguments: argparse.Namespace) -> None:
    layout = _layout(_read(arguments.file))
    found = stats(layout)
    print(f"rows: {layout.shape[0]}\ncols: {layout.shape[1]}\nmines: {layout.sum()}")
    print(f"3BV: {found.bbbv}\nopenings: {found.openings}\nislands: {found.islands}")


def _play(arguments: argparse.Namespace) -> None:
    words = arguments.size
    if (
        len(words) == 1
        and words[0] not in _LEVELS
        and ("." in words[0] or os.path.exists(words[0]))
    ):
        if arguments.seed is not None:
            raise ValueError(f"--seed is for a random board, and {words[0]} has its mines")
        game = _continue_game(load(words[0]), words[0])
    else:
        game = Game(*_size(words), seed=arguments.seed)
    if not find_spec("textual"):
        raise ValueError("play needs Textual: pip install textual (or '.[play]' in a clone)")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ValueError("play needs a terminal")
    from cysweeper._cli.play import PlayApp

    PlayApp(game, animate=arguments.animate).run()


def _size(words: list[str]) -> tuple[int, int, int]:
    if not words:
        return _LEVELS["beginner"]
    if len(words) == 1 and words[0] in _LEVELS:
        return _LEVELS[words[0]]
    try:
        rows, cols, mines = map(int, words)
    except ValueError:
        raise ValueError(f"the size must be {_SIZE_HELP}, not {' '.join(words)!r}") from None
    return rows, cols, mines


def _layout(board: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The mines that the board began with."""
    return np.isin(board, (Cell.MINE, Cell.EXPLODED))


def _continue_game(board: NDArray[np.uint8], name: str) -> Game:
    game = Game.from_layout(_layout(board))
    for row, col in np.argwhere(board == Cell.FLAG):
        game.flag(row, col)
    game.reveal_many(np.argwhere(board < Cell.MINE))
    game.reveal_many(np.argwhere(board == Cell.EXPLODED))
    if len(wrong := np.argwhere((game.view != board) & (board != Cell.MINE))):
        row, col = wrong[0]
        raise ValueError(f"{name}: no game on these mines shows what row {row}, col {col} does")
    return game


def _read(name: str) -> NDArray[np.uint8]:
    return read_one(sys.stdin.buffer, "standard input").board if name == "-" else load(name)


def _write(board: NDArray[np.uint8], arguments: argparse.Namespace) -> None:
    saved = arguments.output not in (None, "-")
    if saved:
        save(arguments.output, board)
    if arguments.json:
        sys.stdout.write(format_json(board).decode())
    elif saved:
        return
    elif (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    ):
        for row in text_rows(board):
            print(" ".join(f"\x1b[{_ANSI_STYLES[cell]}m{cell}\x1b[0m" for cell in row))
    else:
        sys.stdout.write(format_text(board).decode())
