"""The ways in which a grid in text may have a size, a total, a start cell and labels."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from cysweeper._boards.formats.notes import skip_notes
from cysweeper._boards.formats.source import BLOCK, Grid, Source, line_end

# A bar is left to frame the cells.
ROW_LABEL = re.compile(r"""[ \t,;|"']*+([0-9]++|[A-Za-z]{1,2}+)["']?(?: *[:,;\t)]| *(?=\|)| )""")

_NUMBERS = re.compile(
    r'(?m)[ \t,;"]*+([0-9]{1,18}+(?:(?: ?[xX\xd7] ?|[ \t,;]++)[0-9]{1,18}+){0,2})[ \t,;"]*+$'
)
_HEADING = re.compile(r"""[^\s,;|"']+""")
_FIRST_LABELS = ("0", "1", "00", "01", "A", "a")


class Header(NamedTuple):
    """One way to read what stands above and beside the cells, whether or not it is true."""

    at: int
    below: int  # the offset of the first row
    shape: tuple[int, int] | None = None
    mines: int | None = None
    start: list[int] | None = None  # x and y, from 1 at the bottom left
    spelling: str | None = None
    is_swapped: bool = False  # the size is two numbers, of which the width is the first
    columns: int = 0  # how many have a label
    first_label: str | None = None  # that of the first row

    def __str__(self) -> str:
        parts = {
            "a size": self.shape,
            "column labels": self.columns,
            "row labels": self.first_label,
        }
        return " and ".join(name for name in parts if parts[name]) or "nothing but cells"

    def is_telling(self, grid: Grid) -> bool:
        """Whether its size or its labels are unlikely to fit that grid by chance."""
        return bool(self.shape) or self.columns + grid.shape[0] * bool(self.first_label) > 3


def headers(source: Source, at: int) -> Iterator[Header]:
    text = source.text
    for header in (Header(at, at), *_sizes(source, at)):
        start, end = header.below, line_end(text, header.below)
        if source.format == "mine" and not header.spelling:
            continue
        yield header
        if (label := _first_label(text, start)) and ROW_LABEL.match(text, end):
            yield header._replace(first_label=label)
        headings = _HEADING.findall(text, start, min(end, start + BLOCK // 2))
        headings = list(headings[0]) if len(headings) == 1 and headings[0][2:] else headings
        for corner in (0, 1):  # there may be one above the labels of the rows
            first, *rest = headings[corner:] or [""]
            in_order = (is_label(it, first, n) for n, it in enumerate(rest, 1))
            if first in _FIRST_LABELS and all(in_order):
                labelled = header._replace(below=skip_notes(source, end), columns=len(rest) + 1)
                if rest and not corner:
                    yield labelled
                if (label := _first_label(text, labelled.below)) and (rest or not corner):
                    yield labelled._replace(first_label=label)


def numbers_at(text: str, at: int) -> tuple[list[int], str]:
    """The integers of a line that holds only one to three, and "x" or whatever separates them."""
    line = found[1].lower().replace("\xd7", "x") if (found := _NUMBERS.match(text, at)) else ""
    return [*map(int, re.findall("[0-9]+", line))], "".join(set(line) - set(" 0123456789"))


def is_label(label: str, first: str, index: int) -> bool:
    """A narrow label shows only its last digit, and AA follows Z."""
    if first.isdigit():
        number = str(int(first) + index)
        return (label.lstrip("0") or "0") in (number, number[-1])
    high, low = divmod(index, 26)
    return label.upper() == string.ascii_uppercase[high - 1 : high] + string.ascii_uppercase[low]


def _first_label(text: str, at: int) -> str | None:
    return found[1] if (found := ROW_LABEL.match(text, at)) and found[1] in _FIRST_LABELS else None


def _sizes(source: Source, at: int) -> Iterator[Header]:
    size, between = numbers_at(source.text, at)
    if not size or 0 in size[:2] or (second := _next_line(source, at)) == len(source.text):
        return
    following, third = numbers_at(source.text, second)[0], _next_line(source, second)
    if len(size) == 3 and between == "x":  # WIDTHxHEIGHTxMINES
        if source.format in (None, "mine"):
            yield Header(at, second, (size[1], size[0]), size[2], spelling="mine")
    elif len(size) == 1:
        if len(following) == 1 and following[0] > 1 and third < len(source.text):  # or else rows
            if len(total := numbers_at(source.text, third)[0]) == 1:
                yield Header(at, _next_line(source, third), (size[0], following[0]), total[0])
            yield Header(at, third, (size[0], following[0]))
        if 1 < size[0] ** 2 < len(source.text):
            yield Header(at, second, (size[0], size[0]))
    else:
        for shape in dict.fromkeys([(size[0], size[1]), (size[1], size[0])][: 4 - len(size)]):
            if between not in ("", "x") and shape[1] == len(size):
                continue  # in CSV, a line with as many fields as the rows is one of them
            if len(size) == len(following) == 2 and source.format in (None, "mask"):
                yield Header(at, third, shape, None, following, None if source.legend else "mask")
            is_swapped = shape[0] != size[0] and between != "x"
            yield Header(at, second, shape, size[2] if size[2:] else None, is_swapped=is_swapped)


def _next_line(source: Source, at: int) -> int:
    return skip_notes(source, line_end(source.text, at), ornaments=False)
