"""The grid of the terminal game: how each cell is drawn, with its chance or its part in a hint."""

import functools

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

import cysweeper
from cysweeper import Cell, Game
from cysweeper._boards.pictures.looks import GROUND, LOOKS, WRONG_FLAG, Look, cell_looks, css

_CURSOR = Style(color="#1f5fff", bgcolor="#ffffff", reverse=True)  # reversed, to show in monochrome
_BORDER = 2  # columns
_TENTHS = "₀₁₂₃₄₅₆₇₈₉"  # small, so that they do not look like open numbers


@functools.cache
def _style(look: Look, *, is_marked: bool) -> Style:
    ink, paper = css(look.ink), css(look.paper)
    return Style(color=ink, bgcolor=paper, bold=look.bold, underline=is_marked)


class Chances:
    """Each cell's chance of a mine, from the numbers alone, since flags may be wrong."""

    def __init__(self, game: Game) -> None:
        view = cysweeper.view_of(game.view, keep_flags=False)
        self.values = cysweeper.probabilities(view, game.n_mines)
        self.looks = cell_looks(np.full(game.shape, Cell.HIDDEN), self.values)
        # Cells that touch no number share one chance. Writing it on each would hide the rest.
        self.interior = view == Cell.HIDDEN
        self.interior[tuple(cysweeper.constraints(view).cells.T)] = False
        self.written = ~self.interior | np.isin(self.values, (0, 1))


class Board(ScrollView):
    """The grid, with a cursor."""

    can_focus = False  # so that the arrow keys move the cursor, not the scroll bars
    ALLOW_SELECT = False

    def __init__(self, game: Game, start: tuple[int, int] | None) -> None:
        super().__init__()
        self.styles.background = css(GROUND)
        self.start = start or (game.shape[0] // 2, game.shape[1] // 2)
        self.cell_width = 2  # a character is about twice as high as it is wide
        self.show(game)

    def show(self, game: Game) -> None:
        self.game, self.cursor = game, self.start
        self.unshown = np.zeros(game.shape, bool)  # open cells that an animation has yet to show
        self.mines: NDArray[np.bool_] | None = None  # shown once the game is over
        self.chances: Chances | None = None
        self.marks: dict[tuple[int, int], Look] = {}  # the cells that a hint speaks of
        self.virtual_size = Size(game.shape[1] * self.cell_width, game.shape[0])

    def fit(self, columns: int, *, for_chances: bool) -> None:
        """Widen the cells to keep percentages apart, unless that would make the board scroll."""
        cols = self.game.shape[1]
        fits_only_if_narrow = 2 * cols <= columns - _BORDER < 3 * cols
        width = 3 if for_chances and not fits_only_if_narrow else 2
        if width != self.cell_width:
            self.cell_width, self.virtual_size = width, Size(cols * width, self.game.shape[0])
            self.call_after_refresh(self.move_cursor, 0, 0)

    def move_cursor(self, down: int, right: int) -> None:
        (rows, cols), width = self.game.shape, self.cell_width
        row, col = self.cursor[0] + down, self.cursor[1] + right
        self.cursor = row, col = min(max(row, 0), rows - 1), min(max(col, 0), cols - 1)
        self.scroll_to_region(Region(col * width, row, width, 1), animate=False)
        self.refresh()

    def cell_at(self, event: events.MouseEvent) -> tuple[int, int] | None:
        if (offset := event.get_content_offset(self)) is None:
            return None
        x, row = offset + self.scroll_offset
        inside = row < self.virtual_size.height and x < self.virtual_size.width
        return (row, x // self.cell_width) if inside else None

    def render_line(self, y: int) -> Strip:
        (left, top), (rows, cols) = self.scroll_offset, self.game.shape
        first, skip = divmod(left, self.cell_width)
        visible = range(first, min(cols, first + self.size.width // self.cell_width + 2))
        cells = [self._segment((top + y, col)) for col in visible] if top + y < rows else []
        return Strip(cells).crop_extend(skip, skip + self.size.width, self.rich_style)

    def _segment(self, cell: tuple[int, int]) -> Segment:
        look = self._look(cell)
        if mark := self.marks.get(cell):
            look = mark._replace(brief=look.brief)
        style = _style(look, is_marked=mark is not None)
        if self.mines is None and cell == self.cursor:
            style += _CURSOR
        text = look.brief.strip()
        return Segment(f"{text:>2} " if self.cell_width == 3 else f"{text:2}", style)

    def _look(self, cell: tuple[int, int]) -> Look:
        code = int(Cell.HIDDEN if self.unshown[cell] else self.game.view[cell])
        if self.mines is not None:
            if code == Cell.HIDDEN and self.mines[cell]:
                return LOOKS[Cell.MINE]
            return WRONG_FLAG if code == Cell.FLAG and not self.mines[cell] else LOOKS[code]
        if not self.chances or code not in (Cell.HIDDEN, Cell.FLAG):
            return LOOKS[code]
        look, chance = LOOKS[int(self.chances.looks[cell])], self.chances.values[cell]
        if code == Cell.FLAG or not self.chances.written[cell]:
            return look._replace(brief=LOOKS[code].brief)
        if self.cell_width == 3:
            return look
        tenths = _TENTHS[int(look.brief[0]) if look.brief.isdigit() else 0]
        return look._replace(brief={0: "o", 1: "!"}.get(chance, tenths))
