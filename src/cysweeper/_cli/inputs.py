"""The commands' inputs: sizes, legends and files."""

import io
import os
import re
import sys
from argparse import ArgumentTypeError, Namespace

from cysweeper import Saved
from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats import read_file, read_stream

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
SIZE_HELP = "beginner (the default), intermediate, expert, or ROWS COLS MINES"

_LEGEND_PAIR = re.compile(rf"(.*?)=([0{CHARACTERS}])(?:,|\Z)", re.DOTALL)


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
            f"expected pairs such as '*=E,-1=F', whose cells are among {CHARACTERS}, not {text!r}"
        )
    # Spaces around a symbol are dropped, unless the symbol is itself a space.
    legend = {symbol.strip() or symbol: cell for symbol, cell in pairs}
    if len(legend) < len(set(pairs)):
        raise ArgumentTypeError(f"a symbol has two meanings in {text!r}")
    return legend


def read(name: str, arguments: Namespace) -> Saved:
    format, legend = arguments.format, arguments.legend
    if name != "-":
        return read_file(name, format, legend, one=True)[0]
    # Python leaves None for a stream that the shell has closed.
    stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
    return read_stream(stream, "standard input", "", format, legend, one=True)[0]
