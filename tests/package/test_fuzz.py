import re

import numpy as np
import pytest

import cysweeper as cs
from tests import fuzz, fuzz_python


@pytest.mark.usefixtures("each_path")  # puts the default path back
@pytest.mark.parametrize("seed", range(4))
def test_the_cases_in_python(seed):
    fuzz_python.fuzz_clicks(np.random.default_rng(seed))
    fuzz_python.fuzz_game(np.random.default_rng(seed))


def test_a_short_run_stops_after_its_moves(capsys):
    fuzz.main(["--seed=1", "--moves=2e6"])
    counts = re.findall(r"([\d,]+) (?:moves|rightly|openings|were)", capsys.readouterr().out)
    moves, idle, openings, across_seams = (int(count.replace(",", "")) for count in counts)
    assert 2e6 <= moves < 3e6
    assert 0 < idle < moves / 4
    assert 0 < across_seams < openings < moves


@pytest.mark.parametrize("kind", fuzz.KINDS)
def test_a_case_follows_from_its_seed(kind, monkeypatch):
    monkeypatch.setattr(fuzz, "KINDS", {kind: 1})
    assert fuzz.run_case(7) == fuzz.run_case(7) != fuzz.run_case(8)


def clicked_by(engine, cols):
    """Three rows with no mines, and a byte before each that is not part of the board."""
    memory = np.full((3, cols + 1), cs.Cell.HIDDEN)
    compiled = fuzz.compiled_referee()
    referee, model = compiled.Referee(0), compiled.Model(memory.ravel(), memory[:, 1:])
    referee.click(model, lambda row, col: engine(memory, row, col), 1, 1)
    return referee


@pytest.mark.parametrize(("cols", "across_seams"), [(64, 0), (65, 1)])
def test_only_an_opening_larger_than_a_tile_counts_as_across_a_seam(cols, across_seams):
    referee = clicked_by(lambda memory, *click: cs.reveal(memory[:, 1:], *click), cols)
    assert (referee.moves, referee.openings, referee.across_seams) == (1, 1, across_seams)


def wrong_cell(memory, *click):
    changed = cs.reveal(memory[:, 1:], *click)
    memory[2, 63] = 1
    return changed


def stray_write(memory, *click):
    memory[1, 0] = 0
    return cs.reveal(memory[:, 1:], *click)


def wrong_count(memory, *click):
    return cs.reveal(memory[:, 1:], *click) - 1


def wrong_order(memory, *click):
    return cs.reveal_changed(memory[:, 1:], *click)[::-1]


@pytest.mark.parametrize("engine", [wrong_cell, stray_write, wrong_count, wrong_order])
def test_a_planted_fault_is_caught(engine):
    with pytest.raises(AssertionError):
        clicked_by(engine, 100)
