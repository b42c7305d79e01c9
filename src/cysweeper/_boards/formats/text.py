"""Boards in plain text. One loads if exactly one reading of its lines is possible."""

import contextlib
import re
from collections.abc import Iterator

from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.grids import read_grid
from cysweeper._boards.formats.headers import Header, headers, numbers_at
from cysweeper._boards.formats.notes import skip_blank_lines, skip_notes
from cysweeper._boards.formats.own_forms import read_picture, read_rows
from cysweeper._boards.formats.possible import fault_in, to_boards
from cysweeper._boards.formats.source import HEAD, Grid, Source, line_end
from cysweeper._boards.formats.symbols import Fault
from cysweeper.results import Saved

_MANY = 1000  # after this many boards, the rest are counted before they are read
_BINARY = (
    "the file is binary, and not .npy or MBF: save a spreadsheet as CSV, export a replay as MBF or "
    "RAWVF, and unpack a zip archive or a compressed file; a picture or a pickle is never read"
)


def read(source: Source) -> list[Saved]:
    text, long = source.text, source.symbols.long
    if source.keeps_characters and not text[:100].strip(CHARACTERS + ",\n"):
        lines = bytearray(text.strip("\n") + "\n", "ascii", "replace")
        if grid := read_rows(lines, between="," * (lines[1:2] == b",")):
            return to_boards(source, [grid])
        del lines
    if re.search("[\0-\x08]|\x1a\n", text[:HEAD]):
        raise Fault(_BINARY)
    # Where cells are run together, "-1" is one mine, or else a hidden cell and a 1.
    if "-1" in source.symbols and "-1" not in long and "-" in text and "-1" in text:
        long.append("-1")
        with contextlib.suppress(Fault):
            return to_boards(source, source.collect(_grids(source)))
        long.pop()
    return to_boards(source, source.collect(_grids(source)))


def _grids(source: Source) -> Iterator[Grid]:
    text, count, end = source.text, 0, -1
    # If all the lines look like notes, then some were meant as the board.
    starts = (skip_notes(source, 0, ornaments=each) for each in (True, False))
    at = next((start for start in starts if start < len(text)), skip_blank_lines(source, 0))
    while not count or at < len(text):
        yield (grid := read_picture(source, at) or _only_reading(source, at))
        if (count := count + 1) == _MANY:
            gap = re.sub(r"(\\\n){2,}", r"\\n\\n++", re.escape(text[end - 1 : grid.at]))
            gap = re.sub("[0-9]+", "[0-9]+", gap) if re.search("[#a-w]", gap) else gap
            source.limit_boards(f"{gap}(?=.)")
        is_sized, end = grid.at > at, grid.end
        at = skip_notes(source, end, after_row=not grid.spelling)
        if is_sized and numbers_at(text, at)[0] == [0, 0]:
            at = skip_notes(source, line_end(text, at))


def _only_reading(source: Source, at: int) -> Grid:
    readings: dict[Grid, Header] = {}
    faults: list[tuple[Fault, Header]] = []
    for header in headers(source, at):
        try:
            readings[read_grid(source, header)] = header
        except Fault as fault:
            faults.append((fault, header))
    # No game's first row starts with 3 to 8, so such a line was meant as a size.
    size = numbers_at(source.text, at)[0]
    is_size = bool(size[1:]) and size[0] not in (0, 1, 2, 9)
    if len(readings) == 1 and not is_size:
        return next(iter(readings))  # it is checked later, in the spelling of the whole file
    flaws = {grid: fault_in(source, grid) for grid in readings}
    possible = {grid: header for grid, header in readings.items() if not flaws[grid]}
    if len(found := _likeliest(source, possible) if len(possible) > 1 else [*possible]) > 1:
        ways = ", or ".join("{}x{} with {}".format(*grid.shape, readings[grid]) for grid in found)
        remedy = "remove any size and labels, and write the cells in the characters of Cell"
        raise Fault(f"the board may be {ways}: {remedy}", at)
    if found:
        return found[0]
    # The nearest reading is a whole grid, best with a header, or else the one that got furthest.
    faults.sort(key=lambda it: (-it[0].at, bool(it[1].shape) == (set(str(size)) <= set("[01, ]"))))
    nearest = [flaws[grid] for grid, header in readings.items() if header.is_telling(grid)]
    nearest += [it for it, header in faults if is_size and header.shape and it.at > header.below]
    nearest += [*flaws.values(), *(fault for fault, _ in faults)]
    raise next(filter(None, nearest), Fault("expected WIDTHxHEIGHTxMINES, or the next size", at))


def _likeliest(source: Source, readings: dict[Grid, Header]) -> list[Grid]:
    """Numbers that go unchecked let any line pass for a row, so here they are checked after all."""
    sound = [grid for grid in readings if not fault_in(source, grid, strictly=True)]
    if not (telling := [grid for grid, header in readings.items() if header.is_telling(grid)]):
        return [it for it in readings if it in sound or not any(readings[it][2:])] or [*readings]
    # Of the sizes with no 9 in them, a game can show only two as its first row.
    rivals = [it for it in sound if re.fullmatch(b"23?2|\2\3?\2|.*9.*", it.cells[: it.cols])]
    return [grid for grid in sound if grid in telling + rivals] or telling
