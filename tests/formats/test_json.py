import json

import numpy as np
import pytest

from cysweeper import decode, encode, generate, mine_counts
from tests.formats.support import boards, records, short

ROWS = ["EEM1", "B2XF", "MEE8"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("rows", [ROWS, decode(encode(ROWS)), [row.lower() for row in ROWS]])
def test_rows_of_characters(load_from, rows, indent, encoding):
    content = json.dumps(rows, indent=indent).encode(encoding)
    assert np.array_equal(load_from(content, "b.JSON"), encode(ROWS))


@pytest.mark.parametrize("shape", [(1, 3000), (3000, 1), (9, 700)])
@pytest.mark.parametrize("indent", [None, 1])
def test_every_kind_of_cell_at_length(shape, indent):
    layout = generate(*shape, 300, seed=0)
    numbers = np.where(layout, -1, mine_counts(layout).astype(int))
    arrays = [layout, layout.astype(int), layout.astype(float), numbers, numbers.astype(str)]
    for rows in (decode(encode(layout)), *(array.tolist() for array in arrays)):
        assert boards(json.dumps(rows, indent=indent).encode()) == [short(encode(layout))]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("[[1, 1]]", ["MM"]),
        ('[["1", "1"]]', ["11"]),
        ('[["*", 1, 0], [1, 1, 0]]', ["MEE/EEE"]),
        ('["01?", "01?"]', ["B1E/B1E"]),
        (r'[["\u0045", "M"], "\u0045E", "ME"]', ["EM/EE/ME"]),
        ('```json/["EM"]/```', ["EM"]),
        ('[["EM", "EE"], ["M"]]', ["EM/EE", "M"]),
        ('[[["E", "M"]], [["M"], ["E"]]]', ["EM", "M/E"]),
        ("[[[1, 0]], [[0], [0]]]", ["ME", "E/E"]),
        (
            '{"name": "a [\\"b\\\\", "tags": ["easy", {"]": [[]]}], "grid": ["EM"], "n": 1e3}',
            ["EM"],
        ),
        ('{"game": {"field": [[0, 1]]}, "size": [1, 2]}', ["EM"]),
        ('{"board": ["MEE"], "clicks": [[0, 2]], "moves": [[0, 12]]}', ["MEE"]),
        ('{"mines": [[0, 1]], "grid": [[0, 1], [0, 0]]}', ["EM/EE"]),
        ('{"size": [1, 3], "cells": 3, "mines": 1, "data": ["MEE"], "about": {}}', ["MEE"]),
        ('{"board": ["MF"], "mines": 2}', ["MF"]),
        ('{"boards": [["EM"], ["ME"]]}', ["EM", "ME"]),
        ('[{"id": 1, "board": ["EM"]}, {"id": 2, "board": ["ME"]}]', ["EM", "ME"]),
    ],
)
def test_shapes_of_json(load_from, content, expected):
    assert boards(content) == boards(content, suffix=".txt") == expected
    assert boards(content, format="json") == expected
    if len(expected) > 1:
        with pytest.raises(ValueError, match="several boards.*load_all"):
            load_from(content, "boards.json")


def test_an_object_gives_the_total_and_the_click():
    content = '{"rows": 1, "mines": 1, "board": [["1", "E", "E"]], "click": [0, 2]}'
    assert records(content) == [("1EE", 1, (0, 2))]
    assert records('{"board": [[0, 1]], "mines": 1}') == [("EM", 1, None)]
    for number in ("1.0", '"1"'):
        content = '{"mines": 1, "board": ["EE", "EE"], "click": [1, 1]}'.replace("1", number)
        assert records(content) == [("EE/EE", 1, (1, 1))]


def test_a_spelling_can_be_named():
    assert boards('[".1x", ".1x"]', format="minesweepr") == ["B1E/B1E"]


