"""The symbols that stand for cells in a file: a user's legend, or a built-in one, a *spelling*."""

import json
import re
from collections.abc import Iterable
from typing import Any

from cysweeper._boards.codes import CHARACTERS, USUAL_CODES, split_symbols

# One character stands for "-1", so that every cell takes one. `Source.text` never contains it.
MINUS_ONE = "\x1c"
PUNCTUATION = " \t,;\"'"


def _spelling(symbols: str, cells: str) -> dict[str, str]:
    return dict(zip(symbols.upper() + symbols.lower(), cells * 2, strict=True))


# Each spelling maps characters in a file to the characters of `Cell`.
SPELLINGS = {
    "text": _spelling(CHARACTERS + "*.", CHARACTERS + "ME"),
    "mask": _spelling("01", "EM"),
    "numbers": _spelling("0123456789*XM" + MINUS_ONE, "B12345678MMMMM"),
    "view": _spelling("012345678FKS?H#.-_U", "B12345678FKSEEEEEEE"),
    "minesweepr": _spelling("012345678.X*", "B12345678BEF"),
    "rawvf": _spelling("*0", "ME"),
}
SPELLINGS["mine"] = SPELLINGS["view"] | {"M": "F"}
# What the symbols that a legend leaves out mean, unless a format says otherwise.
USUAL = SPELLINGS["view"] | SPELLINGS["text"] | {s: CHARACTERS[n] for s, n in USUAL_CODES.items()}

_ALL = {symbol for spelling in SPELLINGS.values() for symbol in spelling}
_DECIMAL = re.compile(r"-?[0-9]{1,3}(?=[.eE])(?:\.[0-9]+)?(?:[eE]\+0[0-9])?")


class UnknownSymbol(ValueError):
    def __init__(self, symbol: str, place: str = "") -> None:
        symbol = symbol[:30]
        found = f"unknown {'character' if len(symbol) == 1 else 'symbol'} {symbol!r}"
        super().__init__(f"{found if symbol else 'an empty cell'}{place}: {advice(symbol)}")


def advice(symbol: str, cell: str | None = None) -> str:
    """The end of an error message, with a legend that the user could pass."""
    symbol = symbol.replace(MINUS_ONE, "-1")
    cell = cell or USUAL.get(symbol, "E")
    meaning = {"E": "a hidden cell", "B": "an open blank", "M": "a mine", "F": "a flag"}.get(cell)
    example = json.dumps({symbol: cell}, ensure_ascii=False)
    return f"pass a legend, such as legend={example} if it is {meaning or cell}"


class Symbols(dict[Any, str]):
    """Maps each symbol that a file may contain to the one character that `Grid.cells` keeps.

    With a legend, that is the character of the cell. Without one it is the symbol itself, because
    the spelling is chosen only when the whole file has been read.
    """

    def __init__(self, legend: dict[str, int] | None, format: str | None) -> None:
        named = SPELLINGS.get(format or "")
        if legend is None:
            usual = {symbol: symbol for symbol in named or _ALL}
        else:
            usual = named if named and format != "text" else USUAL
        self.own = {symbol: CHARACTERS[code] for symbol, code in (legend or {}).items()}
        super().__init__({s.replace(MINUS_ONE, "-1"): c for s, c in usual.items()} | self.own)
        # Symbols of several characters that are looked for even in a row with no separators.
        self.long = [s for s in (self if legend is None else legend) if len(s) > 1]
        self.punctuation = "".join(mark for mark in PUNCTUATION if mark not in "".join(self.own))
        single = {ord(symbol): cell for symbol, cell in self.items() if len(symbol) == 1}
        single.pop(ord("\n"), None)  # it ends a row, whatever the legend says
        self.to_cells = single | dict.fromkeys(map(ord, self.punctuation + "\n"))
        self.to_outline = dict.fromkeys(single, MINUS_ONE)  # makes all cells look alike

    def __missing__(self, symbol: Any) -> str:
        """A JSON value stands for its text, and a whole number may be written as a decimal."""
        text = symbol if isinstance(symbol, str) else json.dumps(symbol)
        if _DECIMAL.fullmatch(text) and float(text).is_integer():
            text = str(int(float(text)))
        if text not in self:
            raise UnknownSymbol(text)
        return self.setdefault(symbol, self[text])

    def of_fields(self, fields: Iterable[object]) -> str:
        return "".join(map(self.__getitem__, fields))

    def of_run(self, row: str) -> str:
        """The cells of a row that has no separators."""
        if any(symbol[0] in row and symbol in row for symbol in self.long):
            return self.of_fields(split_symbols(row, self.long))
        outline = row.replace(MINUS_ONE, "\0").translate(self.to_outline)
        if outline != MINUS_ONE * len(row):
            col = len(row) - len(outline.lstrip(MINUS_ONE))
            raise UnknownSymbol(row[col], f" at col {col}")
        return row.translate(self.to_cells)
