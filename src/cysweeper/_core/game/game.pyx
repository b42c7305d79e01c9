"""One game, with the mines kept apart from what the player sees."""

import numpy as np

from cysweeper.results import Status

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.block cimport new_block, read_only_array
from cysweeper._core.base.checks cimport as_grid, read_position, unknown_cell
from cysweeper._core.base.threads cimport Worker, lone_worker
from cysweeper._core.codes cimport EXPLODED, KNOWN_MINE, KNOWN_SAFE, LAST_CODE, MINE
from cysweeper._core.fill.changes cimport (
    changes_add,
    changes_copy,
    changes_free,
    changes_init,
    changes_move,
    changes_reserve,
    changes_to_array,
)
from cysweeper._core.fill.click cimport uncovered
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.game.entries cimport (
    bytes_in, count_positions, positions_in, raise_search_error, read_positions
)
from cysweeper._core.game.safe_cells cimport adopt_view, find_safe_cells, free_finder
from cysweeper._core.layouts.generation cimport mine_layer_for, raise_move_error
from cysweeper._core.rules.moves cimport (
    chord_move,
    copy_game,
    copy_layout,
    flag_move,
    grid_of,
    restart,
    resume,
    reveal_move,
    rule_after_layout,
)
from cysweeper._core.rules.seeds cimport next_seed
from cysweeper._core.rules.setup cimport as_layout, check_any_click_fits, read_seed, read_setup

cnp.import_array()

include "stored.pxi"

cdef tuple STATUSES = tuple(Status)


