"""Bad input raises an error that names the cause, and changes nothing."""

import copy
import itertools
import sys

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import cysweeper as cs
from cysweeper import Batch, Game, decode, encode, generate, update_board
from tests.oracles import batch_state, game_state

WIDE = sys.maxsize > 2**32
LIMIT = rf"limit of 2\*\*{33 if WIDE else 26}"

BAD_POSITIONS = [
    ((-1, 0), IndexError, "-1"),
    ((0, -1), IndexError, "-1"),
    ((2, 0), IndexError, "outside"),
    ((0, 3), IndexError, "outside"),
    ((2**32, 0), IndexError, "4294967296"),
    ((0, 2**64), IndexError, "18446744073709551616"),
    ((-(2**64), 0), IndexError, "-18446744073709551616"),
    ((1.0, 0), TypeError, "integer"),
    ((0, np.float64(1)), TypeError, "integer"),
    ((None, 0), TypeError, "integer"),
    (("0", 0), TypeError, "integer"),
]


def hidden(rows=2, cols=3):
    return np.full((rows, cols), cs.Cell.HIDDEN)


def read_only(array):
    array.flags.writeable = False
    return array


def far_fault(row):
    """The fill has covered many tiles by the time it meets the last row."""
    return [*decode(hidden(199, 200)), row]


@pytest.mark.parametrize(("click", "error", "message"), BAD_POSITIONS)
def test_positions(click, error, message):
    array, characters, game = hidden(), decode(hidden()), Game(2, 3, 1)
    game.flag(1, 1)
    before = game_state(game)
    for call in (
        lambda: cs.reveal(array, *click),
        lambda: cs.reveal_changed(array, *click),
        lambda: update_board(characters, click),
        lambda: cs.reference.update_board(characters, click),
        lambda: generate(2, 3, 1, click=click),
        lambda: game.reveal(*click),
        lambda: game.chord(*click),
        lambda: game.flag(*click),
        lambda: game.reveal_many([(0, 0), click]),
        lambda: game.flag_many([(0, 0), click]),
        lambda: game.flag_many(np.array([(0, 0), click], object)),
    ):
        with pytest.raises(error, match=message):
            call()
    assert characters == decode(array) == decode(hidden())
    assert game_state(game) == before


def test_an_integer_too_long_to_print():
    with pytest.raises(IndexError, match="bits"):
        cs.reveal(hidden(), 10**5000, 0)


@pytest.mark.parametrize(
    ("click", "error"),
    [
        (None, TypeError),
        (0, TypeError),
        ({0, 1}, TypeError),
        ([0], ValueError),
        ((0, 0, 0), ValueError),
        (itertools.count(), ValueError),
    ],
)
def test_a_click_is_a_pair(click, error):
    with pytest.raises(error, match="click must be a .row, col. pair"):
        update_board([["E"]], click)


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        (None, TypeError, "NoneType"),
        ("EE", TypeError, "str"),
        (["EE", "EE"], TypeError, "row 0 .* str"),
        ([["E"], ("E",)], TypeError, "row 1 .* tuple"),
        (hidden(), TypeError, "uint8"),
        (np.array([["E", "MM"]]), TypeError, "U2"),
        ([], ValueError, "empty"),
        ([[]], ValueError, "empty"),
        (np.empty((0, 2), "U1"), ValueError, "empty"),
        ([1, 2], ValueError, "2-D"),
        (np.array(["E"]), ValueError, "2-D"),
        ([["E", "E"], ["E"]], ValueError, "ragged: row 1"),
        ([["E"], ["E", "E"]], ValueError, "ragged: row 1"),
        ([["E", "E"]] * 2, ValueError, "rows 0 and 1 .* same list"),
        ([["E", "m"]], ValueError, "row 0, col 1: 'm'"),
        ([["E", "MM"]], ValueError, "'MM'"),
        ([["E", ""]], ValueError, "''"),
        ([["E", "0"]], ValueError, "'0'"),
        ([["E", "\u0145"]], ValueError, "col 1"),
        ([["E", 0]], ValueError, "col 1: 0"),
        ([[["E"]]], ValueError, "unknown cell"),
        (np.array([["E", "m"]]), ValueError, "col 1: 'm'"),
        (np.array([["E", None]], object), ValueError, "col 1: None"),
        (read_only(np.array([["E"]])), ValueError, "read-only"),
        (far_fault(["E"] * 199 + ["?"]), ValueError, "row 199, col 199"),
        (far_fault(["E"] * 199), ValueError, "ragged: row 199"),
        (far_fault("E" * 200), TypeError, "row 199"),
    ],
)
def test_boards_of_characters(board, error, message):
    before = copy.deepcopy(board)
    with pytest.raises(error, match=message):
        update_board(board, (0, 0))
    assert np.array_equal(board, before) if isinstance(board, np.ndarray) else board == before


