import json
import subprocess
import sys

import numpy as np
import pytest

from cysweeper import decode, encode, generate, mine_counts
from tests.boards.formats.support import boards, records, short

ROWS = ["E2M2", "13XF", "MEE1"]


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
        ('{"size": [1, 3], "cells": 3, "mines": 1, "data": ["MEE"], "about": {}}', ["MEE"]),
        ('{"board": ["MF"], "mines": 2}', ["MF"]),
        ('{"board": ["EM"], "authors": ["me"]}', ["EM"]),
        ('["0--", "--1"]', ["BEE/EE1"]),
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


@pytest.mark.parametrize("key", ["mines", "n_mines", "num_mines", "mine_count"])
def test_the_total_has_several_names(key):
    assert records(f'{{"board": ["1E"], "{key}": 1}}') == [("1E", 1, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: not valid JSON"),
        ('"EE"', "expected a JSON list"),
        ("[]", "there are no cells"),
        ("[[]]", "there are no cells"),
        ('["EE",/"E"]', "ragged: row 1"),
        ('["EE", 1]', "row 1 must be"),
        ("[[0, 0.01]]", "row 0: unknown symbol '0.01'"),
        ("[[0.0, .01]]", "unknown symbol '.01'"),
        ("[[0, tru]]", "symbol 'tru'"),
        ('{"x": [}, "board": ["EM"]}', "not valid JSON"),
        ("[[1, null]]", 'legend={"null": "E"}'),
        ('[["E", true]]', "mixes true"),
        ('[["E", "MM"]]', "symbol 'MM'"),
        (r'["\ud800"]', "unknown character"),
        (r'["1\u001c"]', "unknown character"),
        ('["E E"]', "unknown character ' '"),
        ('["EE",/"E', "line 2: not valid JSON"),
        ('{"board": ["EM"], "board": ["ME"]}', "'board' is repeated"),
        ('{"board": [[-1,-1],[-1,-1]], "num_mines": 1}', 'untouched view; .*legend={"-1": "E"}'),
        ('[["E"]]/[["E"]]', "line 2: .* follows the end"),
        ('{"a": 1, "b": "EM"}', "no grid is under the keys 'a', 'b'$"),
        ('{"tags": ["x y"],/"board": ["EE", "E"]}', "under 'board': ragged"),
        ('{"board": ["EM"], "view": ["EE"]}', "each of the keys 'board', 'view'"),
        (
            '{"rows": 9, "mines": [[0, 1], [1, 1]]}',
            "pairs under 'mines' may be positions",
        ),
        ('{"board": ["EM"], "click": [1, 0]}', "row 1, col 0 is outside"),
        ('{"board": ["MEE", "EE"], "clicks": [[0, 1]]}', "under 'board': ragged"),
        (
            '{"board": [[-2, 1], [-2, -2]], "flags": [[1, 0]]}',
            "under 'board': row 0: unknown symbol '-2'",
        ),
        ('{"tags": ["1"], "grid": ["MEE", "EEZ"]}', "under 'grid': row 1: unknown character 'Z'"),
        ('{"board": [0, 0, 1, 0], "moves": [[0, 1]]}', "under 'board': row 0 must be"),
        ('{"board": "..*", "moves": [[0, 1]]}', "under 'board': expected a JSON list"),
        ('{"game": {"board": [[null]]}, "moves": [[0, 1]]}', "under 'game': .*'null'"),
        ('{"mines": [2], "revealed": [[true, true, false]]}', "'mines' must be a total"),
        ('{"board": ["MEE"], "mines": 2}', "is 2, but the layout has 1"),
        ('{"board": ["EE"], "mines": 3}', "mines must be from 0 to the 2 cells"),
        ('{"board": [[1, 1, 0]], "mines": 1}', "is 1, but the layout has 2"),
        ('{"board": [[-1, 2, -1]], "mines": 1}', "is 1, but the layout has 2"),
        pytest.param("[" * 100_000, "nested too deeply", id="brackets"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="braces"),
        pytest.param("[" * 33 + '"E"' + "]" * 33, "nested too deeply", id="closed brackets"),
        pytest.param("[[" + "9" * 10_000 + "]]", "digits", id="a long number"),
    ],
)
def test_bad_json(content, message):
    with pytest.raises(ValueError, match=message):
        boards(content, suffix=".json")


def test_nesting_is_refused_whatever_the_recursion_limit():
    script = "import sys, cysweeper; sys.setrecursionlimit(10**7); cysweeper.loads('[' * 200_000)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, b"the limit is 32 levels" in done.stderr) == (1, True)
    assert boards("[" * 32 + '"E"' + "]" * 32) == ["E"]
