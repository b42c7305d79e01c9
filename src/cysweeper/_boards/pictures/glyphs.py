"""Shapes drawn with a round pen, so that pixels need no font and SVG needs no symbols from one.

A path is in SVG's notation, with absolute M, L and Q alone. It stands in a box 6 wide and 10
high, with y downwards.
"""

Glyph = tuple[tuple[float, str], ...]  # strokes: the width of the pen, and its path

WIDTH, HEIGHT = 6, 10

_MINE = ((8.4, "M3 5 L3 5"), (1.3, "M3 -1 L3 11 M-3 5 L9 5 M-1 1 L7 9 M7 1 L-1 9"))
_TICK = ((2, "M-1 5.5 L2 8.5 L7.5 1.5"),)
_FRAME = ((1.4, "M-5 -3 L11 -3 L11 13 L-5 13 L-5 -3"),)

SYMBOLS: dict[str, Glyph] = {
    "nothing": (),
    "flag": (
        (1.3, "M1 0 L1 10 M-1 10 L4 10"),
        (1.3, "M1 0 L7.5 2.6 L1 5.2"),
        (2.4, "M2 1.6 L4.4 2.6 L2 3.6"),
    ),
    "mine": _MINE,
    "tick": _TICK,
    "framed mine": _MINE + _FRAME,
    "framed tick": _TICK + _FRAME,
}

# All that pixels ever spell: numbers, chances, and the word "shrunk".
FONT = {
    "0": "M3 0 Q0 0 0 5 Q0 10 3 10 Q6 10 6 5 Q6 0 3 0",
    "1": "M1 1.8 L3.4 0 L3.4 10 M.8 10 L5.8 10",
    "2": "M.2 1.4 Q1.2 0 3 0 Q5.7 0 5.7 2.7 Q5.7 4.2 3.6 6.3 L.1 10 L6 10",
    "3": "M.4 1 Q1.4 0 3 0 Q5.6 0 5.6 2.4 Q5.6 4.7 2.4 4.7 Q6 4.7 6 7.3 Q6 10 3 10 Q1 10 0 9",
    "4": "M4.6 10 L4.6 0 L0 7 L6.3 7",
    "5": "M5.4 0 L.9 0 L.5 4.3 Q6 2.8 6 6.9 Q6 10 2.8 10 Q1 10 .1 9.2",
    "6": "M5.2 .3 Q0 -1 0 6 Q0 10 3 10 Q6 10 6 6.9 Q6 4 3.2 4 Q1 4 0 6",
    "7": "M0 0 L6 0 L2 10",
    "8": "M3 4.6 Q.4 4.2 .4 2.3 Q.4 0 3 0 Q5.6 0 5.6 2.3 Q5.6 4.2 3 4.6 "
    "Q0 5.1 0 7.4 Q0 10 3 10 Q6 10 6 7.4 Q6 5.1 3 4.6",
    "9": "M.8 9.7 Q6 11 6 4 Q6 0 3 0 Q0 0 0 3.1 Q0 6 2.8 6 Q5 6 6 4",
    "<": "M5.5 2 L.5 5 L5.5 8",
    ">": "M.5 2 L5.5 5 L.5 8",
    "h": "M.3 0 L.3 10 M.3 5 Q5.7 1 5.7 6 L5.7 10",
    "k": "M.5 0 L.5 10 M5.3 3 L.5 7.2 M2.4 5.8 L5.7 10",
    "n": "M.3 3 L.3 10 M.3 5 Q5.7 1 5.7 6 L5.7 10",
    "r": "M1 3 L1 10 M1 6 Q2.4 2.4 5.7 3.3",
    "s": "M5.2 3.4 Q.6 2.2 .6 4.8 Q.6 6 3 6.4 Q5.5 6.9 5.5 8.2 Q5.5 10.8 .5 9.6",
    "u": "M5.7 3 L5.7 10 M5.7 8 Q.3 12 .3 7 L.3 3",
}
