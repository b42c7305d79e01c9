"""The fuzzer's slow cases: lists, pickles and every counter, against the rules in Python."""

import pickle

import numpy as np

import cysweeper as cs
from cysweeper._core.fill import click as fill
from tests import oracles


def random_shape(random):
    return [
        int(random.choice([random.choice(oracles.EDGE_SIZES), *random.integers(1, [12, 70, 200])]))
        for _ in range(2)
    ]


def fuzz_clicks(random):
    board = oracles.random_board(random, *random_shape(random))
    for _ in range(3):
        click = oracles.random_click(random, board)
        expected = cs.encode(cs.reference.update_board(cs.decode(board), click))
        changed = np.argwhere(expected != board)
        for path in fill.PATHS:
            fill.use_path(path)
            flip = tuple(slice(None, None, step) for step in random.choice([1, 1, -1], 2))
            counted, listed = (board[flip].copy(random.choice(["C", "F"]))[flip] for _ in range(2))
            assert cs.reveal(counted, *click) == len(changed)
            assert np.array_equal(cs.reveal_changed(listed, *click), changed)
            for result in counted, listed, cs.encode(cs.update_board(cs.decode(board), click)):
                assert np.array_equal(result, expected)
        board = expected


def fuzz_game(random):
    layout = oracles.random_board(random, *random_shape(random)) == cs.Cell.MINE
    cascade = random.random() < 0.9
    model = oracles.PlainGame(layout.shape, layout.sum(), None, cascade)
    model.layout = layout
    games = {path: cs.Game.from_layout(layout, cascade=cascade) for path in fill.PATHS}
    cell = random.integers(layout.shape)
    for _ in range(25):
        # Mostly near the last move, so that flags and chords meet.
        cell = (cell + random.integers(-1, 2, 2) * random.choice([1, 1, 37])) % layout.shape
        name, *arguments = [
            ("reveal", *cell),
            ("chord", *cell),
            ("flag", *cell, random.random() < 0.7),
            ("reveal_many", random.integers(layout.shape, size=(random.integers(4), 2))),
        ][random.choice(4, p=[0.2, 0.3, 0.4, 0.1])]
        changed = model.move(name, *arguments)
        for path, game in games.items():
            fill.use_path(path)
            assert getattr(game, name)(*arguments) == changed
            model.check(game)
    model.check(pickle.loads(pickle.dumps(game)))
