"""How a cell looks: the one description that text, SVG, pixels and the terminal game draw.

Pictures have a dark background of their own, so they look the same on light and dark pages.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import Cell
from cysweeper.proofs import Proof

Colour = tuple[int, int, int]
Looks = NDArray[np.uint8]  # for each cell, an index into LOOKS


class Look(NamedTuple):
    text: str  # ASCII, so that any terminal or file takes it
    brief: str  # two columns, for the terminal game
    ink: Colour
    paper: Colour
    bold: bool = True
    glyph: str = ""  # what SVG and pixels draw in the place of the text; see `glyphs`


def _colour(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


GROUND, CAPTION = _colour("16181d"), _colour("9aa3b5")
_OPEN, _COVERED = _colour("23272f"), _colour("4b5363")
_BLACK, _WHITE = _colour("000000"), _colour("ffffff")
_NUMBER_INKS = ("61afef", "98c379", "ef6b73", "c678dd", "d19a66", "56b6c2", "ffffff", "abb2bf")
# The colours of chances, by percent. They get steadily darker, so hue is not needed to rank them.
_SCALE = {0: "d5ecfa", 20: "d9cfae", 50: "ec9a4a", 75: "cf5a32", 100: "9c2433"}


def _chance(percent: float, text: str, brief: str) -> Look:
    channels = zip(*map(_colour, _SCALE.values()), strict=True)
    red, green, blue = (round(np.interp(percent, list(_SCALE), each)) for each in channels)
    return Look(text, brief, _BLACK if percent < 80 else _WHITE, (red, green, blue), bold=False)


_CODE_LOOKS = (
    Look(" ", "  ", CAPTION, _OPEN, bold=False, glyph="nothing"),
    *(Look(f"{n}", f"{n} ", _colour(ink), _OPEN) for n, ink in enumerate(_NUMBER_INKS, 1)),
    Look("*", "* ", _BLACK, _colour("aab2c0"), glyph="mine"),
    Look(".", "· ", _colour("c3cad6"), _COVERED, bold=False, glyph="nothing"),
    Look("F", "F ", _WHITE, _colour("8a3a46"), glyph="flag"),
    Look("X", "X ", _BLACK, _colour("ff5555"), glyph="mine"),
    Look("K", "K ", _colour("ff9aa2"), _OPEN, glyph="mine"),
    Look("S", "S ", _colour("8fc7b8"), _OPEN, glyph="tick"),
)
_PROOF_LOOKS = (
    # The numbers that a proof uses; the safe cells and mines on the way; the cell that it is about.
    *(Look(f"[{n}]", f"{n}<", _BLACK, _colour("ffd75f")) for n in range(9)),
    Look("s", "s ", _BLACK, _colour("8fc7b8"), glyph="tick"),
    Look("m", "m ", _BLACK, _colour("d9959c"), glyph="mine"),
    Look("(S)", "ok", _BLACK, _colour("5cffe0"), glyph="framed tick"),
    Look("(M)", "!!", _WHITE, _colour("c2183f"), glyph="framed mine"),
)
# Exactly 0 and 1 have colours outside the scale, and no other chance is rounded to them.
_CHANCE_LOOKS = (
    Look("0%", "ok", _BLACK, _colour("5cffe0")),
    _chance(0, "<1%", "<1"),
    *(_chance(percent, f"{percent}%", f"{percent:02}") for percent in range(1, 100)),
    _chance(100, ">99%", "99"),
    Look("100%", "!!", _WHITE, _colour("640a22")),
)
LOOKS = _CODE_LOOKS + _PROOF_LOOKS + _CHANCE_LOOKS  # a cell's code is the index of its look
_USED, _DECIDED, _GOAL = (len(_CODE_LOOKS) + n for n in (0, 9, 11))  # where each kind begins
PROVED_SAFE = len(_CODE_LOOKS) + len(_PROOF_LOOKS)  # the first look of a chance
WRONG_FLAG = Look("x", "x ", _colour("ef6b73"), _OPEN, bold=False)  # at the end of a terminal game


def _chance_looks(chances: NDArray[np.floating]) -> Looks:
    """The look of each probability from 0 to 1."""
    percent = np.rint(chances.astype(np.float64) * 100)
    steps = np.select(
        [chances == 0, chances == 1, chances < 0.01, chances > 0.99], [0, 102, 1, 101], percent + 1
    )
    return np.asarray(PROVED_SAFE + steps, np.uint8)


def chance_text(chance: float) -> str:
    return LOOKS[int(_chance_looks(np.array(chance)))].text


def with_proof(board: NDArray[np.uint8], proof: Proof) -> Looks:
    """A new array, which `cell_looks` takes as a board. A decided cell that is open stays so."""
    if not isinstance(proof, Proof):
        raise TypeError(f"proof must be a Proof, not {type(proof).__name__}")
    rows, cols = board.shape
    looks = board.copy()
    for step in proof.steps:
        for row, col in (*step.numbers, *step.safe, *step.mines):
            if not (0 <= row < rows and 0 <= col < cols):
                raise ValueError(
                    f"the proof has row {row}, col {col}, which is outside the {rows}x{cols} grid"
                )
        for row, col in step.numbers:
            if board[row, col] >= Cell.MINE:
                raise ValueError(f"the proof uses row {row}, col {col}, which is not open")
            looks[row, col] = _USED + board[row, col]
        for is_mine, cells in enumerate((step.safe, step.mines)):
            for row, col in cells:
                if board[row, col] in (Cell.HIDDEN, Cell.FLAG, Cell.MINE):
                    looks[row, col] = (_GOAL if (row, col) == proof.cell else _DECIDED) + is_mine
    return looks


def cell_looks(board: NDArray[np.uint8], chances: NDArray[np.floating] | None) -> Looks:
    """A new array. A hidden or flagged cell takes the look of its chance, unless that is NaN."""
    looks = board.copy()
    if chances is not None:
        coloured = ((board == Cell.HIDDEN) | (board == Cell.FLAG)) & ~np.isnan(chances)
        looks[coloured] = _chance_looks(chances[coloured])
    return looks
