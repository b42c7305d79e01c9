"""Whole games, perfect play, and layouts that need no guess."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import cysweeper
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Cell, Game, Status, simulate

LOOP_GAMES = 100


def toollib_wins(seed):
    """The "safest" strategy as a Python loop, with ms_toollib's probabilities."""
    import ms_toollib

    game = Game(*EXPERT, seed=seed)
    game.reveal(0, 0)
    while game.status == Status.PLAYING:
        hidden = game.view == Cell.HIDDEN
        chances, _ = ms_toollib.cal_probability_onboard(game.view.tolist(), game.n_mines)
        risk = np.where(hidden, chances, 2)
        if not game.reveal_many(np.argwhere(risk == 0)):
            padded = np.pad(hidden, 1)
            around = sum(padded[r : r + 16, c : c + 30] for r, c in np.ndindex(3, 3))
            safest = risk <= risk.min() * (1 + 1e-12)
            game.reveal(*divmod(np.where(safest, around, 99).argmin(), 30))
    return game.status == Status.WON


def players(report):
    report.section("Expert games on one thread")

    def ours(games, strategy, answer=None):
        return Rival(
            tuple, lambda _: simulate(games, *EXPERT, seed=0, strategy=strategy), answer, games
        )

    rivals = {
        "safest": ours(5000, "safest", lambda outcomes: outcomes.won[:LOOP_GAMES]),
        "lookahead": ours(2000, "lookahead"),
    }
    if report.has("ms_toollib"):
        seeds = cysweeper.Batch(LOOP_GAMES, *EXPERT, seed=0).seeds
        rivals["loop"] = Rival(tuple, lambda _: list(map(toollib_wins, seeds)), list, LOOP_GAMES)
    seconds = race(rivals)
    for name, time in seconds.items():
        work = "a Game and ms_toollib loop" if name == "loop" else f'simulate, "{name}"'
        ratio = {"Over the loop": f"{figure(seconds['loop'] / time)}x"} if "loop" in seconds else {}
        report.add(work, {"game": time}, **{"Games a second": figure(1 / time)}, **ratio)


def first_safest(view, chances):
    return divmod(np.where(view == Cell.HIDDEN, chances, 2).argmin(), view.shape[1])


def policies(report):
    report.section("A policy in Python, on expert boards")
    games = 2000

    def playing(strategy):
        return Rival(
            tuple, lambda _: simulate(games, *EXPERT, seed=0, strategy=strategy), None, games
        )

    seconds = race({"safest": playing("safest"), "policy": playing(first_safest)})
    ratio = f"{figure(seconds['policy'] / seconds['safest'])}x"
    report.add(
        "simulate with a one-line policy",
        seconds,
        **{"A game": duration(seconds["policy"]), 'Over "safest"': ratio},
    )

    report.section('The 95% interval of "lookahead" less "safest", from 10,000 expert games')
    games, names, start = 10_000, ("lookahead", "safest"), {"seed": 0, "threads": os.cpu_count()}
    ahead, safest = (simulate(games, *EXPERT, strategy=name, **start).won for name in names)
    differences = ahead.astype(int) - safest
    plain = 1.96 * differences.std(ddof=1) / np.sqrt(games)
    result = cysweeper.compare(*names, games, *EXPERT, **start)
    ours = result.interval[1] - result.difference
    for work, mean, spread in (
        ("counting wins on the same layouts", differences.mean(), plain),
        ("compare", result.difference, ours),
    ):
        report.add(
            work, Points=f"{100 * mean:.2f} ± {100 * spread:.2f}", Width=f"{spread / plain:.2f}"
        )


def large_comparisons(report):
    report.section('compare of "lookahead" and "safest" on large boards, with 20% mines')

    def comparing(rows, cols, games):
        arguments = "lookahead", "safest", games, rows, cols, rows * cols // 5
        return Rival(tuple, lambda _: cysweeper.compare(*arguments, seed=0), None, games)

    for small, large in ((4, 1200), (4, 12_000)), ((100, 100), (316, 316)):
        seconds = race({"small": comparing(*small, 40), "large": comparing(*large, 20)})
        report.add(
            "{}x{:,} and {}x{:,}".format(*small, *large),
            seconds,
            **{
                "A game on the first": duration(seconds["small"]),
                "On ten times the cells": duration(seconds["large"]),
                "Ratio": f"{figure(seconds['large'] / seconds['small'])}x",
            },
        )


def perfect_play(report):
    report.section("win_chances of an untouched board")
    for rows, cols, mines, budget in ((4, 4, 5, None), (5, 5, 3, 10**11), (4, 5, 5, 10**11)):
        view = Game(rows, cols, mines).view
        search = functools.partial(cysweeper.win_chances, mines=mines, budget=budget)
        seconds = race({"cysweeper": Rival(view.copy, search)})
        report.add(
            f"{rows}x{cols}, {mines} mines",
            seconds,
            Time=duration(seconds["cysweeper"]),
            Budget="larger" if budget else "default",
        )


def summary(starts):
    """The generators differ, so they can agree only on the size, and that logic wins each game."""
    return np.unique([(*x.shape, x.sum(), cysweeper.solvable(x, at)) for x, at in starts], axis=0)


def on_cysweeper(size, click, count):
    def run(_):
        start = {"click": click, "first_click": "no_guess"}
        return [cysweeper.generate(*size, seed=seed, **start) for seed in range(count)]

    return Rival(tuple, run, lambda layouts: summary((x, click) for x in layouts), count)


def on_toollib(size, click, count):
    import ms_toollib

    return Rival(
        tuple,
        lambda _: [ms_toollib.laymine_solvable(*size, *click, 10**6)[0] for _ in range(count)],
        lambda boards: summary((np.array(numbers) < 0, click) for numbers in boards),
        count,
    )


def on_tatham(program, size, count):
    """It chooses its own click. Enough boards are asked for to hide the start of its process."""
    command = [program, "--generate", str(count), "{1}x{0}n{2}#1".format(*size)]

    def answer(output):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "ids").write_bytes(output)
            boards = cysweeper.load_all(Path(folder, "ids"), format="tatham")
        return summary((saved.board == Cell.MINE, saved.click) for saved in boards)

    return Rival(tuple, lambda _: subprocess.check_output(command), answer, count)


def no_guess(report):
    report.section("A layout that needs no guess")
    tatham = shutil.which("sgt-mines", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not tatham:
        report.skipped.add("sgt-mines (Debian's sgt-puzzles)")
    for size, count in (
        (EXPERT, 300),
        ((20, 30, 130), 100),
        ((9, 9, 35), 300),
        ((16, 30, 170), 40),
        ((100, 100, 2000), 20),
    ):
        click = size[0] // 2, size[1] // 2
        rivals = {"cysweeper": on_cysweeper(size, click, 5 * count)}
        # It only draws, which on the other boards would take minutes or never end.
        if size[2] in (99, 130) and report.has("ms_toollib"):
            rivals["ms_toollib"] = on_toollib(size, click, count)
        if tatham:
            rivals["Mines"] = on_tatham(tatham, size, count)
        report.compare("{}x{}, {:,} mines".format(*size), race(rivals))
