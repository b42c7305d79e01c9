"""Each of the player's ideas for guessing, judged by perfect play."""

import ast
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs
from cysweeper import advise, encode, probabilities, suggest, win_chances
from cysweeper._core.player.player import IDEAS
from cysweeper._core.player.simulation import Study, Without
from tests import counting
from tests.oracles import HIDDEN

ROOT = Path(__file__).parents[2]
POSITIONS = {
    "endgame": ("1E4EEEE 12EE4EE B234E21 B2E422B B2E3E1B", 10, "endgame"),
    "sealed_regions": ("B1E1BB1EEE 12E2223EEE EE2E3EE4EE 12E23EEEEE B1E112EEEE", 14, "endgame"),
    "chains": ("11B1EEEE E1B1EEEE 22112EEE 2E43EEEE 2EEEEEEE", 11, "fifty_fifty"),
    "fifty_fifties": ("B113EEE B1E4EEE 233EEEE EE3EEEE EEEEEEE", 10, "lookahead"),
    "lookahead": ("BB1EEEE B12EEEE B1E4EEE 134EEEE EEEEEEE", 10, "lookahead"),
    "close_calls": ("BBB1EEE 1222EEE 2EE323E EEEEEEE EEEEEEE", 10, "lookahead"),
    "longer_lines": ("2EEE3E1 EEEEEE2 EEEE4EE EEEE211 EEEE2BB 2EEE1BB", 12, "lookahead"),
}


def position_for(idea):
    rows, mines, _ = POSITIONS[idea]
    return encode(rows.split()), mines


@pytest.mark.parametrize("idea", IDEAS)
def test_a_position_whose_best_move_needs_the_idea(idea):
    view, mines = position_for(idea)
    wins, advice = win_chances(view, mines), advise(view, mines)
    without = Without(idea, "close_calls") if idea == "sealed_regions" else Without(idea)
    assert wins[advice.move] == np.nanmax(wins) > wins[Study(view, mines, without).move]
    assert advice.reason == POSITIONS[idea][2]
    assert (advice.win_chance is not None) == (idea == "endgame")


def in_the_corner_of_a_large_board(rows):
    view, corner = np.full((12, 12), HIDDEN, np.uint8), encode(rows)
    view[: len(corner), : corner.shape[1]] = corner
    return view


@pytest.mark.parametrize(
    ("rows", "cells", "alone"),
    [
        (["EEF", "36F", "FFF"], [(0, 0), (0, 1)], "fifty_fifties"),
        (["EEF", "36F", "FFF"], [(0, 0), (0, 1)], "chains"),
        (["EEF", "36F", "FFF"], [(0, 0), (0, 1)], "sealed_regions"),
        (["FFFFF", "FE7EF", "FFFFF"], [(1, 1), (1, 3)], "chains"),
    ],
)
def test_an_unavoidable_fifty_fifty_is_taken_first(rows, cells, alone):
    view = in_the_corner_of_a_large_board(rows)
    chances = probabilities(view, 30)
    assert [chances[cell] for cell in cells] == [0.5, 0.5]
    assert chances[suggest(view, 30, strategy="safest")] < 0.2
    assert suggest(view, 30) in cells
    assert Study(view, 30, Without(*set(IDEAS) - {alone})).move in cells


def test_a_fifty_fifty_that_a_later_number_may_settle_is_left():
    view = in_the_corner_of_a_large_board(["FFFFF", "FE7EF", "FFFFE"])
    assert probabilities(view, 30)[1, 1] == 0.5
    assert suggest(view, 30) not in [(1, 1), (1, 3)]


def test_the_network_gains_on_the_lookahead_by_perfect_play():
    gains = []
    for found in cs.compare(
        "lookahead", Without("close_calls"), 900, 5, 7, 10, seed=9
    ).disagreements:
        if cs.log_count(found.view, 10) < np.log(5000):
            wins = win_chances(found.view, 10)
            gains.append(wins[found.moves[0]] - wins[found.moves[1]])
    assert len(gains) > 15
    assert np.mean(gains) > 0.002


def test_the_lines_after_a_guess_cover_nearly_all_that_may_happen():
    view, mines = position_for("longer_lines")
    study = Study(view, mines, Without("longer_lines"))
    assert len(study.finalists) > 1
    for cell in study.finalists:
        shown = []
        for number in range(9):
            after = view.copy()
            after[cell] = number
            shown.append(np.exp(cs.log_count(after, mines)))
        expected = np.array(shown) / sum(shown)
        short, long = (study.outlooks(*cell, longer)[:, 0] for longer in (False, True))
        assert all(np.isclose(expected, chance).any() for chance in short)
        assert 0.98 <= short.sum() <= 1 + 1e-9
        assert 0.85 <= long.sum() <= 1 + 1e-9
        assert len(long) >= len(short)


def test_playouts_agree_with_perfect_play_in_an_endgame():
    view, mines = position_for("endgame")
    wins, study = win_chances(view, mines), Study(view, mines, Without())
    cells = [study.move, Study(view, mines, Without("endgame")).move]
    layouts = map(bytes, cs.sample(view, mines, 400, seed=1))
    found = [study.play_out(cells, layout, seed) for seed, layout in enumerate(layouts)]
    assert np.mean(found, axis=0) == pytest.approx([wins[cell] for cell in cells], abs=0.05)


def test_a_guess_on_a_large_board_keeps_to_its_budget():
    """Memory is paid for from the budget, so it shows without a clock how much work was done."""
    view = np.full((2000, 2000), HIDDEN, np.uint8)
    view[:7, :7] = counting.lattice(7)

    def peak(**arguments):
        tracemalloc.start()
        try:
            assert view[suggest(view, 800_000, **arguments)] == HIDDEN
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # A bonus for each cell fits. The chances after even one supposed click do not.
    safest, doubles = peak(strategy="safest"), 8 * view.size
    assert safest + doubles <= peak() < safest + 2 * doubles


@pytest.mark.skipif(not (ROOT / "src").exists(), reason="needs the source")
def test_fitting_prints_a_table_of_the_shape_that_the_player_has():
    command = [sys.executable, "-m", "benchmarks.fit_player", "--positions", "4"]
    source = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    committed = (ROOT / "src/cysweeper/_core/player/weights.pxi").read_text()
    (head, table), (own_head, own_table) = (
        text.split("WEIGHTS = ") for text in (source, committed)
    )
    weights, own_weights = (np.array(ast.literal_eval(text)) for text in (table, own_table))
    assert (head, weights.shape) == (own_head, own_weights.shape)
    assert np.isfinite(weights).all()
