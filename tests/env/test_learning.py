"""The examples that learn, on a small part of their training. `make test-sb3` runs these."""

import importlib
import re
from pathlib import Path

import numpy as np
import pytest

from cysweeper import Game, Status, suggest

pytest.importorskip("sb3_contrib")
pytest.importorskip("tqdm")


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    return importlib.import_module


def intervals(script, arguments, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["example", *arguments])
    script.main()
    out, err = capsys.readouterr()
    assert "100%" in err
    found = re.findall(r"(\w+) +wins .* interval (\S+)% to (\S+)%", out)
    assert [name for name, _, _ in found] == ["random", "network", "suggest"]
    return [(float(low), float(high)) for _, low, high in found]


def test_playing_beats_random_clicks(example, monkeypatch, capsys, tmp_path):
    arguments = ["--steps=30000", "--games=400", f"--curve={tmp_path / 'curve.png'}"]
    random, network, _ = intervals(example("learn_by_playing"), arguments, monkeypatch, capsys)
    assert network[0] > random[1]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_probabilities_beat_random_clicks(example, monkeypatch, capsys):
    script = example("learn_from_probabilities")
    random, network, _ = intervals(script, ["--updates=200", "--games=200"], monkeypatch, capsys)
    assert network[0] > random[1]


def test_the_fixed_games_are_scored_as_single_games_end(example):
    def choose(views):
        return [np.ravel_multi_index(suggest(view, 6), (5, 5)) for view in views]

    outcomes = example("fixed_games").play(choose, 5, 5, 6, 40)
    for seed, won in zip(outcomes.seeds, outcomes.won, strict=True):
        game = Game(5, 5, 6, seed=seed)
        game.reveal(0, 0)
        while game.status == Status.PLAYING:
            game.reveal(*suggest(game.view, 6))
        assert won == (game.status == Status.WON)
    assert 0 < outcomes.win_rate < 1
    assert outcomes.guesses[~outcomes.won].all()
