"""The steps of a vector environment: clicks, rewards, truncation, and the arrays that they return.

Creating a small NumPy array takes as long as a click, so this module creates as few as it can.
"""

import math
from numbers import Integral, Real

cimport cython
cimport numpy as cnp
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.block cimport Block, array_in, new_block
from cysweeper._core.base.checks cimport as_index, show
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.batch.batch cimport Batch
from cysweeper._core.codes cimport HIDDEN
from cysweeper._core.episodes.one_hot cimport PLANES, write_float_planes
from cysweeper._core.base.entries cimport bytes_in, indices_in, read_indices
from cysweeper._core.rules.moves cimport LOST, PLAYING, WON

cnp.import_array()

cdef enum:
    FRESH_PAGES = 1 << 17  # from this many bytes up, malloc may go to the system for each array
    CELL_BYTES = 4 * PLANES  # of a one-hot observation

cdef struct Weights:  # as in `Rewards`
    double progress
    double win
    double lose
    double repeat

cdef struct Outcome:  # The results of a step. Each array has an entry for each slot.
    double* rewards
    uint8_t* won
    uint8_t* terminated
    uint8_t* truncated
    uint8_t* present  # twice as long: the info's "_action_mask" and "_is_success"


@cython.final
cdef class Episodes:
    """The steps of a batch's games. It keeps the caller's `steps` and `ended` up to date."""

    cdef Batch batch
    cdef cnp.ndarray steps, ended
    cdef Py_ssize_t n, cells, most_steps
    cdef Weights weights
    cdef bint one_hot
    cdef Spare spare_observations, spare_masks

    def __cinit__(
        self, Batch batch not None, steps, ended, Py_ssize_t most_steps, rewards, bint one_hot
    ):
        self.batch, self.n, self.cells = batch, batch.n, batch.slots.rules.setup.cells
        self.steps = checked_array(steps, self.n, cnp.NPY_INTP)
        self.ended = checked_array(ended, self.n, cnp.NPY_BOOL)
        self.most_steps, self.weights, self.one_hot = most_steps, read_weights(rewards), one_hot
        self.spare_observations, self.spare_masks = Spare(), Spare()

    def step(self, actions):
        """Gymnasium's step: restart the episodes that had ended, and click in the others."""
        cdef Outcome outcome
        memory = self.allocate(&outcome)
        observations, masks = self.empty_observations(), self.empty_masks()
        # Made first, so that a lack of memory cannot lose a step that was taken.
        results = (
            observations,
            self.part(memory, outcome.rewards, cnp.NPY_FLOAT64),
            self.part(memory, outcome.terminated, cnp.NPY_BOOL),
            self.part(memory, outcome.truncated, cnp.NPY_BOOL),
            vector_info(
                masks,
                self.part(memory, outcome.won, cnp.NPY_BOOL),
                self.part(memory, outcome.present, cnp.NPY_BOOL),
                self.part(memory, outcome.present + self.n, cnp.NPY_BOOL),
            ),
        )
        self.advance(actions, outcome)
        self.observe(0, self.n, bytes_in(observations))
        self.write_masks(bytes_in(masks))
        memset(outcome.present, True, 2 * self.n)
        return results

    def step_and_restart(self, actions, reset_infos):
        """Stable-Baselines3's step: click in every episode, and restart those that end."""
        cdef Outcome outcome
        memory = self.allocate(&outcome)
        observations, masks = self.empty_observations(), self.empty_masks()
        self.advance(actions, outcome)
        self.write_masks(bytes_in(masks))
        cdef dict info, usual = {
            "action_mask": None, "is_success": False, "TimeLimit.truncated": False
        }
        cdef list infos = []
        cdef Py_ssize_t i
        for i in range(self.n):
            info = usual.copy()
            info["action_mask"] = row(masks, i)
            infos.append(info)
            if outcome.terminated[i] or outcome.truncated[i]:
                info["is_success"] = <bint>outcome.won[i]
                info["TimeLimit.truncated"] = not outcome.terminated[i]
                info["terminal_observation"] = last = empty_row(observations)
                self.observe(i, 1, bytes_in(last))
                outcome.terminated[i] = True  # From here on it is Stable-Baselines3's "done".
                mask = empty_row(masks)
                memset(bytes_in(mask), True, self.cells)
                reset_infos[i] = {"action_mask": mask, "is_success": False}
        self.restart_ended()
        self.observe(0, self.n, bytes_in(observations))
        rewards = self.part(memory, outcome.rewards, cnp.NPY_FLOAT64)
        dones = self.part(memory, outcome.terminated, cnp.NPY_BOOL)
        return observations, cnp.PyArray_Cast(rewards, cnp.NPY_FLOAT32), dones, infos

    def action_masks(self):
        """A list of a bool array for each slot."""
        cdef cnp.npy_intp[2] shape = [self.n, self.cells]
        cdef cnp.ndarray masks = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_BOOL)
        self.write_masks(bytes_in(masks))
        cdef Py_ssize_t i
        cdef list rows = []
        for i in range(self.n):
            rows.append(row(masks, i))
        return rows

    cpdef restart_ended(self):
        cdef Py_ssize_t i
        cdef Py_ssize_t* steps = indices_in(self.steps)
        cdef uint8_t* ended = bytes_in(self.ended)
        self.batch.reset_checked(ended)
        for i in range(self.n):
            steps[i], ended[i] = 0 if ended[i] else steps[i], False

    cdef int advance(self, object actions, Outcome outcome) except -1:
        cdef cnp.ndarray moves = read_indices(actions, "actions", self.n, 0, self.cells)
        cdef Py_ssize_t* changed = indices_in(moves)
        cdef Py_ssize_t* steps = indices_in(self.steps)
        cdef uint8_t* ended = bytes_in(self.ended)
        cdef Py_ssize_t i, safe_cells
        cdef uint8_t status, any_ended = False
        for i in range(self.n):
            changed[i] = -1 if ended[i] else changed[i]
            any_ended |= ended[i]
        # The clicks come first, since only they can fail.
        self.batch.step_checked(changed)
        if any_ended:
            self.batch.reset_checked(ended)
        for i in range(self.n):
            status, safe_cells = self.batch.slots.status[i], self.cells - self.batch.slots.totals[i]
            steps[i] = 0 if ended[i] else steps[i] + 1
            outcome.rewards[i] = (
                0 if ended[i] else reward_for(self.weights, changed[i], status, safe_cells)
            )
            outcome.won[i], outcome.terminated[i] = status == WON, status != PLAYING
            outcome.truncated[i] = steps[i] >= self.most_steps
            ended[i] = outcome.terminated[i] | outcome.truncated[i]
        return 0

    cdef void observe(self, Py_ssize_t first, Py_ssize_t count, uint8_t* observations) noexcept:
        """Write the observations of some consecutive slots."""
        cdef const uint8_t* views = self.batch.slots.views + first * self.cells
        cdef Py_ssize_t size = count * self.cells
        gil = release_gil_if(size >= 4 * MANY_CELLS)
        if self.one_hot:
            write_float_planes(views, count, self.cells, <float*>observations)
        else:
            memcpy(observations, views, size)
        restore_gil(gil)

    cdef void write_masks(self, uint8_t* masks) noexcept:
        cdef Py_ssize_t size = self.n * self.cells
        gil = release_gil_if(size >= 4 * MANY_CELLS)
        mark_hidden(self.batch.slots.views, size, masks)
        restore_gil(gil)

    cdef Block allocate(self, Outcome* outcome):
        """Allocate all the arrays of an outcome together, which is faster than one by one."""
        cdef Py_ssize_t n = self.n
        cdef Block memory = new_block(n, sizeof(double) + 5)
        cdef double* rewards = <double*>memory.data
        cdef uint8_t* flags = <uint8_t*>(rewards + n)
        outcome[0] = Outcome(rewards, flags, flags + n, flags + 2 * n, flags + 3 * n)
        return memory

    cdef cnp.ndarray part(self, object memory, void* start, int dtype):
        return array_in(memory, start, 1, <cnp.npy_intp*>&self.n, dtype)

    cdef cnp.ndarray empty_observations(self):
        cdef Py_ssize_t rows = self.batch.slots.rules.setup.rows, size = self.n * self.cells
        cdef Py_ssize_t cols = self.batch.slots.rules.setup.cols
        cdef cnp.npy_intp[3] codes = [self.n, rows, cols]
        cdef cnp.npy_intp[4] planes = [self.n, PLANES, rows, cols]
        if self.one_hot:
            # A size that would overflow is left for NumPy to refuse.
            size = size * CELL_BYTES if size <= PY_SSIZE_T_MAX // CELL_BYTES else 0
            return recycled(self.spare_observations, size, 4, planes, cnp.NPY_FLOAT32)
        return recycled(self.spare_observations, size, 3, codes, cnp.NPY_UINT8)

    cdef cnp.ndarray empty_masks(self):
        cdef cnp.npy_intp[2] shape = [self.n, self.cells]
        return recycled(self.spare_masks, self.n * self.cells, 2, shape, cnp.NPY_INT8)


