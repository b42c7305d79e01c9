"""The legend that a refusal suggests. It is found by reading the file again with each in turn."""

import dataclasses
import itertools
import json
import re
from collections.abc import Callable

from cysweeper._boards.codes import CHARACTERS
from cysweeper._boards.formats.source import HEAD, Source
from cysweeper._boards.formats.symbols import UnknownSymbol

_MOST_TRIALS = 40
_MEANINGS = {"E": "a hidden cell", "B": "an open blank", "M": "a mine", "F": "a flag"}
# A longer run of digits or of cells is a row that was split wrongly, which no legend mends.
_SYMBOL = re.compile(r"-?[0-9]{1,2}|(?![EMBFX.*]{2})[^0-9\ufffd]{0,12}")


def advice(source: Source, fault: ValueError, read: Callable[[Source], object]) -> str:
    """The end of the message, with the shortest legend under which the board is possible."""
    given, is_small = source.legend or {}, len(source.data) <= HEAD
    legends = _longer_legends(source, given, fault)
    # Taking a gap for a cell can change the board's shape, so that is never advised untried.
    untried = [each for each in legends if "".join(each.keys() - given).strip()]
    for legend in itertools.islice(legends, _MOST_TRIALS * is_small):
        try:
            read(dataclasses.replace(source, legend=legend, only_one=False, on_trial=True))
            break
        except ValueError as further:
            legends += _longer_legends(source, legend, further)
    else:
        if not untried or (is_small and not isinstance(fault, UnknownSymbol)):
            return ""
        legend = untried[0]
    cells = {symbol: CHARACTERS[code] for symbol, code in legend.items()}
    meanings = " and ".join(f"{it!r} is {_MEANINGS[cells[it]]}" for it in cells if it not in given)
    return f"; if {meanings}, pass legend={json.dumps(cells, ensure_ascii=False)}"


def _longer_legends(source: Source, legend: dict[str, int], fault: object) -> list[dict[str, int]]:
    """The legend with one more entry, in each way that gives no cell two symbols."""
    found, cells = [], source.data[:HEAD].translate(None, b"\r\n\t ,;|\"'[]")
    has_numbers = re.search(rb"[2-8]", cells)
    for symbol in filter(_SYMBOL.fullmatch, getattr(fault, "suspects", ())):
        is_rare = len(cells.replace(symbol.encode(errors="replace"), b"")) > 0.75 * len(cells)
        order = "B" if symbol == "0" and has_numbers else "MFEB" if is_rare else "EMBF"
        codes = [code for code in map(CHARACTERS.index, order) if code not in legend.values()]
        found += [legend | {symbol: code} for code in codes if symbol not in legend]
    return found
