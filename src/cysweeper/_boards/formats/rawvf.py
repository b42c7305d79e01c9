"""RAWVF, a replay written out as text. Only its layout is read."""

import re

from cysweeper._boards.formats.grids import read_grid
from cysweeper._boards.formats.headers import Header
from cysweeper._boards.formats.possible import to_boards
from cysweeper._boards.formats.source import HEAD, Source
from cysweeper._boards.formats.symbols import Fault
from cysweeper.results import Saved

_SIGN = re.compile(r"(?im)^[ \t]*(?:RawVF_Version:|Board:[ \t]*\n[*\s]*0[*0]*[ \t]*$)")
_WIDTH = re.compile(r"(?im)^[ \t]*(?:RawVF_Version|Width):")


def recognises(source: Source) -> bool:
    head = source.text[:HEAD]
    return ":" in head and bool(_SIGN.search(head) and _WIDTH.search(head))


def read(source: Source) -> list[Saved]:
    source = Source(source.data, "rawvf", source.legend, source.only_one)
    if not (board := re.search(r"(?im)^[ \t]*Board:\s*\n", source.text[:HEAD])):
        raise Fault("RAWVF needs a line 'Board:' after its keys", 0)
    keys = source.text[: board.start()]
    cols, rows, mines = (_number(keys, key) for key in ("Width", "Height", "Mines"))
    if not rows or not cols:
        raise Fault("RAWVF needs a 'Width' and a 'Height' above 'Board:'", board.start())
    header = Header(*board.span(), (rows, cols), mines, spelling="rawvf")
    return to_boards(source, [read_grid(source, header)])


def _number(keys: str, key: str) -> int | None:
    found = re.search(rf"(?im)^[ \t]*{key}:(.*)", keys)
    if found and not re.fullmatch(r"[0-9]{1,18}", found[1].strip()):
        raise Fault(f"{key!r} must be a whole number", found.start())
    return int(found[1]) if found else None
