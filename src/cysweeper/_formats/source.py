"""A file's content on its way through a reader.

Text stays as bytes, and readers keep offsets into it and no list of its lines, so that memory is
a small multiple of the file whatever its shape.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

BLOCK = 1 << 16  # bytes that are worked on at a time, so that they stay in the cache
HEAD = 1 << 14  # a format shows itself within this many bytes
NO_LINE = -1  # the offset of a fault in a file that is not text

_Item = TypeVar("_Item")

_LINE_ENDS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_SPACES = "\x1f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_SEPARATOR = re.compile(rb'"?sep=([|:^~])"?\n')  # Excel's, if it is not a usual one
_HASHES = re.compile(rb"^#+(?: |$)", re.MULTILINE)
_PLAIN = [
    *[(b"\r\n", b"\n")] * 3,  # text mode on Windows adds a CR to a line that has one already
    *((end.encode(), b"\n") for end in _LINE_ENDS),
    *((space.encode(), b" ") for space in _SPACES),
    (codecs.BOM_UTF8, b""),
    ("\N{ZERO WIDTH SPACE}".encode(), b""),
    ("\N{MINUS SIGN}".encode(), b"-"),
]


class Fault(ValueError):
    """What is wrong at an offset of `Source.text`. Lines are counted only if it is reported."""

    def __init__(self, at: int, message: str) -> None:
        super().__init__(message)
        self.at = at


class SeveralBoards(Exception):
    """Not a ValueError, so that no reader takes it for a sign of another format."""

    def __init__(self, at: int) -> None:
        message = "the file holds several boards, which load_all reads"
        if at != NO_LINE:
            message += "; if it holds one, a blank line or a title splits its grid"
        super().__init__(message)
        self.at = at


@dataclass
class Source:
    data: bytes
    format: str | None  # as the caller named it
    only_one: bool  # a second board is an error
    doubts: list[str] = field(default_factory=list)  # warnings, given if the file loads

    @cached_property
    def text(self) -> bytes:
        """UTF-8, with one kind of line end and one kind of space."""
        text = self.data
        if encoding := wide_encoding(text):
            text = text.decode(encoding, "replace").encode()
        text = text.rstrip(b"\x1a")
        is_ascii = text.isascii()
        for odd, plain in _PLAIN:
            # Looking for one byte is many times faster than looking for several.
            if (odd.isascii() or not is_ascii) and odd[0] in text and odd[-1] in text:
                text = text.replace(odd, plain)
        if declared := _SEPARATOR.match(text):
            text = text.replace(declared[1], b",")
        if self.format in ("mask", "numbers", "minesweepr") and b"#" in text:
            text = _HASHES.sub(b"// ", text)  # No cell is a #, so these surely start comments.
        return text

    def shows(self, pattern: re.Pattern[bytes]) -> bool:
        return pattern.search(self.text, 0, HEAD) is not None

    def collect(self, boards: Iterable[_Item]) -> list[_Item]:
        """Stop at the second board if only one is wanted: there may be millions."""
        found: list[_Item] = []
        for board in boards:
            if found and self.only_one:
                raise SeveralBoards(getattr(board, "at", NO_LINE))
            found.append(board)
        return found


def wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-le" if data[0] else "utf-16-be"
    return None


def printable(text: str) -> str:
    """Escape control characters and lone surrogates, so that a terminal shows them as text."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def line_end(text: bytes, at: int) -> int:
    """Where the next line starts."""
    return text.find(b"\n", at) + 1 or len(text)


def excerpt(text: bytes, at: int) -> str:
    return repr(text[at : at + 30].partition(b"\n")[0].decode(errors="replace"))


def repeats(text: bytes, at: int, model: bytes, to_outline: bytes, most: int) -> Iterator[bytes]:
    """Yield in blocks what follows `at`, for as long as it repeats the outline of `model`.

    An outline is text with every cell replaced by one letter. A row with the outline of a good
    row is good, so a regular file is checked by comparing blocks, and not a row at a time.
    """
    if not text.startswith(model[-1:], at + len(model) - 1):
        return
    outline, count = model.translate(to_outline), 1
    while count := min(count, most):
        block = text[at : at + count * len(model)]
        if block.translate(to_outline) == outline * count:
            yield block
            at, most = at + len(block), most - count
            count *= 2 if len(block) < BLOCK else 1
        else:
            count //= 2
