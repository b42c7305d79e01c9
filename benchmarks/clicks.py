"""One click, on arrays and on lists."""

import functools
import tracemalloc
from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import numpy as np

import cysweeper
from benchmarks import baselines, boards
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Cell, decode, encode
from cysweeper._core.fill import click as fill

SIZES_TITLE = "One click by board size, 5% mines"
LARGEST_FOR_PYTHON = 1000
KINDS = 0, 1, 5, 9, "maze"
DEFAULT_PATH = fill.current_path()


def on_array(function, board, click, path=DEFAULT_PATH):
    work = board.copy()

    def prepare():
        fill.use_path(path)
        np.copyto(work, board)

    return Rival(prepare, lambda _: function(work, *click), lambda _: work.copy())


def memcpy_of(board):
    return Rival(board.copy().view, lambda target: np.copyto(target, board))


def on_lists(function, cases):
    def run(prepared):
        return [function(board, click) for board, click in prepared]

    return Rival(
        lambda: [(decode(board), click) for board, click in cases],
        run,
        lambda played: np.vstack([encode(board) for board in played]),
        len(cases),
    )


def on_toollib(board, click):
    import ms_toollib

    mines = board == Cell.MINE
    numbers = baselines.toollib_numbers(mines)
    return Rival(
        lambda: ms_toollib.MinesweeperBoard(numbers),
        lambda game: baselines.toollib_click(game, click),
        lambda game: np.where(mines, Cell.MINE, game.game_board),
    )


def after(other, rival):
    """The rival, with the other's work done before each of its runs."""

    def prepare():
        other.run(other.prepare())
        return rival.prepare()

    return replace(rival, prepare=prepare)


def race_clicks(report, cases, rivals_for):
    """Each rival's mean over the cases of its best time, with OpenCV as one more rival.

    OpenCV runs before every click. A processor would otherwise learn the branches of a repeated
    click, and keep its scratch memory in the cache, which no real program would see.
    """
    seconds = defaultdict(list)
    for board, click in cases:
        rivals = rivals_for(board, click)
        if report.has("cv2"):
            opencv = on_array(baselines.opencv_pipeline(board.shape), board, click)
            rivals = {name: after(opencv, rival) for name, rival in rivals.items()}
            rivals = {"OpenCV": opencv} | rivals
        # On the smaller boards, only the Python versions are slow enough to be timed just once.
        most, least = (15, 1) if len(board) <= LARGEST_FOR_PYTHON else (2, 2)
        for name, best in race(rivals, most_rounds=most, least_rounds=least).items():
            seconds[name].append(best)
    return {name: fmean(times) for name, times in seconds.items()}


@functools.cache
def against_peers(report, size, kind):
    """The times and notes of one row. Two tables have rows in common, which are timed once."""
    cases = cases_of(size, kind)
    with_toollib = size <= LARGEST_FOR_PYTHON and report.has("ms_toollib")
    crashes = with_toollib and not all(baselines.toollib_survives(*case) for case in cases)

    def rivals_for(board, click):
        rivals = {"cysweeper": on_array(cysweeper.reveal, board, click)}
        if report.has("numba"):
            rivals["Numba"] = on_array(baselines.numba_stack_of_cells(), board, click)
        if report.has("skimage"):
            rivals["scikit-image"] = on_array(baselines.skimage_flood, board, click)
        if with_toollib and not crashes:
            rivals["ms_toollib"] = on_toollib(board, click)
        if size <= LARGEST_FOR_PYTHON:
            rivals["iterative Python"] = on_lists(baselines.iterative, [(board, click)])
            rivals["recursive Python"] = on_lists(baselines.recursive, [(board, click)])
        return rivals | {"memcpy": memcpy_of(board)}

    seconds = race_clicks(report, cases, rivals_for)
    seconds = {"cysweeper": seconds["cysweeper"]} | seconds  # it is the first column
    return seconds, {"ms_toollib": "crashes"} if crashes else {}


def cases_of(size, kind):
    """`kind` is "maze" or a percentage of mines."""
    if kind == "maze":
        return boards.several_mazes(size)
    return boards.several_scattered(size, kind / 100)


def name_of(kind):
    return kind if kind == "maze" else f"{kind}% mines"


