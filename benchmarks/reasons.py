"""Levels of logic, grades and proofs, each beside the call that it extends; and random puzzles."""

import itertools
import time
import tracemalloc

import numpy as np

import cysweeper
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.solving import time_of_each, views_from_play
from benchmarks.timing import Rival, race
from cysweeper import Cell, deduce, explain, grade, probabilities, solvable

CENTRE = 8, 15
POSITIONS = 100_000


def over(items, call):
    """A rival that makes one call for each item, and keeps no result."""

    def run(_):
        for item in items:
            call(item)

    return Rival(tuple, run, count=len(items))


def no_guess(seed, logic):
    return cysweeper.generate(*EXPERT, seed=seed, click=CENTRE, first_click="no_guess", logic=logic)


def square_no_guess(side, seed, logic):
    size, click = (side, side, side * side // 5), (side // 2,) * 2
    return cysweeper.generate(*size, seed=seed, click=click, first_click="no_guess", logic=logic)


def scattered(side, mines, share, seed):
    """A view in which that share of the safe cells, chosen at random, is open."""
    layout = cysweeper.generate(side, side, mines, seed=seed)
    safe = np.random.default_rng(seed).permutation(np.flatnonzero(~layout))
    opened = safe[: round(share * len(safe))]
    view = np.full(layout.shape, Cell.HIDDEN)
    view.flat[opened] = cysweeper.mine_counts(layout).flat[opened]
    return view


def reasons(report):
    report.section("Logic and proofs, on expert boards")

    def compare(work, ours, name, theirs):
        seconds = race({"cysweeper": ours, name: theirs})
        ratio = figure(seconds["cysweeper"] / seconds[name])
        beside = f"{name}, {duration(seconds[name])}"
        report.add(work, seconds, Time=duration(seconds["cysweeper"]), Beside=beside, Ratio=ratio)

    views = list(itertools.islice(views_from_play(EXPERT, POSITIONS), POSITIONS))
    compare(
        "explain, on a position from play",
        over(views[:5000], lambda view: explain(view, 99)),
        "probabilities",
        over(views[:5000], lambda view: probabilities(view, 99)),
    )
    times = time_of_each(views, 99, explain)
    report.add(f"the median of {POSITIONS:,}", Time=duration(np.median(times)))
    report.add(f"the worst of {POSITIONS:,}", Time=duration(times.max()))
    proofs = [proof for view in views[:5000] if (proof := explain(view, 99))]
    report.add("str(proof)", Time=duration(race({"str": over(proofs, str)})["str"]))

    layouts = [no_guess(seed, "total") for seed in range(300)]
    compare(
        "grade, on a no-guess layout",
        over(layouts, lambda layout: grade(layout, CENTRE)),
        "solvable",
        over(layouts, lambda layout: solvable(layout, CENTRE)),
    )
    for logic, seeds in (("numbers", range(300)), ("pairs", range(300)), ("single", range(100))):
        compare(
            f'a "{logic}" no-guess layout',
            over(seeds, lambda seed, logic=logic: no_guess(seed, logic)),
            '"total"',
            over(seeds, lambda seed: no_guess(seed, "total")),
        )


def peak_memory(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth(report):
    report.section("Ten times the cells, with 20% mines on the square boards")

    def on_puzzle(logic, side):
        view = scattered(side, side * side // 5, 0.4, seed=0)
        return lambda: deduce(view, logic=logic)

    def on_game(logic, side):
        layout, click = square_no_guess(side, 0, logic), (side // 2,) * 2
        return lambda: solvable(layout, click, logic=logic)

    def on_strip(logic, cols):
        """Each step decides only the next few cells, so the game is as long as the board."""
        layout = np.zeros((3, cols), bool)
        layout[1, 2::3] = True
        return lambda: solvable(layout, (0, 0), logic=logic)

    def laying(logic, side):
        """Twenty seeds, since the number of repairs varies much from one to the next."""
        return lambda: all(square_no_guess(side, seed, logic).size for seed in range(20))

    for work, call_for, sizes, levels in (
        ("deduce, 316x316 to 1000x1000", on_puzzle, (316, 1000), ("single", "pairs")),
        ("solvable, 316x316 to 1000x1000", on_game, (316, 1000), ("single", "pairs", "total")),
        ("solvable, 3x10,000 to 3x100,000", on_strip, (10_000, 100_000), ("total",)),
        ("20 no-guess, 100x100 to 316x316", laying, (100, 316), ("single", "pairs", "total")),
        ("20 no-guess, 316x316 to 1000x1000", laying, (316, 1000), ("single", "pairs", "total")),
    ):
        for logic in levels:
            small, large = calls = [call_for(logic, size) for size in sizes]
            seconds = race({call: Rival(tuple, lambda _, call=call: call()) for call in calls})
            report.add(
                f'{work}, "{logic}"',
                Small=duration(seconds[small]),
                Large=duration(seconds[large]),
                Time=f"{figure(seconds[large] / seconds[small])}x",
                Memory=f"{figure(peak_memory(large) / peak_memory(small))}x",
            )


def puzzles(report):
    report.section("probabilities, with 30%, 35% and 40% of the safe cells open at random")
    for side, mines in ((36, 453), (50, 750), (100, 2060)):
        times, refused = [], 0
        for share, seed in itertools.product((0.3, 0.35, 0.4), range(100)):
            view, start = scattered(side, mines, share, seed), time.perf_counter()
            try:
                probabilities(view, mines)
            except cysweeper.BudgetError:
                refused += 1
            times.append(time.perf_counter() - start)
        report.add(
            f"{side}x{side}, {mines:,} mines",
            Answered=f"{len(times) - refused} of {len(times)}",
            Median=duration(np.median(times)),
            Worst=duration(max(times)),
        )
