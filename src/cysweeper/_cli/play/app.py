"""The screen of the terminal game: keys, the mouse, the clock and the animation."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.widgets import Footer, Static

from cysweeper import Cell, Status
from cysweeper._boards.pictures.looks import chance_text
from cysweeper._cli.play.board import Board
from cysweeper._cli.play.session import Place, Session

INTERRUPTED = 130  # the return code after Ctrl-C

_FRAMES_A_SECOND = 40
_MOST_FRAMES = 200  # a larger opening shows several cells in each frame
_PATIENCE = 0.2  # seconds to wait for a step of the session, before the screen goes on without it


class PlayApp(App[None]):
    TITLE = "cysweeper"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #status { height: 1; text-align: center; }
    #table { align: center middle; }
    #notes { height: 4; padding: 0 1; scrollbar-size-vertical: 1; }
    #note { text-align: center; }
    Board { width: auto; height: auto; max-width: 100%; max-height: 100%; overflow: auto; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("left,h", "move(0, -1)", show=False),
        Binding("right,l", "move(0, 1)", show=False),
        Binding("pagedown", "scroll_note(1)", show=False),
        Binding("pageup", "scroll_note(-1)", show=False),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        Binding("space,enter", "reveal", "Reveal"),
        Binding("f", "flag", "Flag"),
        Binding("c", "chord", "Chord"),
        Binding("u", "undo", "Undo"),
        Binding("question_mark", "hint", "Hint"),
        Binding("p", "toggle_chances", "Chances"),
        Binding("a", "toggle_animation", "Animate"),
        Binding("n", "new_game", "New"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.board, self.status_line = session, Board(session), Static(id="status")
        self.note = Static(id="note", markup=False)
        self.notes = VerticalScroll(self.note, id="notes", can_focus=False)
        self.pending: Future[None] | None = None  # a slow step of the session
        self.spreading: deque[Place] = deque()  # the cells left to animate, in order
        self.cells_a_frame = 1
        self.started: float | None = None
        self.seconds = 0

    def compose(self) -> ComposeResult:
        yield self.status_line
        yield Container(self.board, id="table")
        yield self.notes
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.frames = self.set_interval(1 / _FRAMES_A_SECOND, self._next_frame, pause=True)
        self.set_interval(0.1, self._tick)
        self.call_after_refresh(self.board.move_cursor, 0, 0)
        self._spread(0)

    def on_resize(self, event: events.Resize) -> None:
        self.board.fit(event.size.width)
        # Notes get the lines that the board leaves free, so that it does not move when one shows.
        free = event.size.height - self.board.virtual_size.height - 2  # the status and the footer
        self.notes.styles.height = min(max(free, 3), 10)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """The left button reveals, the right flags; the middle, or the left on a number, chords."""
        actions = {1: self.action_reveal, 2: self.action_chord, 3: self.action_flag}
        if event.button in actions and (cell := self.board.cell_at(event)):
            self.session.cursor = cell
            actions[event.button]()

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    def action_move(self, down: int, right: int) -> None:
        self.board.move_cursor(down, right)
        self.session.message = ""
        self._update_status()

    def action_scroll_note(self, pages: int) -> None:
        self.notes.scroll_relative(y=pages * (self.notes.size.height - 1), animate=False)

    def action_reveal(self) -> None:
        self._do(partial(self.session.reveal, self.session.cursor))

    def action_chord(self) -> None:
        self._do(partial(self.session.chord, self.session.cursor))

    def action_flag(self) -> None:
        self._do(partial(self.session.flag, self.session.cursor))

    def action_undo(self) -> None:
        self._do(self.session.undo)

    def action_hint(self) -> None:
        self._do(self.session.hint)

    def action_toggle_chances(self) -> None:
        self._do(self.session.toggle_chances)
        if self.session.chances and self.board.cell_width == 2:
            self.session.message = "₂ is 20 to 29%, o is safe, ! is a mine"
            self._update_status()

    def action_toggle_animation(self) -> None:
        self._do(self.session.toggle_animation)

    def action_new_game(self) -> None:
        if not self.pending:
            self.started, self.seconds = None, 0
            self._do(self.session.new_game)

    def _do(self, step: Callable[[], None]) -> None:
        """Run a step of the session. Until it ends, the player can only look round or leave."""
        if self.pending:
            return
        self._spread(len(self.spreading))
        self.session.message = ""
        self.pending = _in_background(step)
        wait([self.pending], _PATIENCE)
        self._tick()

    def _tick(self) -> None:
        if self.pending and self.pending.done():
            finished, self.pending = self.pending, None
            finished.result()  # A failure in the thread is a crash of the game.
            self._show_step()
        self._update_status()

    def _show_step(self) -> None:
        session = self.session
        if not self.started and session.game.n_safe_left < session.first_game.n_safe_left:
            self.started = time.monotonic()
        if self.note.content != session.note:
            self.note.update(session.note)
            self.notes.scroll_home(animate=False)
        self.spreading, session.spread = deque(session.spread), []
        self.board.unshown = set(self.spreading)
        self.cells_a_frame = 1 + len(self.spreading) // _MOST_FRAMES
        self.board.fit(self.size.width)
        self.board.move_cursor(0, 0)
        self._spread(1)

    def _next_frame(self) -> None:
        self._spread(self.cells_a_frame)

    def _spread(self, cells: int) -> None:
        """Show that many more cells of the opening, and redraw."""
        game = self.session.game
        for _ in range(min(cells, len(self.spreading))):
            self.board.unshown.remove(self.spreading.popleft())
        if self.spreading:
            self.frames.resume()
        else:
            self.frames.pause()
        over = game.status != Status.PLAYING and not self.spreading
        self.board.mines = game.layout if over else None
        self.board.refresh()
        self._update_status()

    def _update_status(self) -> None:
        game = self.session.game
        if self.started and game.status == Status.PLAYING:
            self.seconds = int(time.monotonic() - self.started)
        counters = f"Mines [b]{game.n_mines - game.n_flags}[/]   Time [b]{self.seconds}[/]"
        text = f"{counters}   {self.session.cursor}   {self._news()}"
        if text != self.status_line.content:
            self.status_line.update(text)

    def _news(self) -> str:
        session, chances = self.session, self.session.chances
        if self.pending:
            return "[b]Working it out. Press q to quit[/]"
        if self.board.mines is not None:
            won = session.game.status == Status.WON
            return "[b green]You won![/]" if won else "[b red]You hit a mine.[/]"
        if session.message:
            return f"[b]{session.message}[/]"
        if chances and session.game.view[session.cursor] > Cell.EIGHT:
            return f"{chance_text(chances.values[session.cursor])} chance of a mine here"
        if chances and len(interior := chances.values[chances.interior]):
            return f"{chance_text(interior[0])} chance of a mine away from the numbers"
        return "Animation on" if session.animated else "Arrows or mouse to move"


def _in_background(step: Callable[[], None]) -> Future[None]:
    """Python waits for an executor's threads as it exits, and a search can take minutes."""
    future: Future[None] = Future()

    def run() -> None:
        try:
            step()
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(None)

    threading.Thread(target=run, daemon=True).start()
    return future
