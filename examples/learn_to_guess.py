"""An agent learns to guess, by REINFORCE, while `reveal_safe` makes every move that is certain.

Each step of an episode is then a real decision, so even a linear policy learns in seconds. It needs
only NumPy. Add a feature of your own to `features`, and see whether it helps.
"""

import argparse

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cysweeper import Batch, Cell, Status, probabilities, simulate

BOARD = ROWS, COLS, MINES = 9, 9, 15
FEATURES = "safety", "neighbours in doubt", "chance of a blank"
GAMES_PER_UPDATE, LEARNING_RATE = 256, 20
TEST_SEED = 2**63  # Training takes its games from other seeds.


def around(grids, outside):
    """Each cell's 3x3 neighbourhood, along two new last axes."""
    padded = np.pad(grids, ((0, 0), (1, 1), (1, 1)), constant_values=outside)
    return sliding_window_view(padded, (3, 3), axis=(1, 2))


def features(chances):
    """An (n, cells, features) array, from each cell's exact chance of a mine."""
    in_doubt = around((chances > 0) & (chances < 1), False).mean(axis=(3, 4))
    blank = around(1 - chances, 1).prod(axis=(3, 4))  # as if the cells were independent
    columns = 10 * (1 - chances), in_doubt, blank
    return np.stack(columns, axis=-1).reshape(len(chances), ROWS * COLS, -1)


def play(weights, games, seed, random=None):
    """Return which games were won, and for each the gradient of its guesses' log-likelihood.

    With a random generator the guesses are drawn from a softmax. Without one they are the best.
    """
    batch, gradients = Batch(games, *BOARD, seed=seed), np.zeros((games, len(weights)))
    batch.step(np.zeros(games, int))
    batch.reveal_safe()
    while len(stuck := np.flatnonzero(batch.status == Status.PLAYING)):
        views = batch.views[stuck]
        chances = probabilities(views, MINES)
        allowed = ((views == Cell.HIDDEN) & (chances < 1)).reshape(len(stuck), -1)
        inputs = features(chances)
        scores = np.where(allowed, inputs @ weights, -np.inf)
        cells = (scores + random.gumbel(size=scores.shape) if random else scores).argmax(axis=1)

        softmax = np.exp(scores - scores.max(axis=1, keepdims=True))
        softmax /= softmax.sum(axis=1, keepdims=True)
        expected = np.einsum("gc,gcf->gf", softmax, inputs)
        gradients[stuck] += inputs[np.arange(len(stuck)), cells] - expected

        actions = np.full(games, -1)
        actions[stuck] = cells
        batch.step(actions)
        batch.reveal_safe()
    return batch.status == Status.WON, gradients


def train(updates):
    weights, random = np.zeros(len(FEATURES)), np.random.default_rng(0)
    for update in range(updates):
        won, gradients = play(weights, GAMES_PER_UPDATE, update, random)
        weights += LEARNING_RATE * (won - won.mean()) @ gradients / GAMES_PER_UPDATE
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=200)
    parser.add_argument("--games", type=int, default=20_000, help="to play at the end")
    arguments = parser.parse_args()
    if min(arguments.updates, games := arguments.games) < 1:
        parser.error("--updates and --games must be at least 1")

    weights = train(arguments.updates)
    print(*(f"{name}: {w:.1f}" for name, w in zip(FEATURES, weights, strict=True)), sep=", ")
    won = {
        "random guesses": play(0 * weights, games, TEST_SEED, np.random.default_rng(0))[0],
        "the agent": play(weights, games, TEST_SEED)[0],
    }
    for name in "safest", "lookahead":  # These are the games of a Batch with the same seed.
        won[name] = simulate(games, *BOARD, seed=TEST_SEED, strategy=name).won
    for name, results in won.items():
        margin = 1.96 * results.std() / games**0.5
        print(f"{name:15} wins {results.mean():.1%} +- {margin:.1%}")


if __name__ == "__main__":
    main()
