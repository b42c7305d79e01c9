"""The table of formats, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from cysweeper._boards.formats import game_ids, json_lists, mbf, mine, npy, rawvf, text
from cysweeper._boards.formats.source import HEAD, SeveralBoards, Source
from cysweeper.results import Saved


def _read_spelled(source: Source) -> Iterable[Saved]:
    """A spelling says what the cells mean, and leaves open what kind of file holds them."""
    if npy.recognises(source):
        return npy.read(source)
    return json_lists.read(source) if json_lists.recognises(source) else text.read(source)


FORMATS: dict[str, Callable[[Source], Iterable[Saved]]] = {
    "text": text.read,
    "npy": npy.read,
    "mbf": mbf.read,
    "json": json_lists.read,
    "rawvf": rawvf.read,
    **dict.fromkeys(("tatham", "pttacg"), game_ids.read),
    "mine": mine.read,
    **dict.fromkeys(("mask", "numbers", "view", "minesweepr"), _read_spelled),
}
# For each suffix: the most bytes that rows and cols take, and the function that yields them.
WRITERS: dict[str, tuple[Callable[[int, int], int], Callable[..., Iterator[bytes]]]] = {
    ".txt": (lambda rows, cols: rows * (cols + 1), text.write),
    ".csv": (lambda rows, cols: rows * 2 * cols, partial(text.write, between=",")),
    ".json": (lambda rows, cols: _HEADER + rows * (4 * cols + 4), json_lists.write),
    ".mbf": (mbf.size, mbf.write),
    ".npy": (lambda rows, cols: _HEADER + rows * cols, npy.write),
    ".mine": (lambda rows, cols: _HEADER + rows * (cols + 1), mine.write),
}

_HEADER = 128  # no header that is written takes more bytes
_REPLAY = "a replay, which is not read: export its board as MBF, or convert it to RAWVF"
_OTHER_FILES = {
    (b"*rmv",): _REPLAY,
    (b"PK\3\4",): "a zip archive, such as .xlsx or .npz: save the grid as CSV or .npy",
    (b"\xd0\xcf\x11\xe0",): "an Office document: save the grid as CSV",
    (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed: unpack it first",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"<svg"): "a picture, which is not read",
    (b"\x80\2", b"\x80\3", b"\x80\4", b"\x80\5"): "a pickle, which is never loaded",
}


def read_boards(source: Source, suffix: str) -> Iterable[Saved]:
    if source.format or suffix in (".json", ".mbf"):
        return FORMATS[source.format or suffix[1:]](source)
    other = next((it for signs, it in _OTHER_FILES.items() if source.data.startswith(signs)), None)
    if other and not mbf.recognises(source):
        raise ValueError(f"the file is {other}")
    # Content that none of these recognises is a grid in text.
    for family in (npy, mbf, json_lists, rawvf, game_ids, mine):
        if family.recognises(source):
            return family.read(source)  # type: ignore[no-any-return]
    try:
        return text.read(source)
    except SeveralBoards:
        raise
    except ValueError:
        # A board in text loads under any other suffix, so these only explain a refusal.
        if suffix in (".npy", ".rawvf", ".mine"):
            return FORMATS[suffix[1:]](source)
        if suffix in (".avf", ".rmv", ".mvf", ".evf"):
            raise ValueError(f"the file is {_REPLAY}") from None
        if "\0" in source.text[:HEAD]:
            raise ValueError("the file is binary, and in no format that is known") from None
        raise
