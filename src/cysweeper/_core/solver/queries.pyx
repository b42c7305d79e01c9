"""What a view proves: the counter, for Python."""

import numpy as np

from cysweeper.results import BudgetError, ContradictionError, Deductions

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.string cimport memset

from cysweeper._core.base.checks cimport (
    as_count, as_integers, as_views, check_total_cells, new_cell_array
)
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX, allocate, release
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.base.threads cimport (
    Failure, Job, Worker, lone_worker, raise_interruption, run_in_parallel, scratch_of
)
from cysweeper._core.codes cimport CONTRADICTION, INTERRUPTED, INVALID, NO_MEMORY, OVER_BUDGET
from cysweeper._core.rules.setup cimport read_seed
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.counter.counter cimport ANY_TOTAL, TOTAL_AT_FAULT
from cysweeper._core.solver.grid.levels cimport NUMBERS, TOTAL, Logic, decide_at_level, read_logic
from cysweeper._core.solver.grid.survey cimport (
    View, flagged, invalid_view, list_positions, position_of, proved_safe,
    read_view, size_of, survey_view
)
from cysweeper._core.solver.grid.view_counter cimport (
    count_view, draw_layouts, find_chances, free_counter, log_layouts, write_chances
)

cnp.import_array()

cdef enum:
    CELLS_AT_ONCE = 1 << 14  # of a stack, handed to a thread
    CELLS_PER_THREAD = 1 << 15  # with fewer, starting a thread costs more than it saves
    # A workspace whose survey or work was larger is not kept.
    FEW_WORDS = 256
    SMALL_WORK = 1 << 22

cdef list spares = []

include "grid/constraints.pxi"


@cython.final
cdef class Workspace:
    def __dealloc__(self):
        if self.memory:
            self.clear(self.memory)
            release(self.memory)


cdef Workspace take_workspace(Py_ssize_t size, Clear clear):
    cdef Py_ssize_t i
    with cython.critical_section(spares):
        for i in range(len(spares) - 1, -1, -1):
            if (<Workspace>spares[i]).clear == clear:
                return spares.pop(i)
    cdef Workspace work = Workspace.__new__(Workspace)
    work.memory, work.clear = allocate(1, size), clear
    if not work.memory:
        raise MemoryError("no memory to count the layouts")
    memset(work.memory, 0, size)
    return work


cdef Workspace view_workspace():
    return take_workspace(sizeof(ViewCounter), clear_view_counter)


cdef void clear_view_counter(void* counter) noexcept nogil:
    free_counter(<ViewCounter*>counter)


cdef int put_back(Workspace work, const ViewCounter* counter) except -1:
    if stayed_small(counter):
        spares.append(work)
    return 0


cdef int finish(Workspace work, int code, Py_ssize_t mines) except -1:
    cdef const ViewCounter* counter = <ViewCounter*>work.memory
    return raise_failure(counter, code, mines) if code else put_back(work, counter)


cdef bint stayed_small(const ViewCounter* counter) noexcept:
    return counter.survey.words < FEW_WORDS and counter.budget.spent < SMALL_WORK


cdef int64_t read_budget(object budget) except -1:
    return DEFAULT_BUDGET if budget is None else as_count(budget, "budget", 0)


cdef int raise_failure(const ViewCounter* counter, int code, Py_ssize_t mines) except -1:
    cdef const Survey* survey = &counter.survey
    if code == INTERRUPTED:
        raise_interruption()
    if code == INVALID:
        raise invalid_view(survey)
    if code == OVER_BUDGET:
        raise BudgetError(f"the position is too hard for a budget of {counter.budget.allowance}")
    if code != CONTRADICTION:
        raise MemoryError("no memory to count the layouts")
    if survey.fault != TOTAL_AT_FAULT:
        at = position_of(survey, survey.fault)
        error = ContradictionError(
            "no layout fits the numbers: "
            f"they contradict one another round row {at.row}, col {at.col}"
        )
        error.cell = at.row, at.col
        raise error
    least, most = counter.core.least_total, counter.core.most_total
    allowed = f"{least}" if least == most else f"from {least} to {most}"
    gap = ", but not that many" if least <= mines <= most else ""
    total = f"{mines} or more" if mines == PY_SSIZE_T_MAX else mines  # a larger one was clamped
    raise ContradictionError(f"no layout fits the total of {total}: the view allows {allowed}{gap}")


