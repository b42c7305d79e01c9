"""One click, on arrays and on lists."""

import functools
import shutil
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
KINDS = 0, 1, 5, 9, "maze", "random maze"
# By name: the module that each needs, and what makes its click for a shape of board.
LIBRARIES = {
    "OpenCV floodFill": ("cv2", baselines.opencv_flood),
    "OpenCV labelling": ("cv2", baselines.opencv_labels),
    "cc3d": ("cc3d", baselines.cc3d_labels),
    "fill-voids, by rows": ("fill_voids", baselines.fill_voids_by_rows),
    "fill-voids, by columns": ("fill_voids", baselines.fill_voids_by_columns),
}
BY_HAND = "pure Python", "Numba, by spans", "C, by words"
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


def after(other, rival):
    """The rival, with the other's work done before each of its runs."""

    def prepare():
        other.run(other.prepare())
        return rival.prepare()

    return replace(rival, prepare=prepare)


def race_clicks(report, cases, rivals_for):
    """Each rival's mean over the cases of its best time. One that misses a case is left out.

    Every click is on a fresh copy of the board, and OpenCV runs before it. A processor would
    otherwise learn the branches of a repeated click, and keep its scratch memory in the cache,
    which no real program would see.
    """
    seconds = defaultdict(list)
    for board, click in cases:
        rivals = rivals_for(board, click)
        small = len(board) <= LARGEST_FOR_PYTHON  # a larger board empties the caches itself
        if small and report.has("cv2"):
            opencv = on_array(baselines.opencv_flood(board.shape), board, click)
            rivals = {name: after(opencv, rival) for name, rival in rivals.items()}
        for name, best in race(rivals, 7 if small else 2, 1, seconds_each=0.2).items():
            seconds[name].append(best)
    return {name: fmean(times) for name, times in seconds.items() if len(times) == len(cases)}


def same_click(rival, other):
    return np.array_equal(*(each.answer(each.run(each.prepare())) for each in (rival, other)))


@functools.cache
def against_peers(report, size, kind):
    """The times of one row. The tables have rows in common, which are timed once."""

    def rivals_for(board, click):
        def peer(for_shape):
            return on_array(for_shape(board.shape), board, click)

        rivals = {"cysweeper": on_array(cysweeper.reveal, board, click)}
        for name, (module, for_shape) in LIBRARIES.items():
            if report.has(module) and report.has("cv2"):
                rivals[name] = peer(for_shape)
                if module == "fill_voids" and not same_click(rivals[name], rivals["cysweeper"]):
                    del rivals[name]
        if size <= LARGEST_FOR_PYTHON:
            rivals["pure Python"] = on_lists(baselines.iterative, [(board, click)])
        if report.has("numba"):
            rivals["Numba, by spans"] = peer(baselines.numba_spans)
        if shutil.which("cc"):
            rivals["C, by words"] = peer(baselines.c_words)
        return rivals | {"memcpy": memcpy_of(board)}

    seconds = race_clicks(report, cases_of(size, kind), rivals_for)
    if both := [seconds.pop(name) for name in list(seconds) if name.startswith("fill-voids")]:
        seconds["fill-voids"] = min(both)
    return seconds


def of_libraries(seconds):
    return {name: seconds[name] for name in (*LIBRARIES, "fill-voids") if name in seconds}


def headline(report, work, seconds):
    """A row that gives the fastest library, and then the fills that a user might write."""
    shown, notes = {"cysweeper": seconds["cysweeper"]}, {}
    if libraries := of_libraries(seconds):
        notes["That library"] = min(libraries, key=libraries.get)
        shown["Fastest library"] = min(libraries.values())
    report.compare(work, shown | {n: seconds[n] for n in BY_HAND if n in seconds}, notes)


def cases_of(size, kind):
    """`kind` is a kind of maze, or a percentage of mines."""
    if kind == "maze":
        return boards.several_mazes(size)
    if kind == "random maze":
        return boards.several_random_mazes(size)
    if size > LARGEST_FOR_PYTHON:
        return [boards.scattered(size, kind / 100)]
    return boards.several_scattered(size, kind / 100)


