"""Grids in JSON: a list of rows, a list of boards, or an object that holds either."""

import dataclasses
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from cysweeper._boards.codes import CHARACTERS, Cell
from cysweeper._boards.formats.lists import parse
from cysweeper._boards.formats.own_forms import read_rows, write_rows
from cysweeper._boards.formats.possible import to_boards
from cysweeper._boards.formats.source import Codes, Grid, Source
from cysweeper._boards.formats.symbols import NAMED, Fault
from cysweeper.results import Saved

# Comments and Markdown fences, and then the start of an assignment or of an array's repr.
_PREAMBLE = re.compile(r"(?:\s*+(?:```|//|#(?=\s)).*+\n)*+\s*+(?:\w++ *= *)?(?:[\w.]++\()?")
_OPENING = re.compile(_PREAMBLE.pattern + r"(?:\{|\[(?![A-Za-z]))")  # but no title in brackets
_SAVED = re.compile(rb'(\{(?:"mines":[0-9]{1,18},)?(?:"click":\[[0-9,]{3,37}\],)?"board":)?\[')
_BOARD_KEYS = ("board", "boards", "grid", "grids", "field", "layout", "view", "cells")
_TOTAL_KEYS = ("mines", "n_mines", "num_mines", "mine_count")
_AXES = {"rows": 0, "height": 0, "cols": 1, "columns": 1, "width": 1}


def recognises(source: Source) -> bool:
    return ("[" in source.text or "{" in source.text) and bool(_OPENING.match(source.text))


def read(source: Source) -> list[Saved]:
    if source.keeps_characters and (grid := _as_saved(source.text)):
        return to_boards(source, [grid])
    value = parse(source.text, _PREAMBLE.match(source.text).end())  # type: ignore[union-attr]
    source = dataclasses.replace(source, allows_codes=True)
    for word, digit, cell in (("true", "1", Cell.MINE), ("false", "0", Cell.HIDDEN)):
        source.symbols.setdefault(word, digit if source.legend is None else NAMED[cell])
    return to_boards(source, source.collect(_grids(source, value)))


def write(board: Codes, mines: int | None = None, click: Iterable[int] = ()) -> Iterator[bytes]:
    """A list of rows, or with `mines` or a `click` an object."""
    keys = "" if mines is None else f'"mines": {mines}, '
    keys += f'"click": {list(click)}, ' if click else ""
    blocks = write_rows(board, row=' ["?"],\n', between='","')
    block = (f'{{{keys}"board": [\n ' if keys else "[").encode() + next(blocks)[1:]
    for following in blocks:
        yield block
        block = following
    yield block.removesuffix(b",\n") + (b"]}\n" if keys else b"]\n")


def _as_saved(text: str) -> Grid | None:
    """What `write` gives, spaced in any way, is read without an object for each row."""
    data = bytearray(text, "ascii", "replace").translate(None, b" \t\n")
    head = _SAVED.match(bytes(data[:100]))
    if not head or not data.endswith(b"]}" if head[1] else b"]"):
        return None
    data[data.rfind(b"]") :], data[: head.end()] = b",", b""
    if grid := read_rows(data, '["?"],', '","'):
        _read_other_keys(json.loads(head[1] + b"0}") if head[1] else {}, "board", grid)
    return grid


def _grids(source: Source, value: Any) -> Iterator[Grid]:
    if isinstance(value, dict):
        yield from _grids_in_object(source, value)
    elif not isinstance(value, list):
        raise Fault(f"expected a JSON list of rows, and found {_shown(value)}")
    elif value and _is_board(source, value[0]):
        for item in value:
            yield from _grids(source, item)
    else:
        yield _grid(source, value)


def _is_board(source: Source, value: Any) -> bool:
    """Whether the first item of a list is a whole board, and not a row."""
    if not isinstance(value, list) or not value:
        return isinstance(value, dict)
    if not isinstance(first := value[0], str):
        return isinstance(first, list)
    # A row as a string is made of cells. Without a legend, "10" is that too, and not a code.
    symbols = source.symbols
    is_symbol = first in symbols and (source.legend is not None or first == "-1")
    return not (is_symbol or re.fullmatch(r".?|-[0-9]+|[a-z]{4,}[g-w]\w*", first, re.DOTALL))


