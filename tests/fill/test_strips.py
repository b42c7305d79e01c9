"""Openings that are large enough for the fill to change from tiles to a strip."""

import functools

import numpy as np
import pytest

from cysweeper import Cell, Game, reveal, reveal_changed
from tests import oracles

pytestmark = pytest.mark.usefixtures("each_path")


def scattered(shape, density):
    mines = np.random.default_rng(shape).random(shape) < density
    mines[:4, :4] = False
    return np.where(mines, Cell.MINE, Cell.HIDDEN), (0, 0)


def with_walls():
    board, _ = scattered((260, 700), 0.03)
    board[np.random.default_rng(0).random(board.shape) < 0.1] = Cell.FLAG
    board[129:132, 349:352] = Cell.HIDDEN
    return board, (130, 350)


def maze():
    board = np.full((260, 900), Cell.HIDDEN)
    board[:-3, 3::8] = board[3:, 7::8] = Cell.MINE
    return board, (130, 449)


def corridors(seed):
    """Long straight corridors of any width, with a few gaps in their walls and a few obstacles."""
    random = np.random.default_rng(seed)
    board = np.full((random.integers(380, 640), 420), Cell.HIDDEN)
    wall, gap = random.choice([Cell.MINE, Cell.FLAG]), 3
    for i, col in enumerate(np.cumsum(random.integers(4, 9, 50))):
        board[gap * (i % 2) : len(board) - gap * (1 - i % 2), col] = wall
    for row, col in random.integers(board.shape, size=(12, 2)):
        board[row : row + 3, col : col + 3] = Cell.HIDDEN
    board[*random.integers(4, board.shape, size=(4, 2)).T] = wall
    return board, (0, 0)


def room_with_tail(rows, cols):
    """The strip is given up where the opening goes on as a thin path."""
    board = np.full((rows, cols), Cell.BLANK)
    board[:12, :700] = board[:, 0] = board[-1] = Cell.HIDDEN
    return board, (5, 5)


def room_that_widens_late(side):
    """Only its last band shows that the strip is too narrow."""
    board = np.full((400, 1400), Cell.BLANK)
    board[:, :400] = board[390:] = Cell.HIDDEN
    board[20::9, 5::11] = Cell.MINE
    return (board, (1, 1)) if side == "east" else (board[::-1, ::-1].copy(), (398, 1398))


def random_case(seed):
    random = np.random.default_rng(seed)
    board = oracles.wide_board(random)
    return board, oracles.random_click(random, board)


CASES = [
    (scattered, (249, 511), 0),
    (scattered, (248, 512), 0.01),
    (scattered, (125, 769), 0.05),
    (scattered, (373, 640), 0.08),
    (scattered, (3, 5001), 0.001),
    (with_walls,),
    (maze,),
    *[(corridors, seed) for seed in range(3)],
    (room_with_tail, 1100, 720),
    (room_with_tail, 13, 9000),
    (room_that_widens_late, "east"),
    (room_that_widens_late, "west"),
    *[(random_case, seed) for seed in range(8)],
]


@functools.cache
def solved(make, *arguments):
    board, click = make(*arguments)
    expected = oracles.clicked(board, *click)
    return board, click, expected, np.argwhere(expected != board)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0].__name__}{case[1:]}")
def test_the_result_is_the_oracles(case):
    board, click, expected, changed = solved(*case)
    counted, listed = board.copy(), board[::-1].copy()[::-1]
    assert reveal(counted, *click) == len(changed)
    assert np.array_equal(reveal_changed(listed, *click), changed)
    assert np.array_equal(counted, expected)
    assert np.array_equal(listed, expected)


def test_a_game_keeps_its_mines_hidden_and_its_flags():
    mines = scattered((300, 700), 0.04)[0] == Cell.MINE
    game = Game.from_layout(mines)
    game.flag(200, 650)
    before = game.view.copy()
    expected = oracles.clicked(before, 0, 0, mines)
    assert game.reveal(0, 0) > mines.size / 2
    assert np.array_equal(game.view, expected)
    assert np.array_equal(game.changed, np.argwhere(expected != before))
