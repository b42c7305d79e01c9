"""benchmarks/fit_player.py, and the playouts that it compiles."""

import ast
import sys
from pathlib import Path

import numpy as np
import pytest

import cysweeper as cs
from benchmarks import fit_player
from cysweeper._core.player.player import Without
from tests.player.test_ideas import position_for

WEIGHTS = Path(__file__).parents[2] / "src/cysweeper/_core/player/network/weights.pxi"
pytestmark = pytest.mark.skipif(not WEIGHTS.exists(), reason="needs the source")


def test_the_outlooks_of_a_guess_cover_nearly_all_that_it_may_show():
    view, mines = position_for("close_calls")
    study = fit_player.playouts().Study(view, mines)
    assert len(study.outlooks) > 1
    for cell, rows in study.outlooks.items():
        shown = []
        for number in range(9):
            after = view.copy()
            after[cell] = number
            shown.append(np.exp(cs.log_count(after, mines)))
        assert all(np.isclose(np.array(shown) / sum(shown), chance).any() for chance in rows[:, 0])
        assert 0.98 <= rows[:, 0].sum() <= 1 + 1e-9
        assert np.allclose(rows[:, fit_player.SAFETY], 1 - cs.probabilities(view, mines)[cell])


def test_playouts_agree_with_perfect_play_in_an_endgame():
    view, mines = position_for("endgame")
    wins, study = cs.win_chances(view, mines), fit_player.playouts().Study(view, mines)
    cells = [study.move, cs.suggest(view, mines, strategy=Without("endgame"))]
    layouts = map(bytes, cs.sample(view, mines, 400, seed=1))
    found = [study.play_out(cells, layout, seed) for seed, layout in enumerate(layouts)]
    assert np.mean(found, axis=0) == pytest.approx([wins[cell] for cell in cells], abs=0.05)


def test_fitting_prints_a_table_of_the_shape_that_the_player_has(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["fit_player", "--positions", "4"])
    fit_player.main()
    (head, table), (own_head, own_table) = (
        text.split("WEIGHTS = ") for text in (capsys.readouterr().out, WEIGHTS.read_text())
    )
    weights, own_weights = (np.array(ast.literal_eval(text)) for text in (table, own_table))
    assert (head, weights.shape) == (own_head, own_weights.shape)
    assert np.isfinite(weights).all()
