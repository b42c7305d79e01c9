"""The text that `save` and `render` write. It loads as it was, whether it is possible or not."""

import re
from collections.abc import Iterator

import numpy as np

from cysweeper._boards.codes import CHARACTERS, Cell
from cysweeper._boards.formats.source import BLOCK, Codes, Grid, Source
from cysweeper._boards.formats.symbols import Fault

_TO_OUTLINE = bytes.maketrans(CHARACTERS.encode(), b"E" * len(CHARACTERS))
_PICTURE = re.compile(
    r"((?:[ 0-9]++\n){1,2})((?: *+[0-9]++\|(?: [ 1-8*.FXKS])*+ *+(?:\n|\Z)){1,100}+)(?! *[0-9]+\|)"
)


def write_rows(
    board: Codes, characters: str = CHARACTERS, row: str = "?\n", between: str = ""
) -> Iterator[bytes]:
    """Yield the rows in blocks. Each is the template `row`, with its cells in place of the "?"."""
    (rows, cols), start, step = board.shape, row.index("?"), len(between) + 1
    template = row.replace("?", f"?{between}" * (cols - 1) + "?").encode()
    table, height = characters.encode().ljust(256), max(BLOCK // len(template), 1)
    for top in range(0, rows, height):
        cells = board[top : top + height].tobytes().translate(table)
        lines = np.tile(np.frombuffer(template, np.uint8), (len(cells) // cols, 1))
        lines[:, start::step][:, :cols] = np.frombuffer(cells, np.uint8).reshape(-1, cols)
        yield lines.tobytes()


def read_rows(data: bytearray, row: str = "?\n", between: str = "") -> Grid | None:
    """The grid from which `write_rows` gives just these bytes, or None."""
    before, after = row.encode().split(b"?")
    cols = (data.find(after) - len(before) + len(between)) // (len(between) + 1)
    outline = before + f"E{between}".encode() * (cols - 1) + b"E" + after
    if cols < 1 or data.translate(_TO_OUTLINE) != outline * (len(data) // len(outline)):
        return None
    cells = data.translate(None, before + between.encode() + after)
    return Grid(cells, cols, spelling="text", as_saved=True)


def write_mine(view: Codes, mines: int) -> Iterator[bytes]:
    """The positions of JSMinesweeper and David Hill's Java programs."""
    if (found := (view == Cell.MINE) | (view > Cell.FLAG)).any():
        row, col = divmod(int(found.argmax()), view.shape[1])
        place = f"{CHARACTERS[view[row, col]]!r} at row {row}, col {col}"
        raise ValueError(f".mine holds only a view of a game in play, and board has {place}")
    yield f"{view.shape[1]}x{len(view)}x{mines}\n".encode()
    yield from write_rows(view, "012345678 HF")


def read_picture(source: Source, at: int) -> Grid | None:
    """The grid of a picture with no chances. In it a space is a blank, and rows may end early."""
    if source.format not in (None, "text") or not (found := _PICTURE.match(source.text, at)):
        return None
    cols = len(found[1].splitlines()[-1].split())
    digits = [col // 10 for col in range(10, cols)] + [col % 10 for col in range(cols)]
    rows = [row.strip().split("|") for row in found[2].splitlines()]
    fit = all(label == str(n) and len(row) <= 2 * cols for n, (label, row) in enumerate(rows))
    if not (fit and 0 < cols <= 100) or found[1].split() != [*map(str, digits)]:
        return None
    if source.text.startswith("cut to the top left", found.end()):
        raise Fault("the picture shows only a part of the board: write it with save", found.end())
    drawn = "".join(row[1::2].ljust(cols) for _, row in rows)
    cells = source.symbols.of_run(drawn if " " in source.symbols else drawn.replace(" ", "B"))
    return Grid(bytearray(cells, "ascii"), cols, *found.span(2), as_saved=not source.legend)
