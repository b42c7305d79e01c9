"""Other ways to make one click, each written to be fast. The click is on a hidden cell.

All but `iterative` take a uint8 board and the row and column of a blank cell. They are made for
one shape of board, so that their buffers exist beforehand, and they use one thread.
"""

import ctypes
import functools
import os
import subprocess
from pathlib import Path

import numpy as np

from cysweeper import Cell, mine_counts

OFFSETS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def iterative(board, click):
    rows, cols = len(board), len(board[0])
    stack = [click]
    while stack:
        row, col = stack.pop()
        mines, hidden = 0, []
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols:
                cell = board[r][c]
                if cell == "E":
                    hidden.append((r, c))
                elif cell == "M":
                    mines += 1
        board[row][col] = "B12345678"[mines]
        if not mines:
            for r, c in hidden:
                board[r][c] = "B"  # a placeholder, so that no cell is pushed twice
            stack += hidden
    return board


@functools.cache
def numba_stack_of_cells():
    import numba

    @numba.njit
    def click(board, row, col):
        rows, cols = board.shape
        stack = np.empty((rows * cols, 2), np.int32)
        stack[0, 0], stack[0, 1], size = row, col, 1
        board[row, col] = 0
        while size:
            size -= 1
            row, col = stack[size, 0], stack[size, 1]
            # Unsigned indices spare Numba its test for negative ones.
            top, bottom = np.uintp(max(row - 1, 0)), np.uintp(min(row + 2, rows))
            left, right = np.uintp(max(col - 1, 0)), np.uintp(min(col + 2, cols))
            mines = 0
            for r in range(top, bottom):
                for c in range(left, right):
                    mines += board[r, c] == 9
            if mines:
                board[row, col] = mines
                continue
            for r in range(top, bottom):
                for c in range(left, right):
                    if board[r, c] == 10:
                        board[r, c] = 0
                        stack[size, 0], stack[size, 1] = r, c
                        size += 1
        return board

    click(np.full((1, 1), Cell.HIDDEN), 0, 0)  # so that no timing includes the compiler
    return click


@functools.cache
def _numba_spans():
    import numba

    @numba.njit
    def click(board, row, col, counts, state, stack):
        """`state` has a margin. It is 1 on a blank cell, and 2 once that has been reached."""
        rows, cols = board.shape
        sums, no_mines = np.zeros(cols + 2, np.uint8), np.zeros(cols, np.uint8)
        for r in range(rows):
            above = board[r - 1] if r else no_mines
            below = board[r + 1] if r + 1 < rows else no_mines
            here, count, blank = board[r], counts[r], state[r + 1]
            for c in range(cols):
                sums[c + 1] = (above[c] == 9) + (here[c] == 9) + (below[c] == 9)
            for c in range(cols):
                count[c] = sums[c] + sums[c + 1] + sums[c + 2]
            for c in range(cols):
                blank[c + 1] = (count[c] == 0) & (here[c] == 10)

        # Unsigned indices spare Numba its test for negative ones.
        flat, one, width = state.ravel(), np.uintp(1), np.uintp(cols + 2)
        stack[0], size = (row + 1) * (cols + 2) + col + 1, one
        while size:
            size -= one
            left = right = np.uintp(stack[size])
            if flat[left] != 1:
                continue
            while flat[left] == 1:
                flat[left] = 2
                left -= one
            while flat[right + one] == 1:
                right += one
                flat[right] = 2
            for start in (left - width, left + width):
                before = False
                for cell in range(start, start + right - left + one + one):
                    inside = flat[cell] == 1
                    stack[size] = cell
                    size += np.uintp(inside & ~before)
                    before = inside

        for r in range(rows):
            above, middle, below = state[r], state[r + 1], state[r + 2]
            here, count = board[r], counts[r]
            for c in range(cols + 2):
                sums[c] = above[c] | middle[c] | below[c]
            for c in range(cols):
                near = (sums[c] | sums[c + 1] | sums[c + 2]) >= 2
                old, new = here[c], count[c]
                here[c] = new if near & (old == 10) else old
        return board

    # So that no timing includes the compiler.
    one, margin = np.zeros((1, 1), np.uint8), np.zeros((3, 3), np.uint8)
    click(one + Cell.HIDDEN, 0, 0, one, margin, np.zeros(9, np.uint32))
    return click


