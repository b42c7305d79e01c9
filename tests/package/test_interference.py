"""Other threads, hostile objects and Ctrl-C. Results may be anything; memory must stay sound."""

import contextlib
import os
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import Cell
from tests import oracles


def together(*tasks, rounds):
    def repeat(task):
        for _ in range(rounds):
            task()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(tasks)) as pool:
            list(pool.map(repeat, tasks))
    finally:
        sys.setswitchinterval(interval)


def hidden_lists(rows, cols):
    return [["E"] * cols for _ in range(rows)]


def test_threads_on_their_own_boards_get_the_right_answer():
    board = cs.encode(cs.generate(300, 300, 3000, seed=1, click=(0, 0), first_click="opening"))
    expected = oracles.clicked(board, 0, 0)

    def click():
        mine = board.copy()
        cs.reveal(mine, 0, 0)
        assert np.array_equal(mine, expected)

    together(click, click, click, rounds=100)


def test_a_shared_array():
    board = np.full((300, 300), Cell.HIDDEN)

    def read():
        with contextlib.suppress(ValueError):
            cs.constraints(board)
        cs.stats(board.view(bool))

    def click():
        assert (cs.reveal_changed(board, 150, 150) < 300).all()

    def scribble():
        board.fill(Cell.HIDDEN)
        board[::7, ::9] = Cell.MINE

    together(click, click, scribble, read, rounds=100)
    assert board.max() <= Cell.EXPLODED


def test_a_shared_game():
    game = cs.Game(200, 200, 400, first_click="opening")

    def play():
        game.reset(), game.reveal(100, 100), game.chord(100, 100), game.flag(0, 0)

    def read():
        assert (game.copy().changed < 200).all()
        pickle.dumps(game)

    together(play, play, read, rounds=200)
    game.reset(seed=1), game.reveal(0, 0)
    assert np.array_equal(
        game.layout, cs.generate(200, 200, 400, seed=1, click=(0, 0), first_click="opening")
    )


def test_a_shared_batch():
    batch, actions = cs.Batch(900, 70, 70, 300, threads=2), np.zeros(900, np.intp)

    def step():
        with contextlib.suppress(IndexError):
            batch.step(actions)

    def meddle():
        actions[-1] = 10**9
        batch.reset()
        actions[-1] = 4899

    together(step, step, meddle, lambda: batch.layouts, rounds=15)
    batch.reset(seed=1)
    assert np.array_equal(batch.step(actions), cs.Batch(900, 70, 70, 300, seed=1).step(actions))


def test_lists_resized_by_another_thread():
    board = hidden_lists(100, 100)

    def click():
        with contextlib.suppress(ValueError, IndexError, RuntimeError):
            cs.update_board(board, (50, 50))
        with contextlib.suppress(ValueError, IndexError):
            cs.encode(board)

    def resize():
        for row in board[::9]:
            row.clear()
            row.extend("E" * 100)
        del board[10:]
        board[:] = hidden_lists(100, 100)

    together(click, click, resize, rounds=300)
    assert cs.update_board(hidden_lists(1, 2), (0, 0)) == [["B", "B"]]


def test_a_shared_object_array():
    class Text(str):
        pass

    def click_on_each():
        for board in boards:
            cs.update_board(board, (0, 0))

    boards = [
        np.array([[Text("E") for _ in range(60)] for _ in range(9)], object) for _ in range(300)
    ]
    together(click_on_each, click_on_each, rounds=1)
    assert all(set(board.flat) <= {"B", "E"} and board[0, 0] == "B" for board in boards)


def test_eq_is_never_called():
    class Hostile(str):
        def __eq__(self, other):
            board.clear()
            return True

    board = [[Hostile("E"), Hostile("M")]]
    assert cs.update_board(board, (0, 0))[0][0] == "1"


@pytest.mark.parametrize("wreck", [list.clear, lambda board: board[2].clear()])
def test_lists_resized_from_index(wreck):
    class Hostile:
        def __index__(self):
            wreck(board)
            return 2

    board = hidden_lists(3, 3)
    with pytest.raises((ValueError, IndexError)):
        cs.update_board(board, (Hostile(), 2))
    board = [[0, 0], [Hostile(), 0], [1, 1]]
    with contextlib.suppress(ValueError):  # if it comes to the pair that was emptied
        assert cs.Game(3, 3, 0).reveal_many(board) == 9


def test_an_array_resized_from_index():
    class Hostile:
        def __index__(self):
            board.resize((1, 1), refcheck=False)
            return 99

    for function, cell in [(cs.reveal, Cell.HIDDEN), (lambda b, *at: cs.update_board(b, at), "E")]:
        board = np.full((100, 100), cell)
        with pytest.raises(IndexError):
            function(board, Hostile(), 99)


@pytest.mark.parametrize("shape", [(), (24,), (2, 12), (1, 2, 3, 4), (2, 0, 3)])
def test_a_stack_resized_from_index(shape):
    class Hostile:
        def __index__(self):
            views.resize(shape, refcheck=False)
            return 1

    views = np.full((2, 3, 4), Cell.HIDDEN)
    with pytest.raises(ValueError, match="view"):
        cs.probabilities(views, Hostile())


def test_a_subclass_is_not_asked_for_its_item_size():
    class Hostile(np.ndarray):
        itemsize = 4

    view, out = np.full((300, 300), Cell.HIDDEN), np.empty((10, 300, 300), np.uint8)
    cs.one_hot(view, out=out.view(Hostile))
    assert out[9].all()
    assert not out[:9].any()
    with pytest.raises(TypeError, match="U1"):
        cs.update_board(np.full((2, 2), "EE").view(Hostile), (0, 0))


def test_a_subclass_cannot_resize_a_copy_of_itself():
    class Hostile(np.ndarray):
        def __array_finalize__(self, original):
            if self.flags.owndata:
                self.resize((), refcheck=False)

    view = np.full((3, 4), Cell.HIDDEN).T
    assert np.array_equal(cs.one_hot(view.view(Hostile)), cs.one_hot(view))
    layout = np.eye(3, 4, dtype=bool).T
    assert cs.stats(layout.view(Hostile)) == cs.stats(layout)


@pytest.mark.parametrize("wreck", [list.clear, lambda board: [row.clear() for row in board]])
def test_lists_resized_when_a_replaced_cell_dies(wreck):
    class Hostile(str):
        def __del__(self):
            wreck(board)

    board = hidden_lists(100, 100)
    board[50][50] = Hostile("E")
    with pytest.raises((RuntimeError, IndexError)):
        cs.update_board(board, (0, 0))


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
def test_ctrl_c_leaves_whole_moves():
    game = cs.Game(1500, 1500, 50_000, seed=1, first_click="opening")
    batch = cs.Batch(20_000, 16, 30, 99, threads=2)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for delay in np.linspace(0.001, 0.03, 8):
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delay)
                while True:
                    game.reset(), game.reveal(0, 0)
                    batch.reset(), batch.step(np.zeros(20_000, int))
            opened = (game.view != Cell.HIDDEN).sum()
            assert opened == len(game.changed) == 1500 * 1500 - 50_000 - game.n_safe_left
            assert len(set(batch.views[:, 0, 0] == Cell.HIDDEN)) == 1
    finally:
        signal.signal(signal.SIGALRM, previous)
