"""Grids in text, in every spelling."""

import contextlib
import io

import numpy as np
import pytest

from cysweeper import Cell, encode, generate, load, load_all, mine_counts
from tests.boards.formats.support import boards, records, short

ROWS = ["EEM2", "13XF", "MEE1"]


def joined(separator, form="{}", end="\n"):
    return "".join(separator.join(map(form.format, row)) + end for row in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        *(joined("", end=end) for end in ("\n", "\r\n", "\r", "\r\r\n", "  \t\n", "\xa0\u2028")),
        *(joined(separator) for separator in (" ", "   ", "\t", ",", ";", ", ", " ; ", "\u3000")),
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
    assert np.array_equal(board, encode(ROWS))


@pytest.mark.parametrize(
    ("content", "format", "board"),
    [
        *(
            (content, "mask", "MEE/EEE")
            for content in (
                *("1 0 0/0 0 0", "100/000", "1,0,0/0,0,0", "2 3/1 0 0/0 0 0", "3 2/100/000"),
                "1.0,0.0,0.0/0.0,0.0,0.0",
            )
        ),
        *((f"{mine} 1 0/1 1 0", "numbers", "MEE/EEE") for mine in ("-1", "9", "*", "x", "X")),
        ("-1.0;1.0;0.0/1.0;1.0;0.0", "numbers", "MEE/EEE"),
        ("-1  1  0/ 1  1  0", "numbers", "MEE/EEE"),
        (" 0  1 -1/ 0  1  1", "numbers", "EEM/EEE"),
        ("9 1/1 1", "numbers", "ME/EE"),
        ("2 2/9 9", "numbers", "EE/MM"),
        *((f"0 1 {hidden}/0 1 {hidden}", "view", "B1E/B1E") for hidden in "?Hh#"),
        ("#######/# 9 9/#######/MEE", "text", "MEE"),
        ("###/#F1/#10", "view", "EEE/EF1/E1B"),
        ("# # #/1 1 1/0 0 0", "view", "EEE/111/BBB"),
        ("1 1/? ?", "view", "11/EE"),
        ("1 1/1 0", "mask", "MM/ME"),
        ("1 1/1 1/0 0", "mask", "MM/MM/EE"),
        ("1 0/0 0", "mask", "ME/EE"),
        ("2 2/1 0/0 0", "mask", "ME/EE"),
        ("12/FF", "text", "12/FF"),
        ("1E+00,0,0", "mask", "MEE"),
    ],
)
def test_the_content_tells_the_spelling(content, format, board):
    assert boards(content) == boards(content, format=format) == [board]


@pytest.mark.parametrize(
    ("content", "format", "board"),
    [
        (".1x/.1x", "minesweepr", "B1E/B1E"),
        ("01*/01x", "minesweepr", "B1F/B1E"),
        ("11/11", "mask", "MM/MM"),
        ("*1/11", "numbers", "ME/EE"),
        ("x*/22/00", "numbers", "MM/EE/EE"),
        ("01/01", "view", "B1/B1"),
    ],
)
def test_a_name_decides_between_spellings(content, format, board):
    assert boards(content, format=format) == [board]


@pytest.mark.parametrize(
    ("content", "board", "click"),
    [
        ("2 3/3 1/1 0 0/0 0 0", "MEE/EEE", (1, 2)),
        ("3 2/1 2/1 0 0/0 0 0/", "MEE/EEE", (0, 0)),
        ("3 2/2 3/1 0/0 0/0 0", "ME/EE/EE", (0, 1)),
        ("2 2/1 1/1 0/0 0", "ME/EE", (1, 0)),
        ("1 3/1 1/1 1 1", "MMM", (0, 0)),
    ],
)
def test_a_start_cell_counts_from_the_bottom_left(content, board, click):
    assert records(content) == [(board, None, click)]


@pytest.mark.parametrize("dtype", [int, float])
def test_what_numpy_savetxt_writes(dtype):
    layout = generate(20, 30, 99, seed=0)
    for array in (layout, np.where(layout, -1, mine_counts(layout).astype(int))):
        file = io.BytesIO()
        np.savetxt(file, array, {int: "%2d", float: "%.18e"}[dtype], header="20 rows\nseed 0")
        assert boards(file.getvalue()) == [short(encode(layout))]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1 2/*./2 2/../.*/0 0", ["ME", "EE/EM"]),
        ("1 2/* ./2 2/. ./. *//0 0/", ["ME", "EE/EM"]),
        ("EM/EE//M///EEE", ["EM/EE", "M", "EEE"]),
        ("Field #1:/*10/110//Field #2:/*1/11", ["MEE/EEE", "ME/EE"]),
        ("# first/10/00/# second/11/11", ["ME/EE", "MM/MM"]),
        ("###/#1#/###//1 9/####2####", ["EEE/E1E/EEE", "EEEE2EEEE"]),
        ("1 8/########/1 8/##1#####/", ["EEEEEEEE", "EE1EEEEE"]),
        ("```/EM/```/Then this one:/```text/ME/```", ["EM", "ME"]),
    ],
)
def test_several_boards(file_with, content, expected):
    path = file_with(content.replace("/", "\n"))
    assert [short(saved.board) for saved in load_all(path)] == expected
    with pytest.raises(ValueError, match=r"line \d: .*several boards.*load_all"):
        load(path)


