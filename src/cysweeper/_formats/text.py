"""Boards in text and JSON files, as people really save them.

Rows are handled with whole-string operations, never a cell at a time.
"""

import codecs
import json
import re

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import CHARACTERS, Cell

_SPELLINGS = CHARACTERS + CHARACTERS.lower() + "*."
_TO_CODES = bytes.maketrans(
    _SPELLINGS.encode(), bytes([*range(len(CHARACTERS))] * 2 + [Cell.MINE, Cell.HIDDEN])
)
_SEPARATORS = " \t,;"
_QUOTES = "\"'"
_PUNCTUATION = (_SEPARATORS + _QUOTES).encode()
# A row's outline: `c` for each cell, and a comma for each separator that ends a field.
_TO_OUTLINE = bytes.maketrans(f"{_SPELLINGS}\t;".encode(), b"c" * len(_SPELLINGS) + b",,")
_HEADER = re.compile(r"([0-9]{1,18}) +([0-9]{1,18})")
_JSON_ROW = re.compile(r'\s*(\[[^][{]*]|"[^"]*")\s*([],])')

_Row = tuple[int, bytes]  # a line number, and one character for each cell


def to_text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    else:
        encoding = "utf-8"
    # Bytes that do not decode become U+FFFD, and are reported with their line like any other.
    text = data.decode(encoding, "replace").lstrip("\ufeff").rstrip("\x1a")
    text = text.replace("\r\r\n", "\n")  # what Python's csv module can leave on Windows
    return "\n".join(text.replace("\xa0", " ").splitlines())


def parse_text(text: str) -> NDArray[np.uint8]:
    unquoted = text.translate(str.maketrans("", "", _QUOTES))
    if "*" in text and " " in text and not unquoted.strip("* \n"):
        raise ValueError(
            f"line {_line_at(text, text.index(' '))}: among '*' alone, a space may be a cell or "
            "a separator: write '.' for each hidden cell, and no spaces"
        )
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if not _is_empty(line)]
    header = _HEADER.fullmatch(lines[0][1].strip(_SEPARATORS)) if lines else None
    header_line = lines.pop(0)[0] if header else 0

    rows = [(number, _cells(number, line)) for number, line in lines]
    if header:
        found = (len(rows), len(rows[0][1]) if rows else 0)
        if tuple(map(int, header.groups())) != found:
            raise ValueError(
                f"line {header_line}: {header[0]!r} gives rows and cols, but the grid below it is "
                f"{found[0]}x{found[1]}; if it is a row of cells, write it without the space"
            )
    board = _to_board(rows)
    _check_rows_line_up(lines)
    # Someone who marks only the mines means the gaps round them as cells.
    only_mines = ((board == Cell.MINE) | (board == Cell.EXPLODED)).all()
    if only_mines and (gap := re.search(r"(?m)^[ \t,;]|[\t,;]$", unquoted)):
        line = _line_at(unquoted, gap.start())
        raise ValueError(f"line {line}: an empty cell among mines: write E or '.' for it")
    return board


def _is_empty(line: str) -> bool:
    return not line.lstrip(_SEPARATORS + _QUOTES)


def _cells(number: int, line: str) -> bytes:
    row = _known_characters(number, line.strip(_SEPARATORS), _PUNCTUATION)
    cells = row.translate(None, _PUNCTUATION)
    if len(cells) == len(row):
        return cells
    outline = row.translate(_TO_OUTLINE)
    for quote in _QUOTES.encode():
        if outline[0] == outline[-1] == quote and outline.count(quote) == 2:
            outline = outline[1:-1]
        outline = outline.replace(b"%cc%c" % (quote, quote), b"c")
        if quote in outline:
            raise ValueError(f"line {number}: quotes must hold one cell, or the whole row")
    if b"cc" in outline and len(outline) > len(cells):
        raise ValueError(f"line {number}: some cells are separated and some run together")
    if b",," in b",%s," % outline.translate(None, b" "):
        raise ValueError(f"line {number}: an empty cell: write E or '.' for a hidden one")
    return cells


