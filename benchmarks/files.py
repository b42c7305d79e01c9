"""Loading and refusing large files: the time, and the memory beside the file's size."""

import contextlib
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

import cysweeper
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race

SIDE = 2000


def peak_memory(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def add_row(report, work, seconds, call, size, **columns):
    report.add(
        work,
        {"cysweeper": seconds},
        File=f"{figure(size / 1e6)} MB",
        Time=duration(seconds),
        **columns,
        **{"Peak memory / file": figure(peak_memory(call) / size)},
    )


def write_files(folder, layout):
    """The same cells in each format, with the legend that reads them. Text comes first."""
    board = cysweeper.encode(layout)
    files = {}
    for work, name, grid in (
        ("text", "board.txt", board),
        ("text, one column", "column.txt", board.reshape(-1, 1)),
        ("text, one row", "row.txt", board.reshape(1, -1)),
        ("CSV", "board.csv", board),
        ("JSON", "board.json", board),
        (".npy", "board.npy", board),
    ):
        files[work] = folder / name, None
        cysweeper.save(folder / name, grid)
    own = folder / "own.txt"
    own.write_text(files["text"][0].read_text().translate(str.maketrans("EM", "o@")))
    return files | {"text, with a legend": (own, {"o": "E", "@": "M"})}


def refusal(function, *arguments):
    def call(_=None):
        with contextlib.suppress(ValueError):
            function(*arguments)
            raise AssertionError("it was not refused")

    return call


def files(report):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report.section(f"Loading {SIDE * SIDE:,} cells")
        written = write_files(folder, cysweeper.generate(SIDE, SIDE, SIDE * SIDE // 5, seed=0))
        calls = {
            work: lambda _=None, p=path, own=legend: cysweeper.load(p, legend=own)
            for work, (path, legend) in written.items()
        }
        times = race({work: Rival(tuple, call, np.ravel) for work, call in calls.items()})
        for work, seconds in times.items():
            ratio = {"Time / text": figure(seconds / times["text"])}
            add_row(report, work, seconds, calls[work], written[work][0].stat().st_size, **ratio)

        report.section("Refusing")
        table = folder / "table.csv"
        table.write_bytes(b"id,town,score\r\n" + b"1729,Lyon,0.25\r\n" * 3_000_000)
        comments = folder / "comments.txt"
        comments.write_bytes(b"#\n" * 100_000 + b"Q")
        huge = np.full((15_000, 15_000), cysweeper.Cell.HIDDEN)
        for work, call, size in (
            ("load, a CSV that is no board", refusal(cysweeper.load, table), table.stat().st_size),
            (
                "load, 100,000 lines of #",
                refusal(cysweeper.load, comments),
                comments.stat().st_size,
            ),
            (
                "save, 15000x15000 as JSON",
                refusal(cysweeper.save, folder / "huge.json", huge),
                4 * huge.size,
            ),
        ):
            add_row(report, work, race({work: Rival(tuple, call)})[work], call, size)
