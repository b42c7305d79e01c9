"""Probabilities on positions met in play, beside ms_toollib, and on large and hard ones."""

import time
import tracemalloc

import numpy as np

import cysweeper
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Cell, Game, Status, probabilities

HUNDRED = 100, 100, 2000


def views_from_play(size, games, first_click="safe", click=(0, 0)):
    """What a solver asks about: it opens all that is safe, or else the safest cell, and repeats."""
    for seed in range(games):
        game = Game(*size, seed=seed, first_click=first_click)
        game.reveal(*click)
        while game.status == Status.PLAYING:
            yield game.view.copy()
            risk = np.where(game.view == Cell.HIDDEN, probabilities(game.view, size[2]), 2)
            safe = np.argwhere(risk == 0)
            game.reveal_many(safe if len(safe) else [divmod(risk.argmin(), size[1])])


def many_openings(rows, cols):
    """15% mines, and a click on one blank cell in two hundred."""
    layout = cysweeper.generate(rows, cols, rows * cols * 15 // 100, seed=0)
    game = Game.from_layout(layout)
    blanks = np.argwhere(cysweeper.mine_counts(layout) == 0)
    clicks = np.random.default_rng(0).permutation(blanks)[: len(blanks) // 200]
    return game.view, game.n_mines, sum(game.reveal(*click) > 0 for click in clicks)


def lattice(size):
    view = np.full((size, size), Cell.HIDDEN)
    view[1::2, 1::2] = 2
    return view


def time_of_each(views, mines, call=probabilities):
    """The best of three passes for each position, so that the worst is not just a slow spell."""
    times = np.empty((3, len(views)))
    for one_pass in times:
        for i, view in enumerate(views):
            start = time.perf_counter()
            call(view, mines)
            one_pass[i] = time.perf_counter() - start
    return times.min(axis=0)


def against_toollib(views, mines):
    import ms_toollib

    lists, hidden = [view.tolist() for view in views], np.array(views) == Cell.HIDDEN

    def ours(_):
        for view in views:
            probabilities(view, mines)

    def theirs(_):
        for rows in lists:
            ms_toollib.cal_probability_onboard(rows, mines)

    answers = np.array([ms_toollib.cal_probability_onboard(rows, mines)[0] for rows in lists])
    error = abs(answers - probabilities(np.array(views), mines))[hidden].max()
    if not error < 1e-9:
        raise AssertionError(f"ms_toollib gives chances that differ by {error}")
    rivals = {"cysweeper": ours, "ms_toollib": theirs}
    return race({name: Rival(tuple, run, count=len(views)) for name, run in rivals.items()}), error


def positions(report):
    report.section("probabilities, on positions met in play")
    expert = list(views_from_play(EXPERT, 2000))
    hundred = list(views_from_play(HUNDRED, 6, "opening", (50, 50)))
    for work, views, mines, compared in (
        ("expert", expert, EXPERT[2], 2000),
        ("100x100, 2,000 mines", hundred, HUNDRED[2], 16),
    ):
        times = time_of_each(views, mines)
        columns = {
            "Positions": figure(len(views)),
            "Median": duration(np.median(times)),
            "99th percentile": duration(np.quantile(times, 0.99)),
            "Worst": duration(times.max()),
        }
        if report.has("ms_toollib"):
            seconds, error = against_toollib(views[:: len(views) // compared], mines)
            report.compare(work, seconds, {"Largest difference": f"{error:.0e}"}, **columns)
        else:
            report.add(work, **columns)

    report.section("Stacks and samples, on expert positions")
    stack, some = np.array(expert[:4096]), expert[::100]
    seconds = race(
        {
            threads: Rival(
                tuple, lambda _, n=threads: probabilities(stack, 99, threads=n), np.copy, 4096
            )
            for threads in (1, 2)
        }
    )
    report.add("a view in a stack of 4,096, one thread", Time=duration(seconds[1]))
    gain = f"{figure(seconds[1] / seconds[2])}x as fast"
    report.add("the same, two threads", Time=f"{duration(seconds[2])} ({gain})")
    seconds = race(
        {
            n: Rival(
                tuple,
                lambda _, n=n: all(cysweeper.sample(v, 99, n, seed=0).size for v in some),
                count=len(some),
            )
            for n in (1, 101)
        }
    )
    report.add("one sample", Time=duration(seconds[1]))
    report.add("each further sample", Time=duration((seconds[101] - seconds[1]) / 100))


def hard_positions(report):
    report.section("probabilities, on large and hard positions")

    def measure(work, view, mines):
        def run(_):
            try:
                return f"sum {probabilities(view, mines).sum():,.6f}"
            except cysweeper.BudgetError:
                return "BudgetError"

        seconds = race({"cysweeper": Rival(tuple, run)})
        tracemalloc.start()
        result = run(None)
        memory = f"{figure(tracemalloc.get_traced_memory()[1] / 1e6)} MB"
        tracemalloc.stop()
        report.add(work, seconds, Time=duration(seconds["cysweeper"]), Memory=memory, Result=result)

    for side in (1000, 3162):
        view, mines, openings = many_openings(side, side)
        measure(f"{side}x{side}, {mines:,} mines, {openings:,} openings", view, mines)
    for side, mines in ((13, 33), (17, 60), (81, 1400)):
        measure(f"{side}x{side} lattice of 2s, {mines:,} mines", lattice(side), mines)
