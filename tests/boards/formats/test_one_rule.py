"""A file loads if just one reading of it is a possible board, and is otherwise refused."""

import contextlib
import json
import random
from collections import Counter

import numpy as np
import pytest

from cysweeper import Cell, Game, encode, generate, load_all, loads, render, save, view_of
from tests import oracles
from tests.boards.formats.support import npy_bytes, short

SYMBOLS = {
    "E": [".", "?", "#", "-", "_", "x", "X", "*", "H", "U", "o", "-1", "9", "nan", "E", "■", "10"],
    "B": ["0", "0", "0", ".", "-", "_", "B", "o"],
    "F": ["F", "F", "*", "M", "!", "P", "-2", "x"],
    "M": ["*", "*", "M", "x", "X", "-1", "9", "#", "B", "@", "1"],
}


def position(chance):
    """A layout, a view, or a board that shows both."""
    rows, cols = chance.randint(3, 12), chance.randint(3, 12)
    layout = generate(rows, cols, 1 + rows * cols // 7, seed=chance.getrandbits(32))
    game, kind = Game.from_layout(layout), chance.choice(["layout", "view", "view", "board"])
    safe, mines = np.argwhere(~layout).tolist(), np.argwhere(layout).tolist()
    game.reveal_many(chance.choices(safe, k=chance.randint(1, 4) * (kind != "layout")))
    game.flag_many(chance.choices(mines, k=chance.randint(0, 2) * (kind == "view")))
    return game.view if kind == "view" else np.where(layout, Cell.MINE, game.view)


def written(board, spelling, chance):
    cells = [[spelling.get(cell, cell) for cell in row] for row in short(board).split("/")]
    (rows, cols), lines = board.shape, []
    between = chance.choice(
        [" ", ",", "\t", ";"] + [""] * 2 * (max(map(len, spelling.values())) < 2)
    )
    labels = chance.choice(["", "", "", "rows", "cols", "rows cols"] if between else [""])
    start, alphabet = chance.randint(0, 1), chance.choice([range(99), "@ABCDEFGHIJKLM"[1:]])
    if "cols" in labels:
        heading = [*map(str, alphabet[start * (alphabet[0] == 0) :][:cols])]
        lines.append(between.join([""] * ("rows" in labels) + heading))
    for label, row in enumerate(cells, start):
        lines.append(between.join([str(label)] * ("rows" in labels) + row))
    size = chance.choice(["", "", "", f"{rows} {cols}\n", f"{rows}x{cols}\n", f"{rows}\n{cols}\n"])
    return chance.choice(["", "", "My board\n", "# a note\n"]) + size + "\n".join(lines) + "\n"


def is_possible(board):
    """The rule, in a form that shares no code with the reader."""
    sure = oracles.numbers(np.isin(board, [Cell.MINE, Cell.EXPLODED]))
    covers = [Cell.FLAG] if Cell.MINE in board else [Cell.FLAG, Cell.HIDDEN]
    room = sure + oracles.numbers(np.isin(board, covers))
    fits = (board >= Cell.MINE) | (sure <= board) & (board <= room)
    return fits.all() and (board == Cell.EXPLODED).sum() < 2


def foreign_files(count, seed):
    """Each has its board, its whole legend, and the part of that which the user passes."""
    chance = random.Random(seed)
    while count:
        board = position(chance)
        spelling = {cell: chance.choice(SYMBOLS[cell]) for cell in SYMBOLS if cell in short(board)}
        whole = {symbol: cell for cell, symbol in spelling.items()}
        if (
            spelling
            and len(whole) == len(spelling)
            and not whole.keys() & (set(short(board)) - set("EBFM"))
        ):
            part = dict(chance.sample([*whole.items()], chance.choice([0, 0, 1]))) or None
            yield written(board, spelling, chance), board, whole, part
            count -= 1


def outcomes(count, seed=0):
    found = Counter()
    for text, board, whole, part in foreign_files(count, seed):
        with contextlib.suppress(ValueError):
            assert np.array_equal(loads(text, legend=whole), board), (text, whole)
            found["right with the whole legend"] += 1
        try:
            loaded = loads(text, legend=part)
        except ValueError:
            found["refused"] += 1
        else:
            if short(loaded).replace("/", "\n") not in text.replace(",", ""):  # as `save` writes it
                assert loaded.shape == board.shape, (text, part)
                assert is_possible(loaded), (text, part)
            found["right" if np.array_equal(loaded, board) else "another board"] += 1
    return found


def test_foreign_spellings_load_rightly_or_are_refused():
    """Where a symbol's usual meaning gives a possible board too, no rule can tell."""
    found = outcomes(600)
    assert found["right with the whole legend"] > 590
    assert found["right"] > 100
    assert found["another board"] < 30


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".npy", ".mine"])
def test_what_save_writes_loads_back_whether_possible_or_not(tmp_path, suffix):
    chance, path = random.Random(suffix), tmp_path / f"board{suffix}"
    for _ in range(300):
        cells = chance.sample("B12345678EF" + "MXKS" * (suffix != ".mine"), chance.randint(1, 4))
        cols = chance.randint(1, 4)
        rows = ["".join(chance.choices(cells, k=cols)) for _ in range(chance.randint(1, 4))]
        save(path, rows, mines=1 if suffix == ".mine" else None)
        assert [short(saved.board) for saved in load_all(path)] == ["/".join(rows)]
        if suffix != ".npy":
            text = path.read_text().replace("\n", chance.choice(["\r\n", "\r"]))
            assert short(loads(text.encode(chance.choice(["utf-16", "utf-8-sig"])))) == "/".join(
                rows
            )