def arrays(report):
    report.section("reveal in a large opening")
    for size, kind in [*((1000, kind) for kind in KINDS), (10000, 5)]:
        seconds, notes = against_peers(report, size, kind)
        peers = {name: time for name, time in seconds.items() if name != "memcpy"}
        report.compare(f"{size}x{size}, {name_of(kind)}", peers, notes)

    report.section("reveal on an empty board, beside a memcpy of it")
    for size in (1000, 10000):
        board = np.full((size, size), Cell.HIDDEN)
        ours = on_array(cysweeper.reveal, board, (size // 2, size // 2))
        seconds = race({"cysweeper": ours, "memcpy": memcpy_of(board)})
        times = {name: duration(time) for name, time in seconds.items()}
        slower = f"{figure(seconds['cysweeper'] / seconds['memcpy'])}x slower"
        report.add(f"{size}x{size}", seconds, **times, Ratio=slower)


def paths(report):
    report.section("reveal on 1000x1000, by vector path, and how many times faster than OpenCV")
    if not report.has("cv2"):
        return

    def rivals_for(board, click):
        return {path: on_array(cysweeper.reveal, board, click, path) for path in fill.PATHS}

    for kind in KINDS:
        seconds = race_clicks(report, cases_of(1000, kind), rivals_for)
        columns = {
            path: f"{duration(seconds[path])} ({figure(seconds['OpenCV'] / seconds[path])}x)"
            for path in fill.PATHS
        }
        report.add(name_of(kind), seconds, **columns)
    fill.use_path(DEFAULT_PATH)


def sizes(report):
    report.section(SIZES_TITLE)
    for size in (10, 30, 100, 300, 1000, 3000, 10000):
        report.compare(f"{size}x{size}", *against_peers(report, size, 5))


def hard_cases(report):
    for size in (1000, 3000):
        report.section(f"reveal on its worst inputs, {size * size:,} cells")
        for work, (board, click) in boards.hard_cases(size).items():
            rivals = {"cysweeper": on_array(cysweeper.reveal, board, click)}
            if report.has("numba"):
                rivals["Numba"] = on_array(baselines.numba_stack_of_cells(), board, click)
            report.compare(work, race(rivals))


def per_opened_cell(board, click):
    seconds = race({"cysweeper": on_array(cysweeper.reveal, board, click)})["cysweeper"]
    return seconds / cysweeper.reveal(board.copy(), *click)


def in_pocket(function, board, click, side, restore):
    """A fenced opening, which is closed again without touching the rest of the board."""
    top, left = click[0] - side // 2, click[1] - side // 2
    rows, cols = slice(top, top + side), slice(left, left + side)
    return Rival(
        lambda: restore(board, rows, cols),
        lambda _: function(board, click),
        lambda _: np.array([row[cols] for row in board[rows]]),
    )


def scaling(report):
    report.section("reveal as the board grows")

    def add(work, small, large):
        ratio = f"{figure(large / small)}x"
        seconds = {"small": small, "large": large}
        report.add(work, seconds, Small=duration(small), Large=duration(large), Ratio=ratio)

    def restore(board, rows, cols):
        board[rows, cols] = Cell.HIDDEN

    def reveal(board, click):
        return cysweeper.reveal(board, *click)

    pockets = {n: in_pocket(reveal, *boards.pocket(n, 10), 10, restore) for n in (200, 30000)}
    add("a 100-cell opening, 200x200 and 30000x30000", *race(pockets).values())
    del pockets
    pockets = {n: in_pocket(reveal, *boards.pocket(n, 500), 500, restore) for n in (3000, 30000)}
    add("a 250,000-cell opening, 3000x3000 and 30000x30000", *race(pockets).values())
    del pockets
    for percent in (0, 1, 5, 9):
        times = [per_opened_cell(*boards.scattered(n, percent / 100)) for n in (1000, 10000)]
        add(f"each opened cell, {percent}% mines, 1000x1000 and 10000x10000", *times)

    report.section("Scratch memory of reveal")
    board, click = boards.scattered(10000, 0.05)
    tracemalloc.start()
    cysweeper.reveal(board, *click)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report.add("10000x10000, 5% mines", **{"Bytes a cell": figure(peak / board.size)})


def lists(report):
    report.section("update_board on lists")
    functions = {
        "cysweeper": cysweeper.update_board,
        "recursive Python": baselines.recursive,
        "iterative Python": baselines.iterative,
    }

    def compare(work, rival_for):
        report.compare(work, race({name: rival_for(each) for name, each in functions.items()}))

    large = [boards.scattered(1000, 0.05)]
    compare("1000x1000, 5% mines", lambda function: on_lists(function, large))
    expert = [(encode(layout), click) for layout, click in boards.expert_openings(200)]
    compare("expert, an opening", lambda function: on_lists(function, expert))

    def restore(board, rows, cols):
        for row in board[rows]:
            row[cols] = "E" * (cols.stop - cols.start)

    def compare_in_pocket(work, side):
        board, click = boards.pocket(1000, side)
        compare(work, lambda function: in_pocket(function, decode(board), click, side, restore))

    compare_in_pocket("1000x1000, a 49-cell opening", 7)
    compare_in_pocket("1000x1000, one numbered cell", 1)
