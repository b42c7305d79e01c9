"""The flood fill from a Numba function. It needs the extra `numba`."""

import numba

import cysweeper
from cysweeper.numba import HIDDEN, reveal


@numba.njit(nogil=True)
def clicks_to_clear(board):
    """Click on every safe cell that is still hidden, in order, and count the clicks."""
    rows, cols = board.shape
    clicks = 0
    for row in range(rows):
        for col in range(cols):
            if board[row, col] == HIDDEN:
                if reveal(board, row, col) < 0:
                    raise RuntimeError("the click failed")
                clicks += 1
    return clicks


if __name__ == "__main__":
    print(clicks_to_clear(cysweeper.encode(cysweeper.generate(16, 30, 99, seed=1))), "clicks")
