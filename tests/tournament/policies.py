"""Simple policies, and a plain loop that plays one."""

import numpy as np

import cysweeper as cs
from cysweeper import Status, probabilities, suggest
from tests.oracles import HIDDEN


def first_safest(view, chances):
    """It compares chances exactly, so any difference in rounding would change its moves."""
    return np.unravel_index(np.where(view == HIDDEN, chances, 2).argmin(), view.shape)


def last_hidden(view, chances):
    """It even clicks on proved mines."""
    return np.argwhere(view == HIDDEN)[-1]


def as_policy(strategy, mines):
    return strategy if callable(strategy) else lambda v, _: suggest(v, mines, strategy=strategy)


def play(game, policy):
    """Returns the guesses as (view, move)."""
    guesses = []
    game.reveal(0, 0)
    while game.status == Status.PLAYING:
        if not game.reveal_many(cs.deduce(game.view, game.n_mines).safe):
            view = game.view.copy()
            guesses.append((view, tuple(policy(view, probabilities(view, game.n_mines)))))
            game.reveal(*guesses[-1][1])
    return guesses
