"""Other ways to make one click, each written to be fast. The click is on a hidden cell."""

import functools
import multiprocessing

import numpy as np

from cysweeper import Cell, mine_counts

OFFSETS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def recursive(board, click):
    """The usual answer to LeetCode 529. It needs the recursion limit raised."""
    rows, cols = len(board), len(board[0])

    def visit(row, col):
        mines = 0
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and board[r][c] == "M":
                mines += 1
        if mines:
            board[row][col] = "B12345678"[mines]
            return
        board[row][col] = "B"
        for down, right in OFFSETS:
            r, c = row + down, col + right
            if 0 <= r < rows and 0 <= c < cols and board[r][c] == "E":
                visit(r, c)

    visit(*click)
    return board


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


def opencv_pipeline(shape):
    """For a blank cell on an unplayed board. One thread, with its buffers made beforehand."""
    import cv2

    cv2.setNumThreads(1)
    work, counts, opened = np.ones((3, *shape), np.uint8)  # zeros would have no pages yet
    square = np.ones((3, 3), np.uint8)

    def click(board, row, col):
        np.equal(board, Cell.MINE, out=work.view(bool))
        cv2.boxFilter(work, -1, (3, 3), counts, normalize=False, borderType=cv2.BORDER_CONSTANT)
        np.copyto(work, counts)  # filling a copy measures faster than filling a mask
        cv2.floodFill(work, None, (col, row), 255, 0, 0, 8)
        np.equal(work, 255, out=work.view(bool))
        cv2.dilate(work, square, opened)
        cv2.copyTo(counts, opened, board)
        return board

    return click


def skimage_flood(board, row, col):
    """For a blank cell on an unplayed board. Slices sum faster than SciPy's filters."""
    from skimage.segmentation import flood

    def box_sums(cells):
        padded = np.pad(cells.view(np.uint8), 1)
        columns = padded[:-2] + padded[1:-1] + padded[2:]
        return columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:]

    counts = box_sums(board == Cell.MINE)
    np.copyto(board, counts, where=box_sums(flood(counts, (row, col))) > 0)
    return board


def toollib_numbers(layout):
    """ms_toollib is given the numbers, so counting them is not part of its time."""
    return np.where(layout, -1, mine_counts(layout).astype(int)).tolist()


def toollib_click(game, click):
    game.step("lc", click)
    game.step("lr", click)
    return game


def toollib_survives(board, click):
    """Its recursion overflows the stack on some large boards, so try in another process."""
    trial = multiprocessing.get_context("spawn").Process(target=_try_toollib, args=(board, click))
    trial.start()
    trial.join()
    return trial.exitcode == 0


def _try_toollib(board, click):
    import ms_toollib

    toollib_click(ms_toollib.MinesweeperBoard(toollib_numbers(board == Cell.MINE)), click)