def test_one_list_as_two_distant_rows():
    board = decode(hidden(200, 3))
    board[190] = board[20]
    for call in (lambda: update_board(board, (0, 0)), lambda: encode(board)):
        with pytest.raises(ValueError, match="rows 20 and 190"):
            call()
    assert board == decode(hidden(200, 3))


@pytest.mark.parametrize("function", [cs.reveal, cs.reveal_changed])
@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        (None, TypeError, "NoneType"),
        ([[10]], TypeError, "list"),
        (hidden().astype(int), TypeError, "int"),
        (hidden().astype(np.int8), TypeError, "int8"),
        (hidden().astype(bool), TypeError, "bool"),
        (hidden()[0], ValueError, "2-D"),
        (hidden()[None], ValueError, "2-D"),
        (hidden(0, 3), ValueError, "empty"),
        (read_only(hidden()), ValueError, "read-only"),
        (as_strided(hidden(), (2, 3), (0, 1)), ValueError, "overlaps"),
        (as_strided(hidden(), (1, 3), (3, 0)), ValueError, "overlaps"),
        (as_strided(hidden(), (2, 3), (2, 1)), ValueError, "overlaps"),
        (as_strided(hidden(4, 4), (3, 4), (3, 2)), ValueError, "overlaps"),
        (np.array([[69, 10]], np.uint8), ValueError, "row 0, col 0: 69"),
        (np.array([[10, 69]], np.uint8)[:, ::-1], ValueError, "row 0, col 0: 69"),
    ],
)
def test_arrays(function, board, error, message):
    before = copy.deepcopy(board)
    with pytest.raises(error, match=message):
        function(board, 0, 0)
    assert np.array_equal(board, before)


@pytest.mark.parametrize("function", [cs.mine_counts, cs.stats, Game.from_layout])
@pytest.mark.parametrize(
    ("layout", "error"),
    [
        (None, TypeError),
        (hidden(), TypeError),
        (np.zeros((2, 2), int), TypeError),
        (np.zeros(3, bool), ValueError),
        (np.zeros((3, 0), bool), ValueError),
    ],
)
def test_layouts(function, layout, error):
    with pytest.raises(error, match="layout"):
        function(layout)


@pytest.mark.parametrize("function", [decode, encode, cs.constraints])
def test_every_code_is_checked(function):
    with pytest.raises(ValueError, match="row 1, col 0: 69"):
        function(np.array([[0, 0], [69, 0]], np.uint8))
    with pytest.raises(TypeError, match="float16"):
        function(np.zeros((2, 2), np.float16))


@pytest.mark.parametrize(
    ("given", "call"),
    [(np.zeros((2, 2), int), "view_of"), (["1E"], "view_of"), ("1E\nEE", "loads")],
)
@pytest.mark.parametrize(
    "function", [cs.constraints, cs.deduce, lambda view: cs.probabilities(view, 1)]
)
def test_a_view_of_another_type_names_the_call_that_converts_it(function, given, call):
    with pytest.raises(TypeError, match=f"cysweeper.{call}"):
        function(given)


def test_constraints_refuse_a_board():
    with pytest.raises(ValueError, match="MINE at row 0, col 1"):
        cs.constraints(encode(["EM"]))


@pytest.mark.parametrize("make", [generate, Game, lambda *size, **more: Batch(1, *size, **more)])
@pytest.mark.parametrize(
    ("size", "options", "error", "message"),
    [
        ((2.0, 3, 1), {}, TypeError, "rows"),
        ((2, 3, 1.5), {}, TypeError, "mines"),
        ((2, 3, 1), {"seed": 1.0}, TypeError, "seed"),
        ((0, 3, 0), {}, ValueError, "rows"),
        ((2, -3, 0), {}, ValueError, "-3"),
        ((2, 3, -1), {}, ValueError, "mines is -1"),
        ((2, 3, 7), {}, ValueError, "mines is 7"),
        ((2, 3, 2**64), {}, ValueError, "mines"),
        ((2, 3, 1), {"seed": -1}, ValueError, "seed"),
        ((2, 3, 1), {"seed": 2**64}, ValueError, "seed"),
        ((2, 3, 1), {"first_click": "lucky"}, ValueError, "lucky"),
        ((2**17, 2**16 + 1, 0), {}, ValueError, LIMIT),
        ((2**32, 2**32, 0), {}, ValueError, LIMIT),
        ((2**70, 1, 0), {}, ValueError, LIMIT),
    ],
)
def test_sizes_and_seeds(make, size, options, error, message):
    with pytest.raises(error, match=message):
        make(*size, **options)


