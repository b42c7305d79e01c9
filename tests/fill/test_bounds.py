"""Arrays that start or end at a protected page: one byte too far is a crash."""

import ctypes
import mmap
import os

import numpy as np
import pytest

import cysweeper as cs
from tests import oracles
from tests.package import test_capi

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs mprotect")


@pytest.fixture(params=["start", "end"])
def guarded(request):
    """Copies an array up against a page that can be neither read nor written."""
    mprotect = ctypes.CDLL(None).mprotect
    mprotect.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int

    def place(array):
        page = mmap.PAGESIZE
        inner = -(-array.nbytes // page) * page
        memory = np.frombuffer(mmap.mmap(-1, inner + 2 * page), np.uint8)
        for offset in (0, page + inner):
            assert mprotect(memory.ctypes.data + offset, page, 0) == 0
        start = page if request.param == "start" else page + inner - array.nbytes
        placed = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
        placed[...] = array
        return placed

    return place


SHAPES = [(rows, cols) for rows in (1, 3, 66) for cols in oracles.EDGE_SIZES]


@pytest.mark.usefixtures("each_path")
def test_clicks(guarded):
    for rows, cols in SHAPES:
        board = np.full((rows, cols), cs.Cell.HIDDEN)
        board[rows // 2, cols // 2] = cs.Cell.MINE
        for click in [(0, 0), (rows - 1, cols - 1)]:
            expected = oracles.clicked(board, *click)
            for function in (cs.reveal, cs.reveal_changed):
                for placed in (guarded(board), guarded(board.T).T, guarded(board[::-1])[::-1]):
                    function(placed, *click)
                    assert np.array_equal(placed, expected)
            letters = guarded(np.array(cs.decode(guarded(board))))
            assert np.array_equal(cs.encode(cs.update_board(letters, click)), expected)

            placed, view = guarded(board), guarded(np.full_like(board, cs.Cell.HIDDEN))
            layout, arguments = guarded(board == cs.Cell.MINE), (rows, cols, cols, *click)
            changed = (expected != board).sum()
            assert test_capi.reveal(placed.ctypes.data, *arguments) == changed
            assert (
                test_capi.reveal_view(view.ctypes.data, layout.ctypes.data, *arguments) == changed
            )


@pytest.mark.usefixtures("each_path")
@pytest.mark.parametrize(("rows", "cols"), [(300, 400), (249, 1023), (248, 1024), (125, 2113)])
def test_a_strip(guarded, rows, cols):
    """Clicks at both ends, so that the strip grows both ways."""
    board = np.full((rows, cols), cs.Cell.HIDDEN)
    board[5:-5:40, 5:-5:40] = cs.Cell.MINE
    expected = cs.mine_counts(board == cs.Cell.MINE)
    for step, click in [(1, (0, 0)), (-1, (rows - 1, cols - 1))]:
        placed = guarded(board[::step])[::step]
        cs.reveal(placed, *click)
        assert np.array_equal(placed, expected)


def test_everything_else_that_takes_an_array(guarded, tmp_path):
    for rows, cols in SHAPES:
        layout = cs.generate(rows, cols, rows * cols // 9, seed=0)
        assert cs.stats(guarded(layout)) == cs.stats(layout)
        assert np.array_equal(cs.mine_counts(guarded(layout)), cs.mine_counts(layout))
        assert np.array_equal(cs.encode(guarded(layout)), cs.encode(layout))
        game = cs.Game.from_layout(guarded(layout))
        assert game.reveal_many(guarded(np.argwhere(~layout)[:2]))
        found = cs.constraints(guarded(game.view))
        assert np.array_equal(found.indices, cs.constraints(game.view).indices)
        batch = cs.Batch(cols, rows, 5, 1)
        assert batch.step(guarded(np.zeros(cols, np.intp))).all()
        batch.reset(guarded(np.ones(cols, bool)))
    cs.save(tmp_path / "board.txt", guarded(game.view))
    assert np.array_equal(cs.load(tmp_path / "board.txt"), game.view)
