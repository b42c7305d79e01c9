"""Moves, `play` and `undo`, against copies taken before each move."""

import json
import pickle

import numpy as np
import pytest

from cysweeper import Batch, BudgetError, Cell, Game, Move, Status, deduce, encode, generate
from tests.oracles import game_state, neighbors


def game_on(*rows, **options):
    return Game.from_layout(encode(rows) == Cell.MINE, **options)


def apart_from_changed(game):
    view, layout, _, counters = game_state(game)
    return view, layout, counters, game.moves


def make(game, move):
    action, row, col = move
    if action in ("flag", "unflag"):
        return game.flag(row, col, action == "flag")
    return getattr(game, action)(row, col)


def random_move(game, random):
    """Mostly one that changes something without losing, and often beside an open cell."""
    view, action = game.view, random.choice(["reveal", "chord", "flag", "unflag"])
    mines = np.zeros(game.shape, bool) if game.layout is None else game.layout
    mines ^= random.random() < 0.1
    wanted = {
        "reveal": (view == Cell.HIDDEN) & ~mines,
        "chord": (view > 0) & (view < 3),
        "flag": (view == Cell.HIDDEN) & mines,
        "unflag": view == Cell.FLAG,
    }[action]
    cells = np.argwhere(wanted if wanted.any() and random.random() < 0.9 else view < 255)
    return str(action), *cells[random.integers(len(cells))].tolist()


def resumed(seed):
    game = Game(6, 7, 6, seed=seed, first_click="opening")
    game.flag(5, 6), game.flag(5, 5), game.reveal(0, 0)
    return Game.from_layout(game.layout, view=game.view)


def from_batch(seed):
    batch = Batch(1, 6, 7, 6, seed=seed)
    batch.step([seed % 2 - 1])
    return batch.game(0)


STARTS = {
    "safe": lambda seed: Game(5, 6, 5, seed=seed),
    "any": lambda seed: Game(3, 3, 4, seed=seed, first_click="any"),
    "no_guess": lambda seed: Game(7, 7, 8, seed=seed, first_click="no_guess"),
    "no cascade": lambda seed: Game(3, 4, 2, seed=seed, cascade=False),
    "column": lambda seed: Game(150, 1, 6, seed=seed),
    "large openings": lambda seed: Game(60, 140, 300, seed=seed),
    "layout": lambda seed: Game.from_layout(generate(4, 5, 3, seed=seed)),
    "resumed": resumed,
    "batch": from_batch,
}


@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_undo_and_play_against_copies(start):
    random, seen = np.random.default_rng(0), set()
    for seed in range(6):
        game, before, made = start(seed), [], []
        for _ in range(100):
            if random.random() < (0.5 if game.status else 0.08):
                n, view = random.integers(len(made) + 1), game.view.copy()
                expected = before[-n] if n else game.copy()
                assert game.undo(n) is None
                del before[len(made) - n :], made[len(made) - n :]
                assert apart_from_changed(game) == apart_from_changed(expected)
                assert np.array_equal(game.changed, np.argwhere(game.view != view))
            else:
                move, copy = random_move(game, random), game.copy()
                if make(game, move):
                    before.append(copy), made.append(move), seen.add(move[0])
            assert game.moves == tuple(made)
            if random.random() < 0.1:
                state, game = game_state(game), pickle.loads(pickle.dumps(game.copy()))
                assert game_state(game) == state
                again = start(seed)
                count = again.play(json.loads(json.dumps(game.moves)))
                assert apart_from_changed(again) == apart_from_changed(game)
                assert np.array_equal(again.changed, np.argwhere(game.view != start(seed).view))
                assert count == len(again.changed)
    assert seen >= {"reveal", "flag", "unflag"}


def test_a_losing_chord_is_one_move_and_is_taken_back_whole():
    game = game_on("EEM", "EEM", "EEE")
    game.play([("reveal", 1, 1), ("flag", 0, 0), ("flag", 1, 0)])
    before = apart_from_changed(game)
    assert (game.chord(1, 1), game.status, game.moves[3:]) == (6, Status.LOST, (("chord", 1, 1),))
    game.undo()
    assert apart_from_changed(game) == before
    assert set(map(tuple, game.changed.tolist())) == {*neighbors((3, 3), 1, 1)} - {(0, 0), (1, 0)}


def test_undoing_the_first_reveal_takes_the_mines_up():
    game = Game(9, 9, 60, seed=1, first_click="opening")
    game.flag(8, 8), game.reveal(0, 0), game.undo()
    assert (game.layout, game.n_flags, game.seed) == (None, 1, 1)
    game.reveal(5, 5)
    expected = generate(9, 9, 60, seed=1, click=(5, 5), first_click="opening")
    assert np.array_equal(game.layout, expected)


def test_calls_with_many_cells_add_a_move_for_each_click_that_counts():
    game = game_on("EEEEMEM")
    game.flag_many([(0, 6), (0, 6)]), game.reveal_many([(0, 0), (0, 1), (0, 6), (0, 4), (0, 5)])
    assert game.moves == (("flag", 0, 6), ("reveal", 0, 0), ("reveal", 0, 4))
    assert [*map(type, (game.moves[0], *game.moves[0]))] == [Move, str, int, int]
    game.reset()
    assert game.moves == ()


@pytest.mark.parametrize("cascade", [True, False])
@pytest.mark.parametrize("size", [(16, 30, 99), (40, 70, 500)])
def test_reveal_safe_adds_clicks_that_were_each_proved_safe(size, cascade):
    game = Game(*size, seed=1, first_click="no_guess", cascade=cascade)
    game.reveal(5, 5)
    again, safe = game.copy(), []
    game.reveal_safe()
    for _, row, col in game.moves[1:]:
        safe = safe if [row, col] in safe else deduce(again.view, size[2]).safe.tolist()
        assert [row, col] in safe
        assert again.reveal(row, col)
    assert again.status == game.status == Status.WON


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda game: game.undo(3), ValueError, "n is 3, but the game has 2 to undo"),
        (lambda game: game.undo(2**70), ValueError, "has 2 to undo"),
        (lambda game: game.undo(-1), ValueError, "at least 0"),
        (lambda game: game.undo(1.0), TypeError, "integer"),
        (lambda game: game.play(None), TypeError, "triples"),
        (lambda game: game.play(("flag", 0, 0)), TypeError, r"moves\[0\]: .* triple, not 'flag'"),
        (lambda game: game.play([(0, 0)]), ValueError, r"moves\[0\]: .* triple"),
        (lambda game: game.play([("flag", 0, 0), ("dig", 0, 0)]), ValueError, r"\[1\]: action"),
        (lambda game: game.play([("flag", 0, 0), ("flag", 2, 0)]), IndexError, r"\[1\]: row 2"),
        (lambda game: game.play([("flag", 0, 0.0)]), TypeError, "col must be an integer"),
        # No layout of this size can be won without a guess.
        (lambda game: game.play([("unflag", 1, 1), ("reveal", 0, 0)]), BudgetError, "no layout"),
    ],
)
def test_an_error_changes_nothing(call, error, message):
    game = Game(2, 4, 1, first_click="no_guess")
    game.flag_many([(1, 1), (1, 2), (1, 3)]), game.undo()
    before = game_state(game), game.moves
    with pytest.raises(error, match=message):
        call(game)
    assert (game_state(game), game.moves) == before
