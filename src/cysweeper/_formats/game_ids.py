"""A layout on one line: the game IDs of Simon Tatham's Mines, and PTTACG's links."""

import hashlib
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import Cell
from cysweeper._formats.source import HEAD, Fault, Source, excerpt, line_end
from cysweeper._formats.titles import is_prose, skip_blank_lines
from cysweeper.results import Saved

# Either may end a URL.
_SIZE = rb"[ \t\"']*+(?:[^\s#]+#)?([0-9]{1,9})x([0-9]{1,9})(?:n[0-9]+)?a?"
_TATHAM = re.compile(_SIZE + rb":(?:([0-9]{1,9}),([0-9]{1,9}),)?([mu]?)(\w*)[\s\"',;]*\Z")
_NOT_LAID = re.compile(_SIZE + rb"(?::r[0-9]+,|#[0-9]+\s*$)", re.MULTILINE)
_TATHAM_SIGN = re.compile(
    rb"^" + _SIZE + rb"(?::(?:[0-9]+,[0-9]+,|[mu][0-9a-f]+\b|r[0-9]+,)|#[0-9]+$)", re.MULTILINE
)
_PTTACG_SIGN = re.compile(
    rb"^[ \t\"']*+(?:[^\s?]*\?(?:\S*&)?)?(?:b=[0-9]+&|m=\w+&b=)", re.MULTILINE
)
_B, _M = (re.compile(rb"\b%s=(\w*)(?![^&#\s\"',;])" % name) for name in (b"b", b"m"))
_COMMENT = re.compile(rb"[ \t]*(?:#|//|```|~~~|sep=)")
_PART_OF_AN_ID = re.compile(rb"[=,]\w|:[0-9]")

_STANDARD_SIZES = {b"1": (9, 9), b"2": (16, 16), b"3": (30, 16)}  # width, height
_BASE_32 = b"0123456789abcdefghijklmnopqrstuv"
_TO_HIGH_BITS = bytes.maketrans(_BASE_32, bytes(range(0, 256, 8)))


def is_tatham(source: Source) -> bool:
    head = source.text[:HEAD]
    return (b":" in head or b"#" in head) and source.shows(_TATHAM_SIGN)


def is_pttacg(source: Source) -> bool:
    return b"=" in source.text[:HEAD] and source.shows(_PTTACG_SIGN)


def read(source: Source) -> Iterator[Saved]:
    text, at, found = source.text, 0, False
    while (at := skip_blank_lines(text, at)) < len(text):
        end = line_end(text, at)
        if source.format != "tatham" and _PTTACG_SIGN.match(text, at, end):
            yield _read_pttacg(text, at, end)
            found = True
        elif source.format != "pttacg" and (game := _TATHAM.match(text, at, end)):
            yield _read_tatham(game)
            found = True
        elif _NOT_LAID.match(text, at, end):
            raise Fault(at, "this is a seed, with no mines laid: copy the game ID after a click")
        elif not _COMMENT.match(text, at) and not _is_title(text, at, end, found):
            raise Fault(
                at,
                "expected a Tatham ID such as 3x2:2,1,u80 or a PTTACG link such as ?b=32&m=g0, "
                f"{f'as format={source.format!r} says, ' if source.format else ''}"
                f"and found {excerpt(text, at)}",
            )
        at = end
    if not found:
        raise Fault(0, "there is no game ID")


def _is_title(text: bytes, at: int, end: int, after_a_board: bool) -> bool:
    line = text[at : min(end, at + 1000)]
    in_reach = after_a_board or at < HEAD
    return in_reach and not _PART_OF_AN_ID.search(line) and is_prose(line.decode(errors="replace"))


def _read_tatham(game: re.Match[bytes]) -> Saved:
    at, cols, rows, digits = game.start(), int(game[1]), int(game[2]), game[6].lower()
    _check_digits(at, digits, _BASE_32[:16], rows, cols)
    bits = np.frombuffer(bytearray.fromhex(digits.decode() + "0" * (len(digits) % 2)), np.uint8)
    if game[5] == b"m":
        first, second = bits[: len(bits) // 2], bits[len(bits) // 2 :]
        _unmask(second, first)
        second[-1] &= 0xFF << (-rows * cols % 8) & 0xFF  # the padding was masked too
        _unmask(first, second)
    click = (int(game[4]), int(game[3])) if game[3] else None
    return Saved(board=_to_board(np.unpackbits(bits), rows, cols), mines=None, click=click)


def _unmask(half: NDArray[np.uint8], key: NDArray[np.uint8]) -> None:
    """XOR with SHA1(key + "0"), SHA1(key + "1"), and so on."""
    start, mask = hashlib.sha1(key.data, usedforsecurity=False), bytearray()
    while len(mask) < len(half):
        digest = start.copy()
        digest.update(b"%d" % (len(mask) // start.digest_size))
        mask += digest.digest()
    half ^= np.frombuffer(mask, np.uint8)[: len(half)]


def _read_pttacg(text: bytes, at: int, end: int) -> Saved:
    size, mines = _B.search(text, at, end), _M.search(text, at, end)
    if not size or not mines or not re.fullmatch(rb"[123]|[0-9]{2,18}", size[1]):
        raise Fault(at, "a PTTACG link needs b, the size in digits, and m, the mines in base 32")
    if second := _M.search(text, mines.end(), end):
        raise Fault(second.start(), "there are two links on the line: give each its own")
    both, digits = size[1], mines[1].lower()
    # With an odd number of digits, the width has the fewer.
    half = len(both) // 2
    cols, rows = _STANDARD_SIZES.get(both) or (int(both[:half]), int(both[half:]))
    _check_digits(at, digits, _BASE_32, rows, cols)
    high_bits = np.frombuffer(digits.translate(_TO_HIGH_BITS), np.uint8)
    bits = np.unpackbits(high_bits[:, None], axis=1, count=5).ravel()
    return Saved(board=_to_board(bits, rows, cols), mines=None, click=None)


def _check_digits(at: int, digits: bytes, alphabet: bytes, rows: int, cols: int) -> None:
    if unknown := digits.translate(None, alphabet):
        raise Fault(at, f"{chr(unknown[0])!r} is not a digit of base {len(alphabet)}")
    if not rows or not cols:
        raise Fault(at, f"the board is empty: {rows}x{cols}")
    needed = -(-rows * cols // (len(alphabet).bit_length() - 1))
    if len(digits) != needed:
        cause = "truncated" if len(digits) < needed else "too long"
        raise Fault(
            at, f"{cause}: {rows} rows of {cols} take {needed} digits, and there are {len(digits)}"
        )


def _to_board(bits: NDArray[np.uint8], rows: int, cols: int) -> NDArray[np.uint8]:
    board = bits[: rows * cols].reshape(rows, cols)
    np.subtract(Cell.HIDDEN, board, out=board)  # MINE is one less
    return board
