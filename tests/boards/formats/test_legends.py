"""Legends, in `encode`, `decode` and the readers, and `view_of` and `loads`."""

import json
import random

import numpy as np
import pytest

from cysweeper import Cell, Game, decode, encode, load, load_all, loads, view_of
from tests.boards.formats.support import npy_bytes, short

CELLS = "B12345678MEFXKS"
CHARACTERS = [*"abcoqxz*.#?@!~_-+|0MEB\N{BOMB}\N{BLACK SQUARE}"]
WORDS = ["mine", "??", "-1", "-2", "10", "\N{WHITE LARGE SQUARE}\N{VARIATION SELECTOR-16}"]


def random_board(chance):
    shape = chance.randint(1, 6), chance.randint(1, 6)
    return np.array(chance.choices(range(15), k=shape[0] * shape[1]), np.uint8).reshape(shape)


@pytest.mark.parametrize("seed", range(4))
def test_any_board_comes_back_through_any_legend(seed):
    chance = random.Random(seed)
    for _ in range(100):
        board, separator = random_board(chance), chance.choice(["", ",", "\t", ";"])
        symbols = chance.sample(CHARACTERS + WORDS * bool(separator), 5)
        legend = dict(zip(symbols, "BMEFX", strict=True))
        rows = decode(board, legend=legend)
        spelled = {cell: symbol for symbol, cell in legend.items()}
        assert rows == [[spelled.get(CELLS[code], CELLS[code]) for code in row] for row in board]
        text = "\n".join(map(separator.join, rows))
        whole = {cell: cell for cell in "12345678KS"} | legend  # so that no number is checked
        for found in (
            encode(rows, legend=legend),
            encode(np.array(rows), legend=legend),
            loads(text, legend=whole),
            loads(json.dumps(rows), legend=whole),
            loads(npy_bytes(rows), legend=whole),
        ):
            assert np.array_equal(found, board), (text, legend)


@pytest.mark.parametrize("dtype", ["i1", "u2", ">i4", "i8", "u8", object])
def test_integers_are_codes_or_a_legends_symbols(dtype):
    board = np.arange(13, dtype=np.uint8)[None]
    for cells in (board.astype(dtype), board.astype(dtype).tolist()):
        assert np.array_equal(encode(cells), board)
        assert short(encode(cells, legend={9: "E", "10": Cell.FLAG})) == "B12345678EFFX"
        assert short(view_of(cells)) == "B12345678EEFX"


def test_numbers_in_every_kind_of_file(tmp_path):
    numbers, legend = np.array([[0, 1, -1], [0, 1, -2]]), {-1: Cell.HIDDEN, "-2": "F"}
    np.save(tmp_path / "a.npy", numbers.astype(float))
    np.savetxt(tmp_path / "b.txt", numbers)
    np.savetxt(tmp_path / "c.csv", numbers, "%d", ",")
    (tmp_path / "d.json").write_text(json.dumps({"board": numbers.tolist(), "n_mines": 1}))
    for path in tmp_path.iterdir():
        assert short(load(path, legend=legend)) == "B1E/B1F"
    assert load_all(tmp_path / "d.json", legend=legend)[0].mines == 1


@pytest.mark.parametrize(
    ("text", "keywords", "board"),
    [
        (".1x/.1x", {"legend": {".": "B", "x": "E"}}, "B1E/B1E"),
        ("1?/00", {"legend": {}}, "1E/BB"),
        ("1 e ?/* 10 E", {"legend": {}}, "1EE/MEE"),
        ("My board/2 4/owoo/ooow", {"legend": {"o": "E", "w": "F"}}, "EFEE/EEEF"),
        ("~~~/~1~", {"legend": {"~": "E"}}, "EEE/E1E"),
        ("   / * /   ", {"legend": {" ": "E"}}, "EEE/EME/EEE"),
        (",,/,1,/,,", {"legend": {"": "E"}}, "EEE/E1E/EEE"),
        ("0/0/0/0/", {"legend": {"\n": "E"}}, "B/B/B/B"),
        (",1/,,", {"legend": {",": "E"}}, "E1/EE"),
        ("  0 1/0 o o/1 o 1", {"legend": {"o": "E"}}, "EE/E1"),
        ("[[1, null]]", {"legend": {"null": "E"}}, "1E"),
        ("[[true, false]]", {"legend": {"o": "E"}}, "ME"),
        ("3x1x1/1Mo", {"legend": {"o": "E"}}, "1FE"),
        (".1?/.1x", {"legend": {"?": "F"}, "format": "minesweepr"}, "B1F/B1E"),
        ("@ 1 0", {"legend": {"@": "M"}, "format": "numbers"}, "MEE"),
    ],
)
def test_a_legend_in_text(text, keywords, board):
    assert short(loads(text.replace("/", "\n"), **keywords)) == board


