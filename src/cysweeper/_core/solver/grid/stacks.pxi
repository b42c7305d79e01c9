# `probabilities` for a stack of views, shared among threads.

import numpy as np

from cysweeper.results import BudgetError


cdef enum:
    CELLS_AT_ONCE = 1 << 14  # handed to a thread
    CELLS_PER_THREAD = 1 << 15  # with fewer, starting a thread costs more than it saves

cdef struct Stack:
    View first
    Py_ssize_t distance  # bytes from one view to the next
    const Py_ssize_t* totals
    bint each_has_own  # or else there is one total for all
    double density
    int64_t budget
    double* out


cdef object probabilities_of_stack(views, mines, density, int64_t budget, Py_ssize_t threads):
    cdef double chance = read_density(mines, density)
    given_totals = BY_DENSITY if chance else as_integers(mines, "mines")
    cdef cnp.ndarray totals = np.array(given_totals, np.intp, order="C")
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
        if given[i] < 0 and not chance:
            as_count(given[i], f"mines[{i}]" if each_has_own else "mines", 0)
    cdef View first_view = View(
        <uint8_t*>cnp.PyArray_DATA(own), rows, cols, own.strides[1], own.strides[2]
    )
    cdef Stack stack = Stack(first_view, own.strides[0], given, each_has_own, chance, budget, NULL)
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
        total = None if chance else given[failure.item * each_has_own]
        raise_for_view(own[failure.item], total, density, budget, failure)
    return chances


cdef int raise_for_view(view, mines, density, int64_t budget, Failure failure) except -1:
    """The worker's counter is gone, so a bad view is counted again for its message."""
    cdef ViewCounter empty
    memset(&empty, 0, sizeof(empty))
    empty.budget.allowance = budget
    if failure.code == NO_MEMORY:
        raise_failure(&empty, failure.code, 0)
    try:
        if failure.code == OVER_BUDGET:
            raise_failure(&empty, failure.code, 0)
        probabilities(view, mines, density=density, budget=budget)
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
    counter.core.density = stack.density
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
