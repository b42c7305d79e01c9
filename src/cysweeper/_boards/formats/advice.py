"""The legend that a refusal suggests. It is found by reading the file again with each in turn."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from cysweeper._boards.codes import CHARACTERS, Cell
from cysweeper._boards.formats.source import BLOCK, Source
from cysweeper._boards.formats.symbols import UnknownSymbol
from cysweeper._core.layouts.measures import mine_counts
from cysweeper.results import Saved

_MEANINGS = {"E": "a hidden cell", "B": "an open blank", "M": "a mine", "F": "a flag"}
_ORDERS = {"0": "BE", " ": "BE", "": "EB", "F": "F", "!": "FM", "P": "FM"}  # of likely meanings
# A longer run of digits or of cells is a row that was split wrongly, which no legend mends.
_SYMBOL = re.compile(r"-?[0-9]{1,2}|(?![EMBFX.*]{2}|[A-Z][a-z]+$|.+ )[^0-9\ufffd]{0,12}")


def advice(source: Source, fault: ValueError, read: Callable[[Source], list[Saved]]) -> str:
    """The end of the message. No two symbols get one meaning, so there are at most 64 legends."""
    found: list[tuple[object, bool, object, int, dict[str, int]]] = []
    if len(source.data) > BLOCK:
        return "; a legend can say what it is" * isinstance(fault, UnknownSymbol)
    legends = _longer_legends(given := source.legend or {}, getattr(fault, "suspects", ()))
    for legend in legends:
        try:
            board = read(replace(source, legend=legend, only_one=False, on_trial=True))[0].board
            read(replace(source, legend=legend, only_one=False))
        except ValueError as further:
            legends += _longer_legends(legend, getattr(further, "suspects", ()))
        else:  # In play, a blank opens all round it. It looks empty, and there are few flags.
            shut = mine_counts(board == Cell.HIDDEN)[board == Cell.BLANK].any()
            odd = any(legend[it] == Cell.BLANK and it.strip("0 .-_oBb") for it in legend)
            found.append((shut, odd, (board == Cell.FLAG).sum(), len(found), legend))
            legends += _longer_legends(legend, "B" if shut and b"B" in source.data else "")
    if not found:
        return ""
    cells = {symbol: CHARACTERS[code] for symbol, code in min(found)[-1].items()}
    meanings = " and ".join(f"{it!r} is {_MEANINGS[cells[it]]}" for it in cells if it not in given)
    return f"; if {meanings}, pass legend={json.dumps(cells, ensure_ascii=False)}"


def _longer_legends(legend: dict[str, int], suspects: Iterable[str]) -> list[dict[str, int]]:
    """The legend with each meaning for the likeliest of the suspects."""
    likeliest = [it for it in suspects if it not in legend and _SYMBOL.fullmatch(it)][:1]
    meanings = [(it, CHARACTERS.index(c)) for it in likeliest for c in _ORDERS.get(it, "EBMF")]
    return [legend | {symbol: code} for symbol, code in meanings if code not in legend.values()]
