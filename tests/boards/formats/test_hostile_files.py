"""Damaged files, and large ones of every shape."""

import io
import random

import numpy as np
import pytest

from cysweeper import decode, encode, load, save
from cysweeper._boards.formats import read_stream
from cysweeper._boards.formats.table import FORMATS
from tests.boards.formats.support import npy_bytes
from tests.memory import peak_memory

SAMPLES = {
    "text": b'Board one\n2 3\n"E","M","1"\n"e","*","."\n\n1 2\n*.\n0 0\n',
    "json": b'{"mines": 1, "a": [{"b": "\\""}], "all": [[["E", "M"], "EE"], ["M1"]]}',
    "mbf": bytes([3, 2, 0, 2, 2, 0, 0, 1]),
    "mask": b"2 3\n3 1\n1 0 0\n0 0 0\n",
    "numbers": b"# seed 1\n-1.0 1.0 0.0\n1.0 1.0 0.0\n",
    "view": b"##1\n0F?\n",
    "labels": b"2 3 1\n  0 1 2\n0 . . .\n1 . 1 0\n",
    "sizes": b"2\n3\n1\n1--\n-1-\n",
    "mine": b"3x2x1\n01H\n01H\n",
    "minesweepr": b".1x\n.1*\n",
    "rawvf": b"Width: 3\nHeight: 2\nMines: 1\nBoard:\n*00\n000\nEvents:\n",
    "tatham": b"3x2:2,1,u80\n5x7:3,1,me1345dace\n",
    "pttacg": b"https://example.org/?b=32&m=g0\n",
    "npy": npy_bytes(np.int8([[[1, 0]], [[0, 0]]]))
    .replace(b"v\0{", b"B\0{")
    .replace(b" " * 52, b""),
}
LEGENDS = [None, None, None, {}, {-1: "E", "10": "F"}, {" ": "B", "": "E"}, {",": "E", '"': "F"}]
ALPHABET = b"EM*.0129-x#?:=&() ,;\t\r\n\"'[]{}\\\0\1\2\xff\xfe"


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_mangled_file_gives_boards_or_a_value_error(sample):
    chance, outcomes = random.Random(sample), set()
    format = sample if sample in FORMATS else "text"
    for _ in range(500):
        data, legend = bytearray(SAMPLES[sample]), chance.choice(LEGENDS)
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(0, len(data))
            data[at : at + chance.randint(0, 2)] = chance.choices(ALPHABET, k=chance.randint(0, 2))
        try:
            chosen = chance.choice([None, format])
            found = read_stream(io.BytesIO(data), "file", "", chosen, legend, one=False)
        except ValueError as error:
            outcomes.add(type(error))
        else:
            outcomes |= {np.array_equal(encode(decode(it.board)), it.board) for it in found}
    assert outcomes == {ValueError, True}


@pytest.mark.parametrize(
    ("head", "body", "tail", "refusal"),
    [
        (b"", b"E\n", b"", None),
        (b"", b"E\r\n", b"", None),
        (b"", b"E", b"", None),
        (b"", b"E,", b"M", None),
        (b"", b"\n", b"E", None),
        (b"", b"0 0\n", b"", None),
        (b"", b"0", b"1*", None),
        (b"", b"1M\n", b"", None),
        (b"[", b'"E",', b'"E"]', None),
        (b"[[", b"0,", b"1]]", None),
        (b'{"a": [', b"[{}],", b'1], "b": ["E"]}', None),
        (b"Width: 1\nHeight: 1\nBoard:\n0\n", b"0.01 mv 1 1\n", b"", None),
        (b"", b"17,Paris,0.5\r\n", b"", "line 1"),
        ("💣".encode(), b"E", b"", "line 1"),
        (b"", b"E\n\n", b"", "several"),
        (b"", b"# a comment\n", b"", "line 1"),
        (b"", b"#\n", b"Q", "unknown"),
        (b"[", b'[["E"]],', b'[["E"]]]', "several"),
        (b"[[", b'"ab",', b"1]]", "unknown"),
        (b"", b"3x2:2,1,u80\n", b"", "several"),
    ],
)
def test_memory_is_a_small_multiple_of_the_file(file_with, head, body, tail, refusal):
    path = file_with(head + body * (100_000 // len(body)) + tail)

    factor = 50 if head[:1] in (b"[", b"{") else 20  # JSON makes an object of each value

    def refuse():
        with pytest.raises(ValueError, match=refusal):
            load(path)

    assert peak_memory(refuse if refusal else lambda: load(path)) < factor * path.stat().st_size


@pytest.mark.parametrize("suffix", [".txt", ".json", ".npy"])
@pytest.mark.parametrize("shape", [(2000, 2000), (4_000_000, 1)])
def test_saving_holds_no_copy_of_the_file(tmp_path, suffix, shape):
    board = np.full(shape, 10, np.uint8)
    assert peak_memory(lambda: save(tmp_path / f"board{suffix}", board)) < board.size / 2


def test_a_file_over_the_limit(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate((256 << 20) + 1)
    with pytest.raises(ValueError, match="256 MiB"):
        load(tmp_path / "huge.txt")
