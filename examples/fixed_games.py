"""The games with which both examples that learn end: the same layouts for every player."""

import numpy as np

from cysweeper import Batch, Cell, Outcomes, Status, generate, probabilities, suggest

FIRST_SEED = 2**63  # far from the small seeds that training starts from


def play(choose, rows, cols, mines, games, first_seed=FIRST_SEED):
    """Open the safe corner of each layout, and then the cells that `choose(views)` gives."""
    seeds = np.arange(games, dtype=np.uint64) + np.uint64(first_seed)
    batch = Batch.from_layouts([generate(rows, cols, mines, seed=s, click=(0, 0)) for s in seeds])
    batch.step(np.zeros(games, int))
    guesses = np.zeros(games, np.intp)
    while len(playing := np.flatnonzero(batch.status == Status.PLAYING)):
        views, actions = batch.views[playing], np.full(games, -1)
        actions[playing] = chosen = choose(views)
        risks = probabilities(views, mines).reshape(len(playing), -1)
        guesses[playing] += risks[np.arange(len(playing)), chosen] > 0
        if not batch.step(actions)[playing].all():
            raise ValueError("a player clicked on an open cell")
    return Outcomes(won=batch.status == Status.WON, guesses=guesses, seeds=seeds)


def hidden(views):
    return views.reshape(len(views), -1) == Cell.HIDDEN


def compare(network, rows, cols, mines, games):
    """Print how the network does, between random clicks and `suggest`."""
    random = np.random.default_rng(0)

    def at_random(views):
        return (hidden(views) + random.random((len(views), rows * cols))).argmax(axis=1)

    def as_suggested(views):
        return [np.ravel_multi_index(suggest(view, mines), view.shape) for view in views]

    print(f"{games} fixed layouts, {rows}x{cols} with {mines} mines:")
    for name, choose in ("random", at_random), ("network", network), ("suggest", as_suggested):
        outcomes = play(choose, rows, cols, mines, games)
        low, high = outcomes.interval
        print(
            f"{name:8} wins {outcomes.win_rate:.1%} (95% interval {low:.1%} to {high:.1%}), "
            f"with {outcomes.guesses.mean():.2f} guesses a game"
        )
