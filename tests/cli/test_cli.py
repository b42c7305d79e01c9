import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from cysweeper._core.fill.click import PATHS
from tests.memory import peak_memory

COMMAND = [sys.executable, "-m", "cysweeper"]


def test_reveal_takes_a_few_times_the_board_in_memory(run):
    run("new 1000 1000 300000 --seed 1 -o large.txt")
    assert peak_memory(lambda: run("reveal large.txt 0 0 -o large.txt")) < 6_000_000


def test_reveal(run):
    assert run("reveal board.txt 0 0") == (0, "B1E\nB1M\n", "")
    assert json.loads(run("reveal board.txt 1 2 --json")[1]) == [list("EEE"), list("EEX")]
    assert run("reveal board.txt 0 0 -o out.json") == (0, "", "")
    assert cysweeper.decode(cysweeper.load("out.json")) == [list("B1E"), list("B1M")]


@pytest.mark.parametrize(
    ("words", "size"), [("", (9, 9, 10)), ("expert", (16, 30, 99)), ("3 4 5", (3, 4, 5))]
)
def test_new(run, words, size):
    assert run(f"new {words} --seed 7 -o new.mbf") == (0, "", "")
    expected = cysweeper.encode(cysweeper.generate(*size, seed=7))
    assert np.array_equal(cysweeper.load("new.mbf"), expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-o x.mine", "would lose the mines"),
        ("-o x.png", "suffix"),
        ("-o missing/x.txt", "missing/x.txt: No such"),
        ("--with-start -o x.txt", "only .json"),
        ("300 300 9 -o x.mbf", "255"),
        ("99999 9999 9 -o x.txt", "256 MiB"),
    ],
)
def test_new_checks_its_output_before_it_searches(run, monkeypatch, line, message):
    monkeypatch.delattr(cysweeper, "generate")
    status, _, error = run(f"new --no-guess {line}")
    assert (status, message in error, os.listdir()) == (1, True, ["board.txt"])


def test_stats_count_an_exploded_mine(run):
    expected = (0, "rows: 2\ncols: 3\nmines: 1\n3BV: 2\nopenings: 1\nislands: 1\n", "")
    assert run("stats board.txt") == expected
    run("reveal board.txt 1 2 -o board.txt")
    assert run("stats board.txt") == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND"),
        ("sweep", "sweep"),
        ("reveal board.txt 0", "COL"),
        ("reveal board.txt 0 x", "'x'"),
        ("reveal board.txt -1 0", "outside the 2x3 board"),
        ("reveal missing.txt 0 0", "missing.txt: No such file"),
        ("reveal board.txt 0 0 -o out.png", "suffix"),
        ("stats .", "cysweeper: .:"),
        ("new hard", "expert"),
        ("new 3 4", "ROWS COLS MINES"),
        ("new 3 4 13", "mines is 13"),
        ("new --seed -1", "seed"),
        ("play missing.txt", "No such file"),
        ("play board.txt --seed 1", "--seed"),
        ("play board.txt --no-guess", "--no-guess is for a random board"),
        ("play expert --format text", "--format is for a file"),
        ("play expert --legend *=E", "--legend is for a file"),
        ("stats board.txt --legend *", "expected pairs"),
        ("stats board.txt --legend *=Q,o=E", "expected pairs"),
        ("stats board.txt --legend *=E,*=F", "two meanings"),
        ("new --logic pairs", "--logic needs --no-guess"),
        ("play --logic pairs", "--logic needs --no-guess"),
        ("play board.txt --logic pairs", "--logic is for a random board"),
        ("new --no-guess --logic deep", "'deep'"),
        ("solve board.txt --mines 1 --density 0.2", "not allowed with"),
        ("solve board.txt --ignore-flags --trust-flags", "not allowed with"),
        ("solve board.txt --density 1", "density"),
        ("new --with-start", "needs --no-guess"),
        ("new --no-guess --with-start -o out.txt", "only .json"),
        ("play board.txt --format json", "board.txt: line 1"),
        ("stats board.txt --format png", "'png'"),
        ("new 3 3 1 --no-guess", "mines"),
        ("new 2 5 3 --no-guess", "guess"),
        ("simulate --games 0", "--games must be at least 1"),
        ("simulate --strategy luck", "'luck'"),
        ("simulate --threads 0", "threads"),
        ("simulate --first-click last", "'last'"),
        ("play", "needs a terminal"),
    ],
)
def test_a_mistake_is_one_line(run, line, message):
    status, out, err = run(line)
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("EM\n\nEE", "stats given.txt", "several boards, and a command takes only one"),
        ("01x\n01x", "stats given.txt", "--legend 0=B,x=E"),
        ("0 1 o", "stats given.txt", "--legend o=E"),
        ("0 1 \\", "stats given.txt", "--legend '\\=E'"),
        ('["\\u009b"]', "stats given.txt", "--legend '\\x9b=E'"),
        ("", "simulate --first-click last", "--first-click must"),
        ("", "simulate --strategy luck", "--strategy must"),
        ("", "simulate --threads 0", "--threads must"),
        ("", "new --seed -1", "--seed must"),
        ("", "new 3 3 1 --no-guess", "first-click rule"),
    ],
)
def test_errors_name_flags_and_not_python_calls(run, text, line, advice):
    Path("given.txt").write_text(text)
    error = run(line)[2]
    assert advice in error
    assert not re.search(r"load_all|first_click|policy|\w=['\"{]", error)


