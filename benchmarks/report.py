"""Collecting results, and printing them as Markdown tables."""

import importlib.metadata
import importlib.util
import os
import platform
import re
import sys
from pathlib import Path

from cysweeper._core.fill.click import current_path

PACKAGES = """cysweeper numpy numba opencv-python-headless connected-components-3d fill-voids
ms_toollib pyganak gymnasium"""


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size or unit == "ns":
            return f"{figure(seconds / size)} {unit}"


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _spelling(package):
    return package.lower().replace("_", "-")


def describe_machine():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    installed = {_spelling(each.name): each.version for each in importlib.metadata.distributions()}
    return {
        "processor": f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores",
        "path": current_path(),
        "python": platform.python_version(),
        **{name: installed.get(_spelling(name), "not installed") for name in PACKAGES.split()},
    }


class Report:
    def __init__(self):
        self.machine = describe_machine()
        self.tables = {}  # title -> rows, as printed
        self.seconds = {}  # title -> work -> rival -> seconds
        self.skipped = set()

    def section(self, title):
        self.title = title
        self.tables[title], self.seconds[title] = [], {}
        print(title, file=sys.stderr, flush=True)

    def has(self, module):
        found = importlib.util.find_spec(module) is not None
        if not found:
            self.skipped.add(module)
        return found

    def add(self, work, seconds=None, **columns):
        self.tables[self.title].append({"Work": work, **columns})
        if seconds:
            self.seconds[self.title][work] = seconds
        print(f"  {work}", file=sys.stderr, flush=True)

    def compare(self, work, seconds, notes=None, **columns):
        """A row of times, each rival's followed by how many times longer it is than cysweeper's."""
        ours = seconds["cysweeper"]
        times = {name: f"{duration(t)} ({figure(t / ours)}x)" for name, t in seconds.items()}
        self.add(work, seconds, **times | {"cysweeper": duration(ours)}, **notes or {}, **columns)

    def __str__(self):
        lines = [", ".join(f"{name} {value}" for name, value in self.machine.items())]
        for title, rows in self.tables.items():
            lines += ["", f"## {title}", "", *_table(rows)]
        lines += [f"\nSkipped, as it is not installed: {name}" for name in sorted(self.skipped)]
        return "\n".join(lines)


def _table(rows):
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = [names, *([row.get(name, "") for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells if rows]