@pytest.mark.parametrize("size", [(1, 1, 0), (1, 12, 2), (9, 9, 10), (16, 30, 99), (12, 100, 99)])
def test_a_printed_game_gives_its_view(size):
    chance = random.Random(0)
    for seed in range(20):
        game = Game(*size, seed=seed)
        for _ in range(seed // 3):
            chance.choice([game.reveal, game.reveal, game.flag])(*map(chance.randrange, size[:2]))
        assert np.array_equal(loads(str(game)), game.view)


def test_a_picture_with_chances_or_of_a_part_is_refused():
    view = encode(["1EE", "EEE"])
    for picture in (
        render(view, np.full((2, 3), 0.5)),
        render(view_of(np.zeros((300, 300), bool))),
    ):
        with pytest.raises(ValueError, match="line"):
            loads(str(picture))


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("1 2 3 4/. . . ./. 2 . .", "EEEE/E2EE"),
        ("1 . . ./2 . 1 ./3 . . .", "EEE/E1E/EEE"),
        ("  A B C/1 0 1 ./2 0 1 .", "B1E/B1E"),
        ("a . . ./b . 1 ./c . . .", "EEE/E1E/EEE"),
        ("0,1,2,3/?,?,?,?", "EEEE"),
        ("2x3/.../.2.", "EEE/E2E"),
        ("2/*./..", "ME/EE"),
        ("# Notes/#/# more/2/3/1../...", "1EE/EEE"),
        ("# a note/" * 5000 + "*.", "ME"),
        ("[[0, 1, 10], [0, 1, 11]]", "B1E/B1F"),
        ("[['E', 'M'], ['E', 'E']]", "EM/EE"),
        ("array([[ 0,  1, 10],/       [ 0,  1, 10]], dtype=uint8)", "B1E/B1E"),
        ("[['E' 'M']/ ['E' 'E']]", "EM/EE"),
        ("[[False  True]/ [False False]]", "EM/EE"),
        ("['E', 'M']/['E', 'E']", "EM/EE"),
        ("|   | 0 | 1 |/|---|---|---|/| 0 | ? | 1 |/| 1 | ? | ? |", "E1/EE"),
        ("5x1x2/1F2F1", "1F2F1"),
        ("111/1*1/111", "111/1M1/111"),
    ],
    ids=lambda value: value[:40],
)
def test_ordinary_forms(text, board):
    assert short(loads(text.replace("/", "\n"))) == board


@pytest.mark.parametrize(
    ("text", "legend", "cause", "board"),
    [
        ("mxxx/xxxx/xxmx", None, "10 exploded mines", "MEEE/EEEE/EEME"),
        ("-1 -1 -1/-1 -1 -1", None, "every cell would be a mine", "EEE/EEE"),
        (",,,,/,1,2,1,/,,,,", None, "line 1", "EEEEE/E121E/EEEEE"),
        ("nan nan nan/1 2 1", None, "line 1: unknown symbol 'nan'", "EEE/121"),
        ("0 0 */0 * 0", {"*": "M"}, "touches too many mines", "EEM/EME"),
        ("  1./  1./111./....", None, "line 3", "BB1E/BB1E/111E/EEEE"),
        (".1x/.1x", None, "2 exploded mines", "B1E/B1E"),
        ("..X/X..", None, "2 exploded mines", "EEM/MEE"),
        ("01x/01x", None, "touches too many mines", "B1E/B1E"),
        ("E1/01", None, "'0' at row 1, col 0 is ambiguous", "E1/B1"),
        ("0 1 @/0 1 @", None, "unknown character '@'", "B1E/B1E"),
        (".1?/.1?", None, "another symbol is a hidden cell", "B1E/B1E"),
        ("..B./B...", None, "a bomb", "EEME/MEEE"),
        (" * /   ", None, "gap", "EME/EEE"),
        ('{"board": ["..", ".."], "mines": [[0, 1]]}', None, "'mines' must be a total", None),
        ("4, 6/7, 1/3, 3/2, 8", None, "no game shows", None),
        ("0 0 1; 0 0 0; 1 0 0", None, "one kind of separator", None),
        (". . 1    /. . 1    ", {" ": "B"}, "every second column is spaces", None),
        ("2 3 2/? ? ?/? ? ?", None, "3x3 with nothing but cells, or 2x3 with a size", None),
    ],
)
def test_a_refusal_names_the_cause_and_its_advice_gives_the_board(text, legend, cause, board):
    text = text.replace("/", "\n")
    with pytest.raises(ValueError, match=cause) as caught:
        loads(text, legend=legend)
    advised = str(caught.value).partition("legend=")[2]
    assert (short(loads(text, legend=json.loads(advised))) if advised else None) == board


def test_only_a_format_or_a_whole_legend_vouches_for_the_numbers():
    with pytest.raises(ValueError, match="too few mines"):
        loads("* 2\n. .", legend={"*": "M", ".": "E"})
    assert short(loads("* 2\n. .", legend={"*": "M", ".": "E", "2": "2"})) == "M2/EE"
    assert short(loads("* 2\n. .", format="text")) == "M2/EE"


@pytest.mark.parametrize(
    "content",
    [
        npy_bytes(np.zeros((1_000_001, 1, 1), bool)),
        b"[" + b"[]," * 1_000_001 + b"[]]",
        b"[" + b'["EM"],' * 1_000_001 + b'["EM"]]',
        b"EM\n\n" * 1_000_001,
        b"1 1\n*\n" * 1_000_001,
        b"1x1:0,0,u0\n" * 1_000_001,
    ],
    ids=["npy", "empty lists", "json", "text", "sizes", "tatham"],
)
def test_too_many_boards(all_from, content):
    with pytest.raises(ValueError, match="more than 1,000,000"):
        all_from(content)
