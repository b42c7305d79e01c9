"""What all readers share: the file and the caller's options, the grids found in it, and errors.

Readers keep offsets into the text, not a list of its lines, so that a large file takes little
memory and one that is no board is refused at its first bad line.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from cysweeper._boards.formats.symbols import Symbols

BLOCK = 1 << 16  # how much is read or written at a time, so that it stays in the cache
HEAD = 1 << 14  # a format must be recognisable from this many characters
NO_LINE = -1  # the offset of something that has no line, as in a binary file

_Item = TypeVar("_Item")

_SPACES = "\x1f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = [
    *[("\r\n", "\n")] * 3,  # text mode on Windows adds a CR to a line that has one already
    *((end, "\n") for end in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"),
    *((space, " ") for space in _SPACES),
    ("\N{BYTE ORDER MARK}", ""),
    ("\N{ZERO WIDTH SPACE}", ""),
    ("\N{MINUS SIGN}", "-"),
]
_EXCEL_SEPARATOR = re.compile(r'"?sep=([|:^~])"?\n')


class Fault(ValueError):
    """An error at an offset of `Source.text`, or a number of lines `below` it."""

    def __init__(self, at: int, message: str, below: int = 0) -> None:
        super().__init__(message)
        self.at, self.below = at, below


class SeveralBoards(Fault):
    def __init__(self, at: int) -> None:
        hint = "; if it holds one, a blank line or a title splits its grid" * (at != NO_LINE)
        super().__init__(at, f"the file holds several boards, which load_all reads{hint}")


@dataclass
class Grid:
    """One board as the file has it, before its symbols are given a meaning."""

    cells: bytearray = field(default_factory=bytearray)  # a character for each cell, row by row
    cols: int = 0
    at: int = NO_LINE  # the offsets of its first row in the text, and of the line after its last
    end: int = NO_LINE
    numeric: bool = False  # the cells are numbers, so 1s alone are mines and not open cells
    mines: int | None = None
    click: tuple[int, int] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells) // self.cols, self.cols

    def has_only(self, characters: bytes) -> bool:
        # Looking at the start first settles most large grids at once.
        start = self.cells[:64].translate(None, characters)
        return not start and not self.cells.translate(None, characters)


@dataclass
class Source:
    data: bytes
    format: str | None
    legend: dict[str, int] | None
    only_one: bool  # a second board is an error
    doubts: list[str] = field(default_factory=list)  # possible warnings; the first is given

    @property
    def is_guessed(self) -> bool:
        """Whether the caller left it to us to decide what the cells mean."""
        return self.format is None and self.legend is None

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.legend, self.format)

    @cached_property
    def text(self) -> str:
        """The decoded content, with one kind of line end and one kind of space."""
        text = self.data.decode(json.detect_encoding(self.data), "replace").rstrip("\x1a")
        for odd, plain in _REPLACEMENTS:
            if odd[0] in text and odd not in (self.legend or ()):
                text = text.replace(odd, plain)
        if declared := _EXCEL_SEPARATOR.match(text):
            text = text.replace(declared[1], ",")
        return text

    def collect(self, boards: Iterable[_Item]) -> list[_Item]:
        """List the boards, but stop at the second if only one is wanted: there may be millions."""
        found: list[_Item] = []
        for board in boards:
            if found and self.only_one:
                raise SeveralBoards(getattr(board, "at", NO_LINE))
            found.append(board)
        return found


def printable(text: str) -> str:
    """Escape control characters and lone surrogates, so that a terminal shows them as text."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def line_end(text: str, at: int) -> int:
    """The offset at which the next line starts."""
    return text.find("\n", at) + 1 or len(text)


def excerpt(text: str, at: int) -> str:
    return repr(text[at : at + 30].partition("\n")[0])
