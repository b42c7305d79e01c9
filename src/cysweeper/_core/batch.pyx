"""Many games of one size, stepped together without the GIL."""

import numpy as np

from cysweeper._core import pickles

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from cysweeper._core.analysis.layouts cimport layer_for, raise_move_error
from cysweeper._core.base.block cimport Block, new_block, read_only_array
from cysweeper._core.base.checks cimport as_count, as_index, as_integers, check_total_cells, show
from cysweeper._core.base.gil cimport MANY_CELLS
from cysweeper._core.base.primitives cimport prefetch
from cysweeper._core.base.threads cimport Job, Work, Worker, lone_worker, run_in_parallel
from cysweeper._core.rules.moves cimport GameState, Progress, Rules, restart, resume, reveal_move
from cysweeper._core.rules.seeds cimport next_seed, slot_seed
from cysweeper._core.rules.setup cimport (
    Setup, check_any_click_fits, first_click_name, read_seed, read_setup
)

cnp.import_array()

cdef enum:
    GAME_OVERHEAD = 256  # a game's fixed cost, in cells
    CELLS_PER_THREAD = 1 << 21  # with less work, starting a thread costs more than it saves
    CELLS_AT_ONCE = 1 << 19  # handed to a thread
    LOOK_AHEAD = 8  # slots between fetching a cell and clicking on it

cdef struct Slots:
    Rules rules
    uint8_t* views
    uint8_t* layouts
    Progress* progress
    uint8_t* status  # a contiguous copy of each progress.status, for Python to read

cdef struct Step:
    const Slots* slots
    Py_ssize_t* moves  # actions on the way in, counts on the way out

cdef struct Reset:
    const Slots* slots
    const uint8_t* mask  # NULL for all
    const uint64_t* seeds  # one for each slot, or NULL
    const uint64_t* batch_seed  # or NULL; with neither, each slot follows its own chain


