"""A solver of your own in ten lines, and its win rate on one core, many, or a Dask cluster.

With --strategy it measures cysweeper's player instead, by splitting `simulate` up in the same way.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial

import numpy as np

from cysweeper import Batch, Cell, Game, Outcomes, Status, probabilities, simulate

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
GAMES_A_TASK = 500


def play(game):
    """Open all that is safe, or else the safest cell with the fewest hidden neighbours."""
    guesses = -1  # the first click is free
    while game.status == Status.PLAYING:
        hidden = game.view == Cell.HIDDEN
        risk = np.where(hidden, probabilities(game.view, game.n_mines), 2)
        if not game.reveal_many(np.argwhere(risk == 0)):
            risk = risk.round(12) + 1e-14 * count_around(hidden)
            game.reveal(*divmod(risk.argmin(), game.shape[1]))
            guesses += 1
    return game.status == Status.WON, guesses


def count_around(cells):
    padded, (rows, cols) = np.pad(cells, 1), cells.shape
    return sum(padded[row : row + rows, col : col + cols] for row, col in np.ndindex(3, 3))


def play_some(size, strategy, games, seed):
    """A seed gives the same games whoever plays them."""
    if strategy:
        return simulate(games, *size, seed=seed, strategy=strategy)
    seeds = Batch(games, *size, seed=seed).seeds
    won, guesses = zip(*(play(Game(*size, seed=seed)) for seed in seeds), strict=True)
    return Outcomes(won=np.array(won), guesses=np.array(guesses), seeds=seeds)


def run(size, games, seed=0, strategy=None, executor=None):
    """Play on any concurrent.futures executor, or on none. Each task takes the next seed."""
    shares = [min(GAMES_A_TASK, games - start) for start in range(0, games, GAMES_A_TASK)]
    spread, parts = executor.map if executor else map, []
    for part in spread(partial(play_some, size, strategy), shares, range(seed, seed + len(shares))):
        parts.append(vars(part))
        print(f"\r{sum(shares[: len(parts)])}/{games} games", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    return Outcomes(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", nargs="?", choices=LEVELS, default="beginner")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first task; the rest count up")
    parser.add_argument("--strategy", choices=["safest", "lookahead"])
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--processes", type=int, help="use a pool of this many")
    where.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")

    with ExitStack() as stack:
        executor = None
        if arguments.processes:
            executor = stack.enter_context(ProcessPoolExecutor(arguments.processes))
        elif arguments.scheduler:
            from distributed import Client

            executor = stack.enter_context(Client(arguments.scheduler)).get_executor()
        games, start = arguments.games, time.perf_counter()
        outcomes = run(LEVELS[arguments.level], games, arguments.seed, arguments.strategy, executor)
        speed = games / (time.perf_counter() - start)
    low, high = outcomes.interval
    print(f"Won {outcomes.won.sum()} of {games}: {outcomes.win_rate:.1%}", end=" ")
    print(f"(95% interval {low:.1%} to {high:.1%})\n{speed:.0f} games a second")


if __name__ == "__main__":
    main()
