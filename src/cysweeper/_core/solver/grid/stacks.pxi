# `probabilities` for a stack of views, shared among threads.

import numpy as np

from cysweeper.results import BudgetError


cdef enum:
    CELLS_AT_ONCE = 1 << 14  # handed to a thread
    CELLS_PER_THREAD = 1 << 15  # with fewer, starting a thread costs more than it saves

cdef struct Stack:
    Question first
    Py_ssize_t distance  # bytes from one view to the next
    const Py_ssize_t* totals
    bint each_has_own  # or else there is one total for all


cdef object probabilities_of_stack(views, mines, density, int64_t budget, Py_ssize_t threads):
    cdef double chance = read_density(mines, density)
    given = np.array(BY_DENSITY if chance else as_integers(mines, "mines"), np.intp, order="C")
    cdef const Py_ssize_t* totals = <Py_ssize_t*>cnp.PyArray_DATA(given)
    cdef cnp.ndarray own = as_views(np.asarray(views).view(), "view")  # nobody else can reshape it
    if own.ndim != 3:
        raise ValueError("view changed its shape during the call")
    cdef Py_ssize_t i, n = own.shape[0], rows = own.shape[1], cols = own.shape[2]
    if given.shape not in ((), (n,)):
        raise ValueError(f"mines must be one integer or have shape ({n},), not {given.shape}")
    for i in range(given.size):
        if totals[i] < 0 and not chance:
            as_count(totals[i], f"mines[{i}]" if given.ndim else "mines", 0)
    check_total_cells(rows, cols)
    check_total_cells(n, rows * cols)
    cdef cnp.ndarray chances = np.empty((n, rows, cols))
    cdef View view = View(<uint8_t*>own.data, rows, cols, own.strides[1], own.strides[2])
    cdef Question first = new_question(view, 0, budget)
    first.density, first.chances = chance, <double*>chances.data
    cdef Stack stack = Stack(first, own.strides[0], totals, given.ndim)
    cdef Py_ssize_t grain = 1 + CELLS_AT_ONCE // (rows * cols)
    cdef Job job = Job(count_views, &stack, sizeof(stack), n, grain, True, free_counter, NULL)
    cdef Failure failure = run_in_parallel(&job, min(threads, n * rows * cols // CELLS_PER_THREAD))
    if failure.code:
        total = None if chance else totals[failure.item * stack.each_has_own]
        raise_for_view(own[failure.item], total, density, budget, failure)
    return chances


cdef int raise_for_view(view, mines, density, int64_t budget, Failure failure) except -1:
    """The worker's counter is gone, so a bad view is counted again for its message."""
    cdef ViewCounter empty
    memset(&empty, 0, sizeof(empty))
    empty.budget.allowance = budget
    try:
        if failure.code in (NO_MEMORY, OVER_BUDGET):
            raise_failure(&empty, failure.code, 0)
        probabilities(view, mines, density=density, budget=budget)
        raise ValueError("it changed during the call")
    except (ValueError, BudgetError) as error:
        error.args = (f"view {failure.item}: {error}",)
        raise


cdef int count_views(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    cdef const Stack* stack = <Stack*>task
    cdef ViewCounter* counter = <ViewCounter*>scratch_of(worker, sizeof(ViewCounter))
    cdef Question question = stack.first
    cdef Py_ssize_t i
    if not counter:
        return NO_MEMORY
    for i in range(start, stop):
        worker.item, question.mines = i, stack.totals[i * stack.each_has_own]
        question.view.first = stack.first.view.first + i * stack.distance
        question.chances = stack.first.chances + i * question.view.rows * question.view.cols
        code = answer(counter, &question, worker)
        if code:
            return code
    return 0
