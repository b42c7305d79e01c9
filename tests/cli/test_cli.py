import json
import os
import subprocess
import sys

import numpy as np
import pytest

import cysweeper
from cysweeper import _cli
from cysweeper._core.fill.click import PATHS

COMMAND = [sys.executable, "-m", "cysweeper"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("EEE\nEEM\n")

    def main(line):
        try:
            status = _cli.main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return main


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
        ("play", "needs a terminal"),
    ],
)
def test_a_mistake_is_one_line(run, line, message):
    status, out, err = run(line)
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_play_says_how_to_get_its_extra(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "textual", None)
    assert "pip install" in run("play")[2]


@pytest.mark.parametrize("command", ["", "reveal", "new", "stats", "play"])
def test_help_has_an_example(run, command):
    status, out, _ = run(f"{command} --help")
    assert status == 0
    assert f"cysweeper {command}" in " ".join(out.split()).partition("example")[2]


def test_colour_only_on_a_terminal_that_wants_it(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in run("reveal board.txt 0 0")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    assert run("reveal board.txt 0 0")[1] == "B1E\nB1M\n"


@pytest.mark.parametrize("board", ["EEM\n", '[["E","E","M"]]'])
def test_standard_input(board):
    out = subprocess.check_output([*COMMAND, "reveal", "-", "0", "0"], input=board, text=True)
    assert out == "B1M\n"


@pytest.mark.skipif(os.name != "posix", reason="needs SIGPIPE's error")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "new"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert result.stderr == b""


def test_closed_streams(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert run("new")[0] == 0
    assert "no cells" in run("stats -")[2]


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
