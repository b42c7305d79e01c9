"""Choosing the spelling that a file uses, and turning its grids of symbols into boards."""

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import CHARACTERS, Cell
from cysweeper._boards.formats.doubts import doubts, wrong_number
from cysweeper._boards.formats.source import BLOCK, Fault, Grid, Source
from cysweeper._boards.formats.symbols import MINUS_ONE, SPELLINGS, advice
from cysweeper.results import Saved

_BY_CONTENT = ("text", "mask", "numbers", "view")  # the first that fits is taken
_KNOWN = {name: "".join(spelling).encode() for name, spelling in SPELLINGS.items()}
_TO_CODES = {
    name: bytes.maketrans(_KNOWN[name], bytes(map(CHARACTERS.index, spelling.values())))
    for name, spelling in SPELLINGS.items()
}
_CHARACTERS = bytes(set(b"".join(_KNOWN.values())))


def spelling_of(source: Source, grids: list[Grid]) -> str:
    """The spelling that was named, or else the first that fits all the grids, or the closest."""
    if source.format in SPELLINGS:
        return source.format
    if source.legend is not None:
        return "text"
    names = _BY_CONTENT[1:] if grids[0].numeric else _BY_CONTENT
    for name in names:
        if all(grid.has_only(_KNOWN[name]) for grid in grids):
            return name
    return min(names, key=lambda name: len(grids[0].cells[:BLOCK].translate(None, _KNOWN[name])))


def to_boards(source: Source, grids: list[Grid]) -> list[Saved]:
    """Read all the grids in one spelling. Check their numbers and totals, and note any doubt."""
    name, boards = spelling_of(source, grids), []
    for grid in grids:
        if source.legend is None:
            _check_spelling(grid, name)
        # A legend has already turned the symbols into the characters of `Cell`.
        codes = grid.cells.translate(_TO_CODES[name if source.legend is None else "text"])
        board = np.frombuffer(codes, np.uint8).reshape(grid.shape)
        if name == "numbers":
            _check_numbers(source, grid, board)
            board = np.where(board == Cell.MINE, Cell.MINE, Cell.HIDDEN)
        is_layout = name in ("mask", "numbers", "rawvf")
        is_counted = grid.mines is not None and (is_layout or shows_every_mine(board))
        if is_counted and grid.mines != (found := np.count_nonzero(board == Cell.MINE)):
            cause = f"the total of mines is {grid.mines}, but the layout has {found}"
            raise Fault(grid.at, cause + _advice_on_mines(grid))
        if source.is_guessed and not source.doubts:
            source.doubts += doubts(source, grid, board, name)
        boards.append(Saved(board=board, mines=grid.mines, click=grid.click))
    return boards


def shows_every_mine(board: NDArray[np.uint8]) -> bool:
    """Whether it has a mine, and no flag or exploded mine that would make the count unsure."""
    return bool(board.max() <= Cell.HIDDEN and Cell.MINE in board)


def _check_spelling(grid: Grid, name: str) -> None:
    """Refuse the first symbol that belongs only to another spelling."""
    others = _CHARACTERS.translate(None, _KNOWN[name])
    strays = [at for each in others if (at := grid.cells.find(each)) >= 0]
    if name in ("view", "mine"):
        # Beside another symbol for a hidden cell, any of ".-_U" may well be an open blank.
        hidden = {chr(each).upper() for each in b".-_Uu?Hh#" if each in grid.cells}
        if len(hidden) > 1:
            strays += [at for each in b".-_Uu" if (at := grid.cells.find(each)) >= 0]
    if strays:
        row, col = divmod(min(strays), grid.cols)
        symbol = chr(grid.cells[min(strays)]).replace(MINUS_ONE, "-1")
        raise Fault(
            grid.at,
            f"{symbol!r} at row {row}, col {col} is ambiguous among these cells: {advice(symbol)}",
            row,
        )


def _check_numbers(source: Source, grid: Grid, board: NDArray[np.uint8]) -> None:
    has_x = b"x" in grid.cells or b"X" in grid.cells
    if has_x and source.is_guessed and any(mine in grid.cells for mine in b"*Mm"):
        raise Fault(
            grid.at,
            'with x beside * or M, pass format="numbers" if both are mines, or '
            'format="minesweepr" if x is a hidden cell',
        )
    if wrong := wrong_number(board):
        hint = '; pass format="minesweepr" if x is hidden' if has_x else _advice_on_mines(grid)
        raise Fault(
            grid.at,
            f'as format="numbers", the {board[wrong]} at row {wrong[0]}, col {wrong[1]} is not the '
            "number of mines around it" + (hint or '; pass format="view" if it is a view'),
            wrong[0],
        )


def _advice_on_mines(grid: Grid) -> str:
    """Advice for a symbol that was read as a mine, but that other programs use for hidden."""
    marks = [mark for mark in f"{MINUS_ONE}*9M" if mark.encode() in grid.cells]
    return f"; {advice(marks[0], 'F' if marks[0] == 'M' else 'E')}" if marks else ""