def _known_characters(number: int, row: str, also: bytes = b"") -> bytes:
    encoded = row.encode("ascii", "replace")
    if unknown := encoded.translate(None, _SPELLINGS.encode() + also):
        at = encoded.index(unknown[0])
        found = row[at]
        if found == "0":
            raise ValueError(
                f"line {number}: '0' is ambiguous: write B for an open blank cell, "
                "E for a hidden one and M for a mine"
            )
        raise ValueError(
            f"line {number}: unknown character {found!r} in {row[max(at - 15, 0) : at + 15]!r}; "
            "cells are M E B 1-8 X F * and '.'"
        )
    return encoded


def _check_rows_line_up(lines: list[tuple[int, str]]) -> None:
    """Rows that are spaced differently suggest that a gap was meant as a cell."""

    def spacing(line: str) -> tuple[int, bytes]:
        indent = len(line) - len(line.lstrip(_SEPARATORS))
        outline = line.strip(_SEPARATORS).encode().translate(_TO_OUTLINE, _QUOTES.encode())
        return indent, b"," if b"," in outline else outline

    start, first = lines[0][0], spacing(lines[0][1])
    for expected, (number, line) in enumerate(lines, start):
        if number != expected:
            raise ValueError(f"line {expected}: a blank line inside the grid")
        if spacing(line) != first:
            raise ValueError(
                f"line {number}: it is indented or spaced differently from line {start}; "
                "a gap is not a cell"
            )


def _to_board(rows: list[_Row]) -> NDArray[np.uint8]:
    if not rows or not rows[0][1]:
        raise ValueError(f"line {rows[0][0] if rows else 1}: there are no cells")
    cols = len(rows[0][1])
    for index, (number, cells) in enumerate(rows):
        if len(cells) != cols:
            raise ValueError(
                f"line {number}: ragged: row {index} has {len(cells)} cells, and row 0 has {cols}"
            )
    codes = bytearray().join(cells for _, cells in rows).translate(_TO_CODES)
    return np.frombuffer(codes, np.uint8).reshape(len(rows), cols)


def parse_json(text: str) -> NDArray[np.uint8]:
    """Rows go to the JSON parser one at a time, so that it never meets deep nesting."""
    position = len(text) - len(text.lstrip())
    if not text.startswith("[", position):
        raise ValueError(f"line {_line_at(text, position)}: expected a JSON list of rows")
    rows: list[_Row] = []
    line, counted, position, last = 1, 0, position + 1, False
    while not last:
        found = _JSON_ROW.match(text, position)
        if not found:
            rest = text[position:].lstrip()
            if not rows and rest.startswith("]"):
                return _to_board(rows)
            nested = re.match(r"\[[^]]*?[\[{]", rest)
            raise ValueError(
                f"line {_line_at(text, len(text) - len(rest))}: "
                + ("nested too deeply: " if nested else "")
                + f"row {len(rows)} must be a string or a list of characters, followed by "
                f"',' or ']'; found {rest[:30]!r}"
            )
        line, counted = line + text.count("\n", counted, found.start(1)), found.start(1)
        rows.append((line, _known_characters(line, _json_row(line, found[1]))))
        position, last = found.end(), found[2] == "]"
    if rest := text[position:].lstrip():
        line = _line_at(text, len(text) - len(rest))
        raise ValueError(f"line {line}: {rest[:30]!r} follows the end of the board")
    return _to_board(rows)


def _json_row(line: int, source: str) -> str:
    try:
        row = json.loads(source, parse_int=float)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {line + error.lineno - 1}: not valid JSON: {error.msg}") from None
    if isinstance(row, str):
        return row
    if set(map(type, row)) <= {str} and set(map(len, row)) <= {1}:
        return "".join(row)
    col = next(i for i, cell in enumerate(row) if not isinstance(cell, str) or len(cell) != 1)
    found = json.dumps(row[col])[:30].removesuffix(".0")
    raise ValueError(f"line {line}: col {col} must be one character in quotes, not {found}")


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
