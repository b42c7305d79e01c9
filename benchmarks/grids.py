"""Clues on other grids beside a general exact counter, and the chance of each number."""

import itertools
import math

import numpy as np

import cysweeper
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.solving import time_of_each, views_from_play
from benchmarks.timing import Rival, race
from cysweeper import Clues, probabilities
from cysweeper._clues.neighborhoods import hidden_neighbors

GRIDS = {"hexagons": ("hex", False), "torus": ("square", True), "knight's moves": ("knight", False)}


def numbers_from_play(neighbors, wrap):
    """Each turn opens all that is safe, or else the safest cell. A blank opens its neighbours."""
    *shape, mines = EXPERT
    everywhere = np.ones(shape, bool)
    sizes, cells = hidden_neighbors(everywhere, np.arange(everywhere.size), neighbors, wrap)
    owners = np.arange(everywhere.size).repeat(sizes)
    for seed in itertools.count():
        layout = cysweeper.generate(*EXPERT, seed=seed, click=(0, 0)).ravel()
        counts = np.bincount(owners, layout[cells]).astype(int)
        shown = np.arange(layout.size) == 0
        while not (shown & layout).any():
            while not shown[spread := cells[(shown & (counts == 0))[owners]]].all():
                shown[spread] = True
            if (shown | layout).all():
                break
            yield (numbers := np.where(shown, counts, -1).reshape(shape))
            clues = Clues.from_numbers(numbers, neighbors, wrap=wrap)
            risk = np.where(shown, 2, probabilities(clues, mines).ravel())
            shown[risk == 0 if risk.min() == 0 else risk.argmin()] = True


def ganak_counter(clues):
    """Of the layouts of the cells next to a number, with any total."""
    import pyganak

    counter, variables = pyganak.Counter(), {}
    for group, count in zip(clues.groups[:-1], clues.counts, strict=False):
        own = [variables.setdefault(cell, len(variables) + 1) for cell in group]
        counter.add_clauses([-it for it in some] for some in itertools.combinations(own, count + 1))
        counter.add_clauses(itertools.combinations(own, len(own) - count + 1))
    return counter


def log_of_frontier_count(clues):
    size = math.prod(clues.shape)
    interior = size - len(set(itertools.chain(*clues.groups)))
    logs = [cysweeper.log_count(clues, mines) for mines in range(size + 1)]
    return np.logaddexp.reduce(logs) - interior * math.log(2)


def other_grids(report):
    report.section("probabilities on other grids, 16x30 with 99 mines")
    for work, (neighbors, wrap) in GRIDS.items():

        def build(numbers, neighbors=neighbors, wrap=wrap):
            return Clues.from_numbers(numbers, neighbors, wrap=wrap)

        positions = list(itertools.islice(numbers_from_play(neighbors, wrap), 1000))
        clues = list(map(build, positions))
        times = time_of_each(clues, EXPERT[2])
        columns = {"Median": duration(np.median(times)), "Worst": duration(times.max())}
        if not report.has("pyganak"):
            report.add(work, **columns)
            continue
        some = slice(0, None, 25)
        for each in clues[some]:
            if abs(math.log(ganak_counter(each).count()) - log_of_frontier_count(each)) > 1e-9:
                raise AssertionError("pyganak gives a different count")
        # Ganak gives one count and no chances, and the time to state its clauses is left out.
        ours = Rival(
            lambda some=positions[some]: some,
            lambda some, build=build: [probabilities(build(it), EXPERT[2]) for it in some],
            count=40,
        )
        theirs = Rival(
            lambda some=clues[some]: list(map(ganak_counter, some)),
            lambda counters: [counter.count() for counter in counters],
            count=40,
        )
        report.compare(work, race({"cysweeper": ours, "pyganak": theirs}), **columns)


def other_questions(report):
    report.section("Other questions, on expert positions")
    views, mines = list(views_from_play(EXPERT, 40)), EXPERT[2]
    numbers = [np.where(view < 9, view.astype(int), -1) for view in views]
    calls = {
        "probabilities": (views, lambda view: probabilities(view, mines)),
        "with a density": (views, lambda view: probabilities(view, density=0.2)),
        "as Clues": (
            [*map(Clues.from_numbers, numbers)],
            lambda clues: probabilities(clues, mines),
        ),
        "Clues.from_numbers": (numbers, Clues.from_numbers),
        "number_chances": (views, lambda view: cysweeper.number_chances(view, mines)),
    }
    seconds = race(
        {
            work: Rival(inputs.copy, lambda its, call=call: [*map(call, its)], count=len(views))
            for work, (inputs, call) in calls.items()
        }
    )
    for work, time in seconds.items():
        ratio = figure(time / seconds["probabilities"])
        report.add(work, {"cysweeper": time}, Time=duration(time), Ratio=f"{ratio}x")
