"""Pickles that users may hold, and damaged ones. The fixtures must never be rewritten."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from cysweeper import Batch, Cell, Game, Status, stats
from tests.oracles import batch_state, game_state, numbers

FIXTURES = Path(__file__).parents[1] / "fixtures"


def stored_games():
    """What fixtures/games-v1.pickle holds."""
    played = Game(5, 7, 6, seed=2**64 - 1, first_click="opening")
    played.flag(4, 6), played.reveal(1, 1)
    lost = Game.from_layout(np.eye(3, dtype=bool), cascade=False)
    lost.reveal_many([(0, 2), (1, 1)])
    return [played, lost, Game(2, 2, 1, seed=5, first_click="any")]


def stored_batch():
    """What fixtures/batch-v1.pickle holds."""
    batch = Batch(4, 4, 5, 6, seed=3, threads=2)
    batch.step([0, 7, -1, 19]), batch.step([1, 8, -1, 3])
    return batch


def test_games_of_format_1():
    games = pickle.loads((FIXTURES / "games-v1.pickle").read_bytes())
    assert [game.status for game in games] == [Status.PLAYING, Status.LOST, Status.PLAYING]
    for loaded, expected in zip(games, stored_games(), strict=True):
        assert game_state(loaded) == game_state(expected)
        for game in (loaded, expected):
            game.reset(seed=1), game.reveal(0, 0)
        assert game_state(loaded) == game_state(expected)


def test_batch_of_format_1():
    loaded, expected = pickle.loads((FIXTURES / "batch-v1.pickle").read_bytes()), stored_batch()
    assert batch_state(loaded) == batch_state(expected)
    assert loaded.step([9] * 4).tolist() == expected.step([9] * 4).tolist()


def test_new_pickles_name_the_documented_loaders():
    assert pickle.dumps(stored_games()[0], 0).startswith(b"ccysweeper._core.game\n_load\n")
    assert pickle.dumps(stored_batch(), 0).startswith(b"ccysweeper._core.batch\n_load\n")


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_results_pickle_under_their_public_names(protocol):
    for result in (Status.WON, stats(np.eye(4, dtype=bool))):
        data = pickle.dumps(result, protocol)
        assert pickle.loads(data) == result
        assert b"cysweeper._" not in data


@pytest.mark.parametrize("original", [*stored_games(), stored_batch()])
def test_another_version_or_a_missing_field_is_refused(original):
    load, (version, *state) = original.__reduce__()
    with pytest.raises(ValueError, match=f"format version {version + 1}"):
        load(version + 1, *state)
    with pytest.raises(ValueError, match="damaged"):
        load(version, *state[:-1])


def damaged_copies(state):
    for i, field in enumerate(state):
        others = [None, -1, 0, 3, 2**31, 2**70, 1.5, "", b"", [], np.zeros(3)]
        if isinstance(field, bytes):
            others += [field[:-1], field + b"\0"]
            for at in range(len(field)):
                others += [
                    field[:at] + bytes([new]) + field[at + 1 :] for new in (0, 1, 9, 12, 255)
                ]
        for other in others:
            yield *state[:i], other, *state[i + 1 :]


def check_consistent(view, layout, mines):
    shown = np.isin(view, [Cell.HIDDEN, Cell.FLAG], invert=True)
    if layout is None or not layout.any():
        assert not shown.any() or not mines
        return
    assert layout.sum() == mines
    assert (view == np.where(layout, Cell.EXPLODED, numbers(layout)))[shown].all()


@pytest.mark.parametrize("original", [*stored_games(), stored_batch()])
def test_damage_is_refused_or_leaves_a_consistent_game(original):
    load, (version, *state) = original.__reduce__()
    refused = 0
    for damaged in damaged_copies(state):
        try:
            loaded = load(version, *damaged)
        except ValueError:
            refused += 1
            continue
        if isinstance(loaded, Game):
            check_consistent(loaded.view, loaded.layout, loaded.n_mines)
            assert (loaded.changed < loaded.shape).all()
            loaded.reveal_many(np.ndindex(loaded.shape))
        else:
            for game in zip(loaded.views, loaded.layouts, loaded.n_mines, strict=True):
                check_consistent(*game)
            loaded.step([0] * len(loaded))
    assert refused > 50