def test_a_layout_over_the_limit_is_refused_before_it_is_copied():
    with pytest.raises(ValueError, match=LIMIT):
        Game.from_layout(np.broadcast_to(False, (2**25, 2**25) if WIDE else (2**15, 2**15)))
    with pytest.raises(ValueError, match=LIMIT):
        Batch.from_layouts(np.broadcast_to(False, (2**25 if WIDE else 64, 2**12, 2**12)))


@pytest.mark.parametrize("method", [Game.reveal_many, Game.flag_many])
@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        ([(0, 0), (0, 2)], IndexError, r"cells\[1\]: row 0, col 2"),
        ([(0, 0)] * 9000 + [(0, 2)], IndexError, r"cells\[9000\]: row 0, col 2"),
        (np.array([(0, 0), (-1, 0)], np.int8), IndexError, r"cells\[1\]: row -1, col 0"),
        (np.array([(0, 0), (0, 2**64 - 1)], np.uint64), IndexError, str(2**64 - 1)),
        (np.ma.masked_equal([(0, 0), (0, 1)], 1), TypeError, r"cells\[1\]"),
        (np.zeros((2, 2)), TypeError, "integer"),
        (np.zeros((2, 2), bool), TypeError, "mask"),
        (np.zeros((2, 3), int), ValueError, "pair"),
        (np.zeros(2, int), TypeError, "pair"),
        (np.array(0), TypeError, "pairs"),
        (None, TypeError, "NoneType"),
    ],
)
def test_many_positions(method, cells, error, message):
    game = Game(2, 2, 0)
    with pytest.raises(error, match=message):
        method(game, cells)
    assert np.array_equal(game.view, hidden(2, 2))


@pytest.mark.parametrize(
    ("view", "error", "message"),
    [
        (encode(["E2E"]), ValueError, "2 at row 0, col 1, where the layout has the number 1"),
        (encode(["EE1"]), ValueError, "1 at row 0, col 2, where the layout has a mine"),
        (encode(["XEE"]), ValueError, "EXPLODED at row 0, col 0"),
        (encode(["EEM"]), ValueError, "MINE at row 0, col 2"),
        (np.array([[10, 69, 10]], np.uint8), ValueError, "unknown cell at row 0, col 1: 69"),
        (hidden(3, 1), ValueError, r"shape \(1, 3\), not \(3, 1\)"),
        (hidden(1, 3).astype(int), TypeError, "uint8"),
        ([["E"] * 3], TypeError, "list"),
    ],
)
def test_a_view_must_agree_with_its_layout(view, error, message):
    with pytest.raises(error, match=message):
        Game.from_layout(np.array([[False, False, True]]), view=view)


def test_mines_must_fit_round_the_first_click():
    with pytest.raises(ValueError, match="room for 3"):
        Game(2, 2, 4)
    with pytest.raises(ValueError, match="room for 7"):
        Game(4, 4, 8, first_click="opening")
    with pytest.raises(ValueError, match="room for 12"):
        generate(4, 4, 13, click=(0, 0), first_click="opening")
    with pytest.raises(ValueError, match="needs a click"):
        generate(4, 4, 1, first_click="opening")


@pytest.mark.parametrize(
    ("n", "threads", "error"),
    [(-1, 1, ValueError), (2**33, 1, ValueError), (1, 0, ValueError), (1.0, 1, TypeError)],
)
def test_batch_sizes(n, threads, error):
    with pytest.raises(error):
        Batch(n, 2, 3, 1, threads=threads)


@pytest.mark.parametrize(
    ("method", "argument", "error", "message"),
    [
        ("step", [0, 6], IndexError, r"actions\[1\] is 6"),
        ("step", [0, -2], IndexError, "-2"),
        ("step", [0, 2**70], IndexError, str(2**70)),
        ("step", [-1, 2**63], IndexError, str(2**63)),
        ("step", np.array([0, 2**64 - 1], np.uint64), IndexError, str(2**64 - 1)),
        ("step", np.array([0, 2**64 - 1], np.ulonglong), IndexError, str(2**64 - 1)),
        ("step", [0, 1.0], TypeError, "1.0"),
        ("step", np.zeros(2), TypeError, "float64"),
        ("step", [True, False], TypeError, "bool"),
        ("step", None, TypeError, "None"),
        ("step", [0], ValueError, "shape"),
        ("step", 0, ValueError, "shape"),
        ("step", [[0, 1]], ValueError, "shape"),
        ("reset", [1, 0], TypeError, "bool"),
        ("reset", [True], ValueError, "shape"),
        ("take", [0, 2], IndexError, r"indices\[1\] is 2"),
        ("take", [-1], IndexError, r"indices\[0\] is -1"),
        ("take", [2**70], IndexError, str(2**70)),
        ("take", [True, False], TypeError, "bool"),
        ("take", [0.0], TypeError, "0.0"),
        ("take", 0, ValueError, "shape"),
        ("take", [[0]], ValueError, "shape"),
        ("game", 2, IndexError, "slot 2"),
        ("game", -1, IndexError, "slot -1"),
        ("game", 1.0, TypeError, "integer"),
    ],
)
def test_batch_moves(method, argument, error, message):
    batch = Batch(2, 2, 3, 1)
    batch.step([-1, 0])
    before = batch_state(batch)
    with pytest.raises(error, match=message):
        getattr(batch, method)(argument)
    assert batch_state(batch) == before


