"""RAWVF, a replay written out as text. Only its layout is read."""

import re

from cysweeper._formats.rows import read_rows
from cysweeper._formats.source import HEAD, Fault, Source
from cysweeper._formats.spellings import Spelling, check_layout_total, to_codes
from cysweeper.results import Saved

_FLAGS = re.IGNORECASE | re.MULTILINE
_SIGN = re.compile(rb"^[ \t]*(?:RawVF_Version:|Board:[ \t]*\n[*\s]*0[*0]*[ \t]*$)", _FLAGS)
_WIDTH = re.compile(rb"^[ \t]*(?:RawVF_Version|Width):", _FLAGS)
_BOARD = re.compile(rb"^[ \t]*Board:\s*\n", _FLAGS)
_ROW = re.compile(rb"[ \t]*[*0]+[ \t]*$", _FLAGS)
_SPELLING = Spelling("* and 0", "*0", "ME")


def recognises(source: Source) -> bool:
    return b":" in source.text[:HEAD] and source.shows(_SIGN) and source.shows(_WIDTH)


def read(source: Source) -> list[Saved]:
    text = source.text
    if not (board := _BOARD.search(text, 0, HEAD)):
        raise Fault(0, "RAWVF needs a line 'Board:' after its keys")
    cols, rows, mines = (_number(text, key, board.start()) for key in ("Width", "Height", "Mines"))
    if not rows or not cols:
        raise Fault(board.start(), "RAWVF needs a 'Width' and a 'Height' above 'Board:'")
    grid, end = read_rows(text, board.end(), rows)
    more = _ROW.match(text, end) is not None
    if more or grid.shape != (rows, cols):
        found = f"{'over ' * more}{grid.shape[0]} of {grid.cols}"
        raise Fault(grid.at, f"the keys give {rows} rows of {cols} cells, but there are {found}")
    layout, grid.mines = to_codes(source, grid, _SPELLING), mines
    check_layout_total(layout, grid)
    return [Saved(board=layout, mines=mines, click=None)]


def _number(text: bytes, key: str, end: int) -> int | None:
    found = re.search(rb"^[ \t]*%s:(.*)" % key.encode(), text[:end], _FLAGS)
    if found and not re.fullmatch(rb"[0-9]{1,18}", found[1].strip()):
        raise Fault(found.start(), f"{key!r} must be a whole number")
    return int(found[1]) if found else None
