"""Every command finds the same mines in a file, and none loses any."""

import json
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from cysweeper import Cell, Saved
from cysweeper._cli.mines import UnknownMines, find_mines, resume


def write(text, name="given.txt"):
    Path(name).write_text(text.replace("/", "\n"))


@pytest.mark.parametrize(
    ("text", "mines", "cause"),
    [
        ("1E/EE", "unknown", "the file is a view"),
        ("2x2x3/HH/HH", 3, "the file is a view"),
        ("2X/EE", "unknown", "the file is a view"),
        ("1F/EE", "unknown", "the file is a view"),
        ("1K/EE", "unknown", "the file is a view"),
        ("ES/EE", "unknown", "the file is a view"),
        ("F1/FE/EM", "unknown", "the file does not show whether the flag at row 0, col 0"),
        ('{"board": ["FF", "EM"], "mines": 2}', 2, "the file does not show whether the flag"),
        ('{"board": ["FE", "EM"], "mines": 3}', 3, "whatever the flags cover"),
        ('{"board": ["XE", "EM"], "mines": 3}', 3, "the file's total is 3"),
    ],
)
def test_a_file_that_does_not_show_its_mines_is_left_alone(run, text, mines, cause):
    write(text)
    before = Path("given.txt").read_bytes()
    assert f"mines: {mines}\n3BV: unknown: {cause}" in run("stats given.txt")[1]
    for line in "play given.txt", "reveal given.txt 1 1", "reveal given.txt 1 1 -o given.txt":
        status, out, error = run(line)
        assert (status, out, f"given.txt: {cause}" in error) == (1, "", True)
    assert Path("given.txt").read_bytes() == before


@pytest.mark.parametrize("text", ["EE", "BE", "FE"])
def test_a_board_without_mines_is_no_view(run, text):
    write(text)
    assert "mines: 0\n3BV: 1\n" in run("stats given.txt")[1]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("F1EE/11EM", 2),
        ("M1FE", 1),
        ("F1FB/EEEE/EEEM", 2),
        ("1XSKM", 3),
        ('{"board": ["1MEEF"], "mines": 2}', 2),
        ('{"board": ["1MEEF"], "mines": 1}', 1),
    ],
)
def test_every_command_counts_the_same_mines(run, text, total):
    write(text)
    assert f"mines: {total}\n" in run("stats given.txt")[1]
    assert json.loads(run("solve given.txt --json")[1])["total"] == total
    assert resume(*cysweeper.load_all("given.txt"), "file").n_mines == total


@pytest.mark.parametrize(
    ("text", "clicks", "expected"),
    [
        ("EEEEEE/EEEEEM/EEEMEE", ["2 3", "0 0"], "BBBB1E/BB112M/BB1XEE"),
        ("EEEE/EFEM/EEEE", ["0 0"], "1EEE/EFEM/EEEE"),
        ("EEEE/EFEM/EEEE", ["1 1"], "EEEE/EFEM/EEEE"),
        ("EEKEM/SEEEE", ["0 0"], "B1KEM/S1EEE"),
        ("B2MEE", ["0 4"], "B2M1B"),  # LeetCode's numbers need not agree with its mines.
    ],
)
def test_reveal_counts_every_mine(run, text, clicks, expected):
    write(text)
    before = run("stats given.txt")
    for click in clicks:
        assert run(f"reveal given.txt {click} -o given.txt") == (0, "", "")
    assert Path("given.txt").read_text().split() == expected.split("/")
    assert run("stats given.txt") == before


def test_what_is_found_under_flags_is_true():
    random, found = np.random.default_rng(0), 0
    for _ in range(500):
        layout = random.random((3, 4)) < 0.3
        board = np.where(random.random((3, 4)) < 0.4, cysweeper.mine_counts(layout), Cell.HIDDEN)
        board[layout], board[random.random((3, 4)) < 0.25] = Cell.MINE, Cell.FLAG
        total = int(layout.sum()) if random.integers(2) else None
        if Cell.MINE not in board:
            continue
        try:
            mines = find_mines(Saved(board=board, mines=total, click=None))
        except UnknownMines:
            continue
        assert np.array_equal(mines.certain, layout & ~mines.presumed)
        is_open = board < Cell.MINE
        assert np.array_equal(cysweeper.mine_counts(mines.layout)[is_open], board[is_open])
        found += (mines.certain & (board == Cell.FLAG)).any()
    assert found > 100


def test_reveal_keeps_the_start_and_the_total(run):
    run("new --no-guess --seed 3 --with-start -o p.json")
    assert run("reveal p.json 4 4 -o p.json") == (0, "", "")
    (saved,) = cysweeper.load_all("p.json")
    assert (saved.click, saved.mines, saved.board[4, 4]) == ((4, 4), 10, Cell.BLANK)


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("p.txt", '{"board": ["EEM"], "click": [0, 0]}', "start cell"),
        ("p.txt", '{"board": ["EEMEF"], "mines": 1}', "total"),
        ("p.mine", "EEM", "mines"),
    ],
)
def test_reveal_never_replaces_its_input_with_less(run, name, text, lost):
    write(text, name)
    status, _, error = run(f"reveal {name} 0 0 -o ./{name}")
    assert (status, f"would lose its {lost}" in error, Path(name).read_text()) == (1, True, text)
