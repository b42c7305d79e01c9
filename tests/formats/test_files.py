import json
import os
import stat
from pathlib import Path

import numpy as np
import pytest

from cysweeper import decode, encode, generate, load, save

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROWS = ["EEM1", "B2XF", "MEE8"]
BOARD = encode(ROWS)


def joined(separator, form="{}", end="\n"):
    return "".join(separator.join(map(form.format, row)) + end for row in ROWS)


@pytest.fixture
def load_from(tmp_path):
    def write_and_load(content, name="board.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path)

    return write_and_load


@pytest.mark.parametrize(
    "content",
    [
        *(joined("", end=end) for end in ("\n", "\r\n", "\r", "\r\r\n", "  \t\n", "\xa0\n")),
        *(joined(separator) for separator in (" ", "   ", "\t", ",", ";", ", ", " ; ")),
        *(joined("").encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        joined(",", '"{}"', "\r\n"),
        joined(" ", "'{}'"),
        joined(",").replace("E", '"E"'),
        joined("").lower(),
        joined("").rstrip(),
        joined("").replace("M", "*").replace("E", "."),
        "\n \n" + joined("") + "\n\t\n\x1a",
        "3 4\n" + joined(""),
        "3 4\n\n" + joined(" "),
        ",,,,\n" + joined(",", end=",\n") + ",,,,\n",
        "".join(f'"{row}"\n' for row in ROWS),
        "".join(f"    {row}\n" for row in ROWS),
    ],
)
def test_text_as_people_save_it(load_from, content):
    board = load_from(content)
    assert board.dtype == np.uint8
    assert board.flags.writeable
    assert np.array_equal(board, BOARD)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("rows", [ROWS, decode(BOARD), [row.lower() for row in ROWS]])
def test_json(load_from, rows, indent, encoding):
    assert np.array_equal(
        load_from(json.dumps(rows, indent=indent).encode(encoding), "b.JSON"), BOARD
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: there are no cells"),
        ("\n \n", "no cells"),
        ("My board\nEE\n", "line 1: unknown character 'y'"),
        ("EE\nE\n", "line 2: ragged"),
        ("EE\nE?\n", r"line 2: unknown character '\?'"),
        ("EE\nEé\n", "line 2: unknown character 'é'"),
        (b"EE\nE\xff\n", "line 2: unknown character"),
        ("EE\n\nEE\n", "line 2: a blank line"),
        ("E1\n01\n", "line 2: '0' is ambiguous: write B"),
        ("**\n* \n", "line 2: .* write '.'"),
        (" * \n", "line 1: .* write '.'"),
        ("E,,E\nE,,E\n", "line 1: an empty cell"),
        ("E\t\tE\n", "line 1: an empty cell"),
        (",M,\n,M,\n", "line 1: an empty cell"),
        (",,\n,x,\n,,\n", "line 1: an empty cell"),
        ("   \n M \n   \n", "line 1: an empty cell"),
        ('"",""\n"M","M"\n', "line 1: an empty cell"),
        ('"* *"\n"* *"\n', "line 1: .* write '.'"),
        ("E   M\nM E  \n", "line 2: .* a gap is not a cell"),
        ("E" * 40 + "Q", "'Q' in 'E+Q'"),
        ("EE E\n", "line 1: some cells are separated"),
        ("1,12\n", "line 1: some cells are separated"),
        ('"E","EE"\n', "line 1: quotes"),
        (" 1*\n11 \n", "line 2: .* a gap is not a cell"),
        ("1 E\nEE \n", "line 2: .* a gap is not a cell"),
        ("2 3\nEE\nEE\n", "line 1: '2 3' gives rows and cols, but .* 2x2"),
        ("1 1\n1 M\n", "line 1: '1 1' gives rows and cols"),
    ],
)
def test_bad_text(load_from, content, message):
    with pytest.raises(ValueError, match=f"board.txt: .*{message}"):
        load_from(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: expected a JSON list"),
        ('{"board": []}', "line 1: expected a JSON list"),
        ("[]", "line 1: there are no cells"),
        ("[[]]", "line 1: there are no cells"),
        ('["EE",\n"E"]', "line 2: ragged: row 1"),
        ('[["E"],\n[1]]', "line 2: col 0 .* not 1$"),
        ('[["E", "MM"]]', 'col 1 .* "MM"'),
        ('["E E"]', "unknown character ' '"),
        ('[["E"\n"E"]]', "line 2: not valid JSON"),
        ('["EE",\n"E', "line 2: row 1"),
        ('["E"]\n["E"]', "line 2: .* follows the end"),
        pytest.param("[" * 100_000, "line 1: nested too deeply", id="brackets"),
        pytest.param('["E",' * 100_000, "nested too deeply", id="brackets and cells"),
        pytest.param('["]",' * 100_000, "unknown character", id="brackets in strings"),
        pytest.param("[[" + "9" * 10_000 + "]]", "line 1: col 0", id="a long number"),
    ],
)
def test_bad_json(load_from, content, message):
    with pytest.raises(ValueError, match=message):
        load_from(content, "board.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([3, 2, 0], "truncated"),
        ([3, 2, 0, 2, 0, 0, 1], "truncated: 2 mines take 8 bytes"),
        ([3, 2, 0, 0, 1], "too long"),
        ([0, 2, 0, 0], "empty"),
        ([3, 2, 0, 1, 1, 2], "byte 4: the mine at row 2, col 1 is outside"),
        ([3, 2, 0, 2, 1, 1, 1, 1], "byte 6: .* twice"),
    ],
)
def test_bad_mbf(load_from, content, message):
    with pytest.raises(ValueError, match=message):
        load_from(bytes(content), "board.mbf")