@cython.final
cdef class Game:
    """Game(rows, cols, mines, *, seed=None, first_click='safe', cascade=True)
--

    A game of Minesweeper. Moves return how many cells they changed.

    The mines are laid at the first reveal, as `generate` would lay them with that click.

    Parameters
    ----------
    rows, cols, mines : int
        The size of the board, and the number of mines on it.
    seed : int, optional
        From 0 to 2**64 - 1. By default one is taken from the system.
    first_click : {"safe", "any", "opening", "no_guess"}
        Which cells the first reveal keeps free of mines, as in `generate`.
    cascade : bool
        If false, a blank cell opens alone.

    Raises
    ------
    ValueError
        If a size or the seed is out of range, or some first click leaves no room for the mines.

    Examples
    --------
    >>> game = Game(9, 9, 10, seed=1, first_click="opening")
    >>> game.reveal(4, 4) >= 9
    True
    >>> game.view[4, 4] == Cell.BLANK and game.status == Status.PLAYING
    True
    """

    def __cinit__(self, rows, cols, mines, *, seed=None, first_click="safe", bint cascade=True):
        changes_init(&self.last_move)
        cdef Setup setup = read_setup(rows, cols, mines, first_click)
        check_any_click_fits(&setup)
        cdef uint64_t first_seed = read_seed(seed)
        self.rules.setup, self.rules.cascade, self.rules.release_gil = setup, cascade, True
        self.rules.lay = mine_layer_for(setup.first_click)
        self.view_memory, self.layout_memory = new_block(setup.cells, 1), new_block(setup.cells, 1)
        self.state = GameState(
            &self.rules, self.view_memory.data, self.layout_memory.data, &self.progress
        )
        self.has_seed = True
        restart(self.state, first_seed)

    def __dealloc__(self):
        changes_free(&self.last_move)

    @staticmethod
    def from_layout(layout, *, bint cascade=True, view=None):
        """Start a game on a copy of the given mines. With a view, resume one in progress.

        Parameters
        ----------
        layout : 2-D bool array
        cascade : bool
            If false, a blank cell opens alone.
        view : 2-D uint8 array, optional
            What the player sees already. It is copied unchanged: its blank cells open no others.

        Returns
        -------
        Game
            Its `seed` is None.

        Raises
        ------
        TypeError
            If an array has the wrong dtype.
        ValueError
            If the view has another shape, or an open cell that the layout would not show.

        Examples
        --------
        >>> layout = np.array([[False, False, False, False, True]])
        >>> Game.from_layout(layout).reveal(0, 0)
        4
        >>> Game.from_layout(layout, view=encode(["BEEEE"])).n_safe_left
        3
        """
        cdef cnp.ndarray given = as_layout(layout)
        cdef Game game = Game(given.shape[0], given.shape[1], 0, seed=0, cascade=cascade)
        cdef Setup* setup = &game.rules.setup
        setup.mines = copy_layout(game.state.layout, bytes_in(given), setup.cells)
        setup.first_click = rule_after_layout(setup.mines, setup.cells)
        restart(game.state, 0)
        game.progress.laid, game.has_seed = True, False
        if view is not None:
            game.resume_at(view)
        return game

    def reveal(self, row, col):
        """Open a hidden cell. If it is blank, its neighbours open too, and so on.

        Parameters
        ----------
        row, col : int

        Returns
        -------
        int
            How many cells changed.

        Raises
        ------
        IndexError
            If the position is outside the board.
        BudgetError
            If ``first_click="no_guess"`` finds no layout. The game stays as it was.

        Examples
        --------
        >>> game = Game.from_layout(np.array([[False, True]]))
        >>> game.reveal(0, 1), game.status
        (1, <Status.LOST: 2>)
        """
        cdef Position at = self.position(row, col)
        cdef Changes move
        changes_init(&move)
        return self.record_move(&move, reveal_move(self.state, at.row, at.col, &move))

    def reveal_many(self, cells):
        """Reveal (row, col) positions in order until the game ends. All are checked first.

        Parameters
        ----------
        cells : iterable of (row, col), or (n, 2) integer array

        Returns
        -------
        int
            How many cells changed.

        Raises
        ------
        IndexError
            If a position is outside the board. No cell changes then.

        Examples
        --------
        >>> game = Game.from_layout(np.array([[False, True, False]]))
        >>> game.reveal_many([(0, 0), (0, 2)]), game.status
        (2, <Status.WON: 1>)
        """
        cdef Block positions = self.positions(cells)
        cdef const Position* at = positions_in(positions)
        cdef Py_ssize_t i, changed, total = 0
        cdef Changes move
        changes_init(&move)
        for i in range(count_positions(positions)):
            changed = reveal_move(self.state, at[i].row, at[i].col, &move)
            if changed < 0:
                return self.record_move(&move, changed)
            total += changed
        return self.record_move(&move, total)

    def reveal_safe(self):
        """Open every cell that can be proved safe, and repeat until a win or a forced guess.

        The proofs use the number of mines, and do not trust flags. A flagged cell is never opened.
        Before the first click this does nothing.

        Returns
        -------
        int
            How many cells changed.

        Raises
        ------
        BudgetError
            If a position on the way is too hard to count. The game stays as it was.

        Examples
        --------
        >>> game = Game(16, 30, 99, seed=1, first_click="no_guess")
        >>> game.reveal(8, 15) + game.reveal_safe(), game.status
        (381, <Status.WON: 1>)
        """
        cdef Block view = new_block(self.rules.setup.cells, 1)
        cdef Worker worker = lone_worker()
        with nogil:
            opened = find_safe_cells(self.state, view.data, &worker)
            free_finder(worker.scratch)
        if opened < 0:
            raise_search_error(opened)
        cdef Changes move
        changes_init(&move)
        if opened:
            bits = np.packbits(np.asarray(view) != self.view.ravel(), bitorder="little")
            log_bits(&move, &self.rules.setup, bytes_in(bits))
        adopt_view(self.state, view.data, opened)
        return self.record_move(&move, opened)

    def chord(self, row, col):
        """If an open cell has as many flags around it as its number, open its other neighbours.

        Parameters
        ----------
        row, col : int

        Returns
        -------
        int
            How many cells changed.

        Raises
        ------
        IndexError
            If the position is outside the board.

        Examples
        --------
        >>> game = Game.from_layout(np.array([[True, False, False]]))
        >>> game.reveal(0, 1), game.flag(0, 0), game.chord(0, 1)
        (1, 1, 1)
        """
        cdef Position at = self.position(row, col)
        cdef Changes move
        changes_init(&move)
        return self.record_move(&move, chord_move(self.state, at.row, at.col, &move))

    def flag(self, row, col, bint on=True):
        """Put a flag on a hidden cell, or take it off with ``on=False``.

        Parameters
        ----------
        row, col : int
        on : bool

        Returns
        -------
        int
            1 if the cell changed, or 0.

        Raises
        ------
        IndexError
            If the position is outside the board.

        Examples
        --------
        >>> game = Game(9, 9, 10)
        >>> game.flag(0, 0), game.reveal(0, 0), game.n_flags
        (1, 0, 1)
        """
        cdef Position at = self.position(row, col)
        return self.set_flags(&at, 1, on)

    def flag_many(self, cells, bint on=True):
        """Put flags on hidden cells, or take them off with ``on=False``. All are checked first.

        Parameters
        ----------
        cells : iterable of (row, col), or (n, 2) integer array
        on : bool

        Returns
        -------
        int
            How many cells changed.

        Raises
        ------
        IndexError
            If a position is outside the board. No cell changes then.

        Examples
        --------
        >>> game = Game(9, 9, 10)
        >>> game.flag_many([(0, 0), (0, 1), (0, 0)]), game.n_flags
        (2, 2)
        """
        cdef Block positions = self.positions(cells)
        return self.set_flags(positions_in(positions), count_positions(positions), on)

    def reset(self, *, seed=None):
        """Start a new random game. With no seed, the new seed is derived from the last one.

        Arrays from `view` stay valid, and show the new game.

        Parameters
        ----------
        seed : int, optional
            From 0 to 2**64 - 1. After `from_layout`, the default is one from the system.

        Raises
        ------
        ValueError
            If the seed is out of range.

        Examples
        --------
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

        Examples
        --------
        >>> game = Game(9, 9, 10)
        >>> game.copy().flag(0, 0), game.n_flags
        (1, 0)
        """
        cdef Game twin = game_from_state(self.state, self.has_seed)
        twin.flags = self.flags
        self.copy_last_move(&twin.last_move)
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        return stored_form(self)

    def __repr__(self):
        return "<Game {}x{} with {} mines, {}>".format(
            *self.shape, self.n_mines, self.status.name.lower()
        )

    def __str__(self):
        return str(self.picture())

    def _repr_mimebundle_(self, **kwargs):
        return self.picture()._repr_mimebundle_(**kwargs)

    @property
    def view(self):
        """What the player sees: a live, read-only uint8 array that never holds a hidden mine."""
        cdef cnp.npy_intp[2] shape = [self.rules.setup.rows, self.rules.setup.cols]
        return read_only_array(self.view_memory, 2, shape)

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

    cdef inline Block positions(self, object cells):
        return read_positions(cells, self.rules.setup.rows, self.rules.setup.cols)

    cdef object picture(self):
        from cysweeper._boards.pictures import render  # late, to keep `import cysweeper` quick
        return render(self.view)

    cdef inline Py_ssize_t set_flags(self, const Position* at, Py_ssize_t n, bint on) except -1:
        cdef Py_ssize_t i, index
        cdef Changes move
        changes_init(&move)
        if not changes_reserve(&move, n):
            raise MemoryError("no memory for the changed cells")
        for i in range(n):
            index = at[i].row * self.rules.setup.cols + at[i].col
            if flag_move(self.state, index, on):
                changes_add(&move, index, 1)
        self.flags += move.size if on else -move.size
        return self.record_move(&move, move.size)

    cdef int resume_at(self, object view) except -1:
        view = np.ascontiguousarray(as_grid(view, "view", cnp.NPY_UINT8))
        if view.shape != self.shape:
            raise ValueError(f"view must have the layout's shape {self.shape}, not {view.shape}")
        memcpy(self.state.view, bytes_in(view), self.rules.setup.cells)
        with nogil:
            resumed = resume(self.state)
        if resumed.fault >= 0:
            raise disagreement(self.state, resumed.fault)
        self.flags = resumed.flags
        return 0

    cdef inline Py_ssize_t record_move(self, Changes* move, Py_ssize_t changed) except -1:
        """Keep a move's log unless it failed without changing anything. Raise if it failed."""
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


cdef Game game_from_state(GameState source, bint has_seed):
    cdef Game game = Game(source.rules.setup.rows, source.rules.setup.cols, 0, seed=0)
    game.rules, game.has_seed = source.rules[0], has_seed
    game.rules.release_gil = True
    copy_game(game.state, source)
    return game


cdef object disagreement(GameState state, Py_ssize_t index):
    cdef Grid grid = grid_of(state)
    cdef Py_ssize_t row = index // grid.cols, col = index % grid.cols
    cdef uint8_t shown = state.view[index], actual = uncovered(&grid, row, col)
    if shown > LAST_CODE:
        return unknown_cell("view", row, col, shown)
    if shown == MINE or shown > EXPLODED:
        name = {MINE: "MINE", KNOWN_MINE: "KNOWN_MINE", KNOWN_SAFE: "KNOWN_SAFE"}[shown]
        return ValueError(f"view has {name} at row {row}, col {col}, which a game never shows")
    return ValueError(
        f"view has {'EXPLODED' if shown == EXPLODED else shown} at row {row}, col {col}, "
        f"where the layout has {'a mine' if actual == EXPLODED else f'the number {actual}'}"
    )