@pytest.mark.parametrize("odd", ["\x1b[2J", "\x9b2J", "\x07", "\u202e", "\udc9b"])
@pytest.mark.parametrize(
    "line", ["stats {}", "stats board.txt {}", "new -o {}", "new {}", "solve board.txt -o {}"]
)
def test_an_argument_never_reaches_the_terminal_as_control_codes(run, line, odd):
    error = run(line.format(odd))[2]
    assert error[:-1].isprintable()
    assert ascii(odd)[1:-1] in error


@pytest.mark.parametrize("odd", [r"\u001b[2J", r"\u009b2J", r"\ud800"])
@pytest.mark.parametrize("form", ['[["{}"]]', '["{}"]', '{{"{}": 1}}'])
def test_a_file_never_reaches_the_terminal_as_control_codes(run, form, odd):
    Path("odd.json").write_text(form.format(odd))
    status, _, error = run("stats odd.json")
    assert (status, error[:-1].isprintable()) == (1, True)
    with pytest.raises(ValueError, match="odd.json") as caught:
        cysweeper.load("odd.json")
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("line", "expected"),
    [("stats {}", "a view"), ("solve {} --mines 1", "50%")],
)
def test_format_says_how_to_read_a_file_or_standard_input(run, monkeypatch, line, expected):
    Path("either.txt").write_text(".1x\n.1x\n")
    from_file = run(line.format("either.txt") + " --format minesweepr")
    assert expected in from_file[1]
    with open("either.txt") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert run(line.format("-") + " --format minesweepr") == from_file


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("0 1 *\n0 1 -1", "--legend *=E,-1=F"),
        ("0 1 *\n0 1 -1", "--legend -1=F,*=E"),
        ("0 1 *\n0 1 -1", "--leg=-1=F,*=E"),
        ("01,\n01=", "--legend ,=E,==F"),
    ],
)
def test_a_legend_says_what_a_files_symbols_mean(run, text, flag):
    Path("given.txt").write_text(text), Path("plain.txt").write_text("B1E\nB1F\n")
    assert run(f"solve given.txt --mines 1 {flag}") == run("solve plain.txt --mines 1")


def test_npy_keeps_the_board_and_mine_the_view_and_the_total(run):
    assert run("reveal board.txt 0 0 -o out.npy") == run("reveal board.txt 0 0 -o out.mine")
    assert cysweeper.decode(cysweeper.load("out.npy")) == [list("B1E"), list("B1M")]
    (saved,) = cysweeper.load_all("out.mine")
    assert (cysweeper.decode(saved.board), saved.mines) == ([list("B1E")] * 2, 1)


def test_play_says_how_to_get_its_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "textual", None)
    assert "pip install" in run("play")[2]


@pytest.mark.parametrize("command", ["", "reveal", "new", "stats", "solve", "simulate", "play"])
def test_help_has_an_example(run, command):
    status, out, _ = run(f"{command} --help")
    assert status == 0
    assert f"cysweeper {command}" in " ".join(out.split()).partition("example")[2]


@pytest.mark.parametrize("board", ["EEM\n", '[["E","E","M"]]'])
def test_standard_input(board):
    out = subprocess.check_output([*COMMAND, "reveal", "-", "0", "0"], input=board, text=True)
    assert out == "B1M\n"


@pytest.mark.parametrize("path", [*PATHS, "mmx"])
def test_the_environment_chooses_the_path_and_version_names_it(path):
    environment = os.environ | {"CYSWEEPER_SIMD": path}
    result = subprocess.run(
        [*COMMAND, "--version"], env=environment, capture_output=True, text=True, check=True
    )
    in_use = path if path in PATHS else PATHS[0]
    assert result.stdout == f"cysweeper {cysweeper.__version__} ({in_use})\n"
    assert ("CYSWEEPER_SIMD is 'mmx'" in result.stderr) == (path == "mmx")


def test_import_loads_no_extra_and_leaves_the_gil_alone():
    script = """
import sys, sysconfig, numpy
before = set(sys.modules)
import cysweeper
new = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
assert {name for name in new if "cython" not in name} <= {"cysweeper", "numpy"}, new
assert not sysconfig.get_config_var("Py_GIL_DISABLED") or not sys._is_gil_enabled()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
