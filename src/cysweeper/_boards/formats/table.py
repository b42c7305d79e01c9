"""The table of formats, and the choice among them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cysweeper._boards.formats import game_ids, json_lists, mbf, npy, rawvf, text
from cysweeper._boards.formats.own_forms import write_mine, write_rows
from cysweeper._boards.formats.source import Source
from cysweeper.results import Saved

# For each format, the modules that may read it. The last reads what the others do not recognise.
FORMATS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("text", "mask", "numbers", "view", "minesweepr"), (npy, json_lists, text)),
    **{"mine": (text,), "json": (json_lists,), "npy": (npy,), "mbf": (mbf,), "rawvf": (rawvf,)},
    **dict.fromkeys(("tatham", "pttacg"), (game_ids,)),
}
_HEADER = 128  # no header that is written takes more bytes
# For each suffix: the most bytes that rows and cols take, and the function that yields them.
WRITERS: dict[str, tuple[Callable[[int, int], int], Callable[..., Iterator[bytes]]]] = {
    ".txt": (lambda rows, cols: rows * (cols + 1), write_rows),
    ".csv": (lambda rows, cols: rows * 2 * cols, partial(write_rows, between=",")),
    ".json": (lambda rows, cols: _HEADER + rows * (4 * cols + 4), json_lists.write),
    ".mbf": (mbf.size, mbf.write),
    ".npy": (lambda rows, cols: _HEADER + rows * cols, npy.write),
    ".mine": (lambda rows, cols: _HEADER + rows * (cols + 1), write_mine),
}


def read_boards(source: Source, suffix: str) -> list[Saved]:
    name = source.format or (suffix[1:] if suffix in (".json", ".mbf") else "")
    *others, last = FORMATS.get(name, (npy, mbf, json_lists, rawvf, game_ids, text))
    return next((it for it in others if it.recognises(source)), last).read(source)  # type: ignore[no-any-return]
