"""RAWVF, a replay written out as text. Only its layout is read."""

import dataclasses
import re

from cysweeper._boards.formats.rows import read_exactly
from cysweeper._boards.formats.source import HEAD, Fault, Source
from cysweeper._boards.formats.spellings import to_boards
from cysweeper.results import Saved

_FLAGS = re.IGNORECASE | re.MULTILINE
_SIGN = re.compile(r"^[ \t]*(?:RawVF_Version:|Board:[ \t]*\n[*\s]*0[*0]*[ \t]*$)", _FLAGS)
_WIDTH = re.compile(r"^[ \t]*(?:RawVF_Version|Width):", _FLAGS)
_BOARD = re.compile(r"^[ \t]*Board:\s*\n", _FLAGS)
_NO_ROW = r"(?m)(?![ \t]*[*0]+[ \t]*$)"


def recognises(source: Source) -> bool:
    head = source.text[:HEAD]
    return ":" in head and bool(_SIGN.search(head) and _WIDTH.search(head))


def read(source: Source) -> list[Saved]:
    source = dataclasses.replace(source, format="rawvf")
    text = source.text
    if not (board := _BOARD.search(text, 0, HEAD)):
        raise Fault(0, "RAWVF needs a line 'Board:' after its keys")
    cols, rows, mines = (_number(text, key, board.start()) for key in ("Width", "Height", "Mines"))
    if not rows or not cols:
        raise Fault(board.start(), "RAWVF needs a 'Width' and a 'Height' above 'Board:'")
    grid = read_exactly(source, board.start(), board.end(), (rows, cols), _NO_ROW)
    grid.mines = mines
    return to_boards(source, [grid])


def _number(text: str, key: str, end: int) -> int | None:
    found = re.search(rf"^[ \t]*{key}:(.*)", text[:end], _FLAGS)
    if found and not re.fullmatch(r"[0-9]{1,18}", found[1].strip()):
        raise Fault(found.start(), f"{key!r} must be a whole number")
    return int(found[1]) if found else None
