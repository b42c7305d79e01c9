"""Grids in JSON: a list of rows, a list of boards, or an object that holds either.

The standard parser takes many times a file's size and recurses, so it is given only short
stretches of one row.
"""

import json
import re
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import CHARACTERS
from cysweeper._formats.source import BLOCK, Fault, Source, excerpt, repeats
from cysweeper._formats.spellings import (
    CELLS,
    MINUS_ONE,
    SPELLINGS,
    Grid,
    outline_table,
    spelled,
    to_boards,
    unknown_character,
)
from cysweeper.results import Saved

_DEEPEST = 4  # lists of boards and objects round a grid
_MOST_KEYS = 1000
_STRETCH = 1 << 10
_PUNCTUATION = b'[]", \t\n'
_TO_OUTLINE = outline_table(_PUNCTUATION)
# True and 1.0 are equal to 1, so they need no entry.
_CHARACTER_OF: dict[object, int] = {chr(cell): cell for cell in CELLS.replace(MINUS_ONE, b"")}
_CHARACTER_OF |= {n: ord(str(n)) for n in range(10)} | dict.fromkeys((-1, "-1"), MINUS_ONE[0])

_SPACE = re.compile(rb"\s*")
_PREAMBLE = re.compile(rb"(?:\s*(?:```|//|# ).*\n){0,100}\s*")
_OPENING = re.compile(rb"\{|\[(?![A-Za-z])")
_BOARDS = re.compile(rb'\[\s*(?:\{|\[\s*(?:\[|"[^"\\-][^"]))')
_KEY = re.compile(rb'"((?:[^"\\]|\\.){0,1000})"\s*:\s*')
_SCALAR = re.compile(rb'[^][{}",\s]+')
_NUMBER = rb'\s*"?(-?[0-9]{1,18})(?:\.0+)?"?\s*'
_WHOLE = re.compile(_NUMBER + rb"[,}]")
_CLICK = re.compile(rb"\[%s,%s]" % (_NUMBER, _NUMBER))
_BOARD_KEYS = {"board", "boards", "grid", "grids", "field", "layout", "view", "cells"}
_AXES = {"rows": 0, "height": 0, "cols": 1, "columns": 1, "width": 1}


def recognises(source: Source) -> bool:
    return _OPENING.match(source.text, _after(_PREAMBLE, source.text, 0)) is not None


def read(source: Source) -> list[Saved]:
    text = source.text
    grids, end = _value(source, _after(_PREAMBLE, text, 0), 0)
    end = _after(_SPACE, text, end)
    if end < len(text) and not text.startswith(b"```", end):
        raise Fault(end, f"{excerpt(text, end)} follows the end of the board")
    return to_boards(source, grids)


def size(rows: int, cols: int) -> int:
    return rows * (4 * cols + 4)


def write(board: NDArray[np.uint8]) -> Iterator[bytes]:
    row = np.frombuffer(b" [" + b'"?",' * (board.shape[1] - 1) + b'"?"],\n', np.uint8)
    done = 0
    for band in spelled(board, CHARACTERS):
        lines = np.tile(row, (len(band), 1))
        lines[:, 3:-4:4] = band
        if not done:
            lines[0, 0] = ord("[")
        if (done := done + len(band)) == len(board):
            lines[-1, -2] = ord("]")
        yield lines.tobytes()


