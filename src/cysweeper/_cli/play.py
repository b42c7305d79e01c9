"""The game in the terminal. `Game` keeps the rules; this draws it and passes moves on."""

import time
from collections import deque
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Footer, Static

from cysweeper import Cell, Game, Status, decode, reference

_CELL_WIDTH = 2  # a character is about twice as high as it is wide
_NUMBER_COLOURS = "#61afef #98c379 #ef6b73 #c678dd #d19a66 #56b6c2 #ffffff #abb2bf"
_LOOKS = {  # by cell code
    int(Cell.BLANK): ("  ", Style()),
    **{
        number: (f"{number} ", Style(color=colour, bold=True))
        for number, colour in enumerate(_NUMBER_COLOURS.split(), 1)
    },
    int(Cell.MINE): ("* ", Style(color="#ffd866", bold=True)),
    int(Cell.HIDDEN): ("· ", Style(color="#9aa3b5", bgcolor="#3e4451")),
    int(Cell.FLAG): ("F ", Style(color="#ffffff", bgcolor="#9c3d47", bold=True)),
    int(Cell.EXPLODED): ("X ", Style(color="#000000", bgcolor="#ff5555", bold=True)),
}
_WRONG_FLAG = ("x ", Style(color="#ef6b73", strike=True))
_CURSOR = Style(color="#e6e6e6", bgcolor="#000000", reverse=True)  # reversed, to show in monochrome
_FRAMES_A_SECOND = 40
_MOST_FRAMES = 200  # a larger opening shows several cells in each


