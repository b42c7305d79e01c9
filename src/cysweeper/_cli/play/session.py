"""The games of one sitting, with their hints, chances and reviews. Any method may be slow."""

import contextlib
from collections.abc import Iterator

import numpy as np

import cysweeper
from cysweeper import BudgetError, Cell, ContradictionError, Game, Proof, Status, decode, reference
from cysweeper._boards.pictures.looks import LOOKS, PROVED_SAFE, Look, cell_looks, chance_text
from cysweeper._cli.solve import other_guesses
from cysweeper.results import Logic

Place = tuple[int, int]

_SAFE, _MINE = LOOKS[PROVED_SAFE], LOOKS[-1]  # the looks of the chances 0 and 1
_USED = _SAFE._replace(paper=(255, 215, 95))  # a number that a proof uses, or a candidate guess


class Chances:
    """Each cell's chance of a mine."""

    def __init__(self, game: Game) -> None:
        view = cysweeper.view_of(game.view, keep_flags=False)
        self.values = cysweeper.probabilities(view, game.n_mines)
        self.looks = cell_looks(np.full(game.shape, Cell.HIDDEN), self.values)
        # Cells that touch no number share one chance. Writing it on each would hide the rest.
        self.interior = view == Cell.HIDDEN
        self.interior[*cysweeper.constraints(view).cells.T] = False
        self.written = ~self.interior | np.isin(self.values, (0, 1))


