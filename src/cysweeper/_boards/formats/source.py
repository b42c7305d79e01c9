"""What all readers share: the file with the caller's options, and the grids found in it.

Readers keep offsets into the text, not a list of its lines, so that a large file takes little
memory and one that is no board is refused at its first bad line.
"""

import itertools
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.symbols import NO_LINE, SPELLINGS, Fault, Symbols

MOST_BYTES, MOST_BOARDS = 256 << 20, 1_000_000
TOO_MANY = f"the file holds more than {MOST_BOARDS:,} boards"
BLOCK = 1 << 16  # how much is read or written at a time, so that it stays in the cache
HEAD = 1 << 14  # a format must be recognisable from this many characters

Codes = NDArray[np.uint8]
_Item = TypeVar("_Item")
_SPACES = "\x1f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = [
    *[("\r\n", "\n")] * 3,  # text mode on Windows adds a CR to a line that has one already
    *((end, "\n") for end in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"),
    *((space, " ") for space in _SPACES),
    *((chr(0xFF10 + digit), str(digit)) for digit in range(10)),  # full-width
    *(("\N{BYTE ORDER MARK}", ""), ("\N{ZERO WIDTH SPACE}", ""), ("\N{MINUS SIGN}", "-")),
]


@dataclass(eq=False)
class Grid:
    """One board as the file has it, before its symbols are given a meaning."""

    cells: bytearray = field(default_factory=bytearray)  # the marks of `Symbols`, row by row
    cols: int = 0
    at: int = NO_LINE  # the offsets of its first row in the text, and of the line after its last
    end: int = NO_LINE
    spelling: str | None = None  # where its header decides that
    numeric: bool = False  # the cells are numbers, so 1s alone are mines and not open cells
    as_saved: bool = False  # it is in a form that we write, so it loads whether possible or not
    mines: int | None = None
    click: tuple[int, int] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells) // self.cols, self.cols

    @cached_property
    def marks(self) -> str:
        """Those that occur. A large grid has few, so this deletes them in a pass or two."""
        found, rest = set(self.cells[:1024]), self.cells
        while rest := rest.translate(None, bytes(found)):
            found.update(rest[:1024])
        return bytes(found).decode()

    def has_only(self, marks: str) -> bool:
        return not self.marks.strip(marks)


@dataclass
class Source:
    data: bytes
    format: str | None
    legend: dict[str, int] | None
    only_one: bool  # a second board is an error
    allows_codes: bool = False  # as JSON and arrays do; in text, 10 and 11 need a legend
    on_trial: bool = False  # the legend is a guess of ours, so the board must also be likely

    @cached_property
    def spellings(self) -> list[str]:
        """Those that the cells may be in. The first in which the board is possible is taken."""
        if self.legend is not None and (self.format == "text" or self.format not in SPELLINGS):
            return ["usual"]
        by_content = ["text", "mask", "numbers", "view", *["codes"] * self.allows_codes]
        return [self.format] if self.format in SPELLINGS else by_content

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.legend or {}, self.spellings)

    @property
    def keeps_characters(self) -> bool:
        """Whether the characters of `Cell` have their own meaning."""
        is_renamed = not set(CHARACTERS + ',"').isdisjoint(self.legend or ())
        return self.format in (None, "text", "json") and not is_renamed

    @cached_property
    def text(self) -> str:
        """The decoded content, with one kind of line end and one kind of space."""
        text = self.data.decode(json.detect_encoding(self.data), "replace").rstrip("\x1a")
        if sys.getsizeof(text) > MOST_BYTES + BLOCK:  # one emoji makes every character 4 bytes
            raise Fault("the file takes over 256 MiB once it is decoded")
        for odd, plain in _REPLACEMENTS:
            if odd[0] in text and odd not in (self.legend or ()):
                text = text.replace(odd, plain)
        return text

    def collect(self, boards: Iterable[_Item]) -> list[_Item]:
        """List the boards, but stop at the second if only one is wanted."""
        found = list(itertools.islice(boards, 2 if self.only_one else MOST_BOARDS + 1))
        if self.only_one and found[1:]:
            at = getattr(found[1], "at", NO_LINE)
            hint = "; if it holds one, a blank line or a title splits its grid" * (at != NO_LINE)
            raise Fault(f"the file holds several boards, which load_all reads{hint}", at)
        if len(found) > MOST_BOARDS:
            raise Fault(TOO_MANY)
        return found

    def limit_boards(self, gap: str) -> None:
        """Refuse too many without reading them, given a pattern of what stands between two."""
        if next(itertools.islice(re.finditer(gap, self.text), MOST_BOARDS - 1, None), None):
            raise Fault(TOO_MANY)


def printable(text: str) -> str:
    """Escape control characters and lone surrogates, so that a terminal shows them as text."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def line_end(text: str, at: int) -> int:
    """The offset at which the next line starts."""
    return text.find("\n", at) + 1 or len(text)
