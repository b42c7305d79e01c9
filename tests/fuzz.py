"""Differential fuzzing of clicks, games and batches, on every vector path.

A case is made from its seed alone, so `--seed N --seconds 0` replays a failure. A move is one
click, flag or chord on one board, on one path, that tests/referee.pyx has checked.
"""

import argparse
import collections
import functools
import hashlib
import importlib.util
import itertools
import math
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import numpy as np

import cysweeper as cs
from cysweeper._core.fill import click as fill
from tests import fuzz_python, oracles

WORK = 1_000_000  # of a case, in about the time that the referee takes to open a cell
SLOW_CASE_EVERY = 500
COUNTS = "moves", "idle_moves", "openings", "across_seams", "large_openings"


@functools.cache
def compiled_referee():
    """Compile referee.pyx, unless build/ has it from the same source for the same Python."""
    source = Path(__file__).with_name("referee.pyx")
    digest = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    name = "referee" + sysconfig.get_config_var("EXT_SUFFIX")
    module = source.parents[1] / "build" / "fuzz" / digest / name
    if not module.exists():
        module.parent.mkdir(parents=True, exist_ok=True)
        script = (
            "import setuptools, Cython.Build as b; "
            "setuptools.setup(ext_modules=b.cythonize('referee.pyx', quiet=True))"
        )
        with tempfile.TemporaryDirectory(dir=module.parent) as folder:
            shutil.copy(source, folder)
            command = [sys.executable, "-c", script, "-q", "build_ext", "-i", "-t", "."]
            flags = {"CFLAGS": "-O2 -g0", "LD_PRELOAD": ""}  # a sanitizer would slow the compiler
            subprocess.run(command, cwd=folder, env=os.environ | flags, check=True)
            Path(folder, name).replace(module)
    spec = importlib.util.spec_from_file_location("referee", module)
    loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def small_shape(random):
    return random.integers(1, random.choice([12, 34, 65]), 2, endpoint=True).tolist()


def large_shape(random):
    """More than one tile in at least one direction."""
    long = random.choice([random.choice(oracles.EDGE_SIZES[-10:]), random.integers(65, 400)])
    short = random.integers(1, random.choice([4, 10, 10, 20, 70, 200, 400]), endpoint=True)
    return random.permutation([long, short]).tolist()


def in_noise(random, grids, noise, any_order):
    """Copy grids into flat arrays, all with the same strides. Returns (array, copy) for each.

    The bytes between the rows would change the result if they were read.
    """
    across, gap = random.choice([1, 1, 1, -1, 2]) if any_order else 1, random.choice([0, 0, 1, 7])
    down, turned = random.choice([1, 1, -1]), any_order and random.random() < 0.3
    for grid, codes in zip(grids, noise, strict=True):
        rows, cols = grid.T.shape if turned else grid.shape
        memory = random.choice(np.uint8(codes), (rows, cols * abs(across) + gap))
        copy = memory[::down, gap:][:, ::across]
        copy = copy.T if turned else copy
        copy[...] = grid
        yield memory.ravel(), copy