class Session:
    """`Game` keeps the rules. This passes moves on to it, and holds all that the screen shows."""

    game: Game
    spread: list[Place]  # an opening that is yet to be animated, in order
    _unopened: Game | None  # see `_lay_mines`

    def __init__(
        self,
        game: Game,
        *,
        start: Place | None = None,
        logic: Logic | None = None,
        fair: bool = False,
        animated: bool = False,
    ) -> None:
        self.first_game, self.logic, self.fair, self.animated = game, logic, fair, animated
        self.start = start or (game.shape[0] // 2, game.shape[1] // 2)
        self.wants_chances = False
        self._begin()
        if start and game.view[start] == Cell.HIDDEN:
            self.message = "Start at the cursor"

    def new_game(self) -> None:
        if self.first_game.seed is not None:  # a board from a file starts again as it was
            self.first_game.reset()
        self._begin()

    def reveal(self, cell: Place) -> None:
        if self.game.view[cell] != Cell.HIDDEN:
            self.chord(cell)
            return
        before = self.game.view.copy()
        with self._opening():
            if self.logic and self.game.layout is None:
                self._lay_mines(cell, self.logic)
            else:
                self._spare_a_forced_guess([cell])
                self.game.reveal(*cell)
            if self.animated and (mines := self.game.layout) is not None:
                order = reference.reveal_order(decode(np.where(mines, Cell.MINE, before)), cell)
                self.spread = order if self.game.view[cell] == Cell.BLANK else []

    def chord(self, cell: Place) -> None:
        with self._opening():
            if self.fair and (trial := self.game.copy()).chord(*cell):
                near = [(row, col) for row, col in trial.changed.tolist()]
                self._spare_a_forced_guess([it for it in near if _are_neighbours(it, cell)])
            self.game.chord(*cell)

    def flag(self, cell: Place) -> None:
        """Flags change no hint and no chance, so both stay while the player places them."""
        self.game.flag(*cell, self.game.view[cell] != Cell.FLAG)

    def undo(self) -> None:
        if moves := self.game.moves:
            self.game.undo()
            self.cursor = moves[-1].row, moves[-1].col
        elif self._unopened:
            self.game, self._unopened = self._unopened, None
        else:
            self.message = "There is no move to undo"
            return
        self._tell("")
        self._update_chances()

    def hint(self) -> None:
        if not self._can_be_solved():
            return
        game = self.game
        with self._failure_as_note():
            if proof := cysweeper.explain(game.view, game.n_mines):
                self.cursor, self.message = proof.cell, "This cell is safe"
                self._tell(str(proof), _marks(proof))
                if game.view[proof.cell] == Cell.FLAG:
                    self.message += ": the flag is wrong"
            else:
                advice = cysweeper.advise(game.view, game.n_mines)
                risk = chance_text(1 - advice.candidates[0].safety)
                self.cursor, self.message = advice.move, f"Best guess: {risk} chance of a mine"
                marks = {candidate.cell: _USED for candidate in advice.candidates}
                self._tell(f"{advice} {other_guesses(advice)}", marks)
                if game.view[advice.move] == Cell.FLAG:
                    self.message = f"Best guess ({risk} risk): the flag may be wrong"

    def toggle_chances(self) -> None:
        self.wants_chances = not self.wants_chances
        self._update_chances()

    def toggle_animation(self) -> None:
        self.animated = not self.animated

    def _begin(self) -> None:
        self.game, self.cursor = self.first_game.copy(), self.start
        self.message = ""  # for the top line, until the next key
        self.spread, self._unopened = [], None
        self._tell("")
        self._update_chances()

    def _tell(self, note: str, marks: dict[Place, Look] | None = None) -> None:
        """The text below the board, and the cells that it speaks of."""
        self.note, self.marks = " ".join(note.splitlines()), marks or {}

    @contextlib.contextmanager
    def _opening(self) -> Iterator[None]:
        """Surrounds a move that may open cells."""
        before = self.game.n_safe_left, self.game.status
        with self._failure_as_note():
            yield
        if (self.game.n_safe_left, self.game.status) != before:
            self._tell("")
            self._update_chances()
            if self.game.status != Status.PLAYING:
                self._review()

    def _lay_mines(self, cell: Place, logic: Logic) -> None:
        """A `Game` lays mines only for the strongest logic, so another takes its place."""
        game, (rows, cols) = self.game, self.game.shape
        layout = cysweeper.generate(
            rows,
            cols,
            game.n_mines,
            seed=game.seed,
            click=cell,
            first_click="no_guess",
            logic=logic,
        )
        self.game = opened_at(Game.from_layout(layout, view=game.view), cell)
        self._unopened = game

    def _spare_a_forced_guess(self, cells: list[Place]) -> None:
        """In a fair game, move the mines off the cells, unless a safe cell could be proved."""
        game = self.game
        if not self.fair or game.status != Status.PLAYING or (layout := game.layout) is None:
            return
        if any(layout[cell] for cell in cells):
            try:
                proved = cysweeper.deduce(game.view, game.n_mines)
                if not len(proved.safe) and not len(proved.wrong_flags):
                    game.redraw(safe=cells, seed=self.first_game.seed)
                    self.message = "You had to guess, so the mine was moved"
            except (BudgetError, ContradictionError):
                pass  # It is certain to be a mine, or no other layout was found, so it stays.

    def _review(self) -> None:
        with self._failure_as_note():
            review = cysweeper.review(self.game)
            # A proof from earlier in the game would mark cells that have been opened since.
            is_last = review.verdicts and review.verdicts[-1].kind in ("needless_guess", "blunder")
            self._tell(str(review), _marks(review.proof) if review.proof and is_last else None)

    @contextlib.contextmanager
    def _failure_as_note(self) -> Iterator[None]:
        """The solver may give up, on a position or on a no-guess layout. The game goes on."""
        try:
            yield
        except BudgetError as error:
            self.message, self.wants_chances = "That took too much work", False
            self._tell(str(error))

    def _can_be_solved(self) -> bool:
        if self.game.layout is None:
            self.message = "The first click is safe anywhere"
            return False
        return self.game.status == Status.PLAYING

    def _update_chances(self) -> None:
        self.chances: Chances | None = None
        if self.wants_chances and self._can_be_solved():
            with self._failure_as_note():
                self.chances = Chances(self.game)


def opened_at(game: Game, start: Place) -> Game:
    """The game after its start is opened. That is no move, or a review would call it a guess."""
    game.reveal(*start)
    assert game.layout is not None
    return Game.from_layout(game.layout, view=game.view)


def _are_neighbours(one: Place, other: Place) -> bool:
    return abs(one[0] - other[0]) <= 1 and abs(one[1] - other[1]) <= 1


def _marks(proof: Proof) -> dict[Place, Look]:
    return {
        cell: look
        for step in proof.steps
        for cells, look in ((step.numbers, _USED), (step.safe, _SAFE), (step.mines, _MINE))
        for cell in cells
    }
