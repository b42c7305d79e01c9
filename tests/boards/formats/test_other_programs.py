"""The formats of other programs, and the files that are no board."""

import gzip
import pickle

import numpy as np
import pytest

from cysweeper import Cell, encode, generate, load, load_all
from cysweeper._boards.formats.table import FORMATS
from tests.boards.formats.support import boards, npy_bytes, records, short

RAWVF = "RawVF_Version: Rev6/Player: é/Width: 3/Height: 2/Mines: 1/Board:/*00/000/Events:/0.00 lc 1"
LAYOUT = np.array([[1, 0, 0], [0, 0, 0]], bool)


@pytest.mark.parametrize(
    ("format", "content", "expected"),
    [
        ("mine", "3x2x1/01H/01H", [("B1E/B1E", 1, None)]),
        ("mine", "Hard one/3x1x2/F2?/Created by a solver", [("F2E", 2, None)]),
        ("mine", "2x1x1/1H/1x2x0/0/0", [("1E", 1, None), ("B/B", 0, None)]),
        ("rawvf", RAWVF, [("MEE/EEE", 1, None)]),
        ("rawvf", "Width: 3/Height: 2/Board:/***/0*0", [("MMM/EME", None, None)]),
        ("rawvf", "width:3/HEIGHT: 2/Board:/*00/000", [("MEE/EEE", None, None)]),
        ("tatham", "3x2:2,1,u80", [("MEE/EEE", None, (1, 2))]),
        ("tatham", "https:||example.org|mines.html#3x2n1:u80", [("MEE/EEE", None, None)]),
        (
            "tatham",
            "My games/3x1:0,0,u2//# b/1x1:0,0,0",
            [("EEM", None, (0, 0)), ("E", None, (0, 0))],
        ),
        ("pttacg", "?b=32&m=g0", [("MEE/EEE", None, None)]),
        ("pttacg", "https:||example.org|#|edit?v=1&m=G0&b=32#top", [("MEE/EEE", None, None)]),
        ("pttacg", "b=0301&m=4/b=110&m=01", [("EEM", None, None), ("E/" * 9 + "M", None, None)]),
        ("mbf", bytes([3, 2, 0, 1, 0, 0]), [("MEE/EEE", 1, None)]),
        ("npy", npy_bytes(LAYOUT), [("MEE/EEE", None, None)]),
    ],
)
def test_by_content_and_by_name(format, content, expected):
    assert records(content) == records(content, format=format) == expected