@pytest.mark.parametrize(
    ("suffix", "rows"), [(".txt", ROWS), (".json", ROWS), (".mbf", ["EEM", "MEE"])]
)
def test_stored_files(tmp_path, suffix, rows):
    fixture = FIXTURES / f"board{suffix}"
    assert np.array_equal(load(fixture), encode(rows))
    save(tmp_path / fixture.name, rows)
    assert (tmp_path / fixture.name).read_bytes() == fixture.read_bytes()


@pytest.mark.parametrize("suffix", [".txt", ".json", ".MBF"])
@pytest.mark.parametrize("size", [(1, 1, 1), (1, 9, 2), (9, 1, 0), (255, 255, 40_000)])
def test_round_trip(tmp_path, suffix, size):
    board = encode(generate(*size, seed=0))
    save(tmp_path / f"board{suffix}", board.T)
    assert np.array_equal(load(tmp_path / f"board{suffix}"), board.T)


def test_rows_of_digits_are_not_taken_for_a_header(tmp_path):
    save(tmp_path / "board.txt", ["12", "MM"])
    assert decode(load(tmp_path / "board.txt")) == [["1", "2"], ["M", "M"]]


@pytest.mark.parametrize(
    ("name", "board", "message"),
    [
        ("board.csv", BOARD, "suffix"),
        ("board.mbf", BOARD, "progress at row 0, col 3"),
        ("board.mbf", np.zeros((256, 1), bool), "255x255"),
        ("board.txt", np.full((1, 1), 69, np.uint8), "69"),
    ],
)
def test_a_refused_save_leaves_the_file(tmp_path, name, board, message):
    (tmp_path / name).write_text("before")
    with pytest.raises(ValueError, match=message):
        save(tmp_path / name, board)
    assert (tmp_path / name).read_text() == "before"


def test_a_failed_write_leaves_the_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "board.txt").write_text("before")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save(tmp_path / "board.txt", BOARD)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_save_keeps_a_link_and_the_mode(tmp_path):
    target, link = tmp_path / "target.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    save(link, BOARD)
    assert np.array_equal(load(target), BOARD)
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_save_replaces_only_files(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    with pytest.raises(PermissionError, match="pipe.txt"):
        save(tmp_path / "pipe.txt", BOARD)
    assert (tmp_path / "pipe.txt").is_fifo()


def test_os_errors_name_the_file(tmp_path):
    path = tmp_path / "missing" / "board.txt"
    for call in (lambda: load(path), lambda: save(path, BOARD)):
        with pytest.raises(FileNotFoundError, match="board.txt"):
            call()


def test_a_file_over_the_limit(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate((256 << 20) + 1)
    with pytest.raises(ValueError, match="256 MiB"):
        load(tmp_path / "huge.txt")


@pytest.mark.parametrize("name", ["board.txt", "board.json", "board.mbf"])
def test_mangled_files_give_a_board_or_a_value_error(load_from, name):
    random = np.random.default_rng(0)
    originals = [(FIXTURES / name).read_bytes(), b"3 4\n" + joined(",", '"{}"').encode()]
    alphabet = list(b"EM*.019 ,;\t\r\n\"'[]{}\\\0\1\2\xff\xfe")
    outcomes = set()
    for _ in range(1500):
        data = bytearray(originals[random.integers(2)])
        for _ in range(random.integers(1, 4)):
            at = random.integers(len(data) + 1)
            data[at : at + random.integers(3)] = random.choice(
                alphabet, random.integers(3)
            ).tolist()
        try:
            board = load_from(data, name)
        except ValueError as error:
            outcomes.add(type(error))
        else:
            outcomes.add(np.array_equal(encode(decode(board)), board))
    assert outcomes == {ValueError, True}
