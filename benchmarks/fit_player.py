"""Fit the weights by which the player settles close calls, and print them as weights.pxi.

Positions come from play. Each close guess is played out on the same sampled layouts, and the
network learns by least squares how much more often it wins than the others do. The
default number of positions takes about an hour. It needs the source, Cython and a C compiler.
"""

import argparse
import functools
import importlib
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np

import cysweeper

# Each with its share of the positions.
BOARDS = {
    (16, 30, 99, "safe"): 0.6,
    (16, 30, 99, "opening"): 0.1,
    (16, 16, 40, "safe"): 0.1,
    (9, 9, 10, "safe"): 0.05,
    (9, 9, 18, "safe"): 0.05,
    (12, 14, 40, "opening"): 0.1,
}
LAYOUTS, UNITS, EPOCHS, BATCH = 16, 16, 50, 400
LEARNING_RATE, DECAY = 0.011, 0.01
SAFETY, BONUS = 29, 30  # columns of an outlook
OUTPUT_SCALE = 0.05  # about how far worths differ, so that all weights learn at one rate
SOURCE = """\
# The weights of the network in close_calls.pxi, as benchmarks/fit_player.py prints them.
#
# Each column belongs to one hidden unit. The first row holds the biases, and the last the weights
# of the output. Each row between them belongs to the measure with that index in outlooks.pxi.

cdef enum:
    N_UNITS = {units}

cdef double[OUTLOOK_SIZE + 1][N_UNITS] WEIGHTS = [
{rows}
]"""
BUILD = """
import numpy, setuptools, Cython.Build, setup

headers, folder = [str(setup.HEADERS), numpy.get_include()], "build/playouts"
module = setuptools.Extension("playouts", ["benchmarks/playouts.pyx"], headers, setup.MACROS)
module.extra_compile_args = ["-O1", "-g0"]
modules = Cython.Build.cythonize(
    module, build_dir=folder, include_path=["src"], compiler_directives=setup.DIRECTIVES, quiet=True
)
setuptools.setup(ext_modules=modules, script_args=["-q", "build_ext", "-b", folder, "-t", folder])
"""


@functools.cache
def playouts():
    """Compile playouts.pyx into build/, if it or the declarations that it uses have changed."""
    root = Path(__file__).parents[1]
    subprocess.run([sys.executable, "-c", BUILD], cwd=root, stdout=subprocess.DEVNULL, check=True)
    sys.path.append(str(root / "build" / "playouts"))
    return importlib.import_module("playouts")


class Judged(NamedTuple):
    outlooks: list  # for each cell
    wins: np.ndarray  # for each cell, the mean weight of its playouts


def judge_positions(count, rows, cols, mines, first_click, rng):
    judged = []

    def policy(view, _):
        study = playouts().Study(view, mines)
        # Most guesses are the first few of a game, which are much alike.
        is_wanted = (view != cysweeper.Cell.HIDDEN).sum() > 8 or rng.random() < 0.2
        if len(cells := study.outlooks) > 1 and is_wanted:
            seeds = rng.integers(2**63, size=LAYOUTS + 1).tolist()
            layouts = map(bytes, cysweeper.sample(view, mines, LAYOUTS, seed=seeds.pop()))
            wins = [study.play_out(cells, *pair) for pair in zip(layouts, seeds, strict=True)]
            judged.append(Judged(list(cells.values()), np.mean(wins, axis=0)))
        return study.move

    while len(judged) < count:
        rules = {"seed": rng.integers(2**63), "first_click": first_click}
        cysweeper.simulate(10, rows, cols, mines, strategy=policy, **rules)
    return judged


class Batch:
    """Some positions as flat arrays: their guesses in order, and the guesses' outlooks in order."""

    def __init__(self, positions):
        outlooks = [rows for position in positions for rows in position.outlooks]
        wins = [position.wins for position in positions]
        self.rows, self.guesses = (np.array([len(x) for x in xs]) for xs in (outlooks, wins))
        self.inputs = np.concatenate(outlooks, dtype=np.float32)
        self.chances = self.inputs[:, 0] / sums_in_place(self.inputs[:, 0], self.rows)
        self.known = np.log([rows[0, SAFETY] * rows[0, BONUS] for rows in outlooks])
        self.wins = np.concatenate(wins)
        self.level = sums_in_place(self.wins, self.guesses) / self.guesses.repeat(self.guesses)

    def loss_and_gradient(self, weights):
        """The last row of the weights is the output layer. An input of 1 gives the biases."""
        units = np.maximum(self.inputs @ weights[:-1], 0)
        worths = OUTPUT_SCALE * units @ weights[-1]
        scores = self.known + np.add.reduceat(worths * self.chances, starts_of(self.rows))
        scores -= sums_in_place(scores, self.guesses) / self.guesses.repeat(self.guesses)
        errors = self.level * (1 + scores) - self.wins
        trust = 1 / (0.1 + self.level)  # the playouts of a poor position vary less
        by_row = (trust * errors * self.level).astype(np.float32).repeat(self.rows) * self.chances
        by_unit = (units > 0) * by_row[:, None] * weights[-1]
        gradient = 2 * OUTPUT_SCALE * np.vstack([self.inputs.T @ by_unit, by_row @ units])
        return trust @ errors**2, gradient


def starts_of(sizes):
    return sizes.cumsum() - sizes


def sums_in_place(values, sizes):
    """Each value becomes the sum of the run that it is in."""
    return np.add.reduceat(values, starts_of(sizes)).repeat(sizes)


def fit(batches, rng):
    """Adam with weight decay, on standardised inputs. The result takes the inputs as they were."""
    some = np.concatenate([batch.inputs for batch in batches[:50]])
    mean, spread = some.mean(axis=0), some.std(axis=0) + 1e-6
    for batch in batches:
        batch.inputs = (batch.inputs - mean) / spread
        batch.inputs[:, 0] = 1
    weights = rng.normal(0, 0.1, (len(mean) + 1, UNITS)).astype(np.float32)
    first_moment = second_moment = 0
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(EPOCHS)])
    for step, index in enumerate(order, 1):
        _, gradient = batches[index].loss_and_gradient(weights)
        first_moment = 0.9 * first_moment + 0.1 * gradient
        second_moment = 0.99 * second_moment + 0.01 * gradient**2
        rate = LEARNING_RATE * min(10 * step / len(order), 1 - step / len(order))
        weights -= rate * (first_moment / (np.sqrt(second_moment) + 1e-8) + DECAY * weights)
    weights[1:-1] = rounded(weights[1:-1] / spread[1:, None], 3)
    weights[0] -= mean[1:] @ weights[1:-1]  # after the rounding, so as to make up for it
    weights[-1] *= OUTPUT_SCALE
    return weights


@np.vectorize
def rounded(number, digits):
    return float(f"{number:.{digits}g}")


def as_source(weights):
    style = {"width": 100, "initial_indent": " " * 4, "subsequent_indent": " " * 5}
    rows = [textwrap.fill(f"{row},", **style) for row in rounded(weights, 4).tolist()]
    return SOURCE.format(units=weights.shape[1], rows="\n".join(rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=350_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = np.random.default_rng(arguments.seed)
    positions = [
        position
        for board, share in BOARDS.items()
        for position in judge_positions(share * arguments.positions, *board, rng)
    ]
    rng.shuffle(positions)
    batches = [Batch(positions[i : i + BATCH]) for i in range(0, len(positions), BATCH)]
    print(as_source(fit(batches, rng)))


if __name__ == "__main__":
    main()
