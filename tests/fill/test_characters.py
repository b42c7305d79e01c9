"""update_board, encode, decode, and the reference."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cysweeper import Cell, Solution, decode, encode, reference, update_board
from tests import oracles


class Text(str):
    pass


def lists(picture):
    return [list(row) for row in picture.split("/")]


@pytest.mark.parametrize("function", [update_board, Solution().updateBoard, reference.update_board])
@pytest.mark.parametrize(
    ("before", "click", "after"),
    [
        ("EEEEE/EEMEE/EEEEE/EEEEE", [3, 0], "B1E1B/B1M1B/B111B/BBBBB"),
        ("B1E1B/B1M1B/B111B/BBBBB", [1, 2], "B1E1B/B1X1B/B111B/BBBBB"),
        ("EEBEE", (0, 0), "BBBEE"),
        ("XEM/EEE", np.array([0, 1]), "X1M/EEE"),
        ("EFE/EFE", (np.int8(0), np.uint64(0)), "BFE/BFE"),
        ("F5X", range(2), "F5X"),
    ],
)
def test_known_answers(function, before, click, after):
    board = lists(before)
    rows = list(board)
    assert function(board, click) is board
    assert board == lists(after)
    assert all(row is same for row, same in zip(board, rows, strict=True))


@pytest.mark.usefixtures("each_path")
@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        lambda rows: [list(map(Text, row)) for row in rows],
        lambda rows: np.array(rows, "U1"),
        lambda rows: np.array(rows, ">U1"),
        lambda rows: np.array(rows, object),
        lambda rows: np.array(rows[::-1], "U1", order="F")[::-1],
    ],
)
def test_every_kind_of_board(convert):
    random = np.random.default_rng(0)
    for shape in [(1, 300), (300, 1), (9, 9), (64, 65), (130, 270)] * 2:
        codes = oracles.random_board(random, *shape)
        click = oracles.random_click(random, codes)
        board = convert(decode(codes))
        assert np.array_equal(encode(board), codes)
        assert update_board(board, click) is board
        assert list(map(list, board)) == decode(oracles.clicked(codes, *click))


def test_only_changed_cells_are_written():
    board = [list(map(Text, "EEMEB"))]
    update_board(board, (0, 0))
    assert list(map(type, board[0])) == [str, str, Text, Text, Text]


def test_threads_on_views_of_one_object_array_drop_each_reference_once():
    def click(view):
        start.wait()
        update_board(view, (0, 0))

    hidden, start = Text("E"), threading.Barrier(2)
    spares = [hidden] * 100_000  # so that lost references fail the test and do not crash it
    before = sys.getrefcount(hidden)
    with ThreadPoolExecutor(2) as pool:
        for _ in range(100):
            board = np.array([spares[:64]] * 64, object)
            list(pool.map(click, [board, board[:]]))
            board.fill(None)
    assert sys.getrefcount(hidden) == before


def test_a_replaced_cell_has_left_an_object_array_before_it_dies():
    class Watcher(str):
        def __del__(self):
            seen.append(type(board[0, 0]))

    seen, board = [], np.array([[Watcher("E"), "M"]], object)
    update_board(board, (0, 0))
    assert seen == [str]


@pytest.mark.parametrize("kind", [list, tuple])
def test_a_row_may_be_held_elsewhere_but_not_be_two_rows(kind):
    board = kind(lists("EE/EE"))
    elsewhere = board[0]
    assert update_board(board, (0, 0))[1] == elsewhere == ["B", "B"]
    with pytest.raises(ValueError, match="rows 0 and 1 of board are the same list"):
        update_board(kind([list("EE")] * 2), (0, 0))


def test_a_small_click_does_not_read_the_whole_board():
    board = [list("EEM" + "E" * 500) for _ in range(500)]
    board[-1][-1] = None
    update_board(board, (0, 1))
    assert board[0][:2] == ["E", "2"]
    with pytest.raises(ValueError, match="row 499, col 502: None"):
        encode(board)


def test_codes_and_characters():
    names = "BLANK ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT MINE HIDDEN FLAG EXPLODED"
    codes = np.array([[getattr(Cell, name) for name in names.split()]])
    assert codes.dtype == np.uint8
    assert codes.tolist() == encode(["B12345678MEFX"]).tolist() == [list(range(13))]
    assert decode(codes) == lists("B12345678MEFX")
    assert decode(encode(np.array([[True, False]]))) == lists("ME")
    assert not np.shares_memory(encode(codes), codes)


@pytest.mark.parametrize("dtype", [None, "U1", ">U1", object])
def test_encode_takes_zero_for_a_blank_and_a_click_does_not(dtype):
    board = np.array(lists("01E/B1M"), dtype) if dtype else lists("01E/B1M")
    assert decode(encode(board)) == decode(encode(["01E", "01M"])) == lists("B1E/B1M")
    with pytest.raises(ValueError, match="row 0, col 0: .*'0'"):
        update_board(board, (0, 0))


def test_reveal_order_is_that_of_a_recursive_search():
    def visit(row, col):
        order.append((row, col))
        if counts[row, col]:
            return
        for down, right in zip(
            [-1, -1, 0, 1, 1, 1, 0, -1], [0, 1, 1, 1, 0, -1, -1, -1], strict=True
        ):
            cell = row + down, col + right
            if cell in hidden and cell not in order:
                visit(*cell)

    random = np.random.default_rng(0)
    for _ in range(50):
        codes = oracles.random_board(random, 9, 12)
        codes[4, 4] = Cell.HIDDEN
        hidden = set(map(tuple, np.argwhere(codes == Cell.HIDDEN).tolist()))
        counts, order, board = oracles.numbers(codes == Cell.MINE), [], decode(codes)
        visit(4, 4)
        assert reference.reveal_order(board, (4, 4)) == order
        assert board == decode(codes)


def test_depth_first_does_not_recurse():
    depth = 10 * sys.getrecursionlimit()
    assert list(reference.depth_first(0, lambda n: [(n + 1) % depth])) == list(range(depth))
