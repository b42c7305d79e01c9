"""A layout on one line: the game IDs of Simon Tatham's Mines, and PTTACG's links."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np

from cysweeper._boards.characters import encode
from cysweeper._boards.formats.notes import is_prose, skip_blank_lines
from cysweeper._boards.formats.source import HEAD, MOST_BOARDS, Codes, Source, line_end
from cysweeper._boards.formats.symbols import Fault
from cysweeper.results import Saved

# An ID is WIDTHxHEIGHT:X,Y, then m (masked) or u (unmasked), then the mines in hexadecimal.
# A link has b=SIZE and m=MINES. Either may be the end of a URL.
_SIZE = r"[ \t\"']*+(?:[^\s#]+#)?([0-9]{1,9})x([0-9]{1,9})(?:n[0-9]+)?a?"
_TATHAM = re.compile(_SIZE + r":(?:([0-9]{1,9}),([0-9]{1,9}),)?([mu]?)(\w*)[\s\"',;]*\Z")
_NOT_LAID = re.compile(_SIZE + r"(?::r[0-9]+,|#[0-9]+\s*$)", re.MULTILINE)
_TATHAM_SIGN = re.compile(rf"(?m)^{_SIZE}(?::(?:[0-9]+,[0-9]+,|[mu][0-9a-f]+\b|r[0-9]+,)|#[0-9]+$)")
_PTTACG_SIGN = re.compile(r"^[ \t\"']*+(?:[^\s?]*\?(?:\S*&)?)?(?:b=[0-9]+&|m=\w+&b=)", re.MULTILINE)
_B, _M = (re.compile(rf"\b{name}=(\w*)(?![^&#\s\"',;])") for name in "bm")
_COMMENT = re.compile(r"[ \t]*(?:#|//|```|~~~|sep=)")
_PART_OF_AN_ID = re.compile(r"[=,]\w|:[0-9]")

_STANDARD_SIZES = {"1": (9, 9), "2": (16, 16), "3": (30, 16)}  # width, height
_EXAMPLES = {"tatham": "a Tatham ID such as 3x2:2,1,u80", "pttacg": "a link such as ?b=32&m=g0"}
_DIGITS = "0123456789abcdefghijklmnopqrstuv"


def recognises(source: Source) -> bool:
    head = source.text[:HEAD]
    has_marks = any(mark in head for mark in ":#=")  # far quicker than the patterns
    return has_marks and bool(_TATHAM_SIGN.search(head) or _PTTACG_SIGN.search(head))


def read(source: Source) -> list[Saved]:
    if source.text.count("\n") >= MOST_BOARDS:
        source.limit_boards(r"\n[^\n #]++(?<=[0-9a-v])(?![^\n])")  # a line with no space is an ID
    if boards := source.collect(_boards(source)):
        return boards
    raise Fault("there is no game ID", 0)


def _boards(source: Source) -> Iterator[Saved]:
    text, at = source.text, 0
    while (at := skip_blank_lines(source, at)) < len(text):
        end, line = line_end(text, at), text[at : at + 1000].partition("\n")[0]
        is_title = not _PART_OF_AN_ID.search(line)
        if source.format != "tatham" and _PTTACG_SIGN.match(text, at, end):
            yield _read_pttacg(text, at, end)
        elif source.format != "pttacg" and (game := _TATHAM.match(text, at, end)):
            yield _read_tatham(game)
        elif _NOT_LAID.match(text, at, end):
            raise Fault("this is a seed, with no mines laid: copy the game ID after a click", at)
        elif not _COMMENT.match(line) and not (is_title and is_prose(source.symbols, line)):
            expected = _EXAMPLES.get(source.format or "", " or ".join(_EXAMPLES.values()))
            raise Fault(f"expected {expected}, and found {line[:30]!r}", at)
        at = end


def _read_tatham(game: re.Match[str]) -> Saved:
    cols, rows = int(game[1]), int(game[2])
    bits = _to_bytes(game.start(), game[6].lower(), 16, rows, cols)
    if game[5] == "m":  # masked: each half is scrambled with a hash of the other
        first, second = bits[: len(bits) // 2], bits[len(bits) // 2 :]
        _unmask(second, first)
        second[-1] &= 0xFF << (-rows * cols % 8) & 0xFF  # the padding was masked too
        _unmask(first, second)
    return _saved(bits, rows, cols, (int(game[4]), int(game[3])) if game[3] else None)


def _unmask(half: Codes, key: Codes) -> None:
    """XOR with SHA1(key + "0"), SHA1(key + "1"), and so on."""
    start, mask = hashlib.sha1(key.data, usedforsecurity=False), bytearray()
    while len(mask) < len(half):
        digest = start.copy()
        digest.update(b"%d" % (len(mask) // start.digest_size))
        mask += digest.digest()
    half ^= np.frombuffer(mask, np.uint8)[: len(half)]


def _read_pttacg(text: str, at: int, end: int) -> Saved:
    size, mines = _B.search(text, at, end), _M.search(text, at, end)
    if not size or not mines or not re.fullmatch(r"[123]|[0-9]{2,18}", size[1]):
        raise Fault("a PTTACG link needs b, the size in digits, and m, the mines in base 32", at)
    if second := _M.search(text, mines.end(), end):
        raise Fault("there are two links on the line: give each its own", second.start())
    # The width and the height are run together. Of an odd number of digits, the width has fewer.
    both, half = size[1], len(size[1]) // 2
    cols, rows = _STANDARD_SIZES.get(both) or (int(both[:half]), int(both[half:]))
    return _saved(_to_bytes(at, mines[1].lower(), 32, rows, cols), rows, cols, None)


def _to_bytes(at: int, digits: str, base: int, rows: int, cols: int) -> Codes:
    """Decode digits that hold a bit for each cell. The last byte is padded with zeros."""
    if unknown := digits.lstrip(_DIGITS[:base]):
        raise Fault(f"{unknown[0]!r} is not a digit of base {base}", at)
    if not rows or not cols:
        raise Fault(f"the board is empty: {rows}x{cols}", at)
    width = base.bit_length() - 1
    needed = -(-rows * cols // width)
    if len(digits) != needed:
        cause = "truncated" if len(digits) < needed else "too long"
        raise Fault(f"{cause}: {rows} rows of {cols} take {needed} digits, not {len(digits)}", at)
    number = int(digits, base) << (-needed * width % 8)  # linear, as the base is a power of two
    return np.frombuffer(bytearray(number.to_bytes((needed * width + 7) // 8)), np.uint8)


def _saved(bits: Codes, rows: int, cols: int, click: tuple[int, int] | None) -> Saved:
    layout = np.unpackbits(bits, count=rows * cols).reshape(rows, cols).view(bool)
    return Saved(board=encode(layout), mines=None, click=click)
