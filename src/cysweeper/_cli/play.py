"""The game in the terminal. `Game` keeps the rules; this draws it and passes moves on."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.markup import escape
from textual.widgets import Footer, Static

import cysweeper
from cysweeper import BudgetError, Cell, ContradictionError, Game, Proof, Status, decode, reference
from cysweeper._boards.pictures.looks import LOOKS, PROVED_SAFE, chance_text
from cysweeper._cli.board_widget import Board, Chances
from cysweeper._cli.solve import other_guesses
from cysweeper.results import Logic

_FRAMES_A_SECOND = 40
_MOST_FRAMES = 200  # a larger opening shows several cells in each frame
_SAFE, _MINE = LOOKS[PROVED_SAFE], LOOKS[-1]  # the looks of the chances 0 and 1
_USED = _SAFE._replace(paper=(255, 215, 95))  # a number that a proof uses, or a candidate guess


class PlayApp(App[None]):
    TITLE = "cysweeper"
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #status { text-align: center; }
    #table { align: center middle; }
    #notes { height: 4; padding: 0 1; scrollbar-size-vertical: 1; }
    #hint { text-align: center; }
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
        Binding("pagedown", "scroll_hint(1)", show=False),
        Binding("pageup", "scroll_hint(-1)", show=False),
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
        self,
        game: Game,
        *,
        animate: bool = False,
        start: tuple[int, int] | None = None,
        logic: Logic | None = None,
    ) -> None:
        super().__init__()
        self.first_game, self.animated, self.logic = game, animate, logic
        self.board, self.status_line = Board(game.copy(), start), Static(id="status")
        self.hint = Static(id="hint", markup=False)  # shown until a cell is opened
        self.notes = VerticalScroll(self.hint, id="notes", can_focus=False)
        self.spreading: deque[tuple[int, int]] = deque()  # the cells left to animate, in order
        self.cells_a_frame = 1
        self.started: float | None = None
        self.seconds = 0
        self.wants_chances = False
        is_unopened = start and game.view[start] == Cell.HIDDEN
        self.message = "Start at the cursor" if is_unopened else ""  # shown until the next action

    def compose(self) -> ComposeResult:
        yield self.status_line
        yield Container(self.board, id="table")
        yield self.notes
        yield Footer()

    def on_mount(self) -> None:
        self.frames = self.set_interval(1 / _FRAMES_A_SECOND, self._next_frame, pause=True)
        self.set_interval(0.25, self._update_status)
        self.call_after_refresh(self.board.move_cursor, 0, 0)
        self._spread(0)

    def on_resize(self, event: events.Resize) -> None:
        self.board.fit(event.size.width, for_chances=self.board.chances is not None)
        # Hints get the lines that the board leaves free, so that it does not move when one shows.
        free = event.size.height - self.board.game.shape[0] - 4  # status, border and footer
        self.notes.styles.height = min(max(free, 3), 10)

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

    def action_scroll_hint(self, pages: int) -> None:
        self.notes.scroll_relative(y=pages * (self.notes.size.height - 1), animate=False)

    def action_reveal(self) -> None:
        before, cursor = self.board.game.view.copy(), self.board.cursor
        if before[cursor] != Cell.HIDDEN:
            self.action_chord()
            return
        changed = self._move(self._reveal)
        game = self.board.game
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
                if proof := cysweeper.explain(view, game.n_mines):
                    self.board.cursor, self.message = proof.cell, "This cell is safe"
                    if game.view[proof.cell] == Cell.FLAG:
                        self.message += ": the flag is wrong"
                    self._show_proof(proof)
                else:
                    advice = cysweeper.advise(view, game.n_mines)
                    risk = chance_text(1 - advice.candidates[0].safety)
                    self.board.cursor = advice.move
                    self.message = f"Best guess: {risk} chance of a mine"
                    self._show_hint(f"{advice} {other_guesses(advice)}")
                    self.board.marks = {candidate.cell: _USED for candidate in advice.candidates}
                self.board.move_cursor(0, 0)
        self._spread(len(self.spreading))

    def action_toggle_chances(self) -> None:
        self.wants_chances, self.message = not self.wants_chances, ""
        self._update_chances()
        if self.board.chances and self.board.cell_width == 2:
            self.message = "₂ is 20 to 29%, o is safe, ! is a mine"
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
        self._show_hint("")
        self.action_move(0, 0)
        self._update_chances()
        self._spread(0)

    def _move(self, move: Callable[[int, int], int]) -> int:
        changed, self.message = 0, ""
        before = cysweeper.view_of(self.board.game.view, keep_flags=False)
        with self._failure_as_message():
            if changed := move(*self.board.cursor):
                # Flags play no part in a hint, so it stays while the player places them.
                if self.board.game.view[self.board.cursor] not in (Cell.FLAG, Cell.HIDDEN):
                    self._show_hint("")
                if self.board.game.status == Status.LOST:
                    self._review_loss(before)
        self._update_chances()
        self._spread(len(self.spreading))
        return changed

    def _reveal(self, row: int, col: int) -> int:
        game = self.board.game
        if self.logic and game.layout is None:  # a `Game` lays mines only for the strongest logic
            layout = cysweeper.generate(
                *game.shape,
                game.n_mines,
                seed=game.seed,
                click=(row, col),
                first_click="no_guess",
                logic=self.logic,
            )
            self.board.game = Game.from_layout(layout, view=game.view)
        return self.board.game.reveal(row, col)

    def _review_loss(self, view: NDArray[np.uint8]) -> None:
        """Say whether the position before the losing move had a cell that logic proves safe."""
        if proof := cysweeper.explain(view, self.board.game.n_mines):
            self._show_proof(proof, f"No guess was needed: {proof.cell} could be proved safe. ")
        else:
            self._show_hint("No cell could be proved safe, so you had to guess.")

    def _show_proof(self, proof: Proof, opening: str = "") -> None:
        self._show_hint(opening + " ".join(str(proof).splitlines()))
        for step in proof.steps:
            for cells, look in ((step.numbers, _USED), (step.safe, _SAFE), (step.mines, _MINE)):
                self.board.marks |= dict.fromkeys(cells, look)

    def _show_hint(self, text: str) -> None:
        self.board.marks = {}
        self.hint.update(text)
        self.notes.scroll_home(animate=False)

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
                self.board.chances = Chances(self.board.game)
        self.board.fit(self.size.width, for_chances=self.board.chances is not None)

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
        counters = f"Mines [b]{game.n_mines - game.n_flags}[/]   Time [b]{self.seconds}[/]"
        self.status_line.update(f"{counters}   {self.board.cursor}   {self._news()}")

    def _news(self) -> str:
        board = self.board
        if board.mines is not None:
            won = board.game.status == Status.WON
            return "[b green]You won![/]" if won else "[b red]You hit a mine.[/]"
        if self.message:
            return f"[b]{escape(self.message)}[/]"
        if board.chances and board.game.view[board.cursor] > Cell.EIGHT:
            return f"{chance_text(board.chances.values[board.cursor])} chance of a mine here"
        if board.chances and len(interior := board.chances.values[board.chances.interior]):
            return f"{chance_text(interior[0])} chance of a mine away from the numbers"
        return "Animation on" if self.animated else "Arrows or mouse to move"
