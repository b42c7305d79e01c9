"""One game, with the mines kept apart from what the player sees."""

import numpy as np

from cysweeper._records.moves import Move
from cysweeper.results import Status

cimport cython
cimport numpy as cnp

from cysweeper._core.fill.click cimport uncovered
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.game.safe_cells cimport safe_cells_in_order
from cysweeper._core.layouts.generation cimport mine_layer_for, raise_move_error
from cysweeper._core.rules.seeds cimport next_seed

cnp.import_array()

include "redrawing.pxi"
include "stored.pxi"

cdef tuple STATUSES = tuple(Status)
cdef object new_tuple = tuple.__new__  # several times as fast as a named tuple's own constructor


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
        changes_init(&self.history.log)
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
        changes_free(&self.history.log)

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
        return self.move_once(REVEAL, row, col)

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
        return self.move_at_each(REVEAL, read_cells(self, cells))

    def reveal_safe(self):
        """Open every cell that can be proved safe, and repeat until a win or a forced guess.

        The proofs use the number of mines, and do not trust flags. A flagged cell is never opened.
        Before the first click this does nothing. `moves` gains a reveal for each click, in an order
        in which each was proved safe.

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
        return self.move_at_each(REVEAL, safe_cells_in_order(self.state))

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
        return self.move_once(CHORD, row, col)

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
        return self.move_once(PUT_FLAG if on else LIFT_FLAG, row, col)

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
        return self.move_at_each(PUT_FLAG if on else LIFT_FLAG, read_cells(self, cells))

    def play(self, moves):
        """Make some moves in order, such as another game's `moves`. All are checked first.

        Parameters
        ----------
        moves : iterable of (action, row, col)
            The action is "reveal", "chord", "flag" or "unflag".

        Returns
        -------
        int
            How many cells differ from what they were before the call.

        Raises
        ------
        IndexError, ValueError
            If a position is outside the board, or an action is unknown. No cell changes then.

        Examples
        --------
        >>> game, again = Game(9, 9, 10, seed=1), Game(9, 9, 10, seed=1)
        >>> game.play([("flag", 0, 0), ("reveal", 4, 4)]) == again.play(game.moves)
        True
        """
        cdef bytearray actions = bytearray()
        positions = read_moves(moves, self.rules.setup.rows, self.rules.setup.cols, actions)
        return self.make_moves(positions, actions, 1)

    def undo(self, n=1):
        """Take back the last moves, a losing one too. `changed` then lists the restored cells.

        Undoing the reveal that laid the mines takes them up again.

        Parameters
        ----------
        n : int
            How many of `moves` to take back.

        Raises
        ------
        ValueError
            If there are not that many. No cell changes then.

        Examples
        --------
        >>> game = Game.from_layout(np.array([[False, True]]))
        >>> game.reveal(0, 1), game.undo(), game.status, game.changed.tolist()
        (1, None, <Status.PLAYING: 0>, [[0, 1]])
        """
        cdef Py_ssize_t start, count = as_count(n, "n", 0)
        cdef History* history = &self.history
        with cython.critical_section(self):
            start = start_of_last_moves(history, count)
            if start >= 0:
                self.restore(entries_of(&history.log, start, history.standing))
                history.log.size = history.standing
                history.standing = history.last_call = start
        if start < 0:
            raise ValueError(f"n is {show(n)}, but the game has {len(self.move_codes())} to undo")

    def redraw(self, *, safe=(), mines=(), seed=None):
        """Lay the hidden mines afresh, uniformly among the layouts that fit the view.

        The view and the moves stay, and the game's `seed` becomes None. After the end of the game
        this does nothing.

        Parameters
        ----------
        safe, mines : iterable of (row, col), or (n, 2) integer array
            Cells that must be safe, and cells that must be mines.
        seed : int, optional
            As for `sample`.

        Raises
        ------
        ContradictionError
            If no such layout fits. The game stays as it was, as it does after a `BudgetError`.
        ValueError
            If no cell is open yet.

        Examples
        --------
        >>> game = Game.from_layout(np.array([[True, False, False]]))
        >>> game.reveal(0, 1), game.redraw(safe=[(0, 0)]), game.layout.tolist()
        (1, None, [[False, False, True]])
        """
        safe, mines, seed = read_cells(self, safe), read_cells(self, mines), read_seed(seed)
        if self.progress.status != PLAYING:
            return
        if not is_under_way(self.state):
            raise ValueError("there is nothing to redraw before the first reveal")
        layout = layout_that_fits(self, safe, mines, seed)
        memcpy(self.state.layout, bytes_in(layout), self.rules.setup.cells)
        self.redrawn = True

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
        self.flags, self.has_seed, self.redrawn = 0, True, False
        with cython.critical_section(self):
            changes_free(&self.history.log)
            self.history.standing = self.history.last_call = 0

    def copy(self):
        """Return an independent game in the same state, with the same moves.

        Examples
        --------
        >>> game = Game(9, 9, 10)
        >>> game.copy().flag(0, 0), game.n_flags
        (1, 0)
        """
        cdef Game twin = game_from_state(self.state, self.has_seed, self.redrawn)
        twin.flags = self.flags
        with cython.critical_section(self):
            if not changes_copy(&twin.history.log, &self.history.log):
                raise MemoryError("no memory for the moves")
            twin.history.standing = self.history.standing
            twin.history.last_call = self.history.last_call
        return twin

    def _rewound(self):
        """A copy from before the moves, but on the present mines, and whether its first reveal was
        protected from them.
        """
        cdef Game twin = self.copy()
        cdef bint laid = twin.progress.laid
        twin.undo(len(twin.move_codes()))
        protected = laid and not twin.progress.laid and twin.rules.setup.first_click != ANY
        twin.progress.laid = laid
        return twin, protected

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
        """The cells that the last call changed: a new (n, 2) intp array in row-major order."""
        cdef Changes move
        changes_init(&move)
        try:
            self.log_last_call(&move)
            return changes_to_array(&move, self.rules.setup.cols)
        finally:
            changes_free(&move)

    @property
    def moves(self):
        """A tuple with a `Move` for each click that changed something, in order."""
        cdef tuple names = action_names()
        cdef uint64_t code, cols = self.rules.setup.cols
        cdef list moves = []
        for code in self.move_codes().tolist():
            fields = names[code & 3], (code >> 2) // cols, (code >> 2) % cols
            moves.append(new_tuple(Move, fields))
        return tuple(moves)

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
        """The seed that replays this game, or None after `from_layout` or `redraw`."""
        return self.progress.seed if self.has_seed and not self.redrawn else None

    cdef object picture(self):
        from cysweeper._boards.pictures import render  # late, to keep `import cysweeper` quick
        return render(self.view)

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

    cdef inline Py_ssize_t move_once(self, int action, object row, object col) except -1:
        cdef Position at
        read_position(row, col, self.rules.setup.rows, self.rules.setup.cols, &at)
        cdef Changes made
        changes_init(&made)
        return self.record(&made, make_move(self.state, action, at, &made, &self.flags))

    cdef Py_ssize_t move_at_each(self, uint8_t action, Block positions) except -1:
        return self.make_moves(positions, &action, 0)

    cdef Py_ssize_t make_moves(
        self, Block positions, const uint8_t* actions, Py_ssize_t step
    ) except -1:
        cdef const Position* at = positions_in(positions)
        cdef Py_ssize_t i, changed, total = 0
        cdef bint lifted = False
        cdef Changes made, cells
        changes_init(&made)
        for i in range(count_positions(positions)):
            changed = make_move(self.state, actions[i * step], at[i], &made, &self.flags)
            if changed < 0:
                return self.record(&made, changed)
            total, lifted = total + changed, lifted or actions[i * step] == LIFT_FLAG
        if lifted and step:  # Only then can a cell have changed twice.
            changes_init(&cells)
            had_memory = log_changed_cells(entries_of(&made, 0, made.size), &cells)
            total = put_in_order(changes_spans(&cells), cells.size) if had_memory else NO_MEMORY
            changes_free(&cells)
        return self.record(&made, total)

    cdef inline Py_ssize_t record(self, Changes* made, Py_ssize_t changed) except -1:
        """Add a call's moves to the history. If that or the call failed, take them back."""
        with cython.critical_section(self):
            if changed >= 0 and add_moves(&self.history, made):
                return changed
        self.restore(entries_of(made, 0, made.size))
        changes_free(made)
        return raise_move_error(changed, &self.rules.setup)

    cdef void restore(self, Entries entries) noexcept:
        take_back(self.state, entries, &self.flags)
        if entries.size and self.has_seed and not is_under_way(self.state):
            self.progress.laid = self.redrawn = False

    cdef int log_last_call(self, Changes* empty) except -1:
        cdef Changes* log = &self.history.log
        with cython.critical_section(self):
            if not log_changed_cells(entries_of(log, self.history.last_call, log.size), empty):
                raise MemoryError("no memory for the changed cells")
        return 0

    cdef object move_codes(self):
        cdef Py_ssize_t i, n = 0
        with cython.critical_section(self):
            entries = entries_of(&self.history.log, 0, self.history.standing)
            codes = new_block(entries.size, sizeof(uint64_t))
            for i in range(entries.size):
                if entries.first[i].start == MARKER:
                    (<uint64_t*>codes.data)[n], n = entries.first[i].cells, n + 1
        return np.frombuffer(codes, np.int64, n)


cdef Game game_from_state(GameState source, bint has_seed, bint redrawn):
    cdef Game game = Game(source.rules.setup.rows, source.rules.setup.cols, 0, seed=0)
    game.rules, game.has_seed, game.redrawn = source.rules[0], has_seed, redrawn
    game.rules.release_gil = True
    copy_game(game.state, source)
    return game


cdef inline Block read_cells(Game game, object cells):
    return read_positions(cells, game.rules.setup.rows, game.rules.setup.cols)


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