def _grid(source: Source, rows: list[Any]) -> Grid:
    grid, symbols, kinds = Grid(), source.symbols, set[type]()
    for index, row in enumerate(rows):
        kinds |= set(map(type, row)) if isinstance(row, list) else {str}
        if not isinstance(row, list | str) or list in kinds or dict in kinds:
            raise Fault(f"row {index} must be a string or a list of cells, not {_shown(row)}")
        if bool in kinds and str in kinds:
            raise Fault(f"row {index} mixes true or false with characters")
        if bool in kinds:  # Python would take True for 1, which a legend makes an open cell
            row = [("false", "true")[cell] if type(cell) is bool else cell for cell in row]
        try:
            cells = symbols.of_run(row) if isinstance(row, str) else symbols.of_fields(row)
        except Fault as fault:
            raise fault.reworded(f"row {index}: {fault}") from None
        if index and len(cells) != grid.cols:
            raise Fault(f"ragged: row {index} has {len(cells)} cells, and row 0 has {grid.cols}")
        grid.cols = len(cells)
        grid.cells += cells.encode()
    if not grid.cells:
        raise Fault("there are no cells")
    grid.numeric, grid.as_saved = str not in kinds, kinds == {str} and grid.has_only(CHARACTERS)
    return grid


def _grids_in_object(source: Source, entries: dict[str, Any]) -> list[Grid]:
    """Other lists, of positions or short words, read as grids too, so the usual keys come first."""
    found, faults = {}, list[Fault]()
    named = [key for key in _BOARD_KEYS if not isinstance(entries.get(key), int | None)]
    for key in named or [key for key in entries if key != "click"]:
        try:
            found[key] = list(_grids(source, entries[key]))
        except Fault as fault:
            value = entries[key]  # a flat list, such as a size, was never meant as the board
            if named or isinstance(value, dict) or re.match(r'\[[\["{]', _shown(value)):
                faults[1:] = [fault.reworded(f"under {key[:30]!r}: {fault}")]
    if len(found) != 1 or (named and faults):
        cause = "there is a grid under each of" if found else "no grid is under"
        keys = ", ".join(repr(key[:30]) for key in list(found or entries)[:10])
        raise faults[0] if faults and len(found) < 2 else Fault(f"{cause} the keys {keys}")
    ((holder, grids),) = found.items()
    if not named and grids[0].numeric and grids[0].cols == 2 and (faults or holder == "mines"):
        cause = f"the pairs under {holder[:30]!r} may be positions, and not the board"
        raise Fault("; ".join([cause, *map(str, faults)]))
    for grid in grids:
        _read_other_keys(entries, holder, grid)
    return grids


def _read_other_keys(entries: dict[str, Any], holder: str, grid: Grid) -> None:
    stated = {key: entries[key] for key in entries.keys() & {*_AXES, *_TOTAL_KEYS, "click"}}
    for key, value in sorted(stated.items()):
        if key == holder or value is None:
            continue
        # Such a number may be written as 1, 1.0 or "1".
        whole = r'"?(-?[0-9]{1,18})(?:\.0+)?"?'
        found = re.fullmatch(rf"\[{whole}, {whole}\]" if key == "click" else whole, _shown(value))
        true = grid.shape[_AXES[key]] if key in _AXES else grid.mines
        if not found:
            kind = "[row, col]" if key == "click" else "a size" if key in _AXES else "a total"
            raise Fault(f"{key!r} must be {kind}, not {_shown(value)}")
        if key == "click":
            grid.click = int(found[1]), int(found[2])
        elif true not in (None, int(found[1])):
            other = "the grid has" if key in _AXES else "another total is"
            raise Fault(f"{key!r} is {found[1]}, but {other} {true}")
        elif key in _TOTAL_KEYS:
            grid.mines = int(found[1])


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:44]
