"""Pickles that users may hold, and damaged ones. The fixtures must never be rewritten."""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cysweeper
from cysweeper import Batch, Cell, Game, Status, stats
from tests.oracles import batch_state, game_state, numbers

FIXTURES = Path(__file__).parents[1] / "fixtures"


def stored_games():
    """What fixtures/games-v1.pickle and games-v2.pickle hold, but for the moves."""
    played = Game(5, 7, 6, seed=2**64 - 1, first_click="opening")
    played.flag(4, 6), played.reveal(1, 1)
    lost = Game.from_layout(np.eye(3, dtype=bool), cascade=False)
    lost.reveal_many([(0, 2), (1, 1)])
    return [played, lost, Game(2, 2, 1, seed=5, first_click="any")]


def stored_games_with_moves():
    """What fixtures/games-v3.pickle holds."""
    redrawn = Game(1, 5, 1, seed=4)
    redrawn.flag(0, 4), redrawn.reveal(0, 1), redrawn.redraw(mines=[(0, 0)])
    view = cysweeper.encode(["EEE", "1EE", "EEF"])
    resumed = Game.from_layout(np.diag([True, False, False]), view=view)
    resumed.play([("unflag", 2, 2), ("flag", 0, 0), ("chord", 1, 0)]), resumed.undo()
    return [*stored_games(), redrawn, resumed]


def stored_batch():
    """What fixtures/batch-v1.pickle holds."""
    batch = Batch(4, 4, 5, 6, seed=3, threads=2)
    batch.step([0, 7, -1, 19]), batch.step([1, 8, -1, 3])
    return batch


def stored_mixed_batch():
    """What fixtures/batch-v3.pickle holds: played and fresh slots, some of them on layouts."""
    batch = Batch(6, 4, 5, 6, seed=3, first_click="opening", threads=2)
    batch.reset(np.arange(6) % 2 == 1, mines=9)
    batch.reset(np.arange(6) >= 2, layouts=[np.eye(4, 5, k, bool) for k in range(-1, 5)])
    batch.reset(np.arange(6) >= 4)
    batch.step([0, -1, 15, -1, 7, -1])
    return batch


def test_stored_games_keep_their_moves():
    games = pickle.loads((FIXTURES / "games-v3.pickle").read_bytes())
    assert [len(game.moves) for game in games] == [2, 2, 0, 2, 2]
    for loaded, expected in zip(games, stored_games_with_moves(), strict=True):
        assert (game_state(loaded), loaded.moves) == (game_state(expected), expected.moves)
        loaded.undo(len(loaded.moves)), expected.undo(len(expected.moves))
        assert game_state(loaded) == game_state(expected)


@pytest.mark.parametrize("version", [1, 2])
def test_stored_games(version):
    games = pickle.loads((FIXTURES / f"games-v{version}.pickle").read_bytes())
    assert [game.status for game in games] == [Status.PLAYING, Status.LOST, Status.PLAYING]
    for loaded, expected in zip(games, stored_games(), strict=True):
        assert (game_state(loaded), loaded.moves) == (game_state(expected), ())
        for game in (loaded, expected):
            game.reset(seed=1), game.reveal(0, 0)
        assert game_state(loaded) == game_state(expected)


@pytest.mark.parametrize(
    ("version", "make", "totals_of_each_round"),
    [(1, stored_batch, [[6] * 4] * 2), (3, stored_mixed_batch, [[6, 9, 4, 3, 6, 9], [6, 9] * 3])],
)
def test_stored_batches(version, make, totals_of_each_round):
    loaded, expected = pickle.loads((FIXTURES / f"batch-v{version}.pickle").read_bytes()), make()
    for totals in totals_of_each_round:
        assert batch_state(loaded) == batch_state(expected)
        assert loaded.n_mines.tolist() == totals
        for batch in (loaded, expected):
            batch.reset(np.arange(len(batch)) > 0), batch.step([9] * len(batch))


def test_a_batch_of_version_2_finishes_its_games_and_goes_back_to_its_settings():
    """Its last four slots were given layouts, and two of those had gone on to "safe" games."""
    batch = pickle.loads((FIXTURES / "batch-v2.pickle").read_bytes())
    for totals, rules, earlier in [
        ([6, 9, 4, 3, 2, 1], ["opening"] * 2 + [None] * 2 + ["safe"] * 2, {0: 0, 2: 15, 4: 7}),
        ([6, 9, 6, 6, 6, 6], ["opening"] * 6, {}),
    ]:
        batch.step([9] * 6)
        for i, seed in enumerate(batch.seeds):
            game = Game.from_layout(np.eye(4, 5, i - 1, bool))
            game = Game(4, 5, totals[i], seed=seed, first_click=rules[i]) if rules[i] else game
            game.reveal_many([divmod(earlier.get(i, 9), 5), divmod(9, 5)])
            assert game_state(batch.game(i))[:2] == game_state(game)[:2]
        batch.reset()


