"""Grids in JSON: a list of rows, a list of boards, or an object that holds either."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.formats import text as plain_text
from cysweeper._boards.formats.source import Fault, Grid, Source, excerpt
from cysweeper._boards.formats.spellings import to_boards
from cysweeper._boards.formats.symbols import UnknownSymbol
from cysweeper.results import Saved

_DEEPEST = 4  # how many lists of boards and objects may enclose a grid
_PREAMBLE = re.compile(r"(?:\s*+(?:```|//|# ).*\n){0,100}\s*")  # comments and Markdown fences
_OPENING = re.compile(r"\{|\[(?![A-Za-z])")  # but not a title in brackets
_BOARD_KEYS = ("board", "boards", "grid", "grids", "field", "layout", "view", "cells")
_TOTAL_KEYS = ("mines", "n_mines", "num_mines", "mine_count")
_STEPS = bytes((each in b"[{") + 255 * (each in b"]}") for each in range(256))
_AXES = {"rows": 0, "height": 0, "cols": 1, "columns": 1, "width": 1}


def recognises(source: Source) -> bool:
    return _OPENING.match(source.text, _start(source.text)) is not None


def read(source: Source) -> list[Saved]:
    text, symbols = source.text, source.symbols
    symbols.setdefault("true", "1" if source.legend is None else "M")
    symbols.setdefault("false", "0" if source.legend is None else "E")
    symbols.long = [symbol for symbol in symbols.long if symbol in symbols.own]
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeated_lists)
    outside_strings = re.sub(r'"(?:[^"\\]++|\\.)*+"?', "", text[_start(text) :])
    steps = np.frombuffer(outside_strings.encode().translate(_STEPS), np.int8)
    if steps.cumsum(dtype=np.int8).max(initial=0) > 32:
        raise ValueError("nested too deeply: the limit is 32 levels")
    try:
        value, end = decoder.raw_decode(text, _start(text))
        if (rest := text[end:].lstrip()) and not rest.startswith("```"):
            raise Fault(len(text) - len(rest), f"{excerpt(rest, 0)} follows the end of the board")
        grids = source.collect(_grids(source, value, 0))
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at {excerpt(text, error.pos)}"
        raise Fault(error.pos, f"not valid JSON: {cause}") from None
    return to_boards(source, grids)


def write(
    board: NDArray[np.uint8], mines: int | None = None, click: tuple[int, int] | None = None
) -> Iterator[bytes]:
    """A list of rows, or with `mines` or a `click` an object."""
    opening, closing = b"[", b"]\n"
    if click or mines is not None:
        total = "" if mines is None else f'"mines": {mines}, '
        start = f'"click": {list(click)}, ' if click else ""
        opening, closing = f'{{{total}{start}"board": [\n '.encode(), b"]}\n"
    blocks = plain_text.write(board, row=' ["?"],\n', between='","')
    block = opening + next(blocks)[1:]
    for following in blocks:
        yield block
        block = following
    yield block.removesuffix(b",\n") + closing


def _start(text: str) -> int:
    return _PREAMBLE.match(text).end()  # type: ignore[union-attr]


def _without_repeated_lists(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated key, `json` would keep only the last value, and so lose a board."""
    entries = dict(pairs)
    for key, value in pairs:
        if isinstance(value, list | dict) and entries[key] is not value:
            raise ValueError(f"the key {key[:30]!r} is repeated")
    return entries


def _grids(source: Source, value: Any, depth: int) -> Iterator[Grid]:
    if depth > _DEEPEST:
        raise ValueError("nested too deeply")
    if isinstance(value, dict):
        yield from _grids_in_object(source, value, depth)
    elif not isinstance(value, list):
        raise ValueError(f"expected a JSON list of rows, and found {_shown(value)}")
    elif value and _is_board(source, value[0]):
        for item in value:
            yield from _grids(source, item, depth + 1)
    else:
        yield _grid(source, value)


def _is_board(source: Source, value: Any) -> bool:
    """Whether the first item of a list is a whole board, and not a row."""
    if not isinstance(value, list) or not value:
        return isinstance(value, dict)
    first = value[0]
    if isinstance(first, str):
        return len(first) > 1 and first not in source.symbols and (_whole_number(first) or 0) >= 0
    return isinstance(first, list)


