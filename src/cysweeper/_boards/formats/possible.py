"""Giving grids a meaning: the first spelling in which they are all possible boards."""

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import CHARACTERS, Cell
from cysweeper._boards.formats.source import BLOCK, Codes, Grid, Source
from cysweeper._boards.formats.symbols import LONG, NAMED, SPELLINGS, Fault
from cysweeper._core.layouts.measures import mine_counts
from cysweeper.results import Saved

# For each spelling, the character of `Cell` that each mark stands for, and a table of its code.
_CELLS = {
    name: {LONG.get(symbol, symbol): cell for symbol, cell in spelling.items()}
    | dict(zip(NAMED, CHARACTERS, strict=True))
    for name, spelling in SPELLINGS.items()
}
_CODES = {
    name: bytes.maketrans("".join(cells).encode(), bytes(map(CHARACTERS.index, cells.values())))
    for name, cells in _CELLS.items()
}
_SYMBOLS = {mark: symbol for symbol, mark in LONG.items()}


def to_boards(source: Source, grids: list[Grid], *, strictly: bool = False) -> list[Saved]:
    """`strictly` checks the numbers even where the caller or the form vouches for the cells."""
    names, faults = source.spellings[grids[0].numeric :] or source.spellings, []
    for name in names:
        if not any(strays(grid, name) for grid in grids):
            try:
                return [_to_board(source, it, it.spelling or name, strictly) for it in grids]
            except Fault as fault:
                faults.append(fault)
    if faults:
        raise faults[0]
    start = grids[0].cells[:BLOCK]
    name = min(names, key=lambda name: sum(start.count(ord(it)) for it in strays(grids[0], name)))
    grid = next(grid for grid in grids if strays(grid, name))
    at, mark = min((grid.cells.find(ord(mark)), mark) for mark in strays(grid, name))
    (row, col), symbol = divmod(at, grid.cols), _SYMBOLS.get(mark, mark)
    raise _fault(grid, f"{symbol!r} at row {row}, col {col} is ambiguous among these cells", row)


def fault_in(source: Source, grid: Grid, *, strictly: bool = False) -> Fault | None:
    try:
        to_boards(source, [grid], strictly=strictly)
    except Fault as fault:
        return fault
    return None


def strays(grid: Grid, spelling: str) -> set[str]:
    return set(grid.marks).difference(_CELLS[grid.spelling or spelling])


def shows_every_mine(board: Codes) -> bool:
    """Whether it has a mine, and no flag or exploded mine that would make the count unsure."""
    return bool(board.max() <= Cell.HIDDEN and Cell.MINE in board)


def _to_board(source: Source, grid: Grid, name: str, strictly: bool) -> Saved:
    board = np.frombuffer(grid.cells.translate(_CODES[name]), np.uint8).reshape(grid.shape)
    cells = {_CELLS[name][mark] for mark in grid.marks}
    is_layout = name in ("mask", "numbers", "rawvf")
    as_saved = grid.as_saved and not (is_layout or strictly)
    # A format that names no spelling leaves the numbers to tell the spellings of integers apart.
    is_guessed = source.format in (None, "json", "npy")
    is_said = not is_guessed or (source.format and not (grid.numeric or is_layout))
    # A flag may stand on a mine. So may a hidden cell, unless the board shows its mines.
    sure, unsure = cells & set("MXK"), cells & set("F" if is_layout or "M" in cells else "FE")
    if not as_saved and (doubt := _doubtful_symbols(grid, name, is_guessed)):
        raise _fault(grid, doubt)
    if strictly or source.on_trial or not (as_saved or is_said or grid.has_only(NAMED)):
        if "X" in cells and (count := np.count_nonzero(board == Cell.EXPLODED)) > 1:
            raise _fault(grid, f"no game has {count} exploded mines")
        if not cells.isdisjoint("B12345678"):
            if sure:
                _check_numbers(grid, board, sure, np.less, "many mines")
            few = "few mines" if "M" in cells else "few hidden cells"
            _check_numbers(grid, board, sure | unsure, np.greater, few)
    is_dense = source.on_trial and _where(board, set("MF")).mean() > 0.5
    if is_dense or (source.on_trial and len(cells) < len(set(grid.marks.upper()))):
        raise _fault(grid, "a program has one symbol for each cell, and most cells are safe")
    if grid.mines is not None and (not as_saved or shows_every_mine(board)):
        least, most = (np.count_nonzero(_where(board, it)) for it in (sure, sure | unsure))
        if not least <= grid.mines <= most:
            found = f"layout has {least}" if least == most else f"cells allow {least} to {most}"
            raise _fault(grid, f"the total of mines is {grid.mines}, but the {found}")
    if name == "numbers":
        board = np.where(board == Cell.MINE, Cell.MINE, Cell.HIDDEN)
    return Saved(board=board, mines=grid.mines, click=grid.click)


def _doubtful_symbols(grid: Grid, name: str, is_guessed: bool) -> str | None:
    """Symbols that other programs mean another way, even where the numbers allow our way."""
    marks = set(grid.marks.upper())
    # A program has one symbol for a hidden cell, so a second is more likely an open blank.
    own = "E" + LONG["10"] + "M" * (name != "numbers")
    for cell, what in (("E", "a hidden cell"), ("M", "a mine")):
        alike = {mark for mark in marks if _CELLS[name][mark] == cell and mark not in own}
        if len(alike) > 1 and (alike & set(".-_U") or (is_guessed and name != "mine")):
            symbol = _SYMBOLS.get(max(alike), max(alike))
            return f"{symbol!r} is ambiguous, since another symbol is {what} too"
    if is_guessed and name == "numbers" and marks.isdisjoint("012345678"):
        return "every cell would be a mine, but that is how some programs show an untouched view"
    if is_guessed and "s" in grid.marks and marks & set("M*"):
        return "'s' is ambiguous beside mines, since only a view has known safe cells"
    if is_guessed and marks == set("B.") and len(grid.cells) < 2 * grid.cells.count(b"."):
        return "'B' is ambiguous with no number beside it: it may be a bomb or an open blank"
    return None


def _check_numbers(grid: Grid, board: Codes, kinds: set[str], is_wrong: np.ufunc, too: str) -> None:
    """Each number is taken alone, against how many of its neighbours are of those kinds."""
    wrong = is_wrong(board, mine_counts(_where(board, kinds)))
    wrong &= board < Cell.MINE
    if wrong.any():
        row, col = divmod(int(wrong.argmax()), grid.cols)
        cell = f"the {board[row, col] or 'blank'} at row {row}, col {col}"
        raise _fault(grid, f"no game shows this board: {cell} touches too {too}", row)


def _where(board: Codes, kinds: set[str]) -> NDArray[np.bool_]:
    table = bytes(cell in kinds for cell in CHARACTERS).ljust(256)
    return np.frombuffer(board.tobytes().translate(table), bool).reshape(board.shape)


def _fault(grid: Grid, cause: str, row: int = 0) -> Fault:
    """Its suspects are the symbols that programs disagree about, the commonest first."""
    marks, start = sorted({*grid.marks} - {*NAMED, *"12345678E"}), grid.cells[:BLOCK]
    marks.sort(key=lambda mark: -start.count(ord(mark)))
    return Fault(cause, grid.at, row, [_SYMBOLS.get(mark, mark) for mark in marks])
