"""The game in the terminal. `Game` keeps the rules; this draws it and passes moves on."""

import contextlib
import functools
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.markup import escape
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widgets import Footer, Static

import cysweeper
from cysweeper import BudgetError, Cell, ContradictionError, Game, Status, decode, reference
from cysweeper._pictures.looks import GROUND, LOOKS, WRONG_FLAG, Look, cell_looks, chance_text, css

_CELL_WIDTH = 2  # a character is about twice as high as it is wide
_CURSOR = Style(color="#1f5fff", bgcolor="#ffffff", reverse=True)  # reversed, to show in monochrome
_FRAMES_A_SECOND = 40
_MOST_FRAMES = 200  # a larger opening shows several cells in each


def _style(look: Look, *, underline: bool) -> Style:
    return Style(color=css(look.ink), bgcolor=css(look.paper), bold=look.bold, underline=underline)


class _Chances:
    """Each cell's chance of a mine, from the numbers alone, since flags may be wrong."""

    def __init__(self, game: Game) -> None:
        view = cysweeper.view_of(game.view, keep_flags=False)
        self.values = cysweeper.probabilities(view, game.n_mines)
        self.looks = cell_looks(np.full(game.shape, Cell.HIDDEN), self.values)
        # Away from the numbers all chances are equal, and writing each would drown the rest.
        self.inland = view == Cell.HIDDEN
        self.inland[tuple(cysweeper.constraints(view).cells.T)] = False
        self.written = ~self.inland | np.isin(self.values, (0, 1))


