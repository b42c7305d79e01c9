"""The fill from a Numba function."""

from ctypes import CFUNCTYPE, c_ssize_t, c_void_p

import numba
from numba.extending import get_cython_function_address

import cysweeper

# reveal(board, rows, cols, stride, row, col), as capi.pxd declares it
signature = CFUNCTYPE(c_ssize_t, c_void_p, *[c_ssize_t] * 5)
reveal = signature(get_cython_function_address("cysweeper.capi", "reveal"))
HIDDEN = cysweeper.Cell.HIDDEN


@numba.njit("intp(uint8[:, ::1])", nogil=True)
def clicks_to_clear(board):
    """Click on every safe cell that is still hidden, in order, and count the clicks."""
    rows, cols = board.shape
    clicks = 0
    for row in range(rows):
        for col in range(cols):
            if board[row, col] == HIDDEN:
                if reveal(board.ctypes.data, rows, cols, cols, row, col) < 0:
                    raise MemoryError
                clicks += 1
    return clicks


if __name__ == "__main__":
    print(clicks_to_clear(cysweeper.encode(cysweeper.generate(16, 30, 99, seed=1))), "clicks")