def test_a_batch_of_version_2_from_layouts_keeps_their_totals():
    batch = pickle.loads((FIXTURES / "batch-v2-from-layouts.pickle").read_bytes())
    assert np.array_equal(batch.layouts, [np.eye(3, 3, k, bool) for k in range(3)])
    batch.reset()
    assert batch.n_mines.tolist() == [3, 2, 1]


def test_the_newest_versions_have_fixtures():
    for name, original in [("games", stored_games()[0]), ("batch", stored_batch())]:
        assert (FIXTURES / f"{name}-v{original.__reduce__()[1][0]}.pickle").exists()


@pytest.mark.parametrize("shape", [(1, 200), (200, 1), (70, 3), (9, 64), (9, 131)])
def test_the_last_move_survives(shape):
    game = Game(*shape, 1)
    cells = np.argwhere(np.random.default_rng(0).random(shape) < 0.6)
    game.flag_many(cells[::-1])
    assert np.array_equal(pickle.loads(pickle.dumps(game)).changed, cells)


@pytest.mark.parametrize("original", [stored_games()[0], stored_batch()])
def test_a_truncated_pickle_raises_pickles_own_errors(original):
    data = pickle.dumps(original)
    for length in range(len(data)):
        with pytest.raises((pickle.UnpicklingError, EOFError)):
            pickle.loads(data[:length])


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


def test_a_stored_total_must_leave_room_for_the_first_click():
    load, (*state, _, origins, _, _) = Batch(2, 3, 3, 1).__reduce__()
    fit, too_many = (np.array([1, mines], "<i8").tobytes() for mines in (8, 9))
    assert load(*state, fit, origins, fit, True).n_mines.tolist() == [1, 8]
    for present, own in (fit, too_many), (too_many, fit), (too_many, too_many):
        with pytest.raises(ValueError, match="damaged pickle: (slot|in game) 1"):
            load(*state, present, origins, own, True)


def damaged_copies(state):
    for i, field in enumerate(state):
        others = [None, -1, 0, 3, 2**31, 2**70, 1.5, "", b"", [], np.zeros(3)]
        if isinstance(field, bytes):
            others += [field[:-1], field + b"\0"]
            for at in range(len(field)):
                others += [
                    field[:at] + bytes([new]) + field[at + 1 :] for new in (0, 1, 9, 13, 255)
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


def loader_calls(path):
    """The loaders that a pickle calls, each with its arguments."""

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            found = super().find_class(module, name)
            return (lambda *given: calls.append((found, given))) if name == "_load" else found

    calls = []
    Recorder(io.BytesIO(path.read_bytes())).load()
    return calls


STORED = sorted([*FIXTURES.glob("games-v*.pickle"), *FIXTURES.glob("batch-v*.pickle")])


@pytest.mark.parametrize("call", [call for path in STORED for call in loader_calls(path)])
def test_damage_is_refused_or_leaves_a_consistent_game(call):
    load, (version, *state) = call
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
            loaded.undo(len(loaded.moves))
            check_consistent(loaded.view, loaded.layout, loaded.n_mines)
        else:
            for game in zip(loaded.views, loaded.layouts, loaded.n_mines, strict=True):
                check_consistent(*game)
            loaded.step([0] * len(loaded))
            loaded.reset(), loaded.step([0] * len(loaded))
    assert refused > 50


def test_stored_functions_and_classes_open_before_any_import():
    code = (
        "import pickle, sys; stored = pickle.load(sys.stdin.buffer); import cysweeper;"
        "print(sum(value is getattr(cysweeper, name) for name, value in stored.items()))"
    )
    data = (FIXTURES / "names-v1.pickle").read_bytes()
    assert int(subprocess.check_output([sys.executable, "-c", code], input=data)) == 18


def test_functions_are_pickled_under_their_public_names():
    functions = [getattr(cysweeper, name) for name in cysweeper.__all__ if name.islower()]
    functions.remove(cysweeper.reference)
    assert b"cysweeper." not in pickle.dumps(functions)
    assert pickle.loads(pickle.dumps(functions)) == functions