NO_MINES = np.zeros((2, 3), bool)


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ({"seeds": [0, -1]}, ValueError, "slot 1: seed .* -1"),
        ({"seeds": np.array([0, -1], np.int8)}, ValueError, "slot 1: seed .*-1"),
        ({"seeds": [0, 2**64]}, ValueError, "slot 1: seed"),
        ({"seeds": [0, 1.0]}, TypeError, "slot 1: seed"),
        ({"seeds": np.zeros(2)}, TypeError, "slot 0: seed"),
        ({"seeds": [0]}, ValueError, "seeds must have shape"),
        ({"seeds": range(sys.maxsize)}, ValueError, "seeds must have shape"),
        ({"seeds": 0}, TypeError, "each slot"),
        ({"seeds": [0, 1], "seed": 0}, ValueError, "not both"),
        ({"mines": 7}, ValueError, "mines is 7"),
        ({"mines": 1.0}, TypeError, "integer"),
        ({"mines": [5, 6]}, ValueError, "slot 1: mines is 6.* room for 5"),
        ({"mines": np.array([5, 6])}, ValueError, "slot 1: mines is 6"),
        ({"mines": np.array([5, -1])}, ValueError, "slot 1: mines is .*-1"),
        ({"mines": np.array([0, 2**64 - 1], np.uint64)}, ValueError, "slot 1: mines"),
        ({"mines": [1, 2**70]}, ValueError, f"slot 1: mines is {2**70}"),
        ({"mines": [1, 1.5]}, TypeError, "slot 1: mines"),
        ({"mines": np.ones(2, bool)}, TypeError, "slot 0: mines"),
        ({"mines": np.ones((2, 1), int)}, ValueError, "mines must have shape"),
        ({"mines": 0, "layouts": [NO_MINES] * 2}, ValueError, "not both"),
        ({"layouts": NO_MINES}, ValueError, r"shape \(2, 2, 3\)"),
        ({"layouts": np.zeros((2, 2, 3), int)}, TypeError, "bool"),
        ({"layouts": [NO_MINES]}, ValueError, "layouts must have shape"),
        ({"layouts": [NO_MINES, NO_MINES.T]}, ValueError, r"slot 1: .*\(3, 2\)"),
        ({"layouts": [NO_MINES, hidden()]}, TypeError, "slot 1: .*bool"),
        ({"seeds": [1, 2], "layouts": [NO_MINES, None]}, TypeError, "slot 1: .*NoneType"),
    ],
)
def test_batch_resets(given, error, message):
    batch = Batch(2, 2, 3, 1)
    batch.step([0, 0])
    before = batch_state(batch)
    with pytest.raises(error, match=message):
        batch.reset(**given)
    assert batch_state(batch) == before
    assert batch.n_mines.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("layouts", "error", "message"),
    [
        (None, TypeError, "NoneType"),
        (hidden()[None], TypeError, "uint8"),
        (NO_MINES, ValueError, r"\(n, rows, cols\)"),
        (np.zeros((2, 0, 3), bool), ValueError, "at least 1"),
        ([], ValueError, "empty"),
        ([NO_MINES, NO_MINES.T], ValueError, "slot 1"),
    ],
)
def test_stacks_of_layouts(layouts, error, message):
    with pytest.raises(error, match=message):
        Batch.from_layouts(layouts)


@pytest.mark.parametrize(
    ("owner", "state"), [(Game(2, 3, 1), game_state), (Batch(2, 2, 3, 1), batch_state)]
)
def test_a_bad_seed_resets_nothing(owner, state):
    before = state(owner)
    with pytest.raises(ValueError, match="seed"):
        owner.reset(seed=-1)
    assert state(owner) == before
