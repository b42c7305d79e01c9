"""Fuzzing the solver: small views against brute force, damaged large ones, proofs, and real play.

A case is made from its seed alone, so `--seed N --seconds 0` replays a failure.
"""

import argparse
import contextlib
import itertools
import os
import time

import numpy as np

import cysweeper as cs
from tests import counting, reasoning
from tests.oracles import EXPLODED, HIDDEN, KNOWN_MINE, KNOWN_SAFE, MINE, numbers

DAMAGE = [*range(9), EXPLODED, KNOWN_MINE, KNOWN_SAFE]
BINS = np.array([0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.35, 0.45, 0.55, 0.7, 0.9, 1])


def fuzz_large_view(random):
    """Too large for brute force, so the answers are checked against the layout and each other."""
    layout = random.random(random.integers(1, [70, 140])) < random.uniform(0.05, 0.5)
    view = counting.scattered_view(layout, random.uniform(0, 0.9), random.integers(2**32))
    mines, budget = int(layout.sum()), int(10 ** random.uniform(2, 7))
    if damaged := random.random() < 0.3:
        view.flat[random.integers(view.size)] = random.choice(DAMAGE)
        mines = max(0, mines + random.integers(-1, 2) * random.integers(50))
    try:
        chances = cs.probabilities(view, mines, budget=budget)
    except cs.BudgetError:
        return
    except cs.ContradictionError:
        assert damaged
        return
    assert abs(chances.sum() - mines) < 1e-6
    assert damaged or (layout[chances == 1].all() and not layout[chances == 0].any())
    for drawn in cs.sample(view, mines, 2, seed=0, budget=budget):
        assert drawn.sum() == mines
        assert (numbers(drawn) == view)[view < MINE].all()
        assert drawn[chances == 1].all()
        assert not drawn[chances == 0].any()
    with contextlib.suppress(cs.BudgetError):
        turned = cs.probabilities(view.T[::-1], mines, budget=budget)[::-1].T
        assert abs(turned - chances).max() < 1e-10
        assert np.array_equal(turned % 1 == 0, chances % 1 == 0)
    if (risks := chances[view == HIDDEN]).size and risks.min() < 1:
        cell = cs.suggest(view, mines, budget=2 * budget)
        assert view[cell] == HIDDEN
        assert chances[cell] < 1
        assert chances[cell] == 0 or risks.min() > 0


def fuzz_small_proof(random):
    """Each level against its definition, and a proof against the checker. The view may be wrong."""
    view, mines = counting.small_view(random, most_hidden=16)
    decided = {logic: reasoning.decide(view, logic, mines) for logic in reasoning.LEVELS}
    cell = tuple(random.integers(view.shape).tolist())
    try:
        proof = cs.explain(view, mines, cell=cell)
    except cs.ContradictionError:
        assert decided["total"] is None
        return
    weakest = next((logic for logic in decided if cell in decided[logic]), None)
    assert (proof and proof.logic) == weakest
    if proof:
        reasoning.check_proof(view, mines, proof)
        assert str(proof.cell) in str(proof)


def fuzz_large_proof(random):
    """Too large for the checker, so the cells of a proof are checked against the layout."""
    layout = random.random(random.integers(1, [40, 140])) < random.uniform(0.05, 0.4)
    view = counting.scattered_view(layout, random.uniform(0, 0.7), random.integers(2**32))
    if damaged := random.random() < 0.3:
        view.flat[random.integers(view.size)] = random.choice(DAMAGE)
    mines, budget = int(layout.sum()), int(10 ** random.uniform(2, 7))
    for cell in (None, *random.integers(view.shape, size=(4, 2))):
        try:
            proof = cs.explain(view, mines, cell=cell, budget=budget)
        except cs.BudgetError:
            continue
        except cs.ContradictionError:
            assert damaged
            continue
        if proof:
            assert str(proof.cell) in str(proof)
            cs.render(view, proof=proof)
            for step in () if damaged else proof.steps:
                assert all(layout[at] for at in step.mines)
                assert not any(layout[at] for at in step.safe)


def fuzz_games(random):
    rows, cols = random.integers(3, [14, 70])
    mines, seed = random.integers((rows * cols - 9) // 3 + 1), random.integers(2**63)
    cs.simulate(2, rows, cols, mines, seed=seed, first_click="any")
    with contextlib.suppress(cs.BudgetError):
        outcomes = cs.simulate(1, rows + 2, cols, mines, seed=seed, first_click="no_guess")
        assert outcomes.won.all()
        assert not outcomes.guesses.any()


def run_case(seed):
    random = np.random.default_rng(seed)
    try:
        view, mines = counting.small_view(random)
        counting.check_against_brute_force(counting.with_notes(view, random), mines)
        fuzz_large_view(random)
        fuzz_games(random)
        fuzz_small_proof(random)
        fuzz_large_proof(random)
    except BaseException as error:
        error.add_note(f"seed {seed}")
        raise


def check_play(positions, seed):
    """On expert positions: proofs hold, the default budget suffices, and chances are calibrated.

    Returns how many positions there were, and for each bin of chances their sum, the mines found
    and the standard error of the difference. Games are independent, but their positions are not.
    The mines expected are added to the variance, for the bins in which too few occur to show it.
    """
    seen, totals = 0, np.zeros((3, len(BINS) - 1))
    for seed in itertools.count(seed):  # noqa: B020
        if seen >= positions:
            return seen, totals[0], totals[1], np.sqrt(totals[2] + totals[0])
        game = np.array([*zip(*counting.views_from_play((16, 30, 99), [seed]), strict=True)])
        if not game.size:
            continue
        chances, layouts = cs.probabilities(game[0], 99), game[1] == 1
        assert layouts[chances == 1].all(), f"seed {seed}"
        assert not layouts[chances == 0].any(), f"seed {seed}"
        unsure = chances % 1 > 0
        bins = np.searchsorted(BINS, chances[unsure]) - 1
        expected, found = (np.bincount(bins, x[unsure], len(BINS) - 1) for x in (chances, layouts))
        totals += expected, found, (found - expected) ** 2
        seen += len(chances)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--positions", type=int, help="check so many from play, and do not fuzz")
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(4)))
    arguments, _ = parser.parse_known_args()  # `make fuzz` gives both fuzzers the same ones
    if arguments.positions:
        seen, expected, found, error = check_play(arguments.positions, arguments.seed)
        print(f"{seen} positions from seed {arguments.seed}: every proof held")
        for row in zip(BINS, BINS[1:], expected, found, error, strict=False):
            print("{:.0%} to {:.0%}: {:.0f} mines expected, {:.0f} found, +- {:.0f}".format(*row))
        assert (abs(found - expected) < 4.5 * error).all(), "the chances are not calibrated"
        return
    end = time.monotonic() + arguments.seconds
    for count, seed in enumerate(itertools.count(arguments.seed), 1):
        print(f"\rseed {seed}", end="", flush=True)  # a crash leaves its seed on the screen
        run_case(seed)
        if time.monotonic() > end:
            print(f"\n{count} cases agree")
            return


if __name__ == "__main__":
    main()
