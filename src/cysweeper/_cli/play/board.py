"""The grid of the terminal game: how each cell is drawn, with its chance or its part in a hint."""

import functools

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size, Spacing
from textual.scroll_view import ScrollView
from textual.strip import Strip

from cysweeper import Cell
from cysweeper._boards.pictures.looks import CAPTION, GROUND, LOOKS, WRONG_FLAG, Look, css
from cysweeper._cli.play.session import Place, Session

_CURSOR = Style(color="#1f5fff", bgcolor="#ffffff", reverse=True)  # reversed, to show in monochrome
_LABEL = Style(color=css(CAPTION), bgcolor=css(GROUND))
_CURSORS_LABEL = _LABEL + Style(color="#ffffff", bold=True)
_TENTHS = "₀₁₂₃₄₅₆₇₈₉"  # small, so that they do not look like open numbers


@functools.cache
def _style(look: Look, *, is_marked: bool) -> Style:
    ink, paper = css(look.ink), css(look.paper)
    return Style(color=ink, bgcolor=paper, bold=look.bold, underline=is_marked)


class Board(ScrollView):
    """The grid, with a cursor, and with labels that stay in sight when it scrolls."""

    can_focus = False  # so that the arrow keys move the cursor, not the scroll bars
    ALLOW_SELECT = False

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.styles.background = css(GROUND)
        self.session = session
        self.rows, self.cols = session.game.shape
        self.unshown: set[Place] = set()  # open cells that an animation has yet to show
        self.mines: NDArray[np.bool_] | None = None  # shown once the game is over
        self.margin = len(str(self.rows - 1)) + 1  # columns for the rows' labels
        # Lines for the columns' labels. Wide labels take turns on them, to stay apart.
        self.heading = len(str(self.cols - 1)) // 2 + 1
        self._set_cell_width(2)  # a character is about twice as high as it is wide

    def fit(self, columns: int) -> None:
        """Widen the cells to keep percentages apart, unless that would make the board scroll."""
        fits_only_if_narrow = 2 * self.cols <= columns - self.margin < 3 * self.cols
        width = 3 if self.session.chances and not fits_only_if_narrow else 2
        if width != self.cell_width:
            self._set_cell_width(width)
            self.call_after_refresh(self.move_cursor, 0, 0)

    def move_cursor(self, down: int, right: int) -> None:
        row, col = self.session.cursor
        row, col = min(max(row + down, 0), self.rows - 1), min(max(col + right, 0), self.cols - 1)
        self.session.cursor, width = (row, col), self.cell_width
        region = Region(self.margin + col * width, self.heading + row, width, 1)
        labels = Spacing(top=self.heading, left=self.margin)
        self.scroll_to_region(region, spacing=labels, animate=False)
        self.refresh()

    def cell_at(self, event: events.MouseEvent) -> Place | None:
        offset = event.get_content_offset(self)
        if offset is None or offset.x < self.margin or offset.y < self.heading:
            return None
        x, y = offset + self.scroll_offset
        row, col = y - self.heading, (x - self.margin) // self.cell_width
        return (row, col) if row < self.rows and col < self.cols else None

    def render_line(self, y: int) -> Strip:
        (left, top), width = self.scroll_offset, self.size.width - self.margin
        first, skip = divmod(left, self.cell_width)
        visible = range(first, min(self.cols, first + width // self.cell_width + 2))
        row = top + y - self.heading
        label, cells = Segment(" " * self.margin, _LABEL), []
        if y < self.heading:
            cells = self._column_labels(visible, y)
        elif row < self.rows:
            style = _CURSORS_LABEL if row == self.session.cursor[0] else _LABEL
            label = Segment(f"{row:{self.margin - 1}} ", style)
            cells = [self._segment((row, col)) for col in visible]
        return Strip([label, *Strip(cells).crop_extend(skip, skip + width, self.rich_style)])

    def _set_cell_width(self, width: int) -> None:
        self.cell_width = width
        self.virtual_size = Size(self.margin + self.cols * width, self.heading + self.rows)

    def _column_labels(self, visible: range, line: int) -> list[Segment]:
        turns = min(len(str(self.cols - 1)) // self.cell_width + 1, self.heading)
        turn = line - (self.heading - turns)  # the spare lines are at the top
        own = [col for col in visible if col % turns == turn]
        labels = [Segment(" " * self.cell_width * (own[0] - visible[0]), _LABEL)] if own else []
        for col in own:
            style = _CURSORS_LABEL if col == self.session.cursor[1] else _LABEL
            text = str(col).rjust(self.cell_width - 1).ljust(turns * self.cell_width)
            labels.append(Segment(text, style))
        return labels

    def _segment(self, cell: Place) -> Segment:
        look = self._look(cell)
        if mark := self.session.marks.get(cell):
            look = mark._replace(brief=look.brief)
        style = _style(look, is_marked=mark is not None)
        if self.mines is None and cell == self.session.cursor:
            style += _CURSOR
        text = look.brief.strip()
        return Segment(f"{text:>2} " if self.cell_width == 3 else f"{text:2}", style)

    def _look(self, cell: Place) -> Look:
        code = int(Cell.HIDDEN if cell in self.unshown else self.session.game.view[cell])
        chances = self.session.chances
        if self.mines is not None:
            if code == Cell.HIDDEN and self.mines[cell]:
                return LOOKS[Cell.MINE]
            return WRONG_FLAG if code == Cell.FLAG and not self.mines[cell] else LOOKS[code]
        if not chances or code not in (Cell.HIDDEN, Cell.FLAG):
            return LOOKS[code]
        look, chance = LOOKS[int(chances.looks[cell])], chances.values[cell]
        if code == Cell.FLAG or not chances.written[cell]:
            return look._replace(brief=LOOKS[code].brief)
        if self.cell_width == 3:
            return look
        tenths = _TENTHS[int(look.brief[0]) if look.brief.isdigit() else 0]
        return look._replace(brief={0: "o", 1: "!"}.get(chance, tenths))