def _grid(source: Source, rows: list[Any]) -> Grid:
    grid, symbols = Grid(), source.symbols
    for index, row in enumerate(rows):
        kinds = set(map(type, row)) if isinstance(row, list) else {str}
        if not isinstance(row, list | str) or list in kinds or dict in kinds:
            raise ValueError(f"row {index} must be a string or a list of cells, not {_shown(row)}")
        if bool in kinds and str in kinds:
            raise ValueError(f"row {index} mixes true or false with characters")
        if bool in kinds:  # Python would take True for 1, which a legend makes an open cell
            row = [("false", "true")[cell] if type(cell) is bool else cell for cell in row]
        try:
            cells = symbols.of_run(row) if isinstance(row, str) else symbols.of_fields(row)
        except UnknownSymbol as error:
            raise ValueError(f"row {index}: {error}") from None
        if not index:
            grid.cols, grid.numeric = len(cells), str not in kinds
        if len(cells) != grid.cols:
            raise ValueError(
                f"ragged: row {index} has {len(cells)} cells, and row 0 has {grid.cols}"
            )
        grid.cells += cells.encode()
    if not grid.cells:
        raise ValueError("there are no cells")
    return grid


def _grids_in_object(source: Source, entries: dict[str, Any], depth: int) -> list[Grid]:
    """Other lists, of positions or short words, read as grids too, so the usual keys come first."""
    found: dict[str, list[Grid]] = {}
    errors: dict[str, str] = {}
    named = [key for key in _BOARD_KEYS if _whole_number(entries.get(key, 0)) is None]
    for key in named or [key for key in entries if key != "click"]:
        try:
            found[key] = list(_grids(source, entries[key], depth + 1))
        except ValueError as error:
            if named or isinstance(entries[key], list | dict):
                errors[key] = f"under {key[:30]!r}: {error}"
    if not found:
        # The largest value is most likely the one that was meant.
        key = max(errors, key=lambda key: len(str(entries[key])), default="")
        cause = f"no grid is under the keys {_listed(entries)}"
        raise ValueError(errors[key] if named else f"{cause}; {errors[key]}" if errors else cause)
    if len(found) > 1:
        raise ValueError(f"there is a grid under each of the keys {_listed(found)}: keep one")
    ((holder, grids),) = found.items()
    # A grid under an unusual key may be other data, with the real board damaged under another key.
    may_be_positions = grids[0].numeric and grids[0].cols == 2
    for key, cause in errors.items():
        is_rival = key == "mines" if isinstance(entries[key], list) else may_be_positions
        if is_rival and not named:
            raise ValueError(f"the grid under {holder[:30]!r} may not be the board; {cause}")
    if len(grids) == 1:
        _read_other_keys(entries, holder, grids[0])
    return grids


def _read_other_keys(entries: dict[str, Any], holder: str, grid: Grid) -> None:
    for key, axis in _AXES.items():
        if _whole_number(entries.get(key)) not in (None, grid.shape[axis]):
            shape = "{}x{}".format(*grid.shape)
            raise ValueError(f"{key!r} is {entries[key]}, but the grid under {holder!r} is {shape}")
    totals = (_whole_number(entries.get(key)) for key in _TOTAL_KEYS)
    grid.mines = next((total for total in totals if total is not None), grid.mines)
    if isinstance(click := entries.get("click"), list) and len(click) == 2:
        row, col = map(_whole_number, click)
        grid.click = grid.click if row is None or col is None else (row, col)


def _whole_number(value: Any) -> int | None:
    """The integer in 1, 1.0 or "1", or None for any other kind of value."""
    is_scalar = isinstance(value, int | float | str)
    found = re.fullmatch(r"(-?[0-9]{1,18})(?:\.0+)?", str(value)) if is_scalar else None
    return int(found[1]) if found else None


def _listed(entries: dict[str, Any]) -> str:
    return ", ".join(repr(key[:30]) for key in list(entries)[:10]) + ", ..." * (len(entries) > 10)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:30]