def probabilities(view, mines, *, budget=None, threads=1):
    """Return each cell's exact chance of a mine.

    All layouts that have `mines` mines, agree with every number, and have a mine under each
    `KNOWN_MINE` and `EXPLODED` and none under a `KNOWN_SAFE`, are equally likely. A flag may be
    wrong, so a flagged cell is a hidden cell like any other.

    Parameters
    ----------
    view : uint8 array
        A view, or a stack ``(n, rows, cols)`` of them such as ``batch.views``.
    mines : int, or (n,) integers for a stack
        The total on the board, known mines included.
    budget : int, optional
        The most work for one view. The default, 10**9, is at most about ten seconds and 1 GiB.
    threads : int
        The most threads to share a stack among. It never changes the result. Each thread
        has the whole budget, and so may take 1 GiB.

    Returns
    -------
    float64 array
        Of the view's shape: 0 on open cells and 1 on known mines. A chance is within 1e-9 of
        the truth, and is exactly 0 or 1 just where that is proved.

    Raises
    ------
    ContradictionError
        No layout fits.
    BudgetError
        The position is too hard.

    Examples
    --------
    >>> probabilities(encode(["1EE", "EEE"]), 2).round(2).tolist()
    [[0.0, 0.33, 0.5], [0.33, 0.33, 0.5]]
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t most_threads = as_count(threads, "threads", 1)
    view = as_views(view, "view")
    if (<cnp.ndarray>view).ndim == 3:
        return probabilities_of_stack(view, mines, limit, most_threads)

    cdef Py_ssize_t total = as_count(mines, "mines", 0)
    cdef View cells
    view = read_view(view, &cells)
    cdef cnp.npy_intp[2] shape = [cells.rows, cells.cols]
    cdef cnp.ndarray chances = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_FLOAT64)
    cdef double* out = <double*>cnp.PyArray_DATA(chances)
    cdef Workspace work = view_workspace()
    cdef ViewCounter* counter = <ViewCounter*>work.memory
    cdef Worker worker = lone_worker()
    cdef int code
    with nogil:
        code = count_view(counter, cells, total, limit, &worker) or find_chances(counter)
        if not code:
            write_chances(counter, out, cells.cols)
    finish(work, code, total)
    return chances


cdef struct Stack:
    View first
    Py_ssize_t distance  # bytes from one view to the next
    const Py_ssize_t* totals
    bint each_has_own  # or else there is one total for all
    int64_t budget
    double* out


cdef object probabilities_of_stack(object views, object mines, int64_t budget, Py_ssize_t threads):
    cdef cnp.ndarray totals = np.array(as_integers(mines, "mines"), np.intp, order="C")
    cdef cnp.ndarray own = np.asarray(views).view()  # nobody else can reshape this one
    n, rows, cols = (<object>own).shape
    if totals.ndim and (<object>totals).shape != (n,):
        raise ValueError(
            f"mines must be one integer or have shape ({n},), not {(<object>totals).shape}"
        )
    cdef bint each_has_own = totals.ndim
    cdef const Py_ssize_t* given = <Py_ssize_t*>cnp.PyArray_DATA(totals)
    cdef Py_ssize_t i
    for i in range(cnp.PyArray_SIZE(totals)):
        if given[i] < 0:
            as_count(given[i], f"mines[{i}]" if each_has_own else "mines", 0)
    cdef View first_view = View(
        <uint8_t*>cnp.PyArray_DATA(own), rows, cols, own.strides[1], own.strides[2]
    )
    cdef Stack stack = Stack(first_view, own.strides[0], given, each_has_own, budget, NULL)
    check_total_cells(rows, cols)
    cdef Py_ssize_t size = rows * cols
    check_total_cells(n, size)
    cdef cnp.ndarray chances = np.empty((n, rows, cols))
    stack.out = <double*>cnp.PyArray_DATA(chances)
    cdef Job job = Job(
        count_views, &stack, sizeof(stack), n, 1 + CELLS_AT_ONCE // size, True, free_scratch, NULL
    )
    cdef Failure failure = run_in_parallel(&job, min(threads, n * size // CELLS_PER_THREAD))
    if failure.code:
        raise_for_view(own[failure.item], given[failure.item * each_has_own], budget, failure)
    return chances


cdef int raise_for_view(object view, Py_ssize_t mines, int64_t budget, Failure failure) except -1:
    """The worker's counter is gone, so a bad view is counted again for its message."""
    cdef ViewCounter empty
    memset(&empty, 0, sizeof(empty))
    empty.budget.allowance = budget
    if failure.code == NO_MEMORY:
        raise_failure(&empty, failure.code, 0)
    try:
        if failure.code == OVER_BUDGET:
            raise_failure(&empty, failure.code, 0)
        probabilities(view, mines, budget=budget)
        raise ValueError("it changed during the call")
    except (ValueError, BudgetError) as error:
        error.args = (f"view {failure.item}: {error}",)
        raise