def _after(pattern: re.Pattern[bytes], text: bytes, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _value(source: Source, at: int, depth: int) -> tuple[list[Grid], int]:
    text = source.text
    if depth > _DEEPEST:
        raise Fault(at, "nested too deeply")
    if text.startswith(b"{", at):
        return _object(source, at, depth)
    if not text.startswith(b"[", at):
        raise Fault(at, f"expected a JSON list of rows, and found {excerpt(text, at)}")
    if not _BOARDS.match(text, at):
        grid, end = _grid(text, at)
        return [grid], end
    end = at

    def boards() -> Iterator[Grid]:
        nonlocal end
        while not text.startswith(b"]", end):
            grids, end = _value(source, _after(_SPACE, text, end + 1), depth + 1)
            yield from grids
            end = _delimiter(text, end, b"]")

    return source.collect(boards()), end + 1


def _delimiter(text: bytes, at: int, closing: bytes) -> int:
    at = _after(_SPACE, text, at)
    if not text.startswith((b",", closing), at):
        found = excerpt(text, at) if at < len(text) else "the end of the file"
        raise Fault(at, f"not valid JSON: expected ',' or {closing.decode()!r}, and found {found}")
    return at


def _grid(text: bytes, at: int) -> tuple[Grid, int]:
    grid = Grid(bytearray(), 0, at)
    while not text.startswith(b"]", at):
        start = _after(_SPACE, text, at + 1)
        before = len(grid.cells)
        end = _row(text, start, grid)
        cols = len(grid.cells) - before
        if not before:
            if not cols:
                raise Fault(start, "there are no cells")
            grid.cols, grid.numeric = cols, text.find(b'"', start, end) < 0
        if cols != grid.cols:
            row = before // grid.cols
            raise Fault(start, f"ragged: row {row} has {cols} cells, and row 0 has {grid.cols}")
        if before and end - at <= 16 * BLOCK:
            end = _take_repeats(text, at, end, grid.cells, cols)
        at = _delimiter(text, end, b"]")
    return grid, at + 1


def _take_repeats(text: bytes, start: int, end: int, cells: bytearray, count: int) -> int:
    """Add what follows in the form of `text[start:end]`, which gave the last `count` cells."""
    model = text[start:end]
    for i, block in enumerate(repeats(text, end, model, _TO_OUTLINE, sys.maxsize)):
        if not i and model.translate(None, _PUNCTUATION) != cells[-count:]:
            break  # It was more than cells and punctuation, as -1 or true is.
        cells += block.translate(None, _PUNCTUATION)
        end += len(block)
    return end


def _row(text: bytes, at: int, grid: Grid) -> int:
    """Add the row's cells to the grid, and return its end."""
    opening = text[at : at + 1]
    end = text.find(b"]" if opening == b"[" else b'"', at + 1)
    stop = len(text) if end < 0 else end
    if opening == b"[" and any(text.find(mark, at + 1, stop) >= 0 for mark in b"[{"):
        raise Fault(at, f"nested too deeply: a row must hold only cells, not {excerpt(text, at)}")
    if opening == b"]" and not grid.cells:
        return at
    if opening not in (b"[", b'"') or end < 0:
        row = len(grid.cells) // max(grid.cols, 1)
        raise Fault(at, f"row {row} must be a string or a list of cells, not {excerpt(text, at)}")
    if opening == b"[":
        if text.find(b'"', at, end) < 0 and (numbers := _short_numbers(text[at + 1 : end])):
            grid.cells += numbers
        else:
            _list_row(text, at + 1, end, grid.cells)
        return end + 1
    cells = text[at + 1 : end]
    if b"\\" in cells:
        cells = _parsed(text, at, end + 1)[0].encode(errors="backslashreplace")
    if unknown := cells.translate(None, CELLS.replace(MINUS_ONE, b"")):
        raise unknown_character(text, max(text.find(unknown[0], at, end), at), SPELLINGS["text"])
    grid.cells += cells
    return end + 1


def _short_numbers(row: bytes) -> bytes | None:
    """The cells, if they are all like 1, -1, 1.0 or true. Such rows have no common outline."""
    row = row.translate(None, b" \t\n")
    if b"e" in row:
        initials = row.translate(None, b"rueals")
        if len(row) != len(initials) + 3 * initials.count(b"t") + 4 * initials.count(b"f"):
            return None
        row = initials.translate(bytes.maketrans(b"tf", b"10"))
    for long, short in ((b".0", b""), (b"-1", MINUS_ONE)):
        row = row.replace(long, short) if long[0] in row else row
    cells = row[::2]
    separated = len(row) % 2 and row[1::2] == b"," * (len(row) // 2)
    return cells if separated and not cells.translate(None, b"0123456789" + MINUS_ONE) else None


def _list_row(text: bytes, at: int, end: int, cells: bytearray) -> None:
    first = len(cells)
    while True:
        cut = text.find(b",", at + _STRETCH, end)
        items = _parsed(text, at, end if cut < 0 else cut)
        if not items and (cut >= 0 or len(cells) > first):
            raise Fault(at, "not valid JSON: expected a cell")
        if bool in (kinds := set(map(type, items))) and str in kinds:
            raise Fault(at, "a row mixes true or false with characters")
        try:
            cells += bytes(map(_CHARACTER_OF.__getitem__, items))
        except KeyError as error:
            (item,) = error.args
            col = len(cells) - first + items.index(item)
            found = json.dumps(item, ensure_ascii=False)[:30].removesuffix(".0")
            raise Fault(
                at,
                f"col {col} must be a cell's character in quotes, or a number from -1 to 9, "
                f"not {found}",
            ) from None
        if cut < 0:
            return
        at = _take_repeats(text, max(text.rfind(b",", at, cut) + 1, at), cut + 1, cells, 1)


def _parsed(text: bytes, start: int, end: int) -> list[str]:
    """The values between two offsets. A cell's number is a float, which has no limit of digits."""
    stretch = text[start:end].decode(errors="replace")
    try:
        values: list[str] = json.loads(f"[{stretch}]", parse_int=float)
    except json.JSONDecodeError as error:
        raise Fault(start + error.pos - 1, f"not valid JSON: {error.msg}") from None
    return values


def _object(source: Source, start: int, depth: int) -> tuple[list[Grid], int]:
    text, at = source.text, start
    places: dict[str, int] = {}  # where each key's value starts
    holders: list[tuple[str, list[Grid]]] = []
    faults: list[tuple[str, Fault]] = []
    for _ in range(_MOST_KEYS):
        at = _after(_SPACE, text, at + 1)
        if not (found := _KEY.match(text, at)):
            raise Fault(at, f"expected a key with a grid under it, and found {excerpt(text, at)}")
        key, at = found[1].decode(errors="replace"), found.end()
        places[key] = at
        try:
            grids, end = _value(source, at, depth + 1)
            if key != "click":
                holders.append((key, grids))
        except Fault as fault:
            if text.startswith((b"[", b"{"), at):
                faults.append((key, fault.with_traceback(None)))
            end = _skip_value(text, at)
        at = _delimiter(text, end, b"}")
        if text.startswith(b"}", at):
            break
    else:
        raise Fault(start, f"an object with over {_MOST_KEYS} keys is not a board")
    key, grids = _the_holder(text, start, places, holders, faults)
    if len(grids) == 1:
        _read_other_keys(text, places, key, grids[0])
    return grids, at + 1


def _the_holder(
    text: bytes,
    start: int,
    places: dict[str, int],
    holders: list[tuple[str, list[Grid]]],
    faults: list[tuple[str, Fault]],
) -> tuple[str, list[Grid]]:
    """A list of small positions reads as a grid too, and must not pass for the board."""
    if any(key in _BOARD_KEYS for key, _ in holders):
        holders = [
            (key, grids)
            for key, grids in holders
            if key in _BOARD_KEYS or not _may_be_positions(grids)
        ]
    elif len(holders) == 1:
        key, grids = holders[0]
        for other, at in places.items():
            if other != key and (
                (other in _BOARD_KEYS and not _WHOLE.match(text, at))
                or (other == "mines" and text.startswith(b"[", at))
                or (_may_be_positions(grids) and text.startswith(b"{", at))
            ):
                fault = dict(faults).get(other, Fault(at, "there is no list of rows"))
                message = f"the grid under {key!r} may not be the board; under {other!r}: {fault}"
                raise Fault(fault.at, message)
    if not holders:
        # The value that was read furthest is most likely the one that was meant.
        faults.sort(key=lambda entry: entry[1].at - places[entry[0]])
        why = f"; under {faults[-1][0]!r}: {faults[-1][1]}" if faults else ""
        at = faults[-1][1].at if faults else start
        raise Fault(at, f"no grid is under the keys {_listed(list(places))}{why}")
    if len(holders) > 1:
        keys = _listed([key for key, _ in holders])
        raise Fault(start, f"there is a grid under each of the keys {keys}: keep one")
    return holders[0]


def _may_be_positions(grids: list[Grid]) -> bool:
    return grids[0].numeric and grids[0].cols == 2


def _listed(keys: list[str]) -> str:
    return ", ".join(repr(key[:30]) for key in keys[:10]) + (", ..." if len(keys) > 10 else "")


def _read_other_keys(text: bytes, places: dict[str, int], holder: str, grid: Grid) -> None:
    rows, cols = grid.shape
    numbers = {key: int(n[1]) for key, at in places.items() if (n := _WHOLE.match(text, at))}
    for key in numbers.keys() & _AXES.keys():
        # This also keeps a list of positions from being taken for a mask.
        if numbers[key] != grid.shape[_AXES[key]]:
            raise Fault(
                places[key],
                f"{key!r} is {numbers[key]}, but the grid under {holder!r} is {rows}x{cols}",
            )
    grid.mines = numbers.get("mines", grid.mines)
    if "click" in places and (click := _CLICK.match(text, places["click"])):
        grid.click = int(click[1]), int(click[2])


def _skip_value(text: bytes, start: int) -> int:
    """Find a value's end by its quotes and brackets alone."""
    if scalar := _SCALAR.match(text, start):
        return scalar.end()
    at, step, depth, in_string = start, 256, 0, False
    while at < len(text):
        block = text[at : at + step].replace(b"\\\\", b"__").replace(b'\\"', b"__")
        block = block[:-1] if block.endswith(b"\\") and len(block) > 1 else block
        marks = np.frombuffer(block, np.uint8)
        quoted = np.logical_xor.accumulate(marks == ord('"')) ^ in_string
        opens = ((marks == ord("[")) | (marks == ord("{"))).view(np.int8)
        closes = ((marks == ord("]")) | (marks == ord("}"))).view(np.int8)
        depths = depth + np.cumsum((opens - closes) * ~quoted)
        if (ends := (depths <= 0) & ~quoted).any():
            return at + int(ends.argmax()) + 1
        at, step = at + len(block), min(2 * step, BLOCK)
        depth, in_string = int(depths[-1]), bool(quoted[-1])
    raise Fault(start, f"not valid JSON: {excerpt(text, start)} never ends")
