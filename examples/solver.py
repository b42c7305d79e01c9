"""A small solver, and a run that measures its win rate on one core, many, or a Dask cluster."""

import argparse
import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import pairwise

import numpy as np

from cysweeper import Cell, Game, Status, constraints

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
GAMES_A_TASK = 100


def equations(found):
    """Each source as (the cells it covers, how many of them are mines)."""
    indices = found.indices.tolist()
    covers = (frozenset(indices[start:stop]) for start, stop in pairwise(found.indptr.tolist()))
    return list(zip(covers, found.counts.tolist(), strict=True))


def differences(rules):
    """Where one source's cells all belong to another, the rest hold the remaining mines."""
    by_cell = {}
    for rule in rules:
        for cell in rule[0]:
            by_cell.setdefault(cell, []).append(rule)
    for cells, mines in rules:
        for more_cells, more_mines in by_cell[min(cells)]:
            if cells < more_cells:
                yield more_cells - cells, more_mines - mines


def deduce(rules):
    """The cells that are surely safe, and those that are surely mines."""
    safe, mines = set(), set()
    for cells, count in rules:
        if count == 0:
            safe |= cells
        elif count == len(cells):
            mines |= cells
    return safe, mines


def guess(game, found, rules):
    """The cell that looks least risky, judging each by its worst source."""
    risk = np.zeros(len(found.cells))
    for cells, count in rules:
        risk[list(cells)] = np.maximum(risk[list(cells)], count / len(cells))
    density = (game.n_mines - found.known_mines) / (len(risk) + found.interior)
    if len(risk) and (risk.min() <= density or not found.interior):
        return found.cells[risk.argmin()]
    interior = game.view == Cell.HIDDEN
    interior[tuple(found.cells.T)] = False
    return np.argwhere(interior)[0]


def play(game):
    """Play to the end, and say whether the game was won."""
    while game.status == Status.PLAYING:
        found = constraints(game.view)
        rules = equations(found)
        safe, mines = deduce(rules)
        if not safe and not mines:
            safe, mines = deduce(differences(rules))
        if not safe and not mines:
            game.reveal(*guess(game, found, rules))
        for row, col in found.cells[list(mines)].tolist():
            game.flag(row, col)
        game.reveal_many(found.cells[list(safe)])
    return game.status == Status.WON


def count_wins(size, seeds):
    return sum(play(Game(*size, seed=seed)) for seed in seeds)


def run(size, seeds, executor=None):
    """Count the wins over a range of seeds, on any concurrent.futures executor or on none."""
    tasks = [seeds[start : start + GAMES_A_TASK] for start in range(0, len(seeds), GAMES_A_TASK)]
    results = (executor.map if executor else map)(partial(count_wins, size), tasks)
    wins = games = 0
    for task, won in zip(tasks, results, strict=True):
        wins, games = wins + won, games + len(task)
        print(f"\r{games}/{len(seeds)} games", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    return wins


def wilson_interval(wins, games, z=1.96):
    """The 95% confidence interval of a win rate."""
    middle, spread = wins + z * z / 2, z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return (middle - spread) / (games + z * z), (middle + spread) / (games + z * z)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", nargs="?", choices=LEVELS, default="beginner")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="of the first game; the rest count up")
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
        wins = run(LEVELS[arguments.level], range(arguments.seed, arguments.seed + games), executor)
        speed = games / (time.perf_counter() - start)
    low, high = wilson_interval(wins, games)
    print(f"Won {wins} of {games}: {wins / games:.1%} (95% interval {low:.1%} to {high:.1%})")
    print(f"{speed:.0f} games a second")


if __name__ == "__main__":
    main()