cdef int count_views(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef const Stack* stack = <Stack*>task
    cdef ViewCounter* counter = <ViewCounter*>scratch_of(worker, sizeof(ViewCounter))
    cdef View view = stack.first
    cdef Py_ssize_t i
    cdef int code
    if not counter:
        return NO_MEMORY
    for i in range(start, stop):
        worker.item, view.first = i, stack.first.first + i * stack.distance
        code = count_view(counter, view, stack.totals[i * stack.each_has_own], stack.budget, worker)
        code = code or find_chances(counter)
        if code:
            return code
        write_chances(counter, stack.out + i * view.rows * view.cols, view.cols)
    return 0


cdef void free_scratch(void* counter) noexcept nogil:
    free_counter(<ViewCounter*>counter)
    release(counter)


def deduce(view, mines=None, *, logic=None, budget=None):
    """Return every hidden cell that is safe, or a mine, in all layouts that fit a view.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int, optional
        The total on the board. Without it, any total fits.
    logic : {"single", "pairs", "numbers", "total"}, optional
        What one step of reasoning may use: one number, two, any numbers, or those and `mines`.
        Steps are repeated until none decides anything. The default is the strongest that the
        arguments allow, and a weaker one may find fewer cells.
    budget : int, optional
        As for `probabilities`. "single" and "pairs" take linear time, and need none.

    Returns
    -------
    Deductions
        Flags prove nothing. A flagged cell is in `wrong_flags` if it is proved safe, and is never
        in `safe` or `mines`.

    Raises
    ------
    ContradictionError
        No layout fits. "single" and "pairs" notice only the contradictions that they meet.
    BudgetError
        The position is too hard.

    Examples
    --------
    >>> found = deduce(encode(["121", "EEE"]))
    >>> found.safe.tolist(), found.mines.tolist()
    ([[1, 1]], [[1, 0], [1, 2]])
    >>> deduce(encode(["121", "EEE"]), logic="single").safe.tolist()
    []
    >>> deduce(encode(["121", "FFE"])).wrong_flags.tolist()
    [[1, 1]]
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t word, total = ANY_TOTAL if mines is None else as_count(mines, "mines", 0)
    cdef Logic level = NUMBERS if mines is None else TOTAL
    if logic is not None:
        level = read_logic(logic)
    if level == TOTAL and mines is None:
        raise ValueError("logic='total' needs the total number of mines: pass `mines`")
    record = new_record(Deductions)
    cdef View cells
    view = read_view(view, &cells)
    cdef Workspace work = view_workspace()
    cdef ViewCounter* counter = <ViewCounter*>work.memory
    cdef Worker worker = lone_worker()
    cdef Survey* survey = &counter.survey
    cdef int code
    with nogil:
        counter.budget = new_budget(limit, &worker)
        code = survey_view(survey, cells) or decide_at_level(counter, level, total)
        if not code:
            # The survey is done with, so three of its sets can become the answers.
            for word in range(survey.words):
                survey.open[word] = proved_safe(survey, word) & flagged(survey, word)
                survey.maybe[word] = proved_safe(survey, word) & ~flagged(survey, word)
                survey.mines[word] &= survey.hidden[word] & ~flagged(survey, word)
    if not code:
        set_field(record, "safe", positions(survey, survey.maybe))
        set_field(record, "mines", positions(survey, survey.mines))
        set_field(record, "wrong_flags", positions(survey, survey.open))
    finish(work, code, total)
    return record


cdef cnp.ndarray positions(const Survey* survey, const uint64_t* cells):
    cdef cnp.ndarray found = new_cell_array(size_of(survey, cells), 2)
    list_positions(survey, cells, <Py_ssize_t*>cnp.PyArray_DATA(found))
    return found


def log_count(view, mines, *, budget=None):
    """Return the natural logarithm of how many layouts fit a view.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int
        The total on the board.
    budget : int, optional
        As for `probabilities`.

    Returns
    -------
    float
        ``-inf`` if no layout fits.

    Raises
    ------
    BudgetError
        The position is too hard.

    Examples
    --------
    >>> view = encode(["1EE", "EEE"])
    >>> round(np.exp(log_count(view, 2))), log_count(view, 4)
    (6, -inf)
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t total = as_count(mines, "mines", 0)
    cdef View cells
    view = read_view(view, &cells)
    cdef Workspace work = view_workspace()
    cdef ViewCounter* counter = <ViewCounter*>work.memory
    cdef Worker worker = lone_worker()
    cdef int code
    with nogil:
        code = count_view(counter, cells, total, limit, &worker)
    cdef double result = -INFINITY if code else log_layouts(counter)
    finish(work, 0 if code == CONTRADICTION else code, total)
    return result


def sample(view, mines, n=None, *, seed=None, budget=None):
    """Draw layouts that fit a view, uniformly and independently.

    Parameters
    ----------
    view : 2-D uint8 array
    mines : int
        The total on the board.
    n : int, optional
        How many to draw. The view is counted once for all of them.
    seed : int, optional
        From 0 to 2**64 - 1. It repeats its draws within one release.
    budget : int, optional
        As for `probabilities`. The draws themselves are free.

    Returns
    -------
    bool array
        One layout, or with `n` a stack ``(n, rows, cols)``.

    Raises
    ------
    ContradictionError
        No layout fits.
    BudgetError
        The position is too hard.

    Examples
    --------
    >>> sample(encode(["1EE", "EEE"]), 2, 100, seed=1)[:, :, :2].sum().item()
    100
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t total = as_count(mines, "mines", 0)
    cdef Py_ssize_t draws = 1 if n is None else as_count(n, "n", 0)
    cdef uint64_t chosen_seed = read_seed(seed)
    cdef View cells
    view = read_view(view, &cells)
    check_total_cells(draws, cells.rows * cells.cols)
    cdef cnp.npy_intp[3] shape = [draws, cells.rows, cells.cols]
    cdef int single = n is None
    cdef cnp.ndarray layouts = cnp.PyArray_SimpleNew(3 - single, &shape[single], cnp.NPY_BOOL)
    cdef uint8_t* out = <uint8_t*>cnp.PyArray_DATA(layouts)
    cdef Workspace work = view_workspace()
    cdef ViewCounter* counter = <ViewCounter*>work.memory
    cdef Worker worker = lone_worker()
    cdef int code
    with nogil:
        code = count_view(counter, cells, total, limit, &worker)
        code = code or draw_layouts(counter, chosen_seed, draws, out)
    finish(work, code, total)
    return layouts