class Board(ScrollView):
    """The grid, with a cursor. `unshown` holds the open cells that an animation has yet to show."""

    can_focus = False  # so that the arrow keys move the cursor, not the scroll bars
    ALLOW_SELECT = False

    def __init__(self, game: Game, start: tuple[int, int] | None) -> None:
        super().__init__()
        self.styles.background = css(GROUND)
        self.style_of = functools.cache(_style)
        self.start = start or (game.shape[0] // 2, game.shape[1] // 2)
        self.show(game)

    def show(self, game: Game) -> None:
        self.game, self.cursor = game, self.start
        self.unshown = np.zeros(game.shape, bool)
        self.mines: NDArray[np.bool_] | None = None  # shown once the game is over
        self.chances: _Chances | None = None
        self.virtual_size = Size(game.shape[1] * _CELL_WIDTH, game.shape[0])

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
        look, underline = LOOKS[code], False
        if self.mines is not None:
            if code == Cell.HIDDEN and self.mines[row, col]:
                look = LOOKS[Cell.MINE]
            elif code == Cell.FLAG and not self.mines[row, col]:
                look = WRONG_FLAG
        elif self.chances and code in (Cell.HIDDEN, Cell.FLAG):
            chance = LOOKS[self.chances.looks[row, col]]
            if code == Cell.HIDDEN and self.chances.written[row, col]:
                # There is no room for gaps, so this tells one percentage from the next.
                look, underline = chance, chance.brief.isdigit() and (row + col) % 2 == 1
            else:
                look = chance._replace(brief=look.brief)
        style = self.style_of(look, underline=underline)
        if self.mines is None and (row, col) == self.cursor:
            style += _CURSOR
        return Segment(look.brief, style)


class PlayApp(App[None]):
    TITLE = "cysweeper"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Screen { align: center middle; }
    #status { dock: top; text-align: center; padding-top: 1; }
    Board {
        width: auto; height: auto; max-width: 100%; max-height: 100%;
        overflow: auto; border: round #5c6370;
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
        Binding("question_mark", "hint", "Hint"),
        Binding("p", "toggle_chances", "Chances"),
        Binding("a", "toggle_animation", "Animate"),
        Binding("n", "new_game", "New"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(
        self, game: Game, *, animate: bool = False, start: tuple[int, int] | None = None
    ) -> None:
        super().__init__()
        self.first_game, self.animated = game, animate
        self.board, self.status_line = Board(game.copy(), start), Static(id="status")
        self.spreading: deque[tuple[int, int]] = deque()
        self.cells_a_frame = 1
        self.started: float | None = None
        self.seconds = 0
        self.wants_chances = False
        is_unopened = start and game.view[start] == Cell.HIDDEN
        self.message = "Start at the cursor" if is_unopened else ""  # stands until the next action

    def compose(self) -> ComposeResult:
        yield self.status_line
        yield self.board
        yield Footer()

    def on_mount(self) -> None:
        self.frames = self.set_interval(1 / _FRAMES_A_SECOND, self._next_frame, pause=True)
        self.set_interval(0.25, self._update_status)
        self.call_after_refresh(self.board.move_cursor, 0, 0)
        self._spread(0)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """The left button reveals, the right flags; the middle, or the left on a number, chords."""
        actions = {1: self.action_reveal, 2: self.action_chord, 3: self.action_flag}
        if event.button in actions and (cell := self.board.cell_at(event)):
            self.board.cursor = cell
            actions[event.button]()

    def action_move(self, down: int, right: int) -> None:
        self.board.move_cursor(down, right)
        self.message = ""
        self._update_status()

    def action_reveal(self) -> None:
        game, cursor = self.board.game, self.board.cursor
        if game.view[cursor] != Cell.HIDDEN:
            self.action_chord()
            return
        before = game.view.copy()
        changed = self._move(game.reveal)
        if changed and not self.started:
            self.started = time.monotonic()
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

    def action_hint(self) -> None:
        game = self.board.game
        if self._can_be_solved():
            view = cysweeper.view_of(game.view, keep_flags=False)
            with self._failure_as_message():
                self.board.cursor = cell = cysweeper.suggest(view, game.n_mines)
                self.board.move_cursor(0, 0)
                if chance := cysweeper.probabilities(view, game.n_mines)[cell]:
                    self.message = f"Best guess: {chance_text(chance)} chance of a mine"
                elif game.view[cell] == Cell.FLAG:
                    self.message = "This cell is safe: the flag is wrong"
                else:
                    self.message = "This cell is safe"
        self._spread(len(self.spreading))

    def action_toggle_chances(self) -> None:
        self.wants_chances, self.message = not self.wants_chances, ""
        self._update_chances()
        self._spread(len(self.spreading))

    def action_toggle_animation(self) -> None:
        self.animated, self.message = not self.animated, ""
        self._spread(len(self.spreading))

    def action_new_game(self) -> None:
        if self.first_game.seed is not None:  # a board from a file starts again as it was
            self.first_game.reset()
        self.spreading.clear()
        self.started, self.seconds = None, 0
        self.board.show(self.first_game.copy())
        self.action_move(0, 0)
        self._update_chances()
        self._spread(0)

    def _move(self, move: Callable[[int, int], int]) -> int:
        changed, self.message = 0, ""
        with self._failure_as_message():
            changed = move(*self.board.cursor)
        self._update_chances()
        self._spread(len(self.spreading))
        return changed

    @contextlib.contextmanager
    def _failure_as_message(self) -> Iterator[None]:
        """The solver may give up, on a position or on a no-guess layout. The game goes on."""
        try:
            yield
        except (BudgetError, ContradictionError) as error:
            self.message, self.wants_chances = str(error), False

    def _can_be_solved(self) -> bool:
        game = self.board.game
        if game.layout is None:
            self.message = "The first click is safe anywhere"
            return False
        return game.status == Status.PLAYING

    def _update_chances(self) -> None:
        self.board.chances = None
        if self.wants_chances and self._can_be_solved():
            with self._failure_as_message():
                self.board.chances = _Chances(self.board.game)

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
        counters = f"Mines [b]{game.n_mines - game.n_flags}[/]    Time [b]{self.seconds}[/]"
        self.status_line.update(f"{counters}    {self._news()}")

    def _news(self) -> str:
        board = self.board
        if board.mines is not None:
            won = board.game.status == Status.WON
            return "[b green]You won![/]" if won else "[b red]You hit a mine.[/]"
        if self.message:
            return f"[b]{escape(self.message)}[/]"
        if board.chances and board.game.view[board.cursor] > Cell.EIGHT:
            return f"{chance_text(board.chances.values[board.cursor])} chance of a mine here"
        if board.chances and len(inland := board.chances.values[board.chances.inland]):
            return f"{chance_text(inland[0])} chance of a mine away from the numbers"
        return "Animation on" if self.animated else "Arrows or mouse to move"