@pytest.mark.parametrize(
    "grid", ["EEMEE/EEEEE", "E;E;M;E;E/E;E;E;E;E", "0 0 1 0 0/0 0 0 0 0", "2 5/..*../....."]
)
@pytest.mark.parametrize(
    "page",
    [
        *(f"{title}/@" for title in ("My board", "Expert", "Level 3", "Board 5x2:", "扫雷地图")),
        *(f"{comment}/@" for comment in ("# 1 mine", "#/# Notes/#", "|| 5x2", "# 5x2")),
        "sep=;/@",
        "Minesweeper;;;;/;;;;/@",
        "Exported on 2024-03-01/by the solver//@",
        "# Boards//The first one:/```text/@/```/It has 1 mine.",
        "Puzzle/======/@",
        "Puzzle/------/@//---",
        *(f"---/{text}/@" for text in ("My board", "## Notes", "|| 5x2", "```")),
        "Puzzle/------/Level 3/@",
        "@/Total: 1 mine",
    ],
)
def test_lines_round_a_grid_are_skipped(page, grid):
    assert boards(page.replace("@", grid)) == ["EEMEE/EEEEE"]


@pytest.mark.parametrize(
    ("row", "grid"),
    [
        *(
            (row, "EEME/EEEE")
            for row in ("EEQE", "EWQE", "EEWQE", "#EEE", "||EE", "diMME", "oooo", "EEEM top row")
        ),
        *((row, "1,0,0/0,0,0") for row in ("1,NA,0", "O,O,l", "nan,nan,1", "0,0,1,a remark")),
        *((row, "# 1 0/# 1 0") for row in ("# l 0", "# # Q", "# #", "#", "#  1 0")),
        *((row, "# # #/# 1 #") for row in ("# 1O #", "# #l 1", "# 1L#", "# 1~0")),
        *(
            (f"{error},{rest}", grid)
            for error in ("#N|A", "#REF!", "#DIV|0!", "#VALUE!", "#x")
            for rest, grid in (("0,0", "0,1,0/0,0,0"), ("E,E", "E,M,E/E,E,E"))
        ),
        ("12.", "####/#1##/####"),
        ("row 1: E E M", "E E E/E E E"),
    ],
)
def test_a_mistyped_row_is_never_skipped(row, grid):
    for content in (f"{row}/{grid}", f"{grid}/{row}", f"{grid}/{row}/{grid}"):
        with pytest.raises(ValueError, match="line"):
            boards(content)


@pytest.mark.parametrize("content", ["1E/EE", "X2X/E2E", "M2F", "M1F", "X1M", "*1/11", "* 1/1 1"])
def test_what_a_game_can_leave_is_possible(content):
    assert boards(content) == [content.replace("*", "M").replace(" ", "")]