@cython.final
@cython.internal
@cython.no_gc
cdef class Spare:
    """Keeps the memory of an array that is no longer used, for the next step."""

    cdef cnp.ndarray memory  # or None

    cdef cnp.ndarray exchange(self, cnp.ndarray memory):
        with cython.critical_section(self):
            memory, self.memory = self.memory, memory
        return memory


@cython.final
@cython.internal
@cython.no_gc
cdef class Loan:
    """Owns an array's memory, and hands it to the `Spare` once nothing refers to the array.

    New memory for each step would cost page faults that take several times as long as the step.
    """

    cdef cnp.ndarray memory
    cdef Spare spare

    def __dealloc__(self):
        if self.memory is not None:
            self.spare.exchange(self.memory)

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        PyBuffer_FillInfo(buffer, self, bytes_in(self.memory), self.memory.shape[0], False, flags)


cdef cnp.ndarray recycled(Spare spare, cnp.npy_intp size, int ndim, cnp.npy_intp* shape, int dtype):
    """An uninitialised array of `size` bytes, in the spare memory if there is any."""
    if size < FRESH_PAGES:
        return cnp.PyArray_SimpleNew(ndim, shape, dtype)
    cdef Loan loan = Loan.__new__(Loan)
    loan.spare, loan.memory = spare, spare.exchange(None)
    if loan.memory is None:
        loan.memory = cnp.PyArray_SimpleNew(1, &size, cnp.NPY_UINT8)
    return array_in(loan, bytes_in(loan.memory), ndim, shape, dtype)