def test_other_values_are_skipped_wherever_a_block_ends():
    for length in range(240, 270):
        content = json.dumps({"notes": ["a" * length + '\\"]\\', "}"], "board": ["EM"]})
        assert boards(content) == ["EM"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: expected a JSON list"),
        ("EE", "line 1: expected a JSON list"),
        ("[]", "line 1: there are no cells"),
        ("[[]]", "line 1: there are no cells"),
        ('["EE",/"E"]', "line 2: ragged: row 1"),
        ('["EE", "EE", "EE",]', "row 3 must be"),
        ("[[0],/[10]]", "line 2: col 0 .* not 10$"),
        ("[[0, 0.01]]", "col 1 .* not 0.01"),
        ("[[0, 1e1]]", "col 1 .* not 10"),
        ("[[0, tru]]", "not valid JSON"),
        ("[[0, 1,]]", "not valid JSON"),
        ('[["E", null]]', "col 1 .* not null"),
        ('[["E", true]]', "mixes true"),
        ('[["E", "MM"]]', 'col 1 .* "MM"'),
        (r'["\ud800"]', "unknown character"),
        ('["E E"]', "unknown character ' '"),
        ('[["E"/"E"]]', "line 2: not valid JSON"),
        ('["EE",/"E', "line 2: row 1"),
        ('["EE"', "the end of the file"),
        ('["E"]/["E"]', "line 2: .* follows the end"),
        ('{"a": 1, "b": "EM"}', "no grid is under the keys 'a', 'b'$"),
        ('{"tags": ["x y"],/"board": ["EE", "E"]}', "line 2: .* under 'board': ragged"),
        ('{"board": ["EM"], "view": ["EE"]}', "each of the keys 'board', 'view'"),
        (
            '{"rows": 9, "mines": [[0, 1], [1, 1]]}',
            "'rows' is 9, but the grid under 'mines' is 2x2",
        ),
        ('{"board": ["EM"], "click": [1, 0]}', "row 1, col 0 is outside"),
        ('{"board": ["MEE", "EE"], "clicks": [[0, 1]]}', "under 'board': ragged"),
        ('{"board": [[-2, 1], [-2, -2]], "flags": [[1, 0]]}', "under 'board': col 0 .* not -2"),
        ('{"tags": ["1"], "grid": ["MEE", "EEZ"]}', "under 'grid': unknown character 'Z'"),
        ('{"board": [0, 0, 1, 0], "moves": [[0, 1]]}', "'moves' may not be the board.*'board'"),
        ('{"board": "..*", "moves": [[0, 1]]}', "under 'board': there is no list of rows"),
        ('{"game": {"board": [[null]]}, "moves": [[0, 1]]}', "under 'game': .* not null"),
        ('{"mines": [2], "revealed": [[true, true, false]]}', "'revealed' may not be the board"),
        ('{"board": ["MEE"], "mines": 2}', "is 2, but the layout has 1"),
        ('{"board": ["EE"], "mines": 3}', "mines must be from 0 to the 2 cells"),
        ('{"board": [[1, 1, 0]], "mines": 1}', "is 1, but the layout has 2"),
        ('{"board": [[-1, -1]], "mines": 1}', "is 1, but the layout has 2"),
        ('{"a": [1, 2', "never ends"),
        pytest.param("[[" + '"E",' * 257 + "]]", "not valid JSON", id="a last comma"),
        pytest.param("[" * 100_000, "line 1: nested too deeply", id="brackets"),
        pytest.param('{"a":' * 100_000, "never ends", id="braces"),
        pytest.param('["E",' * 100_000, "nested too deeply", id="brackets and cells"),
        pytest.param('["]",' * 100_000, "unknown character", id="brackets in strings"),
        pytest.param("[[" + "9" * 10_000 + "]]", "line 1: col 0", id="a long number"),
        pytest.param("{" + '"a":1,' * 2000, "over 1000 keys", id="keys"),
    ],
)
def test_bad_json(content, message):
    with pytest.raises(ValueError, match=message):
        boards(content, suffix=".json")
