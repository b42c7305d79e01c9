"""Many games of one size, stepped together without the GIL."""

import numpy as np

from cysweeper._core.batch import arguments
from cysweeper.results import BudgetError

cimport cython
cimport numpy as cnp

from cysweeper._core.base.checks cimport as_count, as_index, check_total_cells, show
from cysweeper._core.base.gil cimport MANY_CELLS
from cysweeper._core.base.entries cimport (
    ANY_LENGTH, bytes_in, indices_in, raise_search_error, read_indices, read_mask
)
from cysweeper._core.game.game cimport game_from_state
from cysweeper._core.game.safe_cells cimport free_finder
from cysweeper._core.layouts.generation cimport mine_layer_for, raise_move_error
from cysweeper._core.rules.moves cimport PLAYING, Progress, Rules, count_opened, is_under_way

cnp.import_array()

include "stored.pxi"

cdef enum:
    GAME_OVERHEAD = 256  # a game's fixed cost, in cells
    CELLS_PER_THREAD = 1 << 21  # with less work, starting a thread costs more than it saves
    CELLS_AT_ONCE = 1 << 19  # how much work a thread takes at a time
    CELLS_SOLVED_AT_ONCE = 1 << 14  # the same for the solver, whose cells cost far more


@cython.final
cdef class Batch:
    """Batch(n, rows, cols, mines, *, seed=None, first_click='safe', cascade=True, threads=1)
--

    `n` games that move together. Each has a numbered slot, and plays exactly as a `Game` would.

    Parameters
    ----------
    n : int
        How many games there are. It may be 0.
    rows, cols, mines, first_click, cascade
        As for `Game`.
    seed : int, optional
        From 0 to 2**64 - 1. The slots' seeds follow from it.
    threads : int
        The most threads that a call uses. It never changes a result.

    Raises
    ------
    ValueError
        If a size or the seed is out of range, or some first click leaves no room for the mines.

    Examples
    --------
    >>> batch = Batch(3, 9, 9, 10, seed=1)
    >>> (batch.step([0, 40, -1]) > 0).tolist()
    [True, True, False]
    >>> batch.reset(batch.status != Status.PLAYING)
    """

    def __cinit__(
        self, n, rows, cols, mines, *, seed=None, first_click="safe", bint cascade=True, threads=1
    ):
        cdef Setup setup = read_setup(rows, cols, mines, first_click)
        check_any_click_fits(&setup)
        cdef Py_ssize_t i, count = as_count(n, "n", 0)
        self.threads = as_count(threads, "threads", 1)
        cdef uint64_t batch_seed = read_seed(seed)
        cdef Rules* rules = &self.slots.rules
        rules.setup, rules.cascade, rules.release_gil = setup, cascade, False
        rules.lay = mine_layer_for(setup.first_click)
        self.slots.has_settings = True
        self.allocate(count)
        for i in range(count):
            self.slots.own_totals[i] = setup.mines
        cdef Reset job = Reset(&self.slots, NULL, NULL, NULL, &batch_seed, NULL, NULL)
        self.run(reset_slots, &job)

    @staticmethod
    def from_layouts(layouts, *, cascade=True, threads=1):
        """Start a game on a copy of each layout. Their totals may differ.

        Parameters
        ----------
        layouts : (n, rows, cols) bool array, or a list of layouts
        cascade, threads
            As for `Batch`.

        Returns
        -------
        Batch
            Each slot plays and resets as `Game.from_layout` of its layout would.

        Raises
        ------
        TypeError
            If the dtype is not bool.
        ValueError
            If the layouts are empty, or not all of one shape.

        Examples
        --------
        >>> batch = Batch.from_layouts(np.array([[[0, 0, 1]], [[1, 0, 1]]], bool))
        >>> batch.n_mines.tolist(), batch.step([0, 0]).tolist(), batch.status.tolist()
        ([1, 2], [2, 1], [1, 2])
        """
        n, rows, cols = arguments.shape_of_layouts(layouts)
        cdef Batch batch = Batch(n, rows, cols, 0, cascade=cascade, threads=threads)
        batch.slots.has_settings = False
        batch.reset(layouts=layouts)
        return batch

    def step(self, actions):
        """Reveal one cell in each game. A finished game stays as it ended.

        Parameters
        ----------
        actions : (n,) integers
            Each is ``row * cols + col``, or -1 to pass.

        Returns
        -------
        ndarray
            ``(n,)`` intp: how many cells changed in each game.

        Raises
        ------
        IndexError
            If an action is outside the board. No slot changes then.
        BudgetError
            If ``first_click="no_guess"`` finds no layout for a slot. No slot changes then.

        Examples
        --------
        >>> Batch(2, 2, 2, 0).step([3, -1]).tolist()
        [4, 0]
        """
        cdef Py_ssize_t cells = self.slots.rules.setup.cells
        cdef cnp.ndarray moves = read_indices(actions, "actions", self.n, -1, cells)
        self.step_checked(indices_in(moves))
        return moves

    def reveal_safe(self, mask=None):
        """In each game, open every cell that can be proved safe, as `Game.reveal_safe` does.

        Parameters
        ----------
        mask : (n,) bool, optional
            The slots to play in. By default, all.

        Returns
        -------
        ndarray
            ``(n,)`` intp: how many cells changed in each game.

        Raises
        ------
        BudgetError
            If a position on the way is too hard to count. No slot changes then.

        Examples
        --------
        >>> batch = Batch(2, 9, 9, 10, seed=1, first_click="no_guess")
        >>> (batch.step([40, -1]) + batch.reveal_safe()).tolist(), batch.status.tolist()
        ([71, 0], [1, 0])
        """
        opened = np.zeros(self.n, np.intp)
        cdef Search search = Search(&self.slots, NULL, NULL, indices_in(opened), 0)
        chosen, _views = self.solve(open_safe_slots, &search, mask, "reveal_safe")
        cdef Py_ssize_t item, i, n = len(chosen), cells = self.slots.rules.setup.cells
        with nogil:
            for item in range(n):
                i = search.chosen[item]
                memcpy(self.slots.views + i * cells, grid_of_item(&search, item), cells)
                count_opened(self.slots.progress + i, search.opened[i])
                self.slots.status[i] = self.slots.progress[i].status
        return opened

    def redraw(self, mask=None, *, seed=None):
        """In each game, lay the hidden mines afresh, as `Game.redraw` does.

        It passes over a game that has ended or has no open cell. The others' `seeds` become 0.

        Parameters
        ----------
        mask : (n,) bool, optional
            The slots to redraw. By default, all.
        seed : int, optional
            From 0 to 2**64 - 1. The slots draw independently of one another.

        Raises
        ------
        BudgetError
            If a position is too hard to count. No slot changes then.

        Examples
        --------
        >>> batch = Batch.from_layouts(np.array([[[1, 0, 0]]], bool))
        >>> _ = batch.step([1])
        >>> guesses = batch.take([0] * 100)
        >>> guesses.redraw(seed=1)
        >>> guesses.layouts.any(axis=0).tolist()
        [[True, False, True]]
        """
        cdef Search search = Search(&self.slots, NULL, NULL, NULL, read_seed(seed))
        chosen, _layouts = self.solve(redraw_slots, &search, mask, "redraw")
        cdef Py_ssize_t item, i, n = len(chosen), cells = self.slots.rules.setup.cells
        with nogil:
            for item in range(n):
                i = search.chosen[item]
                memcpy(self.slots.layouts + i * cells, grid_of_item(&search, item), cells)
                self.slots.origins[i] = REDRAWN if has_own_rule(&self.slots, i) else FROM_LAYOUT

    def reset(self, mask=None, *, seed=None, seeds=None, mines=None, layouts=None):
        """Start new games. With no seed, each slot derives its new seed from its last one.

        Of `seeds`, `mines` and `layouts`, only the entries under the mask are used or checked.

        Parameters
        ----------
        mask : (n,) bool, optional
            The slots to reset. By default, all.
        seed : int, optional
            The slots start as in a new batch with this seed.
        seeds : (n,) integers, optional
            Each slot starts as a `Game` with its seed. An entry of None is no seed.
        mines : int or (n,) integers, optional
            The number of mines in these games and later ones.
        layouts : (n, rows, cols) bool array or a list of layouts, optional
            The mines of these games alone. A seed affects only the random games that follow.
            Those have the slot's own settings, or after `from_layouts` the layout's total.

        Raises
        ------
        TypeError, ValueError
            If an entry is bad, or `seed` comes with `seeds`, or `mines` with `layouts`.
            No slot changes then.

        Examples
        --------
        >>> batch = Batch(2, 2, 2, 0)
        >>> _ = batch.step([0, 0])
        >>> batch.reset([True, False], mines=3)
        >>> batch.status.tolist(), batch.n_mines.tolist()
        ([0, 1], [3, 0])
        """
        if seed is not None and seeds is not None:
            raise ValueError("give seed or seeds, not both")
        if mines is not None and layouts is not None:
            raise ValueError("give mines or layouts, not both: a layout has its own total")
        cdef Setup setup = self.slots.rules.setup
        cdef uint64_t batch_seed = 0 if seed is None else read_seed(seed)
        mask, seeded = self.chosen(mask), None
        if seeds is not None:
            seeds, seeded = arguments.read_seeds(seeds, mask)
        if mines is not None:
            rule = first_click_name(setup.first_click)
            mines = arguments.read_totals(mines, mask, setup.rows, setup.cols, rule)
        if layouts is not None:
            layouts = arguments.read_layouts(layouts, mask, setup.rows, setup.cols)
        cdef Reset job = Reset(
            &self.slots, bytes_in(mask), <uint64_t*>bytes_in(seeds), bytes_in(seeded), NULL,
            indices_in(mines), bytes_in(layouts)
        )
        job.batch_seed = NULL if seed is None else &batch_seed
        self.run(reset_slots, &job)

    def take(self, indices):
        """Return a new batch of copies of some slots.

        Parameters
        ----------
        indices : 1-D integers
            The slots, in the order wanted. Repeats are allowed.

        Returns
        -------
        Batch
            The copies keep their seeds, so copies of one slot also get the same later games.

        Raises
        ------
        IndexError
            If an index is negative, or past the last slot.

        Examples
        --------
        >>> branches = Batch.from_layouts(np.array([[[0, 1, 0]]], bool)).take([0, 0, 0])
        >>> branches.step([0, 1, 2]).tolist(), branches.status.tolist()
        ([1, 1, 1], [0, 2, 0])
        """
        cdef cnp.ndarray chosen = read_indices(indices, "indices", ANY_LENGTH, 0, self.n)
        return self.copy_slots(indices_in(chosen), len(chosen))

    def game(self, i):
        """Return a copy of one slot as a game.

        Parameters
        ----------
        i : int

        Returns
        -------
        Game
            Its `moves` and `changed` are empty, since a batch keeps no history.

        Raises
        ------
        IndexError
            If `i` is negative, or past the last slot.

        Examples
        --------
        >>> batch = Batch(3, 9, 9, 10)
        >>> batch.game(2).seed == int(batch.seeds[2])
        True
        """
        cdef Py_ssize_t index = as_index(i, "i")
        if not 0 <= index < self.n:
            raise IndexError(f"slot {show(i)} is outside the batch of {self.n}")
        cdef Rules rules = self.slots.rules
        use_rules_of_slot(&rules, &self.slots, index)
        state, origin = slot(&self.slots, index, &rules), self.slots.origins[index]
        return game_from_state(state, origin != FROM_LAYOUT, origin == REDRAWN)

    def copy(self):
        """Return an independent batch in the same state.

        Examples
        --------
        >>> batch = Batch(1, 2, 2, 0)
        >>> batch.copy().step([0]).tolist(), batch.status.tolist()
        ([4], [0])
        """
        return self.copy_slots(NULL, self.n)

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __len__(self):
        return self.n

    def __reduce__(self):
        return stored_form(self)

    def __repr__(self):
        cdef Setup setup = self.slots.rules.setup
        totals = self.n_mines if self.n else np.array(setup.mines)
        least, most = totals.min(), totals.max()
        mines = least if least == most else f"{least} to {most}"
        return f"<Batch of {self.n} games, {setup.rows}x{setup.cols} with {mines} mines>"

    @property
    def views(self):
        """What the players see: a live, read-only (n, rows, cols) uint8 array."""
        cdef const Setup* setup = &self.slots.rules.setup
        cdef cnp.npy_intp[3] shape = [self.n, setup.rows, setup.cols]
        return read_only_array(self.view_memory, 3, shape)

    @property
    def status(self):
        """Each game's `Status`: a live, read-only (n,) uint8 array."""
        cdef cnp.npy_intp[1] shape = [self.n]
        return read_only_array(self.status_memory, 1, shape)

    @property
    def n_mines(self):
        """An (n,) intp copy of each game's number of mines."""
        return np.frombuffer(self.total_memory, np.intp).copy()

    @property
    def seeds(self):
        """A uint64 copy of the seeds with which `Game` replays the games; 0 where none does."""
        origins = np.frombuffer(self.origin_memory, np.uint8)
        return self.all_seeds() * ((origins != FROM_LAYOUT) & (origins != REDRAWN))

    @property
    def layouts(self):
        """A bool copy of the mines, all false in a game where they are not laid yet."""
        cdef Setup setup = self.slots.rules.setup
        cdef cnp.ndarray layouts = np.zeros((self.n, setup.rows, setup.cols), bool)
        cdef char* copy = cnp.PyArray_BYTES(layouts)
        cdef Py_ssize_t i, cells = setup.cells
        for i in range(self.n):
            if self.slots.progress[i].laid:
                memcpy(copy + i * cells, self.slots.layouts + i * cells, cells)
        return layouts

    cdef int step_checked(self, Py_ssize_t* moves) except -1:
        cdef Step step = Step(&self.slots, moves, self.slots.rules.setup.first_click == NO_GUESS)
        if step.laid_ahead:
            self.lay_ahead(moves)
        return self.run(step_slots, &step)

    cdef int reset_checked(self, const uint8_t* mask) except -1:
        cdef Reset job = Reset(&self.slots, mask, NULL, NULL, NULL, NULL, NULL)
        return self.run(reset_slots, &job)

    cdef object chosen(self, object mask):
        return np.frombuffer(b"\1" * self.n, bool) if mask is None else read_mask(mask, self.n)

    cdef int allocate(self, Py_ssize_t n) except -1:
        """Allocate n uninitialised slots. No other code may refer to the batch yet."""
        cdef Slots* slots = &self.slots
        cdef Py_ssize_t cells = slots.rules.setup.cells
        check_total_cells(n, cells)
        self.view_memory, self.layout_memory = new_block(n, cells), new_block(n, cells)
        self.progress_memory, self.status_memory = new_block(n, sizeof(Progress)), new_block(n, 1)
        self.total_memory, self.origin_memory = new_block(n, sizeof(Py_ssize_t)), new_block(n, 1)
        slots.views, slots.layouts = self.view_memory.data, self.layout_memory.data
        slots.progress, slots.status = <Progress*>self.progress_memory.data, self.status_memory.data
        slots.totals, slots.origins = <Py_ssize_t*>self.total_memory.data, self.origin_memory.data
        self.own_total_memory = new_block(n, sizeof(Py_ssize_t))
        slots.own_totals = <Py_ssize_t*>self.own_total_memory.data
        self.n = n
        return 0

    cdef Batch copy_slots(self, const Py_ssize_t* indices, Py_ssize_t n):
        cdef Batch twin = Batch(0, 1, 1, 0, seed=0)
        twin.slots, twin.threads = self.slots, self.threads
        twin.allocate(n)
        cdef Take job = Take(&self.slots, &twin.slots, indices)
        twin.run(take_slots, &job)
        return twin

    cdef int lay_ahead(self, const Py_ssize_t* moves) except -1:
        """No-guess layouts are slow to find and can fail, so lay them all before any click."""
        cdef Block memory = new_block(self.n, sizeof(Py_ssize_t))
        cdef Py_ssize_t* waiting = <Py_ssize_t*>memory.data
        cdef Lay lay = Lay(&self.slots, moves, waiting)
        cdef Job job = Job(lay_slots, &lay, sizeof(lay), 0, 1, True, NULL, NULL)
        cdef const Progress* progress = self.slots.progress
        cdef Py_ssize_t i
        cdef Failure failure
        for i in range(self.n):
            if moves[i] >= 0 and not progress[i].laid and progress[i].status == PLAYING:
                waiting[job.items] = i
                job.items += 1
        if job.items:
            failure = run_in_parallel(&job, self.threads)
            if failure.code:
                self.raise_failure(failure.code, waiting[failure.item])
        return 0

    cdef tuple solve(self, Work work, Search* search, object mask, str call):
        """Do slow work on the games under way. Returns the memory of `chosen` and of `grids`."""
        mask = self.chosen(mask).copy()
        cdef uint8_t* wanted = bytes_in(mask)
        cdef Rules rules = self.slots.rules
        for i in range(self.n):
            wanted[i] = wanted[i] and is_under_way(slot_with_total(&self.slots, i, &rules))
        chosen = np.flatnonzero(mask)
        cdef Py_ssize_t n = len(chosen)
        cdef Block grids = new_block(n, rules.setup.cells)
        search.chosen, search.grids = indices_in(chosen), grids.data
        cdef Py_ssize_t grain = 1 + CELLS_SOLVED_AT_ONCE // (rules.setup.cells + GAME_OVERHEAD)
        cdef Job job = Job(work, search, sizeof(Search), n, grain, True, free_finder, NULL)
        cdef Failure failure = run_in_parallel(&job, self.threads)
        if failure.code:
            try:
                raise_search_error(failure.code, call)
            except (MemoryError, RuntimeError) as error:
                raise arguments.in_slot(error, search.chosen[failure.item])
        return chosen, grids

    cdef int run(self, Work work, void* task) except -1:
        """Do quick work on every slot. Ctrl-C waits for it."""
        cdef Py_ssize_t each = self.slots.rules.setup.cells + GAME_OVERHEAD, load = self.n * each
        cdef Worker alone = lone_worker()
        cdef Failure failure
        cdef Job job
        if load < 4 * MANY_CELLS:
            failure.code = work(task, &alone, 0, self.n)
            failure.item = alone.item
        else:
            job = Job(work, task, 0, self.n, 1 + CELLS_AT_ONCE // each, False, NULL, NULL)
            failure = run_in_parallel(&job, min(self.threads, load // CELLS_PER_THREAD))
        return self.raise_failure(failure.code, failure.item) if failure.code else 0

    cdef int raise_failure(self, int code, Py_ssize_t i) except -1:
        cdef Rules rules = self.slots.rules
        use_rules_of_slot(&rules, &self.slots, i)
        try:
            return raise_move_error(code, &rules.setup)
        except (BudgetError, MemoryError) as error:
            raise arguments.in_slot(error, i)

    cdef object all_seeds(self):
        """Also of the games on given layouts, whose seeds lead only to the next game."""
        seeds = np.empty(self.n, np.uint64)
        cdef uint64_t* each = <uint64_t*>bytes_in(seeds)
        for i in range(self.n):
            each[i] = self.slots.progress[i].seed
        return seeds
