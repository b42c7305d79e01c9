"""The symbols that stand for cells in a file: a user's legend, or a built-in one, a *spelling*.

The spelling is chosen only when the whole file has been read. Until then each cell is kept as a
*mark* of one byte: the symbol itself, or a control character if that is `LONG` or `NAMED`.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from cysweeper._boards.codes import CHARACTERS, USUAL_CODES, split_symbols

NO_LINE = -1  # the offset of something that has no line, as in a binary file


class Fault(ValueError):
    """An error at an offset of the text, or a number of lines `below` it.

    The `suspects` are symbols that a legend might explain, the likeliest first.
    """

    def __init__(self, cause: str, at: int = NO_LINE, below: int = 0, suspects: Iterable[str] = ()):
        super().__init__(cause)
        self.at, self.below, self.suspects = at, below, suspects

    def reworded(self, cause: str, at: int = NO_LINE) -> "Fault":
        self.args, self.at = (cause,), at
        return self


class UnknownSymbol(Fault):
    def __init__(self, symbol: str, place: str = "") -> None:
        found = f"unknown {'character' if len(symbol) == 1 else 'symbol'} {symbol[:30]!r}{place}"
        found += ": a row has only one kind of separator" * bool(set(symbol[1:-1]) & set(" ,;\t"))
        super().__init__(found if symbol else "an empty cell", suspects=[symbol])


def _spelling(symbols: str, cells: str) -> dict[str, str]:
    return dict(zip(symbols.upper() + symbols.lower(), cells * 2, strict=True))


# Each spelling maps symbols to the characters of `Cell`.
SPELLINGS = {
    "text": _spelling(CHARACTERS + "*.", CHARACTERS + "ME"),
    "mask": _spelling("01", "EM"),
    "numbers": _spelling("0123456789*XM", "B12345678MMMM") | {"-1": "M"},
    "view": _spelling("012345678FKS?H#.-_U", "B12345678FKSEEEEEEE"),
    "mine": _spelling("012345678F?H#.-_U", "B12345678FEEEEEEE") | {"M": "F"},
    "minesweepr": _spelling("012345678.X*", "B12345678BEF"),
    "rawvf": _spelling("*0", "ME"),
    "codes": {symbol: CHARACTERS[code] for symbol, code in USUAL_CODES.items()},
}
SPELLINGS["usual"] = SPELLINGS["view"] | SPELLINGS["text"] | SPELLINGS["codes"]  # beside a legend
NAMED = "".join(map(chr, range(len(CHARACTERS))))  # indexed by code
LONG = {str(number): chr(number + 10) for number in range(10, len(CHARACTERS))} | {"-1": "\x13"}

_DECIMAL = re.compile(r"-?[0-9]{1,3}(?=[.eE])(?:\.[0-9]*)?(?:[eE]\+0[0-9])?")


class Symbols(dict[Any, str]):
    """Maps each symbol that a file may contain to its mark."""

    def __init__(self, legend: dict[str, int], spellings: Iterable[str]) -> None:
        usual = {symbol: LONG.get(symbol, symbol) for it in spellings for symbol in SPELLINGS[it]}
        super().__init__(usual | {symbol: NAMED[code] for symbol, code in legend.items()})
        self.own = legend
        self.long = [symbol for symbol in legend if len(symbol) > 1]  # kept whole in any row
        # Whatever the legend makes a cell is no longer punctuation.
        self.separators = "".join(mark for mark in ";\t|, " if mark not in "".join(legend))
        self.quotes = "".join(mark for mark in "\"'" if mark not in "".join(legend))
        self.margin = "".join(set(self.separators) & set(" " if "" in legend else " \t,;"))
        single = {ord(symbol): mark for symbol, mark in self.items() if len(symbol) == 1}
        single.pop(ord("\n"), None)  # it ends a row, whatever the legend says
        # Tables for str.translate. The last two make all cells look alike, and delete them.
        self.to_marks = single | dict.fromkeys(map(ord, self.separators + self.quotes + "\n"))
        self.to_outline = {0: "\1"} | dict.fromkeys(single, "\0")
        self._to_unknown = dict.fromkeys(single)

    def __missing__(self, field: Any) -> str:
        """A JSON value stands for its text, and a whole number may be written as a decimal."""
        text = field if isinstance(field, str) else json.dumps(field)
        text = text.strip(" ") or text[:1]
        if _DECIMAL.fullmatch(text) and float(text).is_integer():
            text = str(int(float(text)))
        if text not in self:
            raise UnknownSymbol(text)
        return self.setdefault(field, self[text])

    def of_fields(self, fields: Iterable[object]) -> str:
        return "".join(map(self.__getitem__, fields))

    def of_run(self, row: str, *, keeps_long: bool = True) -> str:
        """The cells of a row that has no separators."""
        if keeps_long and any(symbol in row for symbol in self.long):
            return self.of_fields(split_symbols(row, self.long))
        if unknown := row.translate(self._to_unknown):
            raise UnknownSymbol(unknown[0], f" at col {row.index(unknown[0])}")
        return row.translate(self.to_marks)
