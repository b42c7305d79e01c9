"""What the characters of a grid mean. Text, JSON and arrays of numbers all end up here."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cysweeper._codes import CHARACTERS, Cell
from cysweeper._core.layouts.measures import mine_counts
from cysweeper._formats.source import BLOCK, Fault, Source
from cysweeper.results import Saved

# One byte stands for "-1", so that every cell takes one. `Source.text` never holds this byte.
MINUS_ONE = b"\x1c"


@dataclass
class Grid:
    cells: bytearray  # a character for each cell, row-major
    cols: int
    at: int = 0  # where it starts in the text
    numeric: bool = False  # the cells are numbers, so 1s alone are mines and not open cells
    mines: int | None = None
    click: tuple[int, int] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells) // self.cols, self.cols


class Spelling:
    def __init__(self, legend: str, characters: str, boards: str) -> None:
        """Each character means the one below it in `boards`, in either case."""
        self.legend = legend
        self.characters = (characters.upper() + characters.lower()).encode()
        self.to_codes = bytes.maketrans(self.characters, bytes(map(CHARACTERS.index, boards * 2)))


SPELLINGS = {
    "text": Spelling("M E B 1-8 X F * and '.'", CHARACTERS + "*.", CHARACTERS + "ME"),
    "mask": Spelling("0 and 1", "01", "EM"),
    "numbers": Spelling("0-8, and -1 9 * or x", "0123456789*x\x1c", "B12345678MMMM"),
    "view": Spelling("0-8 F ? H and #", "012345678F?H#", "B12345678FEEE"),
    "minesweepr": Spelling("0-8 x * and '.'", "012345678.x*", "B12345678BEF"),
}
CELLS = bytes(sorted({cell for spelling in SPELLINGS.values() for cell in spelling.characters}))
_FOUND_BY_CONTENT = ("text", "mask", "numbers", "view")  # the first that fits is taken


def outline_table(punctuation: bytes) -> bytes:
    """It keeps the punctuation, and turns a cell into `c` and anything else into `!`."""
    return bytes(n if n in punctuation else ord("c" if n in CELLS else "!") for n in range(256))


def characters_in(cells: bytearray, seen: bytes = b"") -> bytes:
    """Each character once, after those already seen."""
    for start in range(0, len(cells), BLOCK):
        rest = cells[start : start + BLOCK]
        while rest := rest.translate(None, seen):
            seen += bytes(set(rest[:256]))
    return seen


def spelling_of(source: Source, grids: list[Grid]) -> str:
    """The one that was named, else one that has all the characters, else the closest."""
    if source.format in SPELLINGS:
        return source.format
    seen = b""
    for grid in grids:
        seen = characters_in(grid.cells, seen)
    names = _FOUND_BY_CONTENT[grids[0].numeric :]
    for name in names:
        if not seen.translate(None, SPELLINGS[name].characters):
            return name
    return closest_spelling(grids[0].cells, names)


def closest_spelling(cells: bytes | bytearray, names: tuple[str, ...] = _FOUND_BY_CONTENT) -> str:
    sample = cells[:BLOCK]
    return min(names, key=lambda name: len(sample.translate(None, SPELLINGS[name].characters)))


def to_boards(source: Source, grids: list[Grid], name: str | None = None) -> list[Saved]:
    """All the grids of a file are spelled alike. Their cells become the boards' memory."""
    name = name or spelling_of(source, grids)
    if name == "text" and source.format is None and not source.doubts:
        _doubt_exploded_mines(source, grids)
    boards = []
    for grid in grids:
        if name == "numbers":
            board = _numbers_to_board(source, grid)
        else:
            board = to_codes(source, grid, SPELLINGS[name])
        if name in ("mask", "numbers") or (grid.mines is not None and _shows_every_mine(board)):
            check_layout_total(board, grid)
        boards.append(Saved(board=board, mines=grid.mines, click=grid.click))
    return boards


def _shows_every_mine(board: NDArray[np.uint8]) -> bool:
    return bool(board.max() <= Cell.HIDDEN and (board == Cell.MINE).any())


def check_layout_total(layout: NDArray[np.uint8], grid: Grid) -> None:
    """A layout shows every mine, so another total means that its cells were misread."""
    if grid.mines is not None and grid.mines != (found := np.count_nonzero(layout == Cell.MINE)):
        raise Fault(grid.at, f"the total of mines is {grid.mines}, but the layout has {found}")


