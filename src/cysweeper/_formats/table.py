"""The table of formats, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cysweeper._formats import game_ids, json_lists, mbf, mine, npy, rawvf, text
from cysweeper._formats.source import HEAD, Source
from cysweeper.results import Saved


class Writer(NamedTuple):
    size: Callable[[int, int], int]  # the file's bytes at most, from rows and cols
    write: Callable[..., Iterator[bytes]]  # refuses a board before it yields anything
    needs_mines: bool = False  # `write` takes the total after the board
    keeps_layouts: bool = False  # `write` takes a bool array as it is


class Format(NamedTuple):
    read: Callable[[Source], Iterable[Saved]]
    recognises: Callable[[Source], bool] | None = None
    suffix: str | None = None
    writer: Writer | None = None


def _read_spelled(source: Source) -> Iterable[Saved]:
    """A spelling says what the cells mean, and leaves open what holds them."""
    if npy.recognises(source):
        return npy.read(source)
    return json_lists.read(source) if json_lists.recognises(source) else text.read(source)


# Content is offered to them in this order. What none recognises is a grid in text.
FORMATS = {
    "text": Format(text.read, None, ".txt", Writer(text.size, text.write)),
    "npy": Format(
        npy.read, npy.recognises, ".npy", Writer(npy.size, npy.write, keeps_layouts=True)
    ),
    "mbf": Format(mbf.read, mbf.recognises, ".mbf", Writer(mbf.size, mbf.write)),
    "json": Format(
        json_lists.read, json_lists.recognises, ".json", Writer(json_lists.size, json_lists.write)
    ),
    "rawvf": Format(rawvf.read, rawvf.recognises, ".rawvf"),
    "tatham": Format(game_ids.read, game_ids.is_tatham),
    "pttacg": Format(game_ids.read, game_ids.is_pttacg),
    "mine": Format(
        mine.read, mine.recognises, ".mine", Writer(mine.size, mine.write, needs_mines=True)
    ),
    "mask": Format(_read_spelled),
    "numbers": Format(_read_spelled),
    "view": Format(_read_spelled),
    "minesweepr": Format(_read_spelled),
}
BY_SUFFIX = {entry.suffix: entry for entry in FORMATS.values() if entry.suffix}

_REPLAY = "a replay, which is not read: export its board as MBF, or convert it to RAWVF"
_REPLAY_SUFFIXES = (".avf", ".rmv", ".mvf", ".evf")
_OTHER_FILES = {
    (b"*rmv",): _REPLAY,
    (b"PK\3\4",): "a zip archive, such as .xlsx or .npz: save the grid as CSV or .npy",
    (b"\xd0\xcf\x11\xe0",): "an Office document: save the grid as CSV",
    (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed: unpack it first",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"<svg"): "a picture, which is not read",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): "a pickle, which is never loaded",
}


def read_boards(source: Source, suffix: str | None) -> list[Saved]:
    if source.format:
        return source.collect(FORMATS[source.format].read(source))
    if suffix in (".json", ".mbf"):
        return source.collect(BY_SUFFIX[suffix].read(source))
    other = next((it for signs, it in _OTHER_FILES.items() if source.data.startswith(signs)), None)
    if other and not mbf.recognises(source):
        raise ValueError(f"the file is {other}")
    for entry in FORMATS.values():
        if entry.recognises and entry.recognises(source):
            return source.collect(entry.read(source))
    try:
        return text.read(source)
    except ValueError:
        # A board in text loads under any other suffix, so these only explain a refusal.
        if suffix in _REPLAY_SUFFIXES:
            raise ValueError(f"the file is {_REPLAY}") from None
        if suffix not in BY_SUFFIX or suffix == ".txt":
            if b"\0" in source.text[:HEAD]:
                raise ValueError("the file is binary, and in no format that is known") from None
            raise
    return source.collect(BY_SUFFIX[suffix].read(source))
