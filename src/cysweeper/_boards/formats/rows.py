"""One line of text as a row of cells."""

import contextlib
import csv
import re
from typing import NamedTuple

from cysweeper._boards.formats.source import BLOCK
from cysweeper._boards.formats.symbols import Fault, Symbols

_DECIMAL = re.compile(r"-?[0-9]\.0+(?:[eE]\+00)?")  # one cell, although no game shows 1, hidden, 0


class Row(NamedTuple):
    cells: str  # a mark for each
    separator: str
    # The pattern of its cells and gaps, or None if some symbol is not one character long.
    # Rows that differ in it may be using a gap for a cell.
    spacing: str | None


def split_row(symbols: Symbols, line: str) -> Row:
    quote, space = '"' if '"' in symbols.quotes else None, " " * (" " in symbols.separators)
    line = line.removesuffix("\n")
    if quote:
        line = (line.replace("'", quote) if "'" in symbols.quotes else line).replace('""', "")
    row = line.strip(symbols.margin)
    if row[:1] == row[-1:] == quote and row.count('"') == 2:  # the whole row is quoted
        row = row[1:-1].strip(space)
    if "|" in symbols.separators and "|" in row:  # a frame, as in Markdown
        row = row.strip(" ").removeprefix("|").removesuffix("|").strip(space)
    if not row or (quote and row.count(quote) % 2):
        raise Fault("a quote is not closed" if row else "there are no cells")
    indent = line[: line.index(row[0])].replace('"', "")
    if not (mark := next((mark for mark in symbols.separators if mark in row), "")):
        cells = symbols[row] if _DECIMAL.fullmatch(row) else symbols.of_run(row)
        return Row(cells, "", indent if len(cells) == len(row) else None)
    if row[1::2] == mark * row.count(mark) and len(row) % 2:
        cells = symbols.of_run(row[::2], keeps_long=False)
    else:  # a long row is split in pieces, since each field takes some fifty bytes
        pieces = re.findall(f"(?:^|[{mark}])(.{{0,{BLOCK}}}[^{mark}]*)", row)
        stripped = (piece.strip(space) for piece in pieces)
        parts = csv.reader(stripped, delimiter=mark, quotechar=quote, skipinitialspace=bool(space))
        try:
            cells = "".join(symbols.of_fields(fields or [""]) for fields in parts)
        except csv.Error as error:
            raise Fault(str(error)) from None
    if mark != " ":
        return Row(cells, mark, indent.replace(" ", "").removeprefix("|"))
    outline = row.translate(symbols.to_outline).replace('"', "")
    is_even = len(outline) - outline.count(" ") == len(cells)
    return Row(cells, mark, indent + outline if is_even else None)


def is_row(symbols: Symbols, line: str) -> bool:
    with contextlib.suppress(Fault):
        return bool(split_row(symbols, line))
    return False
