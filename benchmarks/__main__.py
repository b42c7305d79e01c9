"""Run the benchmarks, or only those named."""

import argparse
import json
import sys
from pathlib import Path

from benchmarks import (
    batches,
    chart,
    clicks,
    environments,
    files,
    games,
    grids,
    playing,
    reasons,
    solving,
)
from benchmarks.report import Report

PARTS = {
    part.__name__: part
    for part in (
        clicks.arrays,
        clicks.paths,
        clicks.sizes,
        clicks.hard_cases,
        clicks.scaling,
        clicks.lists,
        games.games,
        games.history,
        games.analysis,
        batches.batches,
        environments.environments,
        solving.positions,
        solving.hard_positions,
        grids.other_grids,
        grids.other_questions,
        reasons.puzzles,
        reasons.reasons,
        reasons.growth,
        playing.players,
        playing.policies,
        playing.large_comparisons,
        playing.perfect_play,
        playing.no_guess,
        files.files,
    )
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--json", type=Path, default=Path("build/benchmarks.json"))
    parser.add_argument("--chart", type=Path, default=Path("docs/speed.png"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")

    sys.setrecursionlimit(10**7)  # for the recursive baseline
    report = Report()
    for name in arguments.parts or PARTS:
        PARTS[name](report)
    if clicks.SIZES_TITLE in report.seconds and report.has("matplotlib"):
        chart.draw(report.seconds[clicks.SIZES_TITLE], arguments.chart)
    results = {"machine": report.machine, "seconds": report.seconds, "tables": report.tables}
    arguments.json.parent.mkdir(parents=True, exist_ok=True)
    arguments.json.write_text(json.dumps(results, indent=1))
    print(report)


if __name__ == "__main__":
    main()
