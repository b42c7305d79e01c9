"""Pictures as aligned text, plain or in a terminal's colours."""

import functools
import itertools

import numpy as np

from cysweeper._boards.pictures.looks import LOOKS, Colour, Look, Looks

# The colours from 16 to 255, which terminals agree on: a cube, and then greys.
_TERMINAL_COLOURS = np.array(
    [*itertools.product((0, 95, 135, 175, 215, 255), repeat=3)]
    + [(grey,) * 3 for grey in range(8, 248, 10)]
)


def to_text(looks: Looks, note: str, *, colour: bool = False, width: int | None = None) -> str:
    """What is wider than `width` is continued below, in bands of whole columns."""
    rows, cols = looks.shape
    used = np.flatnonzero(np.bincount(looks.ravel())).tolist()
    cell_width = 1 + max(len(LOOKS[index].text) for index in used)
    cells = {index: LOOKS[index].text.rjust(cell_width) for index in used}
    if colour:
        cells = {index: coloured(cell, LOOKS[index]) for index, cell in cells.items()}
    margin = len(str(rows - 1)) + 1
    band = max((width - margin) // cell_width, 1) if width else cols
    lines: list[str] = []
    for first in range(0, cols, band):
        numbers = range(first, min(first + band, cols))
        lines += [" " * margin + line for line in _headings(numbers, cell_width)]
        for row, indices in enumerate(looks[:, first : first + band].tolist()):
            lines.append(f"{row:{margin - 1}}|" + "".join(cells[index] for index in indices))
        lines.append("")
    return "\n".join(line.rstrip() for line in [*lines[:-1], note]).rstrip()


def coloured(text: str, look: Look) -> str:
    return f"\x1b[{_style(look)}m{text}\x1b[0m"


def _headings(numbers: range, cell_width: int) -> list[str]:
    """Numbers too wide for their columns are written downwards, so expert fits 80 columns."""
    digits = len(str(numbers[-1]))
    if digits < cell_width:
        return ["".join(f"{number:{cell_width}}" for number in numbers)]
    places = zip(*(f"{number:{digits}}" for number in numbers), strict=True)
    return ["".join(digit.rjust(cell_width) for digit in place) for place in places]


@functools.cache
def _style(look: Look) -> str:
    return f"{int(look.bold)};38;5;{_nearest(look.ink)};48;5;{_nearest(look.paper)}"


def _nearest(colour: Colour) -> int:
    return 16 + int(np.square(_TERMINAL_COLOURS - colour).sum(axis=1).argmin())