@cython.final
cdef class Batch:
    """Batch(n, rows, cols, mines, *, seed=None, first_click='safe', cascade=True, threads=1)
--

    `n` games that move together. Each slot plays exactly as a `Game` with its seed would.

    Results depend on the seed alone. `threads` is the most that `step` and `reset` use.

    >>> batch = Batch(3, 9, 9, 10, seed=1)
    >>> (batch.step([0, 40, -1]) > 0).tolist()
    [True, True, False]
    >>> batch.reset(batch.status != Status.PLAYING)
    """

    # Memory is allocated once and never moves, so threads that share a batch can spoil its
    # state but nothing else.
    cdef Slots slots
    cdef Py_ssize_t n, threads
    cdef Block view_memory, layout_memory, progress_memory, status_memory
    cdef cnp.ndarray view_array, status_array

    def __cinit__(
        self, n, rows, cols, mines, *, seed=None, first_click="safe", bint cascade=True, threads=1
    ):
        cdef Setup setup = read_setup(rows, cols, mines, first_click)
        check_any_click_fits(&setup)
        self.n, self.threads = as_count(n, "n", 0), as_count(threads, "threads", 1)
        check_total_cells(self.n, setup.cells)
        cdef uint64_t batch_seed = read_seed(seed)

        cdef cnp.npy_intp[3] shape = [self.n, setup.rows, setup.cols]
        self.view_memory = new_block(self.n, setup.cells)
        self.layout_memory = new_block(self.n, setup.cells)
        self.progress_memory = new_block(self.n, sizeof(Progress))
        self.status_memory = new_block(self.n, 1)
        self.view_array = read_only_array(self.view_memory, 3, shape)
        self.status_array = read_only_array(self.status_memory, 1, shape)
        cdef Slots* slots = &self.slots
        slots.rules.setup, slots.rules.cascade, slots.rules.release_gil = setup, cascade, False
        slots.rules.lay = layer_for(setup.first_click)
        slots.views, slots.layouts = self.view_memory.data, self.layout_memory.data
        slots.progress, slots.status = <Progress*>self.progress_memory.data, self.status_memory.data
        cdef Reset job = Reset(&self.slots, NULL, NULL, &batch_seed)
        self.run(reset_slots, &job)

    def step(self, actions):
        """Reveal one cell in each game, and return how many cells changed in each.

        An action is ``row * cols + col``, or -1 to pass. A finished game stays as it ended.

        >>> Batch(2, 2, 2, 0).step([3, -1]).tolist()
        [4, 0]
        """
        # A private copy, so that no action can change once it has been checked.
        cdef cnp.ndarray moves = np.array(as_integers(actions, "actions"), np.intp, order="C")
        self.check_one_each(moves, "actions")
        cdef Step job = Step(&self.slots, <Py_ssize_t*>cnp.PyArray_DATA(moves))
        cdef Py_ssize_t i, cells = self.slots.rules.setup.cells
        for i in range(self.n):
            if not -1 <= job.moves[i] < cells:
                found = np.array(actions, object)[i]
                raise IndexError(f"actions[{i}] is {show(found)}, not from -1 to {cells - 1}")
        self.run(step_slots, &job)
        return moves

    def reset(self, mask=None, *, seed=None):
        """Start new games where the bool `mask` is true, or everywhere.

        With a seed, those slots start as in a new batch with that seed. Without one, each
        takes the seed that follows from its last.

        >>> batch = Batch(2, 2, 2, 0)
        >>> _ = batch.step([0, 0])
        >>> batch.reset([True, False])
        >>> batch.status.tolist()
        [0, 1]
        """
        cdef uint64_t batch_seed
        cdef Reset job = Reset(&self.slots, NULL, NULL, NULL)
        if seed is not None:
            batch_seed = read_seed(seed)
            job.batch_seed = &batch_seed
        self.reset_where(mask, &job)

    def _reset_with(self, mask, seeds):
        """Like `reset`, with a seed or None for each slot, as Gymnasium gives them."""
        cdef cnp.ndarray each = np.empty(len(seeds), np.uint64)
        self.check_one_each(each, "seed")
        cdef uint64_t* chosen = <uint64_t*>cnp.PyArray_DATA(each)
        cdef Py_ssize_t i
        for i in range(self.n):
            seed = seeds[i]
            chosen[i] = next_seed(self.slots.progress[i].seed) if seed is None else read_seed(seed)
        cdef Reset job = Reset(&self.slots, NULL, chosen, NULL)
        self.reset_where(mask, &job)

    def __len__(self):
        return self.n

    def __reduce__(self):
        cdef Setup setup = self.slots.rules.setup
        return _load, (
            pickles.VERSION,
            self.n,
            setup.rows,
            setup.cols,
            setup.mines,
            first_click_name(setup.first_click),
            self.slots.rules.cascade,
            self.threads,
            self.seeds.astype("<u8").tobytes(),
            bytes(self.view_memory),
            self.layouts.tobytes(),
        )

    def __repr__(self):
        cdef Setup setup = self.slots.rules.setup
        return f"<Batch of {self.n} games, {setup.rows}x{setup.cols} with {setup.mines} mines>"

    @property
    def views(self):
        """What the players see: a live, read-only (n, rows, cols) uint8 array."""
        return self.view_array

    @property
    def status(self):
        """Each game's `Status`: a live, read-only (n,) uint8 array."""
        return self.status_array

    @property
    def seeds(self):
        """A uint64 copy of the seeds with which `Game` replays the games now in the slots."""
        cdef cnp.ndarray seeds = np.empty(self.n, np.uint64)
        cdef Py_ssize_t i
        for i in range(self.n):
            (<uint64_t*>cnp.PyArray_DATA(seeds))[i] = self.slots.progress[i].seed
        return seeds

    @property
    def layouts(self):
        """A bool copy of the mines, all false in a game where they are not laid yet."""
        cdef Setup setup = self.slots.rules.setup
        cdef cnp.ndarray layouts = np.zeros((self.n, setup.rows, setup.cols), bool)
        cdef Py_ssize_t i, cells = setup.cells
        for i in range(self.n):
            if self.slots.progress[i].laid:
                memcpy(cnp.PyArray_BYTES(layouts) + i * cells, slot(&self.slots, i).layout, cells)
        return layouts

    cdef int reset_where(self, object mask, Reset* job) except -1:
        cdef cnp.ndarray chosen
        if mask is not None:
            chosen = np.array(mask, order="C")
            if not cnp.PyArray_ISBOOL(chosen) and chosen.size:
                raise TypeError(f"mask must have dtype bool, not {chosen.dtype}")
            self.check_one_each(chosen, "mask")
            job.mask = <uint8_t*>cnp.PyArray_DATA(chosen)
        return self.run(reset_slots, job)

    cdef int check_one_each(self, cnp.ndarray values, str name) except -1:
        if values.ndim != 1 or values.shape[0] != self.n:
            raise ValueError(f"{name} must have shape ({self.n},), not {(<object>values).shape}")
        return 0

    cdef int run(self, Work work, void* task) except -1:
        cdef Py_ssize_t each = self.slots.rules.setup.cells + GAME_OVERHEAD, load = self.n * each
        cdef Worker alone = lone_worker()
        cdef Job job = Job(work, task, self.n, 1 + CELLS_AT_ONCE // each, False, NULL, NULL)
        cdef int code
        if load < 4 * MANY_CELLS:
            code = work(task, &alone, 0, self.n)
        else:
            code = run_in_parallel(&job, min(self.threads, load // CELLS_PER_THREAD)).code
        return raise_move_error(code, &self.slots.rules.setup) if code else 0


cdef inline GameState slot(const Slots* slots, Py_ssize_t i) noexcept nogil:
    cdef Py_ssize_t offset = i * slots.rules.setup.cells
    return GameState(&slots.rules, slots.views + offset, slots.layouts + offset, slots.progress + i)


cdef int step_slots(void* job, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef const Slots* slots = (<Step*>job).slots
    cdef Py_ssize_t* moves = (<Step*>job).moves
    cdef Py_ssize_t i, action, cols = slots.rules.setup.cols
    cdef GameState upcoming
    for i in range(start, stop):
        if i + LOOK_AHEAD < stop:
            upcoming, action = slot(slots, i + LOOK_AHEAD), max(0, moves[i + LOOK_AHEAD])
            prefetch(upcoming.view + action)
            prefetch(upcoming.layout + action)
        action = moves[i]
        if action < 0:
            moves[i] = 0
            continue
        moves[i] = reveal_move(slot(slots, i), action // cols, action % cols, NULL)
        if moves[i] < 0:
            return <int>moves[i]
        slots.status[i] = slots.progress[i].status
    return 0


cdef int reset_slots(void* job, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef Reset reset = (<Reset*>job)[0]
    cdef Py_ssize_t i
    cdef uint64_t seed
    for i in range(start, stop):
        if reset.mask and not reset.mask[i]:
            continue
        if reset.seeds:
            seed = reset.seeds[i]
        elif reset.batch_seed:
            seed = slot_seed(reset.batch_seed[0], i)
        else:
            seed = next_seed(reset.slots.progress[i].seed)
        restart(slot(reset.slots, i), seed)
        reset.slots.status[i] = reset.slots.progress[i].status
    return 0


def _load(version, *state):
    """Pickles name this function, so it can never move."""
    return pickles.load(_restore, version, state)


def _restore(
    n,
    rows,
    cols,
    mines,
    first_click,
    cascade,
    threads,
    bytes seeds not None,
    bytes views not None,
    bytes layouts not None,
):
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef Py_ssize_t i, count = as_index(n, "n")
    size = <object>count * setup.cells
    if len(views) != size or len(layouts) != size:
        raise ValueError(f"the views and the layouts must have {size} cells")
    cdef Batch batch = Batch(
        count,
        setup.rows,
        setup.cols,
        mines,
        first_click=first_click,
        cascade=cascade,
        threads=threads,
    )
    batch._reset_with(None, np.frombuffer(seeds, "<u8").tolist())
    memcpy(batch.slots.views, <const uint8_t*>views, size)
    memcpy(batch.slots.layouts, <const uint8_t*>layouts, size)
    for i in range(count):
        if resume(slot(&batch.slots, i)) != 0:  # a batch has no flags
            raise ValueError(f"in game {i}, the view, the layout and the mines do not agree")
        batch.slots.status[i] = batch.slots.progress[i].status
    return batch
