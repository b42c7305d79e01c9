import importlib
import multiprocessing
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from tests import oracles

EXAMPLES = Path(__file__).parents[2] / "examples"
BEGINNER, SEEDS = (9, 9, 10), range(250)


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    return importlib.import_module


def run(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], text=True, **options)


def cleared(board):
    clicks = 0
    while len(hidden := np.argwhere(board == cysweeper.Cell.HIDDEN)):
        board, clicks = oracles.clicked(board, *hidden[0]), clicks + 1
    return board, clicks


def test_first_click():
    assert "opens 86 cells" in run(EXAMPLES / "first_click.py")


def test_the_solver_flags_only_mines_and_mostly_wins(example):
    solver, wins = example("solver"), 0
    for seed in range(100):
        game = cysweeper.Game(*BEGINNER, seed=seed)
        wins += solver.play(game)
        assert game.layout[game.view == cysweeper.Cell.FLAG].all()
    assert wins > 75
    assert solver.wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_process_pool_wins_the_same_games(example):
    solver = example("solver")
    wins = solver.run(BEGINNER, SEEDS)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert solver.run(BEGINNER, SEEDS, pool) == wins
    assert f"Won {wins} of 250" in run(solver.__file__, "--games=250", "--processes=2")


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_wins_the_same_games(example):
    distributed, solver = pytest.importorskip("distributed"), example("solver")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        out = run(solver.__file__, "--games=250", "--scheduler", cluster.scheduler_address)
    assert f"Won {solver.run(BEGINNER, SEEDS)} of 250" in out


def test_cimport_from_the_installed_package(tmp_path):
    shutil.copy(EXAMPLES / "cython_clicks.pyx", tmp_path)
    run("-m", "Cython.Build.Cythonize", "-i", "cython_clicks.pyx", cwd=tmp_path)
    script = (
        "from cysweeper import *; from cython_clicks import *;"
        "print(clicks_to_clear(encode(generate(16, 30, 99, seed=1))))"
    )
    _, clicks = cleared(cysweeper.encode(cysweeper.generate(16, 30, 99, seed=1)))
    assert int(run("-c", script, cwd=tmp_path)) == clicks


def test_numba(example):
    pytest.importorskip("numba")
    board = cysweeper.encode(cysweeper.generate(70, 70, 200, seed=1))
    expected, clicks = cleared(board)
    assert example("numba_clicks").clicks_to_clear(board) == clicks
    assert np.array_equal(board, expected)