@pytest.mark.parametrize("shape", [(40, 7), (7, 40), (1, 50)])
def test_a_wrong_number_is_found_anywhere(shape):
    numbers = mine_counts(generate(*shape, 12, seed=0))
    for row, col in np.argwhere(numbers != Cell.MINE):
        changed = numbers.copy()
        changed[row, col] ^= 1
        with pytest.raises(ValueError, match=f"at row {row}, col {col} touches too"):
            boards(short(changed).replace("M", "*"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: there are no cells"),
        ("/ /", "no cells"),
        ("2 3", "line 1: no game shows"),
        ("My board/is lost", "line 1: unknown symbol 'My'"),
        ("Row one,E/E,E", "line 1: .*a title .* needs '# '"),
        ("EE/E", "line 2: ragged"),
        ("EE/E?", r"line 2: '\?' at row 1, col 1 is ambiguous"),
        ("0 1 ?/0 1 o", "line 2: unknown character 'o'.*legend="),
        ("3x2x1/01I/01H", "line 2: unknown character 'I'"),
        ("-1 1 0/1 1 o", "line 2: unknown character 'o'.*legend="),
        ("EE/Eé", "line 2: unknown character 'é'"),
        ("E E/E -1", "line 2: '-1' at row 1, col 1 is ambiguous"),
        (b"EE\nE\xff\n", "line 2: unknown character"),
        ("E1/01", "line 2: .0. .* ambiguous"),
        ("**/* /", "line 2: ragged"),
        (" * ", "line 1: .* gap may be an empty cell"),
        ("E,,E/E,,E", "line 1: an empty cell"),
        ("E\t\tE", "line 1: an empty cell"),
        (",M,/,M,", "line 1: .* an empty cell"),
        (",,/,x,/,,", "line 1: .* an empty cell"),
        ("   / M /   ", "line 1: .* an empty cell"),
        ('"",""/"M","M"', "line 1: .* an empty cell"),
        ("M,,,,/,1,1,1,", "line 2: ragged"),
        ('"* *"/"* *"', "line 1: .* gap may be an empty cell"),
        ("E   M/M E  ", "line 2: .* a gap is not a cell"),
        ("E" * 40 + "Q", "'Q' at col 40"),
        ("EE E", "line 1: unknown symbol 'EE'"),
        ("1,12", "line 1: unknown symbol '12'"),
        ('"E","EE"', "line 1: unknown symbol 'EE'"),
        ('"E","E', "line 1: a quote is not closed"),
        (" 1*/11 ", "line 2: .* a gap is not a cell"),
        ("1 E/EE ", "line 2: .* a gap is not a cell"),
        ("2 3/EE/EE", "line 1: the header gives .* but there are 2 of 2"),
        ("3 2/EEE/EEE", "line 1: the header gives 3 rows of 2 cells, not 2 of 3"),
        ("1 3/EEE/EEE", "line 1: the header gives 1 rows of 3 cells, .* over 1 of 3"),
        ("3 3 2/1 ? ?/? ? ?", "line 1: the header gives 3 rows of 3 cells, but there are 2"),
        ("2 4 1/1??/???", "line 1: the header gives 2 rows of 4 cells"),
        ("2/4/1/1??/???", "line 1: the header gives 2 rows of 4 cells"),
        ("2 3 7/1??/???", "the total of mines is 7, but the cells allow 0 to 5"),
        ("2 3 2/MEE/EEE", "the total of mines is 2, but the layout has 1"),
        ("  0 1 2/0 . . ./2 . 1 .", "line 3: expected the row number 1"),
        ("  0 1 2/0 . . ./1 . 1", "line 3: ragged"),
        ("0.?/0.?", "another symbol is a hidden cell too"),
        ("M 2 0/1 1 0", "the 2 at row 0, col 1 touches too few"),
        ("0.0 0.0 .01/1.0 0.0 0.0", "line 1: unknown symbol '.01'"),
        ("3 2/1 0/0 0", "line 1: the header gives 3 rows of 2"),
        ("1 2/*./3 2/../..", "line 3: the header gives 3 rows of 2 cells, but there are 2"),
        ("2 3/4 1/1 0 0/0 0 0", "the start cell x=4, y=1 is outside"),
        ("3 3/1 1/1 0 0/0 0 0", "3 rows of 3 cells, but there are 2 of 3"),
        ("1,0;0,0/0,0;0,0", "line 1: .* only one kind of separator"),
        ("1.0 0.5/0.0 0.0", "line 1: unknown symbol '0.5'"),
        ("012/012", "the 1 at row 0, col 1 touches too few"),
        ("-1 2 0/1 1 0", "the 2 at row 0, col 1 touches too few"),
        ("x*/22/00", "another symbol is a mine too"),
    ],
)
def test_bad_text(content, message):
    with pytest.raises(ValueError, match=f"^file: .*{message}"):
        boards(content)