def name_of(kind):
    return kind if isinstance(kind, str) else f"{kind}% mines"


def arrays(report):
    report.section("reveal in a large opening")
    for size, kind in [*((1000, kind) for kind in KINDS), (10000, 5)]:
        headline(report, f"{size}x{size}, {name_of(kind)}", against_peers(report, size, kind))

    report.section("How many times longer each library takes than reveal, on 1000x1000")
    for kind in KINDS:
        seconds = against_peers(report, 1000, kind)
        ratios = {name: t / seconds["cysweeper"] for name, t in of_libraries(seconds).items()}
        report.add(name_of(kind), seconds, **{name: figure(r) for name, r in ratios.items()})

    report.section("reveal on an empty board, beside a memcpy of it")
    for size in (1000, 10000):
        board = np.full((size, size), Cell.HIDDEN)
        ours = on_array(cysweeper.reveal, board, (size // 2, size // 2))
        seconds = race({"cysweeper": ours, "memcpy": memcpy_of(board)})
        times = {name: duration(time) for name, time in seconds.items()}
        slower = f"{figure(seconds['cysweeper'] / seconds['memcpy'])}x slower"
        report.add(f"{size}x{size}", seconds, **times, Ratio=slower)


def paths(report):
    report.section("reveal on 1000x1000, by vector path")

    def rivals_for(board, click):
        return {path: on_array(cysweeper.reveal, board, click, path) for path in fill.PATHS}

    for kind in KINDS:
        seconds = race_clicks(report, cases_of(1000, kind), rivals_for)
        report.add(name_of(kind), seconds, **{path: duration(t) for path, t in seconds.items()})
    fill.use_path(DEFAULT_PATH)


def sizes(report):
    report.section(SIZES_TITLE)
    for size in (10, 30, 100, 300, 1000, 3000, 10000):
        seconds = against_peers(report, size, 5)
        headline(report, f"{size}x{size}", seconds)
        report.seconds[SIZES_TITLE][f"{size}x{size}"] = seconds  # the chart shows each library


def hard_cases(report):
    """A stack of single cells is slow on wide openings, but hard to beat on a thin path."""
    report.section("reveal on its worst inputs, 1,000,000 cells")
    for work, (board, click) in boards.hard_cases(1000).items():
        rivals = {"cysweeper": on_array(cysweeper.reveal, board, click)}
        if report.has("numba"):
            rivals["Numba, by spans"] = on_array(baselines.numba_spans(board.shape), board, click)
            rivals["Numba, by cells"] = on_array(baselines.numba_stack_of_cells(), board, click)
        report.compare(work, race(rivals, most_rounds=10))


def per_opened_cell(board, click):
    seconds = race({"cysweeper": on_array(cysweeper.reveal, board, click)}, most_rounds=5)
    return seconds["cysweeper"] / cysweeper.reveal(board.copy(), *click)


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
    for percent in (0, 5, 9):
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
    report.section("update_board, on lists unless it says otherwise")
    functions = {"cysweeper": cysweeper.update_board, "pure Python": baselines.iterative}

    def compare(work, rival_for):
        rivals = {name: rival_for(each) for name, each in functions.items()}
        report.compare(work, race(rivals, most_rounds=30, least_rounds=1))

    large = [boards.scattered(1000, 0.05)]
    compare("1000x1000, 5% mines", lambda function: on_lists(function, large))
    board, click = large[0]
    letters, expected = np.array(decode(board)), on_array(cysweeper.reveal, board, click)
    on_letters = Rival(letters.copy, lambda copy: cysweeper.update_board(copy, click), encode)
    seconds = race({"cysweeper": on_letters, "reveal": expected}, most_rounds=30)
    report.compare("the same, on a U1 array", {"cysweeper": seconds["cysweeper"]})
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
