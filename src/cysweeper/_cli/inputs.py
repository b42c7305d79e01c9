"""The commands' inputs: sizes, legends, and files that hold a whole board or only a view."""

import io
import os
import re
import sys
from argparse import ArgumentTypeError, Namespace

import numpy as np
from numpy.typing import NDArray

from cysweeper import Cell, Game, Saved, mine_counts, view_of
from cysweeper._boards.formats import read_file, read_stream

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
SIZE_HELP = "beginner (the default), intermediate, expert, or ROWS COLS MINES"
ONLY_A_VIEW = "the file is a view, with no mines in it"

_LEGEND_PAIR = re.compile(r"(.*?)=([B0-8MEFX])(?:,|\Z)", re.DOTALL)


def parse_size(words: list[str]) -> tuple[int, int, int]:
    if not words:
        return LEVELS["beginner"]
    if len(words) == 1 and words[0] in LEVELS:
        return LEVELS[words[0]]
    try:
        rows, cols, mines = map(int, words)
    except ValueError:
        raise ValueError(f"the size must be {SIZE_HELP}, not {' '.join(words)!r}") from None
    return rows, cols, mines


def names_a_file(words: list[str]) -> bool:
    if len(words) != 1 or words[0] in LEVELS:
        return False
    return "." in words[0] or os.path.exists(words[0])


def parse_legend(text: str) -> dict[str, str]:
    """Read pairs such as ``*=E,-1=F``. A symbol may be empty, a comma or an equals sign."""
    pairs = [(found[1], found[2]) for found in _LEGEND_PAIR.finditer(text)]
    if ",".join(map("=".join, pairs)) != text or any("=" in symbol[1:] for symbol, _ in pairs):
        raise ArgumentTypeError(
            f"expected pairs such as '*=E,-1=F', whose cells are B, 1-8, M, E, F or X, not {text!r}"
        )
    # Spaces around a symbol are dropped, unless the symbol is itself a space.
    legend = {symbol.strip() or symbol: cell for symbol, cell in pairs}
    if len(legend) < len(set(pairs)):
        raise ArgumentTypeError(f"a symbol has two meanings in {text!r}")
    return legend


def read(name: str, arguments: Namespace) -> Saved:
    format, legend = arguments.format, arguments.legend
    if name != "-":
        return read_file(name, format, legend, only_one=True)[0]
    # Python leaves None for a stream that the shell has closed.
    stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
    return read_stream(stream, "standard input", "", format, legend, only_one=True)[0]


def layout_of(saved: Saved, *, trust_flags: bool = True) -> NDArray[np.bool_]:
    """The mines that the board began with. Every command counts them by this one rule.

    On a board with `M` cells, a flag has overwritten whatever was under it. It is taken for a
    mine unless the file's total or a neighbouring number leaves no room for one. A flag that is
    not trusted is a mine only if the total or a neighbouring number needs one.
    """
    board = saved.board
    mines: NDArray[np.bool_] = (board == Cell.MINE) | (board == Cell.EXPLODED)
    if Cell.FLAG not in board or Cell.MINE not in board or saved.mines == mines.sum():
        return mines
    is_open, counts = board < Cell.MINE, mine_counts(mines)
    flags = (board == Cell.FLAG) & (mine_counts(is_open & (board <= counts)) == 0)
    if not trust_flags and saved.mines is None:
        flags &= mine_counts(is_open & (board > counts)) > 0
    mines |= flags
    return mines


def why_no_layout(saved: Saved) -> str | None:
    """Why the file does not tell where all its mines are, or None if it does."""
    board, layout = saved.board, layout_of(saved)
    if Cell.MINE in board:
        if saved.mines in (None, layout.sum()):
            return None
        return f"the file's total is {saved.mines}, but its cells show {layout.sum()} mines"
    numbers_need_more = ((board < Cell.MINE) & (board > mine_counts(layout))).any()
    return ONLY_A_VIEW if numbers_need_more or (saved.mines or 0) > layout.sum() else None


def total_mines(saved: Saved, *, trust_flags: bool = True) -> int | None:
    """How many mines there are, if the file states the total or shows its mines."""
    if saved.mines is not None or Cell.MINE not in saved.board:
        return saved.mines
    return int(layout_of(saved, trust_flags=trust_flags).sum())


def resume(saved: Saved, name: str) -> Game:
    if cause := why_no_layout(saved):
        raise ValueError(f"{name}: {cause}, so it cannot be played; try cysweeper solve")
    try:
        return Game.from_layout(layout_of(saved, trust_flags=False), view=view_of(saved.board))
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