def test_a_mistyped_row_in_a_legends_symbols_is_not_taken_for_a_title():
    with pytest.raises(ValueError, match="line 1: unknown character 'q'"):
        loads("owqo\nooow", legend={"o": "E", "w": "F"})


def test_the_legend_that_an_error_suggests_works():
    with pytest.raises(ValueError, match="legend=") as caught:
        loads("0 1 @")
    legend, _ = json.JSONDecoder().raw_decode(str(caught.value).partition("legend=")[2])
    assert short(loads("0 1 @", legend=legend)) == "B1E"


def test_decode_takes_the_first_symbol_and_keeps_its_type():
    board = encode(["B1EF"])
    assert decode(board, legend={-1: "E", ".": "E", 0: "B"}) == [[0, "1", -1, "F"]]
    with pytest.raises(ValueError, match="uses 'B' for M"):
        decode(board, legend={"B": "M"})


def test_rows_as_strings_keep_a_long_symbol_whole():
    assert short(encode(["-11", "0-1"], legend={-1: "E"})) == "E1/BE"


@pytest.mark.parametrize(
    ("legend", "error", "message"),
    [
        ("*=E", TypeError, "must be a dict"),
        ({1.5: "E"}, TypeError, "strings or integers"),
        ({True: "E"}, TypeError, "strings or integers"),
        ({"*": "Q"}, ValueError, "not a cell"),
        ({"*": 15}, ValueError, "not a cell"),
        ({"*": None}, ValueError, "not a cell"),
        ({-1: "E", "-1": "F"}, ValueError, "two meanings"),
    ],
)
def test_a_bad_legend(legend, error, message):
    for function, given in ((encode, ["E"]), (decode, encode(["E"])), (loads, "E")):
        with pytest.raises(error, match=message):
            function(given, legend=legend)


@pytest.mark.parametrize(
    ("cells", "error", "message"),
    [
        (np.array([[0, 266]]), ValueError, "row 0, col 1: 266"),
        (np.array([[0, -1]], np.int8), ValueError, "row 0, col 1: -1"),
        ([[0, 2**70]], ValueError, "row 0, col 1"),
        ([[0, 1.0]], ValueError, "row 0, col 1: 1.0"),
        ([[True]], ValueError, "row 0, col 0: True"),
        ([[0, [1]]], ValueError, "row 0, col 1"),
        ([[0, 1], [0]], ValueError, "ragged: row 1"),
        ([[0], 1], ValueError, "2-D"),
        ([], ValueError, "empty"),
        (np.zeros((2, 0), int), ValueError, "empty"),
        (np.zeros(2, int), ValueError, "2-D"),
        (np.zeros((2, 2)), TypeError, "float64"),
        ("EM\nEE", TypeError, "loads"),
        (None, TypeError, "NoneType"),
    ],
)
@pytest.mark.parametrize("legend", [None, {"*": "M"}])
def test_bad_cells(cells, legend, error, message):
    with pytest.raises(error, match=message):
        encode(cells, legend=legend)


def test_view_of_makes_a_new_array():
    board = encode(["1MFX"])
    assert short(view_of(board)) == "1EFX"
    assert short(view_of(board, keep_flags=False)) == "1EEX"
    assert short(board) == "1MFX"
    assert short(view_of(board == Cell.MINE)) == "EEEE"


def test_view_of_takes_a_game():
    game = Game.from_layout(encode(["EEM"]) == Cell.MINE)
    game.reveal(0, 1)
    game.flag(0, 0)
    view = view_of(game)
    assert (short(view), short(view_of(game, keep_flags=False))) == ("F1E", "E1E")
    assert not np.shares_memory(view, game.view)


def test_loads_takes_text_or_bytes():
    text = """
        0 1 .
        0 1 .
    """
    for given in (text, text.encode(), bytearray(text.encode("utf-16"))):
        assert short(loads(given)) == "B1E/B1E"
    assert short(loads(bytes([3, 1, 0, 1, 0, 0]))) == "MEE"
    with pytest.raises(TypeError, match="string or bytes, not list"):
        loads(["EM"])
    with pytest.raises(ValueError, match="line 1: unknown"):
        loads("E\ud800")
