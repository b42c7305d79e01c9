"""Whole games from Cython, without the GIL. Build it with `cythonize -i cython_solver.pyx`."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper.capi cimport (
    FIRST_OPENING,
    HIDDEN,
    PROVED_SAFE,
    USUAL_BUDGET,
    deduce,
    free_workspace,
    generate,
    new_workspace,
    reveal_view,
)


cdef enum:
    ROWS = 16
    COLS = 30
    MINES = 99


def count_solvable(uint64_t games):
    """Of the expert layouts of the first seeds, how many logic wins from an opening at (8, 15)."""
    cdef void* workspace = new_workspace()  # if this is NULL, each call below is an error
    cdef Py_ssize_t left, wins = 0
    cdef uint64_t seed
    try:
        with nogil:
            for seed in range(games):
                left = safe_cells_left(workspace, seed)
                if left < 0:
                    raise RuntimeError(f"cysweeper's error code {left}")
                wins += left == 0
    finally:
        free_workspace(workspace)
    return wins


cdef Py_ssize_t safe_cells_left(void* workspace, uint64_t seed) noexcept nogil:
    cdef uint8_t[ROWS * COLS] layout, view, proofs
    cdef Py_ssize_t cell, opened, safe = 1, left = ROWS * COLS - MINES
    cdef Py_ssize_t code = generate(
        workspace, layout, ROWS, COLS, COLS, MINES, seed, 8, 15, FIRST_OPENING
    )
    if code:
        return code
    memset(view, HIDDEN, sizeof(view))
    memset(proofs, 0, sizeof(proofs))
    proofs[8 * COLS + 15] = PROVED_SAFE
    while safe > 0:
        for cell in range(ROWS * COLS):
            if proofs[cell] == PROVED_SAFE:
                opened = reveal_view(view, layout, ROWS, COLS, COLS, cell // COLS, cell % COLS)
                if opened < 0:
                    return opened
                left -= opened
        safe = deduce(workspace, view, ROWS, COLS, COLS, MINES, USUAL_BUDGET, proofs)
    return safe if safe < 0 else left
