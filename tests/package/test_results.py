"""Arrays of cells, and the records that earlier releases stored."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs

STORED = Path(__file__).parents[1] / "fixtures" / "results-v1.pickle"
VIEW = cs.encode(["1E1EB", "EEEFE"])


def changed_by_a_move():
    game = cs.Game.from_layout(cs.encode(["EEEM", "EEEE"]) == cs.Cell.MINE)
    game.reveal(0, 0)
    return game.changed


ARRAYS = {
    "safe": lambda: cs.deduce(VIEW).safe,
    "mines": lambda: cs.deduce(cs.encode(["1E1E"])).mines,
    "wrong_flags": lambda: cs.deduce(VIEW).wrong_flags,
    "cells": lambda: cs.constraints(VIEW).cells,
    "sources": lambda: cs.constraints(VIEW).sources,
    "reveal_changed": lambda: cs.reveal_changed(cs.encode(["EEEM", "EEEE"]), 0, 0),
    "changed": changed_by_a_move,
    "stored safe": lambda: pickle.loads(STORED.read_bytes())["deductions"].safe,
    "stored cells": lambda: pickle.loads(STORED.read_bytes())["constraints"].cells,
}


@pytest.mark.parametrize("name", ARRAYS)
def test_in_matches_whole_cells(name):
    found = ARRAYS[name]()
    assert isinstance(found, np.ndarray)
    assert len(found)
    for cells in found, found[1:], found + 1, copy.copy(found), pickle.loads(pickle.dumps(found)):
        for cell in np.ndindex(4, 7):
            expected = list(cell) in cells.tolist()
            assert [form(cell) in cells for form in (tuple, list, np.array)] == [expected] * 3


def test_what_is_no_cell_is_not_among_them():
    safe = cs.deduce(cs.encode(["1E1E"])).safe
    assert not any(other in safe for other in (0, 3, (0,), (0, 3, 0), None, "03", ("0", "3")))
    assert 3 in safe[:, 1]
    assert (0, 0) not in cs.deduce(cs.encode(["EE"])).safe


def test_arithmetic_on_cells_gives_what_a_plain_array_gives():
    cells = changed_by_a_move()
    for work in np.sum, np.max, np.mean, lambda a: a == 1, lambda a: a @ [4, 1], lambda a: a.any():
        ours, plain = work(cells), work(np.asarray(cells))
        assert type(ours) is type(plain)
        assert np.array_equal(ours, plain)
    assert repr(cells) == repr(np.asarray(cells))


def test_stored_records_open_whole():
    stored = pickle.loads(STORED.read_bytes())
    found = stored["deductions"]
    assert (found.safe.tolist(), found.mines.tolist()) == ([[0, 3]], [[0, 1]])
    assert found.wrong_flags.shape == (0, 2)
    for name, value in vars(cs.constraints(cs.encode(["1E1E"]))).items():
        assert np.array_equal(getattr(stored["constraints"], name), value)
    layout = cs.generate(9, 9, 10, seed=1, click=(4, 4), first_click="no_guess")
    assert (stored["stats"], stored["grade"]) == (cs.stats(layout), cs.grade(layout, (4, 4)))
    assert stored["outcomes"].seeds.tolist() == cs.Batch(3, 9, 9, 10, seed=1).seeds.tolist()
    assert (stored["outcomes"].win_rate, stored["saved"].mines) == (1, 1)
    assert (stored["error"].cell, stored["status"]) == ((0, 0), cs.Status.WON)