@pytest.mark.parametrize(("level", "shape"), [(1, (9, 9)), (2, (16, 16)), (3, (16, 30))])
def test_pttacg_at_the_standard_sizes(level, shape):
    layout = generate(*shape, 40, seed=level)
    bits = "".join(map(str, layout.astype(int).flat))
    numbers = [int(bits[at : at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5)]
    digits = "".join(np.base_repr(number, 32) for number in numbers).lower()
    assert boards(f"?b={level}&m={digits}") == [short(encode(layout))]


@pytest.mark.parametrize(
    ("game_id", "shape", "mines"),
    [
        ("9x9:4,4,mf372332fdf12b82398940", (9, 9), 10),
        ("5x7:4,0,m75056dc42", (7, 5), 4),
        ("11x3:1,0,ma4affa7b8", (3, 11), 5),
        ("8x8:0,6,m77d5bbd96fd8c24d", (8, 8), 10),
        (
            "19x19:4,13,mad7a886255103db530b2812ad0d70fb386e5bd9e050998b9"
            "fa686babe771684cf5685918aa40e75bd231504b000",
            (19, 19),
            60,
        ),
    ],
)
def test_masked_ids_from_the_game_itself(all_from, game_id, shape, mines):
    """Unmasked wrongly, about half of the cells would be mines."""
    (saved,) = all_from(game_id)
    layout, (row, col) = saved.board == Cell.MINE, saved.click
    assert (layout.shape, layout.sum()) == (shape, mines)
    assert not layout[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2].any()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize(
    "array",
    [
        LAYOUT,
        encode(LAYOUT),
        np.asfortranarray(encode(LAYOUT)),
        np.array([list("MEE"), list("EEE")], ">U1"),
        LAYOUT.astype(">i4"),
        LAYOUT.astype(np.float32),
        np.array([[-1, 1, 0], [1, 1, 0]]),
    ],
)
def test_arrays_and_stacks(file_with, array, version):
    board = load(file_with(npy_bytes(array, version=version), "board.npy"))
    assert (short(board), board.flags.writeable) == ("MEE/EEE", True)
    path = file_with(npy_bytes(np.stack([array, array[::-1]]), version=version), "boards.npy")
    assert [short(saved.board) for saved in load_all(path)] == ["MEE/EEE", "EEE/MEE"]
    with pytest.raises(ValueError, match="several boards.*load_all"):
        load(path)


@pytest.mark.parametrize(
    ("rows", "format", "board"),
    [(["01", "00"], "mask", "EM/EE"), (["x1."], "minesweepr", "E1B"), (["01?"], "view", "B1E")],
)
def test_a_spelling_applies_to_an_array_of_characters(rows, format, board):
    assert boards(npy_bytes([list(row) for row in rows]), format=format) == [board]
    with pytest.raises(ValueError, match="unknown character 'E'"):
        boards(npy_bytes([["1", "E"]]), format=format)


def test_an_array_of_only_zeros_and_ones_is_a_mask():
    content = npy_bytes(LAYOUT.astype(np.uint8))
    assert boards(content) == boards(content, format="npy") == ["MEE/EEE"]
    assert boards(npy_bytes(np.uint8([[0, 0]]))) == ["BB"]


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("", "3x2x1/01H", "line 1: the header gives 2 rows of 3 cells, but there are 1 of 3"),
        ("", "3x1x1/01H/01H", "there are over 1 of 3"),
        ("", "3x1x1/01m", "line 2: 'm' at row 0, col 2"),
        ("", "3x1x4/01H", "mines must be from 0 to the 3 cells"),
        (".mine", "3x2/01H/0H", "line 3: ragged"),
        ("", RAWVF.replace("Mines: 1", "Mines: 2"), "line 7: .* is 2, but the layout has 1"),
        ("", RAWVF.replace("Height: 2", "Height: 3"), "3 rows of 3 cells, but there are 2"),
        ("", RAWVF.replace("Height: 2", "Height: 1"), "there are over 1"),
        ("", RAWVF.replace("Width: 3", "Width: -3"), "line 3: 'Width' must be a whole number"),
        ("", RAWVF.replace("Width", "Wide"), "needs a 'Width'"),
        ("", RAWVF.replace("/000", "/010"), "line 8: unknown character '1'"),
        ("", "RawVF_Version: Rev6", "needs a line 'Board:'"),
        ("", "3x2:2,1,u8", "truncated: 2 rows of 3 take 2 digits"),
        ("", "3x2:2,1,u80/3x2:2,1,u800", "line 2: too long"),
        ("", "3x2:2,1,u8g", "'g' is not a digit of base 16"),
        ("", "3x2:3,1,u80", "row 1, col 3 is outside"),
        ("", "0x2:0,0,m", "empty"),
        ("", "9x9n10#123456", "a seed, with no mines"),
        ("", "9x9:r10,u,3a4b", "a seed, with no mines"),
        ("", "3x2:2,1,u80/3xZ:2,1,ufoo", "line 2: expected a Tatham ID"),
        ("", "999999999x999999999:0,0,m00", "truncated"),
        ("", "?b=32&m=w0", "'w' is not a digit of base 32"),
        ("", "?b=4&m=g0", "needs b"),
        ("", "?b=32&n=g0", "needs b"),
        ("", "?b=32&m=g0 ?b=32&m=g0", "two links"),
        (".mbf", bytes([3, 2, 0]), "truncated"),
        (".mbf", bytes([3, 2, 0, 2, 0, 0, 1]), "truncated: 2 mines take 8 bytes"),
        (".mbf", bytes([3, 2, 0, 0, 1]), "too long"),
        (".mbf", bytes([0, 2, 0, 0]), "empty"),
        (".mbf", bytes([3, 2, 0, 1, 1, 2]), "byte 4: the mine at row 2, col 1 is outside"),
        (".mbf", bytes([3, 2, 0, 2, 1, 1, 1, 1]), "byte 6: .* twice"),
        ("", npy_bytes(LAYOUT)[:-1], "cut short.* reading array data"),
        ("", npy_bytes(LAYOUT)[:20], "cut short.* reading array header"),
        ("", npy_bytes(LAYOUT) + b"\0", "too long"),
        ("", npy_bytes(LAYOUT).replace(b"shape", b"shame"), "damaged"),
        ("", npy_bytes(LAYOUT.astype(object)), "a pickle: Object arrays cannot be loaded"),
        ("", npy_bytes(LAYOUT.astype(complex)), "it has complex"),
        ("", npy_bytes(LAYOUT[0]), r"shape is \(3,\)"),
        ("", npy_bytes(np.zeros((10**9, 0, 1), bool)), "shape is"),
        ("", npy_bytes(np.uint8([[15]])), "unknown cell"),
        ("", npy_bytes([[0, 257]]), "'257' at row 0, col 1"),
        ("", npy_bytes([[0, np.nan]]), "'nan' at row 0, col 1"),
        ("", npy_bytes([[-1, 2]]), "^file: no game shows this board: the 2 at row 0, col 1"),
        (".npy", b"\1\2\3", "binary, and not .npy"),
        *((suffix, bytes(range(4, 99)), "a replay") for suffix in (".avf", ".rmv", ".mvf", ".evf")),
        ("", b"*rmv\0\1", "a replay"),
        ("", b"PK\3\4\0", "a zip archive"),
        ("", gzip.compress(b"EM", mtime=0), "compressed"),
        ("", b"\x89PNG\r\n\x1a\n", "a picture"),
        ("", pickle.dumps(["EM"]), "a pickle"),
        ("", b"\x7fELF\2\1\0\0", "binary"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_a_refusal_names_the_cause(suffix, content, message):
    with pytest.raises(ValueError, match=message):
        boards(content, suffix=suffix)


@pytest.mark.parametrize("suffix", [".npy", ".mine", ".rawvf", ".avf", ""])
def test_text_loads_under_any_suffix_but_json_and_mbf(suffix):
    assert boards("EM", suffix=suffix) == ["EM"]


def test_a_name_overrules_the_suffix_and_the_content():
    assert boards("EM", suffix=".json", format="text") == ["EM"]
    for format, content in (("tatham", "?b=32&m=g0"), ("pttacg", "3x2:2,1,u80"), ("mine", "EM")):
        with pytest.raises(ValueError, match="expected"):
            boards(content, format=format)


@pytest.mark.parametrize("format", ["csv", "", 3, ["text"]])
def test_an_unknown_format_lists_the_names(format):
    with pytest.raises(ValueError, match=", ".join(FORMATS)):
        boards("EM", format=format)


def test_encode_takes_0_for_a_blank_cell():
    for cells in (["01E"], [list("01E")], np.array([list("01E")])):
        assert short(encode(cells)) == "B1E"
