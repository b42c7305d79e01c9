"""Whole games from Numba, on every core, always opening the safest cell. It needs `numba`."""

import numba
import numpy as np

from cysweeper.numba import (
    HIDDEN,
    free_workspace,
    generate,
    new_workspace,
    probabilities,
    reveal_view,
)


@numba.njit(nogil=True)
def play(workspace, rows, cols, mines, seed):
    """Return 1 for a win, 0 for a loss, or a negative error code."""
    layout, view = np.empty((rows, cols), np.bool_), np.full((rows, cols), HIDDEN)
    chances, safe_left = np.empty((rows, cols)), rows * cols - mines
    row = col = 0
    code = generate(workspace, layout, mines, seed, row, col)
    while code >= 0 and safe_left and not layout[row, col]:
        code = reveal_view(view, layout, row, col)
        if code >= 0:
            safe_left -= code
            code = probabilities(workspace, view, mines, chances)
            row, col = divmod(np.where(view == HIDDEN, chances, 2.0).argmin(), cols)
    return code if code < 0 else int(safe_left == 0)


@numba.njit(parallel=True)
def play_all(games, rows, cols, mines):
    results = np.empty(games, np.intp)
    for seed in numba.prange(games):
        workspace = new_workspace()  # Threads must not share one.
        results[seed] = play(workspace, rows, cols, mines, seed)
        free_workspace(workspace)
    return results


def count_wins(games, rows, cols, mines):
    results = play_all(games, rows, cols, mines)
    if results.min() < 0:
        raise RuntimeError(f"cysweeper's error code {results.min()}")
    return results.sum()


if __name__ == "__main__":
    print(count_wins(1000, 16, 30, 99), "of 1000 expert games won")