class Board(ScrollView):
    """The grid, with a cursor. `unshown` holds the open cells that an animation has yet to show."""

    can_focus = False  # so that the arrow keys move the cursor, not the scroll bars
    ALLOW_SELECT = False

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.show(game)

    def show(self, game: Game) -> None:
        rows, cols = game.shape
        self.game, self.cursor = game, (rows // 2, cols // 2)
        self.unshown = np.zeros(game.shape, bool)
        self.mines: NDArray[np.bool_] | None = None  # shown once the game is over
        self.virtual_size = Size(cols * _CELL_WIDTH, rows)

    def move_cursor(self, down: int, right: int) -> None:
        rows, cols = self.game.shape
        row, col = self.cursor[0] + down, self.cursor[1] + right
        self.cursor = row, col = min(max(row, 0), rows - 1), min(max(col, 0), cols - 1)
        self.scroll_to_region(Region(col * _CELL_WIDTH, row, _CELL_WIDTH, 1), animate=False)
        self.refresh()

    def cell_at(self, event: events.MouseEvent) -> tuple[int, int] | None:
        if (offset := event.get_content_offset(self)) is None:
            return None
        x, row = offset + self.scroll_offset
        inside = row < self.virtual_size.height and x < self.virtual_size.width
        return (row, x // _CELL_WIDTH) if inside else None

    def render_line(self, y: int) -> Strip:
        (left, top), (rows, cols) = self.scroll_offset, self.game.shape
        first, skip = divmod(left, _CELL_WIDTH)
        visible = range(first, min(cols, first + self.size.width // _CELL_WIDTH + 2))
        cells = [self._segment(top + y, col) for col in visible] if top + y < rows else []
        return Strip(cells).crop_extend(skip, skip + self.size.width, self.rich_style)

    def _segment(self, row: int, col: int) -> Segment:
        code = Cell.HIDDEN if self.unshown[row, col] else self.game.view[row, col]
        text, style = _LOOKS[int(code)]
        if self.mines is None:
            style += _CURSOR if (row, col) == self.cursor else None
        elif code == Cell.HIDDEN and self.mines[row, col]:
            text, style = _LOOKS[int(Cell.MINE)]
        elif code == Cell.FLAG and not self.mines[row, col]:
            text, style = _WRONG_FLAG
        return Segment(text, self.rich_style + style)


class PlayApp(App[None]):
    TITLE = "cysweeper"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { align: center middle; }
    #status { dock: top; text-align: center; padding-top: 1; }
    Board {
        width: auto; height: auto; max-width: 100%; max-height: 100%;
        overflow: auto; border: round #5c6370; background: #1e2127;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("left,h", "move(0, -1)", show=False),
        Binding("right,l", "move(0, 1)", show=False),
        Binding("space,enter", "reveal", "Reveal"),
        Binding("f", "flag", "Flag"),
        Binding("c", "chord", "Chord"),
        Binding("a", "toggle_animation", "Animate"),
        Binding("n", "new_game", "New game"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, game: Game, *, animate: bool = False) -> None:
        super().__init__()
        self.first_game, self.animated = game, animate
        self.board, self.status_line = Board(game.copy()), Static(id="status")
        self.spreading: deque[tuple[int, int]] = deque()
        self.cells_a_frame = 1
        self.started: float | None = None
        self.seconds = 0

    def compose(self) -> ComposeResult:
        yield self.status_line
        yield self.board
        yield Footer()

    def on_mount(self) -> None:
        self.frames = self.set_interval(1 / _FRAMES_A_SECOND, self._next_frame, pause=True)
        self.set_interval(0.25, self._update_status)
        self.call_after_refresh(self.action_move, 0, 0)
        self._spread(0)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """The left button reveals, the right flags; the middle, or the left on a number, chords."""
        actions = {1: self.action_reveal, 2: self.action_chord, 3: self.action_flag}
        if event.button in actions and (cell := self.board.cell_at(event)):
            self.board.cursor = cell
            actions[event.button]()

    def action_move(self, down: int, right: int) -> None:
        self.board.move_cursor(down, right)

    def action_reveal(self) -> None:
        game, cursor = self.board.game, self.board.cursor
        if game.view[cursor] != Cell.HIDDEN:
            self.action_chord()
            return
        before = game.view.copy()
        self.started = self.started or time.monotonic()
        changed = self._move(game.reveal)
        if self.animated and changed > 1 and (mines := game.layout) is not None:
            order = reference.reveal_order(decode(np.where(mines, Cell.MINE, before)), cursor)
            self.spreading.extend(order)
            self.board.unshown[tuple(game.changed.T)] = True
            self.cells_a_frame = 1 + changed // _MOST_FRAMES
            self._spread(1)

    def action_chord(self) -> None:
        self._move(self.board.game.chord)

    def action_flag(self) -> None:
        game = self.board.game
        self._move(lambda row, col: game.flag(row, col, game.view[row, col] != Cell.FLAG))

    def action_toggle_animation(self) -> None:
        self.animated = not self.animated
        self._spread(len(self.spreading))

    def action_new_game(self) -> None:
        if self.first_game.seed is not None:  # a board from a file starts again as it was
            self.first_game.reset()
        self.spreading.clear()
        self.started, self.seconds = None, 0
        self.board.show(self.first_game.copy())
        self.action_move(0, 0)
        self._spread(0)

    def _move(self, move: Callable[[int, int], int]) -> int:
        changed = move(*self.board.cursor)
        self._spread(len(self.spreading))
        return changed

    def _next_frame(self) -> None:
        self._spread(self.cells_a_frame)

    def _spread(self, cells: int) -> None:
        """Show that many more cells of the opening, and redraw."""
        game = self.board.game
        for _ in range(min(cells, len(self.spreading))):
            self.board.unshown[self.spreading.popleft()] = False
        if self.spreading:
            self.frames.resume()
        else:
            self.frames.pause()
        over = game.status != Status.PLAYING and not self.spreading
        self.board.mines = game.layout if over else None
        self.board.refresh()
        self._update_status()

    def _update_status(self) -> None:
        game = self.board.game
        if self.started and game.status == Status.PLAYING:
            self.seconds = int(time.monotonic() - self.started)
        news = "Animation on" if self.animated else "Arrows or mouse to move"
        if self.board.mines is not None:
            won = game.status == Status.WON
            news = "[b green]You won![/]" if won else "[b red]You hit a mine.[/]"
        self.status_line.update(
            f"Mines [b]{game.n_mines - game.n_flags}[/]    Time [b]{self.seconds}[/]    {news}"
        )