def fuzz_board(random, referee, board, keep, work=WORK, weights=(0.43, 0.43, 0.1, 0.04)):
    """Through the C functions, or now and then through Python, in any memory order."""
    model, noise = compiled_referee().Model, [cs.Cell.MINE, cs.Cell.HIDDEN]
    entry = random.choice(["board", "view", "reveal", "reveal_changed"], p=weights)
    if entry == "view":
        mines = board == cs.Cell.MINE
        grids = np.where(mines, cs.Cell.HIDDEN, board), mines
        view, (_, layout) = in_noise(random, grids, [noise, [0, 1]], False)
        referee.click(model(*view, layout), layout.ctypes.data, work, keep)
    elif entry == "board":
        referee.click(model(*next(in_noise(random, [board], [noise], False))), None, work, keep)
    else:
        memory, grid = next(in_noise(random, [board], [noise], True))
        engine = functools.partial(getattr(cs, entry), grid)
        referee.click(model(memory, grid), engine, work // 50, keep)


def fuzz_numbers(random, referee):
    """Boards of one tile, as dense as those that people play."""
    board = oracles.random_board(random, *small_shape(random))
    board[random.random(board.shape) < random.uniform(0.12, 0.35)] = cs.Cell.MINE
    fuzz_board(random, referee, board, keep=1)


def fuzz_openings(random, referee):
    shape = small_shape(random) if random.random() < 0.1 else large_shape(random)
    fuzz_board(random, referee, oracles.random_board(random, *shape), random.choice([3, 30, 1000]))


def fuzz_strips(random, referee):
    """Boards on which the fill may change from tiles to a strip. Most moves are taken back."""
    board = oracles.wide_board(random)
    if random.random() < 0.15:
        play_game(referee, board == cs.Cell.MINE, cascade=True)
    else:
        fuzz_board(random, referee, board, keep=30, work=3 * WORK, weights=(0.3, 0.3, 0.1, 0.3))


def fuzz_paths(random, referee):
    """Openings that are long for their size: a winding path between walls, clicked anywhere."""
    shape = np.array(large_shape(random)).clip(max=140)
    steps = np.repeat(random.integers(-1, 2, (30, 2)), random.integers(1, 40, 30), axis=0)
    turns = steps.cumsum(axis=0) % (2 * shape)
    path = tuple(np.minimum(turns, 2 * shape - 1 - turns).T)  # it bounces off the edges
    board = np.full(shape, cs.Cell.BLANK)
    board[random.random(shape) < random.choice([0, 0.02, 0.1])] = cs.Cell.HIDDEN
    board[path] = cs.Cell.HIDDEN
    board[random.random(shape) < random.choice([0, 0.001, 0.003])] = cs.Cell.MINE
    fuzz_board(random, referee, board, keep=1000)


def random_rules(random):
    rows, cols = large_shape(random) if random.random() < 0.2 else small_shape(random)
    mines = int(rows * cols * random.choice([0.01, 0.08, 0.16, 0.2, 0.3]))
    options = {"seed": int(random.integers(2**63)), "cascade": random.random() < 0.9}
    return (rows, cols, mines), options


def play_game(referee, layout, cascade):
    game = cs.Game.from_layout(layout, cascade=cascade)
    view = game.view
    referee.play(compiled_referee().Model(view.ravel(), view, layout, cascade), game, WORK // 4)


def fuzz_games(random, referee):
    size, options = random_rules(random)
    for turn in range(20):
        play_game(referee, cs.generate(*size, seed=options["seed"] + turn), options["cascade"])


def fuzz_batch(random, referee):
    """Under the rule "any" the mines follow from the seed, wherever the first click is."""
    size, options = random_rules(random)
    batch = cs.Batch(24, *size, first_click="any", **options)
    layouts = [cs.generate(*size, seed=seed, first_click="any") for seed in batch.seeds]
    models = [
        compiled_referee().Model(view.ravel(), view, layout, options["cascade"])
        for view, layout in zip(batch.views, layouts, strict=True)
    ]
    referee.step(models, batch, WORK // 4)


# Weighted so that over one move in a hundred is an opening across seams.
KINDS = {
    fuzz_numbers: 0.48,
    fuzz_strips: 0.1,
    fuzz_openings: 0.06,
    fuzz_paths: 0.29,
    fuzz_games: 0.04,
    fuzz_batch: 0.03,
}


def run_case(seed):
    """Returns the counts of the moves that were checked."""
    random, default = np.random.default_rng(seed), fill.current_path()
    referee = compiled_referee().Referee(int(random.integers(2**63)))
    try:
        if seed % SLOW_CASE_EVERY == 0:
            fuzz_python.fuzz_clicks(random)
            fuzz_python.fuzz_game(random)
        fill.use_path(fill.PATHS[seed % len(fill.PATHS)])
        random.choice(list(KINDS), p=list(KINDS.values()))(random, referee)
    except BaseException as error:
        error.add_note(f"seed {seed}, path {fill.current_path()}")
        raise
    finally:
        fill.use_path(default)
    return collections.Counter({name: getattr(referee, name) for name in COUNTS})


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=float, default=math.inf, help="stop after so many, as 1e9")
    parser.add_argument("--seconds", type=float, help="stop after so long (600 without --moves)")
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(4)))
    arguments = parser.parse_args(argv)
    if arguments.seconds is None:
        arguments.seconds = 600 if arguments.moves == math.inf else math.inf
    compiled_referee()
    end, start = time.monotonic() + arguments.seconds, time.process_time()
    total = collections.Counter()
    for seed in itertools.count(arguments.seed):
        print(f"\rseed {seed}", end="", flush=True)  # a crash leaves its seed on the screen
        total += run_case(seed)
        if total["moves"] >= arguments.moves or time.monotonic() >= end:
            break
    print(
        f"\nSeeds {arguments.seed} to {seed} agree on {', '.join(fill.PATHS)}, "
        f"in {time.process_time() - start:.0f} s of processor time\n"
        f"{total['moves']:,} moves, of which {total['idle_moves']:,} rightly changed nothing\n"
        f"{total['openings']:,} openings, of which {total['across_seams']:,} "
        f"were too large for one tile, and {total['large_openings']:,} had over 50,000 cells"
    )


if __name__ == "__main__":
    main()