def to_codes(source: Source, grid: Grid, spelling: Spelling) -> NDArray[np.uint8]:
    for start in range(0, len(grid.cells), BLOCK):
        block = grid.cells[start : start + BLOCK]
        if unknown := block.translate(None, spelling.characters):
            found = unknown[:1].replace(MINUS_ONE, b"-1")
            at = max(source.text.find(found, grid.at), grid.at)
            raise unknown_character(source.text, at, spelling)
        grid.cells[start : start + BLOCK] = block.translate(spelling.to_codes)
    return np.frombuffer(grid.cells, np.uint8).reshape(grid.shape)


def unknown_character(text: bytes, at: int, spelling: Spelling) -> Fault:
    before = text[max(at - 15, 0) : at].rpartition(b"\n")[2]
    rest = text[at : at + 15].partition(b"\n")[0]
    found = rest.decode(errors="replace")[:1]
    if found == "0":
        return Fault(
            at,
            "'0' is ambiguous: write B for an open blank cell, E for a hidden one and M for a "
            'mine, or pass format="minesweepr" if it is an open blank and x is hidden',
        )
    context = (before + rest).decode(errors="replace")
    return Fault(at, f"unknown character {found!r} in {context!r}; cells are {spelling.legend}")


def wrong_number(board: NDArray[np.uint8]) -> tuple[int, int] | None:
    """An open cell that disagrees with the mines, whether or not flags and explosions count."""
    if board.shape[0] < board.shape[1]:
        found = wrong_number(board.T)
        return found and (found[1], found[0])
    height = max(4 * BLOCK // board.shape[1], 1)
    for start in range(0, len(board), height):
        top = max(start - 1, 0)
        band = board[top : start + height + 1]
        wrong = band < Cell.MINE
        if not wrong.any():
            continue
        mines = band == Cell.MINE
        least, most = mine_counts(mines), mine_counts(mines | (band > Cell.HIDDEN))
        wrong &= (band < least) | (band > most)
        wrong = wrong[start - top :][:height]  # the rows beyond lack some of their neighbours
        if wrong.any():
            row, col = divmod(int(wrong.argmax()), board.shape[1])
            return start + row, col
    return None


def spelled(board: NDArray[np.uint8], characters: str) -> Iterator[NDArray[np.uint8]]:
    """Bands of rows, with each code replaced by its character."""
    table = characters.encode().ljust(256)
    height = max(BLOCK // board.shape[1], 1)
    for start in range(0, len(board), height):
        band = board[start : start + height]
        yield np.frombuffer(band.tobytes().translate(table), np.uint8).reshape(band.shape)


def _numbers_to_board(source: Source, grid: Grid) -> NDArray[np.uint8]:
    has_x = b"x" in grid.cells or b"X" in grid.cells
    if has_x and b"*" in grid.cells and source.format is None:
        raise Fault(
            grid.at,
            'with both x and *, pass format="numbers" if both are mines, or format="minesweepr" '
            "if x is a hidden cell",
        )
    advice = ""
    if has_x:
        advice = '; pass format="minesweepr" if x is hidden'
    elif not any(mine in grid.cells for mine in b"9*" + MINUS_ONE):
        advice = '; pass format="view" if it is a view'
    board = to_codes(source, grid, SPELLINGS["numbers"])
    if wrong := wrong_number(board):
        raise Fault(
            grid.at,
            f'as format="numbers", the {board[wrong]} at row {wrong[0]}, col {wrong[1]} is not '
            f"the number of mines round it{advice}",
        )
    hide_all_but_mines = bytes(Cell.MINE if n == Cell.MINE else Cell.HIDDEN for n in range(10))
    grid.cells[:] = grid.cells.translate(hide_all_but_mines.ljust(256))
    return board


def _doubt_exploded_mines(source: Source, grids: list[Grid]) -> None:
    for cells in (grid.cells for grid in grids):
        # A lost game can show several X, but `save` writes those in capitals, among E and B.
        exploded = b"x" if b"E" in cells or b"B" in cells else b"xX"
        several = sum(cells.count(x) for x in exploded if x in cells) > 1
        if several and b"M" not in cells and b"m" not in cells:
            source.doubts.append(
                'each x was read as an exploded mine: pass format="minesweepr" if they are hidden '
                'cells, format="numbers" if they are mines among numbers, or else format="text" or '
                'format="json"'
            )
            return
