"""Output arrives whole, or the exit status says that it did not."""

import errno
import io
import os
import re
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "cysweeper"]
ESCAPE = re.compile(r"\x1b\[[\d;]*m")
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def shell(script, folder, unbuffered=""):
    """Runs a script in which "$@" is the command."""
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    command = ["sh", "-c", script, "sh", *COMMAND]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, text):
        raise OSError(self.number, os.strerror(self.number))


@pytest.fixture
def terminal(run, monkeypatch):
    """`run`, as on a terminal of 80 columns with colour."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def on_terminal(line):
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        return run(line)

    return on_terminal


@posix
def test_a_short_write_is_an_error(tmp_path):
    result = shell('ulimit -f 100; "$@" new 1000 1000 5 > out', tmp_path, unbuffered="1")
    expected = f"cysweeper: standard output: {os.strerror(errno.EFBIG)}\n"
    assert (result.returncode, result.stderr) == (1, expected)


@posix
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported_once(tmp_path):
    result = shell('"$@" --help > /dev/full', tmp_path)
    expected = f"cysweeper: standard output: {os.strerror(errno.ENOSPC)}\n"
    assert (result.returncode, result.stderr) == (1, expected)


@pytest.mark.parametrize(
    "line",
    [
        *("--help", "--version", "new --help", "new", "new --json", "reveal board.txt 0 0"),
        *("stats board.txt", "solve board.txt", "solve board.txt --json"),
        *("simulate --games 1", "simulate --games 1 --json"),
    ],
)
def test_every_command_reports_a_failed_write(run, monkeypatch, line):
    monkeypatch.setattr(sys, "stdout", Failing(errno.ENOSPC))
    assert run(line) == (1, "", f"cysweeper: standard output: {os.strerror(errno.ENOSPC)}\n")


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "new"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(("platform", "status"), [("win32", 141), ("linux", 1)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(run, monkeypatch, platform, status):
    monkeypatch.setattr(sys, "stdout", Failing(errno.EINVAL))
    monkeypatch.setattr(sys, "platform", platform)
    assert run("new")[0] == status


@pytest.mark.parametrize("stderr", [None, Failing(errno.ENOSPC)])
@pytest.mark.parametrize(("line", "status"), [("new hard", 1), ("sweep", 2)])
def test_errors_never_go_to_standard_output(run, monkeypatch, stderr, line, status):
    monkeypatch.setattr(sys, "stderr", stderr)
    assert run(line) == (status, "", "")


def test_closed_streams(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    monkeypatch.setattr(sys, "stdout", None)
    assert run("new")[0] == 0
    assert "no cells" in run("stats -")[2]
    assert "needs a terminal" in run("play")[2]


def test_colour_only_on_a_terminal_that_wants_it(terminal, monkeypatch):
    out = terminal("reveal board.txt 0 0")[1]
    assert ESCAPE.sub("", out) == "B 1 E \nB 1 M \n"
    assert len(set(ESCAPE.findall(out))) == 5  # four kinds of cell, and the end of each
    monkeypatch.setenv("NO_COLOR", "1")
    assert terminal("reveal board.txt 0 0")[1] == "B1E\nB1M\n"


def test_a_wide_picture_goes_on_below_on_a_terminal(run, terminal):
    run("new expert -o expert.txt")
    assert run("solve expert.txt")[1].count(" 0|") == 1
    out = terminal("solve expert.txt")[1]
    assert ESCAPE.search(out)
    lines = ESCAPE.sub("", out).splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.count("21%") for line in lines if "|" in line) == 16 * 30
    headings = [line for line in lines if re.fullmatch(r"   [ 0-9]+", line)]
    assert [int(n) for line in headings for n in line.split()] == [*range(30)]


def test_the_progress_bar_is_for_a_terminal_and_is_wiped(run, terminal):
    line = "simulate --games 20 --seed 1"
    _, out, err = run(line)
    assert not err
    _, same, err = terminal(line)
    *bars, wiped, rest = err.split("\r")
    assert (same, wiped.strip(), rest) == (out, "", "")
    assert bars[1].endswith("] 0 of 20")
    assert len(wiped) >= max(map(len, bars))