cpdef dict vector_info(masks, won, has_mask, has_won):
    """Gymnasium pairs each key with one that says which environments have it."""
    return {
        "action_mask": masks, "_action_mask": has_mask, "is_success": won, "_is_success": has_won
    }


def reward(rewards, Py_ssize_t changed, int status, Py_ssize_t safe_cells):
    """The reward of a click, from how many cells it changed and the game's status after it."""
    return reward_for(read_weights(rewards), changed, status, safe_cells)


def step_limit(max_episode_steps, Py_ssize_t cells):
    """After how many steps an episode is truncated. To Gymnasium, -1 is no limit of its own."""
    if max_episode_steps is None:
        return cells
    if isinstance(max_episode_steps, Real) and not isinstance(max_episode_steps, Integral):
        max_episode_steps = math.ceil(min(max_episode_steps, cells))  # as in 1e3, or math.inf
    cdef Py_ssize_t limit = as_index(max_episode_steps, "max_episode_steps")
    if limit < 1 and limit != -1:
        raise ValueError(
            f"max_episode_steps must be at least 1, or -1 for none, not {show(max_episode_steps)}"
        )
    return cells if limit == -1 else min(limit, cells)


def hidden_cells(cnp.ndarray views not None):
    """For a view or a stack of them, an int8 row for each that is 1 where a cell is hidden."""
    if cnp.PyArray_TYPE(views) != cnp.NPY_UINT8 or not 2 <= views.ndim <= 3:
        raise TypeError("views must be a uint8 view, or a stack of them")
    views = cnp.PyArray_GETCONTIGUOUS(views)
    cdef int axes = views.ndim - 1
    cdef cnp.npy_intp[2] shape = [views.shape[0], 0]
    shape[axes - 1] = views.shape[axes - 1] * views.shape[axes]
    cdef cnp.ndarray hidden = cnp.PyArray_SimpleNew(axes, shape, cnp.NPY_INT8)
    mark_hidden(bytes_in(views), cnp.PyArray_SIZE(views), bytes_in(hidden))
    return hidden


cdef inline void mark_hidden(const uint8_t* codes, Py_ssize_t size, uint8_t* hidden) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(size):
        hidden[i] = codes[i] == HIDDEN


cdef Weights read_weights(object rewards) except *:
    return Weights(rewards.progress, rewards.win, rewards.lose, rewards.repeat)


cdef inline double reward_for(
    Weights weights, Py_ssize_t changed, int status, Py_ssize_t safe_cells
) noexcept nogil:
    if not changed:
        return weights.repeat
    if status == LOST:
        return weights.lose
    return weights.progress * changed / safe_cells + (weights.win if status == WON else 0)


cdef cnp.ndarray row(cnp.ndarray array, Py_ssize_t i):
    """`array[i]` of a contiguous array, in half the time."""
    cdef uint8_t* start = bytes_in(array) + i * array.strides[0]
    return array_in(array, start, array.ndim - 1, array.shape + 1, cnp.PyArray_TYPE(array))


cdef cnp.ndarray empty_row(cnp.ndarray array):
    return cnp.PyArray_SimpleNew(array.ndim - 1, array.shape + 1, cnp.PyArray_TYPE(array))


cdef cnp.ndarray checked_array(cnp.ndarray values, Py_ssize_t n, int dtype):
    """Check one of the environment's arrays, which may have come from a damaged pickle."""
    if (
        values is None
        or cnp.PyArray_SIZE(values) != n
        or not cnp.PyArray_ISCARRAY(values)
        or not cnp.PyArray_EquivTypenums(cnp.PyArray_TYPE(values), dtype)
    ):
        raise ValueError(f"damaged pickle: the environment does not hold {n} episodes")
    return values