@pytest.mark.parametrize(
    ("content", "board", "mines"),
    [
        *((f"0{each * 2}/{each * 2}1", "BEE/EE1", None) for each in ".-_?#HU"),
        *((f"0 {each} F/{each} {each} 1", "BEF/EE1", None) for each in ".-_?#HU"),
        ("-10/110", "E1B/11B", None),
        ("Title/---/-1-", "EEE/E1E", None),
        ("---", "EEE", None),
        ("-1/1/0", "M/E/E", None),
        ("B,1.0,E", "B1E", None),
        ("M 1 0/1 1 0", "MEE/EEE", None),
        ("1 1/1 M", "11/1M", None),
        ("2 3 1/1 ? ?/? ? ?", "1EE/EEE", 1),
        ("3 3 2/1 ? ?/? ? ?/? ? 1", "1EE/EEE/EE1", 2),
        ("3 2/0 0/1 1/? ?", "BB/11/EE", None),
        ("2/3/1/1 ? ?/? ? ?", "1EE/EEE", 1),
        ("2/3/1??/???", "1EE/EEE", None),
        ("2/3/100/000", "MEE/EEE", None),
        ("2/10/11/" + "?" * 10 + "/" + "?" * 10, "E" * 10 + "/" + "E" * 10, 11),
        ("2 3 0/.../...", "EEE/EEE", 0),
        ("1/1/E", "1/1/E", None),
        ("3 9 9/9 9 4/2 3 9", "EMM/MME/EEM", None),
        ("  0 1 2/0 . . ./1 . 1 .", "EEE/E1E", None),
        ("Your move/  1 2 3/1 . . ./2 . 1 .", "EEE/E1E", None),
        ("2 3 1/  1 2 3/1 . . ./2 . 1 .", "EEE/E1E", 1),
        (",0,1,2/0,?,?,?/1,?,1,?", "EEE/E1E", None),
        ("   0 1/  ----/0: . ./1: . 1", "EE/E1", None),
        ("  0 1/0 1 0/1 0 0", "ME/EE", None),
        ("3x2x1/01M/01h/Saved today", "B1F/B1E", 1),
        ("3x2x1/01M/01h/Map", "B1F/B1E", 1),
    ],
)
def test_forms_of_public_collections(content, board, mines):
    assert records(content) == [(board, mines, None)]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("heading", ["{:3}".format, lambda col: f"{col % 10:3}"])
def test_rows_and_columns_numbered_past_nine(first, heading):
    board = encode(generate(12, 13, 30, seed=first))
    lines = ["  " + "".join(map(heading, range(first, first + 13)))]
    for number, row in enumerate(short(board).split("/"), first):
        lines.append(f"{number:2}  " + "  ".join(row))
    assert boards("/".join(lines)) == [short(board)]


@pytest.mark.parametrize("comment", ["# 3 3", "###/# My board/###/", "# 1/"])
def test_a_comment_of_cells_above_a_mask(comment):
    with contextlib.suppress(ValueError):
        assert boards(f"{comment}/1 0 0/0 0 0/0 0 1") == ["MEE/EEE/EEM"]
    assert boards(f"{comment}/1 0 0/0 0 0/0 0 1", format="mask") == ["MEE/EEE/EEM"]


def test_a_view_that_looks_like_a_mask_with_a_comment():
    assert boards("# 1 0/1 1 0") == ["E1B/11B"]


@pytest.mark.parametrize("comment", ["# 3 by 4", "# 9 9 10", "#Beginner, 2 mines, easy"])
@pytest.mark.parametrize("row", ["1,0,0,0", "1 0 0 0"])
def test_a_comment_with_as_many_fields_as_a_row_is_skipped(comment, row):
    assert boards(f"{comment}/{row}") == ["MEEE"]


def test_a_named_spelling_refuses_the_cells_of_another():
    with pytest.raises(ValueError, match="line 2: unknown character '2'"):
        boards("10/02", format="mask")


@pytest.mark.parametrize("at", [1, 2, 3, 1000, 39_999])
@pytest.mark.parametrize(
    ("row", "cause"), [("E", "ragged"), ("EQ", "unknown"), ("E?", ".*ambiguous")]
)
def test_a_fault_deep_in_a_regular_file_has_its_line(at, row, cause):
    rows = ["EM"] * 40_000
    rows[at] = row
    with pytest.raises(ValueError, match=f"line {at + 1}: {cause}"):
        boards("/".join(rows))