def numba_spans(shape):
    click, (rows, cols) = _numba_spans(), shape
    counts, state = np.ones(shape, np.uint8), np.zeros((rows + 2, cols + 2), np.uint8)
    stack = np.empty(2 * state.size, np.uint32)
    return lambda board, row, col: click(board, row, col, counts, state, stack)


@functools.cache
def _word_fill():
    source = Path(__file__).with_name("word_fill.c")
    library = source.parents[1] / "build" / "word_fill.so"
    library.parent.mkdir(exist_ok=True)
    # This rival is compiled where it is timed and never shipped, so it gets its fastest flags.
    flags = "-O3", "-march=native", "-shared", "-fPIC"
    subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", library], check=True)
    click = ctypes.CDLL(str(library)).click
    click.argtypes = [ctypes.c_void_p] * 2 + [ctypes.c_long] * 4
    return click


def c_words(shape):
    click, counts = _word_fill(), np.ones(shape, np.uint8)
    return lambda board, row, col: click(board.ctypes.data, counts.ctypes.data, *shape, row, col)


def round_a_search(search):
    """Make a click out of a library's search, for an unplayed board.

    `search(counts, row, col, reached)` sets `reached` to 1 on the zeros that the click reaches.
    The counting before it and the painting after it use the fastest calls of NumPy and OpenCV.
    """

    def for_shape(shape):
        import cv2

        cv2.setNumThreads(1)
        work, counts, opened = np.ones((3, *shape), np.uint8)  # zeros would have no pages yet
        mines, columns = np.zeros((2, shape[0] + 2, shape[1]), np.uint8)
        columns, square = columns[1:-1], np.ones((3, 3), np.uint8)

        def click(board, row, col):
            np.equal(board, Cell.MINE, out=mines[1:-1].view(bool))
            np.add(np.add(mines[:-2], mines[2:], out=columns), mines[1:-1], out=columns)
            flat, sums = columns.ravel(), counts.ravel()[1:-1]
            np.add(np.add(flat[:-2], flat[2:], out=sums), flat[1:-1], out=sums)
            counts[:, 0] = columns[:, 0] + columns[:, 1]
            counts[:, -1] = columns[:, -1] + columns[:, -2]
            search(counts, row, col, work)
            cv2.dilate(work, square, opened)
            cv2.copyTo(counts, opened, board)

        return click

    return for_shape


@round_a_search
def opencv_flood(counts, row, col, reached):
    import cv2

    np.copyto(reached, counts)  # filling a copy measures faster than filling a mask
    cv2.floodFill(reached, None, (col, row), 255, 0, 0, 8)
    np.equal(reached, 255, out=reached.view(bool))


@functools.lru_cache(1)
def _labels(shape):
    """Short labels are faster, and are enough for the boards here up to a million cells."""
    return np.ones(shape, np.uint16 if shape[0] * shape[1] <= 10**6 else np.int32)


@round_a_search
def opencv_labels(counts, row, col, reached):
    import cv2

    np.equal(counts, 0, out=reached.view(bool))
    labels = _labels(counts.shape)
    kind = cv2.CV_16U if labels.itemsize == 2 else cv2.CV_32S
    cv2.connectedComponentsWithAlgorithm(reached, 8, kind, cv2.CCL_SPAGHETTI, labels)
    np.equal(labels, labels[row, col], out=reached.view(bool))


@round_a_search
def cc3d_labels(counts, row, col, reached):
    import cc3d

    blank = np.equal(counts, 0, out=reached.view(bool))
    labels = cc3d.connected_components(blank, connectivity=8, binary_image=True)
    np.equal(labels, labels[row, col], out=blank)


# fill-voids takes no seed: it floods from the board's edges, and never along a diagonal. So it
# makes the click only where that happens to be the same. It is tried in both directions.
@round_a_search
def fill_voids_by_rows(counts, row, col, reached):
    import fill_voids

    np.copyto(reached, counts)
    np.equal(fill_voids.fill(reached.T, in_place=True).T, 0, out=reached.view(bool))


@round_a_search
def fill_voids_by_columns(counts, row, col, reached):
    import cv2
    import fill_voids

    filled = fill_voids.fill(cv2.transpose(counts).T, in_place=True)
    np.equal(cv2.transpose(filled.T, reached), 0, out=reached.view(bool))


def toollib_numbers(layout):
    """ms_toollib is given the numbers, so counting them is not part of its time."""
    return np.where(layout, -1, mine_counts(layout).astype(int)).tolist()


def toollib_click(game, click):
    game.step("lc", click)
    game.step("lr", click)
    return game
