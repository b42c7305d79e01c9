"""Whole games from a Numba function, which always opens the safest cell."""

from ctypes import CFUNCTYPE, c_int, c_int64, c_ssize_t, c_uint64, c_void_p

import numba
import numpy as np
from numba.extending import get_cython_function_address

import cysweeper


def c_function(name, result, *arguments):
    return CFUNCTYPE(result, *arguments)(get_cython_function_address("cysweeper.capi", name))


# As capi.pxd declares them. Each grid is a pointer, and then rows, cols and stride.
GRID = c_void_p, c_ssize_t, c_ssize_t, c_ssize_t
CLICK = c_ssize_t, c_ssize_t
new_workspace = c_function("new_workspace", c_void_p)
free_workspace = c_function("free_workspace", None, c_void_p)
generate = c_function("generate", c_ssize_t, c_void_p, *GRID, c_ssize_t, c_uint64, *CLICK, c_int)
reveal_view = c_function("reveal_view", c_ssize_t, c_void_p, *GRID, *CLICK)
probabilities = c_function(
    "probabilities", c_ssize_t, c_void_p, *GRID, c_ssize_t, c_int64, c_void_p
)
HIDDEN, FIRST_SAFE, USUAL_BUDGET = cysweeper.Cell.HIDDEN, 1, -1


@numba.njit(nogil=True)
def play(work, rows, cols, mines, seed):
    """1 for a win, 0 for a loss, or a negative error code."""
    layout, view = np.empty(rows * cols, np.uint8), np.full(rows * cols, HIDDEN)
    chances, left, cell = np.empty(rows * cols), rows * cols - mines, 0
    code = generate(work, layout.ctypes.data, rows, cols, cols, mines, seed, 0, 0, FIRST_SAFE)
    while code >= 0 and left and not layout[cell]:
        row, col = divmod(cell, cols)
        code = reveal_view(view.ctypes.data, layout.ctypes.data, rows, cols, cols, row, col)
        if code >= 0:
            left -= code
            code = probabilities(
                work, view.ctypes.data, rows, cols, cols, mines, USUAL_BUDGET, chances.ctypes.data
            )
            cell = np.where(view == HIDDEN, chances, 2.0).argmin()
    return code if code < 0 else int(left == 0)


def count_wins(games, rows, cols, mines):
    work = new_workspace()
    try:
        results = [play(work or 0, rows, cols, mines, seed) for seed in range(games)]
    finally:
        free_workspace(work)
    if min(results) < 0:
        raise RuntimeError(f"cysweeper's error code {min(results)}")
    return sum(results)


if __name__ == "__main__":
    print(count_wins(1000, 16, 30, 99), "of 1000 expert games won")
