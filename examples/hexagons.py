"""A whole game on hexagons: open what is proved safe, or else the safest cell."""

import sys

import numpy as np

from cysweeper import Clues, probabilities
from cysweeper.reference import depth_first

ROWS, COLS, MINES = 10, 16, 25


def around(cell):
    """Odd rows are shifted half a cell to the right."""
    row, col = cell
    left = col - 1 + row % 2
    cells = [(row, col - 1), (row, col + 1)]
    cells += [(other, left + step) for other in (row - 1, row + 1) for step in (0, 1)]
    return [(r, c) for r, c in cells if 0 <= r < ROWS and 0 <= c < COLS]


def play(seed):
    """Return the numbers that were opened, with -1 for hidden cells, and whether it won."""
    layout = np.zeros((ROWS, COLS), bool)
    layout.flat[1 + np.random.default_rng(seed).permutation(ROWS * COLS - 1)[:MINES]] = True
    numbers = np.full((ROWS, COLS), -1)

    def open_cell(cell):
        numbers[cell] = sum(layout[other] for other in around(cell))
        return [] if numbers[cell] else around(cell)

    while (numbers < 0).sum() > MINES:
        chances = probabilities(Clues.from_numbers(numbers, "hex"), MINES)
        risk = np.where(numbers < 0, chances, 2)
        cell = divmod(int(risk.argmin()), COLS)  # at first (0, 0), which has no mine
        if layout[cell]:
            return numbers, False
        list(depth_first(cell, open_cell))
    return numbers, True


if __name__ == "__main__":
    numbers, won = play(int(sys.argv[1]) if sys.argv[1:] else 0)
    for row, line in enumerate(numbers):
        print(" " * (row % 2) + " ".join(".123456#"[number] for number in line))
    print("Won" if won else "Lost")
