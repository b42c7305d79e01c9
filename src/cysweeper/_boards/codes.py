"""The cell codes, and legends, which map a user's own symbols to them."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final, SupportsIndex, TypeAlias, final

import numpy as np

CHARACTERS: Final = "B12345678MEFXKS"  # indexed by code

Legend: TypeAlias = Mapping[Any, str | SupportsIndex]  # the keys are strings or integers

# What a symbol means if the legend leaves it out: a cell's character, or its code.
USUAL_CODES: Final = {
    symbol: code for code, character in enumerate(CHARACTERS) for symbol in (character, str(code))
}


@final
class Cell:
    """The codes in a board or a view. A number is its own code.

    They are ``np.uint8`` values and not an enum, which would make NumPy widen the array
    they are compared with.

    >>> np.full((1, 3), Cell.HIDDEN)
    array([[10, 10, 10]], dtype=uint8)
    """

    BLANK: Final = np.uint8(0)
    ONE: Final = np.uint8(1)
    TWO: Final = np.uint8(2)
    THREE: Final = np.uint8(3)
    FOUR: Final = np.uint8(4)
    FIVE: Final = np.uint8(5)
    SIX: Final = np.uint8(6)
    SEVEN: Final = np.uint8(7)
    EIGHT: Final = np.uint8(8)
    MINE: Final = np.uint8(9)
    HIDDEN: Final = np.uint8(10)
    FLAG: Final = np.uint8(11)
    EXPLODED: Final = np.uint8(12)
    KNOWN_MINE: Final = np.uint8(13)
    KNOWN_SAFE: Final = np.uint8(14)


def as_symbol(value: object) -> str | None:
    """A string or an integer as a string, so that -1 and "-1" are one symbol. Otherwise None."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return str(int(value))
    return None


def legend_codes(legend: Legend) -> dict[str, int]:
    """Check a user's legend, and return the code of each symbol in it."""
    if not isinstance(legend, Mapping):
        raise TypeError(f'legend must be a dict such as {{".": "E"}}, not {type(legend).__name__}')
    codes: dict[str, int] = {}
    for key, cell in legend.items():
        if (symbol := as_symbol(key)) is None:
            raise TypeError(f"a legend's symbols are strings or integers, not {reprlib.repr(key)}")
        if (code := USUAL_CODES.get(as_symbol(cell) or "")) is None:
            raise ValueError(
                f"the legend maps {symbol!r} to {reprlib.repr(cell)}, which is not a cell: "
                "cells are B, 1 to 8, M, E, F, X, K and S, or their codes"
            )
        if codes.setdefault(symbol, code) != code:
            raise ValueError(f"the legend gives {symbol!r} two meanings")
    return codes


def split_symbols(row: str, symbols: Iterable[str]) -> Iterator[str]:
    """Split a row with no separators into characters, keeping any longer `symbols` whole."""
    longest_first = sorted((each for each in symbols if len(each) > 1), key=len, reverse=True)
    pattern = "|".join([*map(re.escape, longest_first), "."])
    return (found[0] for found in re.finditer(pattern, row, re.DOTALL))
