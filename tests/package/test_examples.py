import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from tests import oracles

EXAMPLES = Path(__file__).parents[2] / "examples"
BEGINNER = 9, 9, 10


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


def test_hexagons(example):
    hexagons = example("hexagons")
    games = [hexagons.play(seed) for seed in range(8)]
    assert sum(won for _, won in games) > 3
    assert all(((numbers < 0).sum() == hexagons.MINES) == won for numbers, won in games)
    assert run(hexagons.__file__).endswith("Won\n" if games[0][1] else "Lost\n")


def test_the_solver_plays_as_the_safest_strategy_does(example):
    solver = example("solver")
    own, ours = (solver.run(solver.LEVELS["expert"], 60, 1, name) for name in (None, "safest"))
    assert np.array_equal(own.won, ours.won)
    assert np.array_equal(own.guesses, ours.guesses)
    assert 10 < own.won.sum() < 40


def test_a_process_pool_wins_the_same_games(example):
    solver = example("solver")
    wins = solver.run(BEGINNER, 501).won.sum()
    assert f"Won {wins} of 501" in run(solver.__file__, "--games=501", "--processes=2")


@pytest.mark.filterwarnings("ignore")
def test_a_dask_cluster_wins_the_same_games(example):
    distributed, solver = pytest.importorskip("distributed"), example("solver")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        address = cluster.scheduler_address
        out = run(solver.__file__, "--games=1000", "--strategy=lookahead", "--scheduler", address)
    wins = sum(cysweeper.simulate(500, *BEGINNER, seed=seed).won.sum() for seed in (0, 1))
    assert f"Won {wins} of 1000" in out


@pytest.fixture(scope="module")
def run_compiled(tmp_path_factory):
    """`cythonize -i` would repeat the folder's path within itself, past what Windows allows."""
    folder = tmp_path_factory.mktemp("c")
    for source in EXAMPLES.glob("*.pyx"):
        shutil.copy(source, folder)
    build = "import setuptools as s, Cython.Build as c; s.setup(ext_modules=c.cythonize('*.pyx'))"
    unoptimised = os.environ | {"CFLAGS": "-O0"}  # which compiles several times as fast
    run("-c", build, "build_ext", "--inplace", "--build-temp=.", cwd=folder, env=unoptimised)
    imports = "from cysweeper import *; from cython_clicks import *; from cython_solver import *"
    return lambda call: int(run("-c", f"{imports}; print({call})", cwd=folder))


def test_cimport_from_the_installed_package(run_compiled):
    _, clicks = cleared(cysweeper.encode(cysweeper.generate(16, 30, 99, seed=1)))
    assert run_compiled("clicks_to_clear(encode(generate(16, 30, 99, seed=1)))") == clicks


def test_cimport_of_the_solver(run_compiled):
    start = {"click": (8, 15), "first_click": "opening"}
    layouts = [cysweeper.generate(16, 30, 99, seed=seed, **start) for seed in range(100)]
    expected = sum(cysweeper.solvable(layout, (8, 15)) for layout in layouts)
    assert run_compiled("count_solvable(100)") == expected > 0


def test_the_solver_from_numba(example):
    pytest.importorskip("numba")
    wins = 0
    for seed in range(30):
        game = cysweeper.Game(*BEGINNER, seed=seed)
        while not game.status:
            chances = cysweeper.probabilities(game.view, 10)
            game.reveal(*divmod(np.where(game.view == oracles.HIDDEN, chances, 2).argmin(), 9))
        wins += game.status == cysweeper.Status.WON
    assert example("numba_solver").count_wins(30, *BEGINNER) == wins > 20


def test_numba(example):
    pytest.importorskip("numba")
    board = cysweeper.encode(cysweeper.generate(70, 70, 200, seed=1))
    expected, clicks = cleared(board)
    assert example("numba_clicks").clicks_to_clear(board) == clicks
    assert np.array_equal(board, expected)


def test_an_agent_learns_from_the_guesses_alone(example):
    learner = example("learn_to_guess")
    weights = learner.train(8)
    before = learner.play(0 * weights, 1000, 99, np.random.default_rng(0))[0].mean()
    assert learner.play(weights, 1000, 99)[0].mean() > before + 0.05
    assert "the agent" in run(learner.__file__, "--updates=1", "--games=10")
