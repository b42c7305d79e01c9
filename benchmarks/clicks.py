"""One click, on arrays and on lists."""

import tracemalloc
from dataclasses import replace

import numpy as np

import cysweeper
from benchmarks import baselines, boards
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Cell, decode, encode
from cysweeper._core.fill import click as fill

SIZES_TITLE = "One click by board size, 5% mines"
LARGEST_FOR_PYTHON = 1000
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


def against_peers(report, work, board, click, **more):
    rivals, notes = {"cysweeper": on_array(cysweeper.reveal, board, click)}, {}
    if report.has("cv2"):
        rivals["OpenCV"] = on_array(baselines.opencv_pipeline(board.shape), board, click)
    if report.has("numba"):
        rivals["Numba"] = on_array(baselines.numba_stack_of_cells(), board, click)
    if report.has("skimage"):
        rivals["scikit-image"] = on_array(baselines.skimage_flood, board, click)
    if len(board) <= LARGEST_FOR_PYTHON:
        if report.has("ms_toollib") and baselines.toollib_survives(board, click):
            rivals["ms_toollib"] = on_toollib(board, click)
        elif report.has("ms_toollib"):
            notes["ms_toollib"] = "crashes"
        rivals["iterative Python"] = on_lists(baselines.iterative, [(board, click)])
        rivals["recursive Python"] = on_lists(baselines.recursive, [(board, click)])
    report.compare(work, race(rivals | more), notes)


def large_boards():
    cases = {f"{percent}% mines": boards.scattered(1000, percent / 100) for percent in (0, 1, 5, 9)}
    return cases | {"maze": boards.maze(1000)}


def arrays(report):
    report.section("reveal on 1000x1000")
    for work, (board, click) in large_boards().items():
        against_peers(report, work, board, click)

    report.section("reveal on an empty board, beside a memcpy of it")
    for size in (1000, 10000):
        board = np.full((size, size), Cell.HIDDEN)
        ours = on_array(cysweeper.reveal, board, (size // 2, size // 2))
        seconds = race({"cysweeper": ours, "memcpy": memcpy_of(board)})
        times = {name: duration(time) for name, time in seconds.items()}
        slower = f"{figure(seconds['cysweeper'] / seconds['memcpy'])}x slower"
        report.add(f"{size}x{size}", seconds, **times, Ratio=slower)


def after(other, rival):
    """Other work before each click keeps the processor from learning one board's branches."""

    def prepare():
        other.run(other.prepare())
        return rival.prepare()

    return replace(rival, prepare=prepare)


def paths(report):
    report.section("reveal on 1000x1000, by vector path, and how many times faster than OpenCV")
    if not report.has("cv2"):
        return
    for work, (board, click) in large_boards().items():
        theirs = on_array(baselines.opencv_pipeline(board.shape), board, click)
        ours = {p: after(theirs, on_array(cysweeper.reveal, board, click, p)) for p in fill.PATHS}
        seconds = race(ours | {"OpenCV": theirs})
        columns = {
            path: f"{duration(seconds[path])} ({figure(seconds['OpenCV'] / seconds[path])}x)"
            for path in fill.PATHS
        }
        report.add(work, seconds, **columns)
    fill.use_path(DEFAULT_PATH)


def sizes(report):
    report.section(SIZES_TITLE)
    for size in (10, 30, 100, 300, 1000, 3000, 10000):
        board, click = boards.scattered(size, 0.05)
        against_peers(report, f"{size}x{size}", board, click, memcpy=memcpy_of(board))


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
    """A small opening, which is closed again without touching the rest of the board."""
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
    for percent in (0, 1, 5, 9):
        times = [per_opened_cell(*boards.scattered(n, percent / 100)) for n in (1000, 10000)]
        add(f"each opened cell, {percent}% mines, 1000x1000 and 10000x10000", *times)

    report.section("Scratch memory of reveal")
    board = np.full((10000, 10000), Cell.HIDDEN)
    tracemalloc.start()
    cysweeper.reveal(board, 0, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report.add("empty 10000x10000", **{"Bytes a cell": figure(peak / board.size)})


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
