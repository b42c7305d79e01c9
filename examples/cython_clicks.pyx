"""The fill from Cython, without the GIL. Build it with `cythonize -i cython_clicks.pyx`."""

from libc.stdint cimport uint8_t

from cysweeper.capi cimport HIDDEN, reveal


def clicks_to_clear(uint8_t[:, ::1] board not None):
    """Click on every safe cell that is still hidden, in order, and count the clicks."""
    cdef Py_ssize_t rows = board.shape[0], cols = board.shape[1], row, col, clicks = 0
    with nogil:
        for row in range(rows):
            for col in range(cols):
                if board[row, col] == HIDDEN:
                    if reveal(&board[0, 0], rows, cols, board.strides[0], row, col) < 0:
                        raise MemoryError
                    clicks += 1
    return clicks
