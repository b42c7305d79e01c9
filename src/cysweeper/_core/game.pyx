"""One game, with the mines kept apart from what the player sees."""

import numpy as np

from cysweeper._core import pickles
from cysweeper.results import Status

cimport cython
cimport numpy as cnp
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.analysis.layouts cimport layer_for, raise_move_error
from cysweeper._core.base.block cimport Block, new_block, read_only_array
from cysweeper._core.base.checks cimport (
    Position, as_grid, as_pair, check_total_cells, read_position
)
from cysweeper._core.fill.changes cimport (
    Changes,
    changes_add,
    changes_copy,
    changes_free,
    changes_init,
    changes_move,
    changes_reserve,
    changes_to_array,
)
from cysweeper._core.rules.moves cimport (
    GameState, Progress, Rules, chord_move, flag_move, restart, resume, reveal_move
)
from cysweeper._core.rules.seeds cimport next_seed
from cysweeper._core.rules.setup cimport (
    Setup, check_any_click_fits, first_click_name, read_seed, read_setup
)

cnp.import_array()

cdef tuple STATUSES = tuple(Status)


@cython.final
cdef class Game:
    """Game(rows, cols, mines, *, seed=None, first_click='safe', cascade=True)
--

    A game of Minesweeper. Moves return how many cells they changed.

    The mines are laid at the first reveal, as `generate` would lay them with that click.
    With ``cascade=False`` a blank cell opens alone.

    >>> game = Game(9, 9, 10, seed=1, first_click="opening")
    >>> game.reveal(4, 4) >= 9
    True
    >>> game.view[4, 4] == Cell.BLANK and game.status == Status.PLAYING
    True
    """

    # Memory is allocated once and never moves, so threads that share a game can spoil its
    # state but nothing else. Only `last_move` is resized, and only in a critical section.
    cdef Rules rules
    cdef Progress progress
    cdef GameState state
    cdef Block view_memory, layout_memory
    cdef cnp.ndarray view_array
    cdef Py_ssize_t flags
    cdef bint has_seed
    cdef Changes last_move

    def __cinit__(self, rows, cols, mines, *, seed=None, first_click="safe", bint cascade=True):
        changes_init(&self.last_move)
        cdef Setup setup = read_setup(rows, cols, mines, first_click)
        check_any_click_fits(&setup)
        cdef uint64_t first_seed = read_seed(seed)
        cdef cnp.npy_intp[2] shape = [setup.rows, setup.cols]
        self.rules.setup, self.rules.cascade, self.rules.release_gil = setup, cascade, True
        self.rules.lay = layer_for(setup.first_click)
        self.view_memory, self.layout_memory = new_block(setup.cells, 1), new_block(setup.cells, 1)
        self.view_array = read_only_array(self.view_memory, 2, shape)
        self.state = GameState(
            &self.rules, self.view_memory.data, self.layout_memory.data, &self.progress
        )
        self.has_seed = True
        restart(self.state, first_seed)

    def __dealloc__(self):
        changes_free(&self.last_move)

    @staticmethod
    def from_layout(layout, *, cascade=True):
        """Start a game on a copy of the given mines.

        >>> Game.from_layout(np.array([[False, False, True]])).reveal(0, 0)
        2
        """
        layout = as_grid(layout, "layout", cnp.NPY_BOOL)
        check_total_cells(layout.shape[0], layout.shape[1])
        cdef cnp.ndarray mines = np.array(layout, np.uint8, order="C")  # each byte 0 or 1
        count = np.count_nonzero(mines)
        # The rule is for the random games that `reset` starts later.
        rule = "safe" if count < mines.size else "any"
        cdef Game game = Game(
            mines.shape[0], mines.shape[1], count, seed=0, first_click=rule, cascade=cascade
        )
        memcpy(game.state.layout, cnp.PyArray_DATA(mines), game.rules.setup.cells)
        game.progress.laid, game.has_seed = True, False
        return game

    def reveal(self, row, col):
        """Open a hidden cell, and all that it reaches if it is blank.

        >>> game = Game.from_layout(np.array([[False, True]]))
        >>> game.reveal(0, 1), game.status
        (1, <Status.LOST: 2>)
        """
        cdef Position at = self.position(row, col)
        cdef Changes move
        changes_init(&move)
        return self.finish(&move, reveal_move(self.state, at.row, at.col, &move))

    def reveal_many(self, cells):
        """Reveal (row, col) positions in order until the game ends. All are checked first.

        >>> game = Game.from_layout(np.array([[False, True, False]]))
        >>> game.reveal_many([(0, 0), (0, 2)]), game.status
        (2, <Status.WON: 1>)
        """
        cdef Block memory = self.positions(cells)
        cdef Position* at = <Position*>memory.data
        cdef Py_ssize_t i, changed, total = 0
        cdef Changes move
        changes_init(&move)
        for i in range(memory.size // <Py_ssize_t>sizeof(Position)):
            changed = reveal_move(self.state, at[i].row, at[i].col, &move)
            if changed < 0:
                return self.finish(&move, changed)
            total += changed
        return self.finish(&move, total)

    def chord(self, row, col):
        """If an open cell has as many flags round it as its number, open its other neighbours.

        >>> game = Game.from_layout(np.array([[True, False, False]]))
        >>> game.reveal(0, 1), game.flag(0, 0), game.chord(0, 1)
        (1, 1, 1)
        """
        cdef Position at = self.position(row, col)
        cdef Changes move
        changes_init(&move)
        return self.finish(&move, chord_move(self.state, at.row, at.col, &move))

    def flag(self, row, col, bint on=True):
        """Put a flag on a hidden cell, or take it off with ``on=False``.

        >>> game = Game(9, 9, 10)
        >>> game.flag(0, 0), game.reveal(0, 0), game.n_flags
        (1, 0, 1)
        """
        cdef Position at = self.position(row, col)
        cdef Py_ssize_t index = at.row * self.rules.setup.cols + at.col
        cdef Changes move
        changes_init(&move)
        if flag_move(self.state, index, on):
            self.flags += 1 if on else -1
            changes_add(&move, index, 1)
        return self.finish(&move, move.size)

    def reset(self, *, seed=None):
        """Start a new random game in the same view. With no seed, one follows from the last.

        >>> game = Game(9, 9, 10, seed=1)
        >>> game.reset(seed=2)
        >>> game.seed
        2
        """
        if seed is None and self.has_seed:
            restart(self.state, next_seed(self.progress.seed))
        else:
            restart(self.state, read_seed(seed))
        self.flags, self.has_seed = 0, True
        with cython.critical_section(self):
            changes_free(&self.last_move)

    def copy(self):
        """Return an independent game in the same state.

        >>> game = Game(9, 9, 10)
        >>> game.copy().flag(0, 0), game.n_flags
        (1, 0)
        """
        cdef Setup setup = self.rules.setup
        cdef Game twin = Game(setup.rows, setup.cols, 0, seed=0)
        twin.rules, twin.progress = self.rules, self.progress
        twin.flags, twin.has_seed = self.flags, self.has_seed
        memcpy(twin.state.view, self.state.view, setup.cells)
        if twin.progress.laid:
            memcpy(twin.state.layout, self.state.layout, setup.cells)
        self.copy_last_move(&twin.last_move)
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        cdef Setup setup = self.rules.setup
        changed = self.changed
        return _load, (
            pickles.VERSION,
            setup.rows,
            setup.cols,
            setup.mines,
            first_click_name(setup.first_click),
            self.rules.cascade,
            self.seed,
            self.state.view[:setup.cells],
            self.state.layout[:setup.cells] if self.progress.laid else None,
            (changed[:, 0] * setup.cols + changed[:, 1]).astype("<i8").tobytes(),
        )

    def __repr__(self):
        return "<Game {}x{} with {} mines, {}>".format(
            *self.shape, self.n_mines, self.status.name.lower()
        )

    @property
    def view(self):
        """What the player sees: a live, read-only uint8 array that never holds a hidden mine."""
        return self.view_array

    @property
    def changed(self):
        """The cells that the last move changed: a new (n, 2) intp array in row-major order."""
        cdef Changes move
        changes_init(&move)
        try:
            self.copy_last_move(&move)
            return changes_to_array(&move, self.rules.setup.cols)
        finally:
            changes_free(&move)

    @property
    def status(self):
        """A `Status`. A game is won when every safe cell is open and no mine was hit."""
        return STATUSES[self.progress.status]

    @property
    def layout(self):
        """A bool copy of the mines, or None until they are laid."""
        if not self.progress.laid:
            return None
        return np.frombuffer(self.layout_memory, bool).reshape(self.shape).copy()

    @property
    def shape(self):
        """The numbers of rows and columns."""
        return self.rules.setup.rows, self.rules.setup.cols

    @property
    def n_mines(self):
        """How many mines there are in all."""
        return self.rules.setup.mines

    @property
    def n_flags(self):
        """How many flags are set."""
        return self.flags

    @property
    def n_safe_left(self):
        """How many safe cells are not open yet."""
        return self.progress.safe_left

    @property
    def seed(self):
        """The seed that replays this game, or None after `from_layout`."""
        return self.progress.seed if self.has_seed else None

    cdef inline Position position(self, object row, object col) except *:
        cdef Position at
        read_position(row, col, self.rules.setup.rows, self.rules.setup.cols, &at)
        return at

    cdef Block positions(self, object cells):
        cdef list pairs = []
        if cnp.PyArray_Check(cells):
            if cnp.PyArray_ISBOOL(cells):
                raise TypeError("cells must be (row, col) pairs, not a mask: use np.argwhere")
            cells = cells.tolist()
        if not isinstance(cells, list) and not np.iterable(cells):
            raise TypeError(f"cells must be (row, col) pairs, not {type(cells).__name__}")
        for pair in cells:
            PyErr_CheckSignals()
            pairs.append(as_pair(pair, "each of cells"))
        cdef Block memory = new_block(len(pairs), sizeof(Position))
        cdef Py_ssize_t i
        for i in range(len(pairs)):
            row, col = <tuple>pairs[i]
            try:
                (<Position*>memory.data)[i] = self.position(row, col)
            except (TypeError, IndexError) as error:
                error.args = (f"cells[{i}]: {error}",)
                raise
        return memory

    cdef inline Py_ssize_t finish(self, Changes* move, Py_ssize_t changed) except -1:
        """Keep the log of a move, unless the move failed without changing anything."""
        if changed < 0 and not move.size:
            changes_free(move)
        else:
            with cython.critical_section(self):
                changes_move(&self.last_move, move)
        if changed < 0:
            raise_move_error(changed, &self.rules.setup)
        return changed

    cdef int copy_last_move(self, Changes* empty) except -1:
        with cython.critical_section(self):
            if not changes_copy(empty, &self.last_move):
                raise MemoryError("no memory for the changed cells")
        return 0


def _load(version, *state):
    """Pickles name this function, so it can never move."""
    return pickles.load(_restore, version, state)


def _restore(
    rows,
    cols,
    mines,
    first_click,
    cascade,
    seed,
    bytes view not None,
    bytes layout,
    bytes changed not None,
):
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef Py_ssize_t index, cells = setup.cells
    if len(view) != cells or (layout is not None and len(layout) != cells):
        raise ValueError(f"the view and the layout must have {cells} cells")
    if seed is None and layout is None:
        raise ValueError("a game needs a seed or a layout")
    cdef Game game = Game(
        setup.rows, setup.cols, mines, seed=seed, first_click=first_click, cascade=cascade
    )
    game.has_seed, game.progress.laid = seed is not None, layout is not None
    memcpy(game.state.view, <const uint8_t*>view, cells)
    memset(game.state.layout, 0, cells)
    if layout is not None:
        memcpy(game.state.layout, <const uint8_t*>layout, cells)
    game.flags = resume(game.state)
    if game.flags < 0 or game.progress.laid != (layout is not None):
        raise ValueError("the view, the layout and the number of mines do not agree")
    for index in np.frombuffer(changed, "<i8").tolist():
        if not 0 <= index < cells:
            raise ValueError(f"changed cell {index} is outside the board")
        if not changes_reserve(&game.last_move, 1):
            raise MemoryError("no memory for the changed cells")
        changes_add(&game.last_move, index, 1)
    return game
