"""The reveal rule on uint8 boards, on every vector path."""

import ctypes
import functools
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cysweeper import Cell, decode, encode, reference, reveal, reveal_changed, update_board
from tests import oracles
from tests.oracles import EDGE_SIZES

pytestmark = pytest.mark.usefixtures("each_path")


def check(board, click):
    expected = oracles.clicked(board, *click)
    changed = np.argwhere(expected != board)
    counted, listed = board.copy(), board.copy()
    assert reveal(counted, *click) == len(changed)
    positions = reveal_changed(listed, *click)
    assert positions.dtype == np.intp
    assert np.array_equal(positions, changed)
    assert np.array_equal(counted, expected)
    assert np.array_equal(listed, expected)


@functools.cache
def small_cases(rows, cols):
    cases = []
    for cells in itertools.product("MEB", repeat=rows * cols):
        board = ["".join(cells[row * cols : (row + 1) * cols]) for row in range(rows)]
        for click in itertools.product(range(rows), range(cols)):
            after = reference.update_board(list(map(list, board)), click)
            cases.append((board, click, "".join(map("".join, after))))
    return cases


@pytest.mark.parametrize(("rows", "cols"), list(itertools.product([1, 2, 3], repeat=2)))
def test_every_small_board(rows, cols):
    characters = bytes.maketrans(bytes(range(13)), b"B12345678MEFX")
    for board, click, expected in small_cases(rows, cols):
        array = encode(board)
        reveal(array, *click)
        assert array.tobytes().translate(characters).decode() == expected
        assert "".join(map("".join, update_board(list(map(list, board)), click))) == expected


@pytest.mark.parametrize("rows", EDGE_SIZES)
def test_sizes_round_every_edge(rows):
    random = np.random.default_rng(rows)
    for cols in EDGE_SIZES:
        board = oracles.random_board(random, rows, cols)
        check(board, oracles.random_click(random, board))


@given(st.integers(1, 70), st.integers(1, 70), st.integers(0, 2**32))
def test_reference_and_oracle_agree_with_the_fill(rows, cols, seed):
    random = np.random.default_rng(seed)
    board = oracles.random_board(random, rows, cols)
    click = oracles.random_click(random, board)
    check(board, click)
    assert reference.update_board(decode(board), click) == decode(oracles.clicked(board, *click))


@pytest.mark.parametrize("shape", [(1, 5000), (5000, 1), (5000, 2), (2, 5000)])
@pytest.mark.parametrize("place", [0, 0.4, 1])
def test_thin_boards(shape, place):
    board = np.full(shape, Cell.HIDDEN)
    board.flat[[100, 4000]] = Cell.MINE
    check(board, divmod(int(place * (board.size - 1)), shape[1]))


def test_empty_2000x2000():
    board = np.full((2000, 2000), Cell.HIDDEN)
    assert reveal(board, 1234, 567) == board.size
    assert not board.any()


@pytest.mark.parametrize("click", [(0, 0), (170, 200), (329, 399)])
def test_tiles_with_no_mines_among_others(click):
    board = np.full((330, 400), Cell.HIDDEN)
    board[[10, 100, 100, 250], [300, 130, 260, 5]] = Cell.MINE, Cell.FLAG, Cell.MINE, Cell.BLANK
    check(board, click)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("shift", [0, 1, 31])
def test_a_diagonal_crosses_the_corners_of_tiles(turns, shift):
    board = np.rot90(np.where(np.eye(200, 240, shift), Cell.HIDDEN, Cell.BLANK), turns).copy()
    for click in np.argwhere(board)[[0, 100, -1]]:
        check(board, click)


@pytest.mark.parametrize("transposed", [False, True])
def test_maze(transposed):
    board = np.full((150, 150), Cell.HIDDEN)
    board[:-3, 3::8] = board[3:, 7::8] = Cell.MINE
    check(board.T.copy() if transposed else board, (0, 0))


def test_a_lone_mine_is_counted_wherever_it_is_in_a_tile():
    for place in itertools.product([0, 1, 9, 10, 11, 61, 62, 63, 64, 65, 129], repeat=2):
        board = np.full((130, 130), Cell.HIDDEN)
        board[place] = Cell.MINE
        check(board, (5, 5))


@pytest.mark.parametrize("function", [reveal, reveal_changed])
@pytest.mark.parametrize(
    "view_of",
    [
        lambda a: a.T,
        lambda a: a[5:-5, 7:-3],
        lambda a: a[::-1],
        lambda a: a[:, ::-1],
        lambda a: a[::2, ::3],
        lambda a: a[::-2, ::-1].T,
        lambda a: a[:, 4:5],
        lambda a: a.T[::-1, 4:5],
        lambda a: a.T[4:5],
    ],
)
def test_views_change_the_callers_memory_and_no_more(view_of, function):
    random = np.random.default_rng(0)
    for _ in range(8):
        memory = oracles.random_board(random, 150, 210)
        before, expected = view_of(memory).copy(), memory.copy()
        click = oracles.random_click(random, before)
        view_of(expected)[:] = oracles.clicked(before, *click)
        changed = np.argwhere(view_of(expected) != before)
        result = function(view_of(memory), *click)
        assert np.array_equal(result, len(changed) if function is reveal else changed)
        assert np.array_equal(memory, expected)


def test_interleaved_rows_that_do_not_overlap():
    memory = np.full(8, Cell.HIDDEN)
    assert reveal(np.lib.stride_tricks.as_strided(memory, (2, 3), (3, 2)), 0, 0) == 6
    assert memory.tolist() == [0, 10, 0, 0, 0, 0, 10, 0]


def test_any_buffer():
    memory = bytearray([10, 10, 10, 9])
    assert reveal(memoryview(memory).cast("B", (1, 4)), 0, 0) == 3
    assert memory == bytes([0, 0, 1, 9])
    assert reveal((ctypes.c_uint8 * 2 * 1)((10, 10)), 0, 0) == 2


def test_unknown_codes_away_from_the_click_are_walls():
    board = np.array([[10, 10, 200, 10]], np.uint8)
    reveal(board, 0, 0)
    assert board.tolist() == [[0, 0, 200, 10]]


def test_eight_mines_round_a_cell():
    check(encode(["MMM", "MEM", "MMM"]), (1, 1))


def test_in_matches_whole_cells_of_those_that_changed():
    changed = reveal_changed(encode(["EEM"]), 0, 0)
    assert [cell in changed for cell in [(0, 0), (0, 1), (0, 2), (1, 0)]] == [1, 1, 0, 0]


@pytest.mark.parametrize("known", "KS")
def test_known_cells_are_walls_and_no_mines(known):
    for click, after in [((0, 0), f"BB{known}EM"), ((0, 2), f"EE{known}EM")]:
        board, letters = encode([f"EE{known}EM"]), [list(f"EE{known}EM")]
        reveal(board, *click)
        assert decode(board) == update_board(np.array(letters), click).tolist() == [list(after)]
        assert update_board(letters, click) == [list(after)]
