"""What a view or some clues prove: the counter, for Python."""

import numbers

import numpy as np

from cysweeper.results import BudgetError, CellArray, ContradictionError, Deductions

cimport cython
from libc.math cimport INFINITY

from cysweeper._core.rules.setup cimport read_seed

cnp.import_array()

cdef enum:
    # A workspace whose survey or work was larger is not kept.
    FEW_WORDS = 256
    SMALL_WORK = 1 << 22

include "grid/constraints.pxi"
include "grid/number_chances.pxi"
include "grid/stacks.pxi"


@cython.final
cdef class Workspace:
    def __dealloc__(self):
        if self.counter:
            self.clear(self.counter)
            release(self.counter)


cdef Workspace spares = Workspace()  # the head of a linked list, which needs no allocations


cdef Workspace take_workspace(Py_ssize_t size, Clear clear):
    cdef Workspace work, before = spares
    with cython.critical_section(spares):
        while before.next is not None and before.next.clear != clear:
            before = before.next
        if (work := before.next) is not None:
            before.next, work.next = work.next, None
            return work
    work = Workspace.__new__(Workspace)
    work.counter, work.clear = <ViewCounter*>allocate_zeros(1, size), clear
    if not work.counter:
        raise MemoryError("no memory to count the layouts")
    return work


cdef Workspace view_workspace():
    return take_workspace(sizeof(ViewCounter), free_counter)


cdef int put_back(Workspace work) except -1:
    if stayed_small(work.counter):
        work.worker = lone_worker()
        with cython.critical_section(spares):
            work.next, spares.next = spares.next, work
    return 0


cdef int finish(Workspace work, int code, Py_ssize_t mines) except -1:
    return raise_failure(work.counter, code, mines) if code else put_back(work)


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
    raise wrong_total(counter, mines, "the view allows")


cdef object wrong_total(const ViewCounter* counter, Py_ssize_t mines, str allows):
    least, most = counter.core.least_total, counter.core.most_total
    allowed = f"{least}" if least == most else f"from {least} to {most}"
    gap = ", but not that many" if least <= mines <= most else ""
    total = f"{mines} or more" if mines == PY_SSIZE_T_MAX else mines  # a larger one was clamped
    return ContradictionError(f"no layout fits the total of {total}: {allows} {allowed}{gap}")


cdef double read_density(object mines, object density) except -1:
    if (mines is None) == (density is None):
        raise TypeError("pass either mines, the total, or a density, and not both")
    if density is None:
        return 0
    if not isinstance(density, numbers.Real):
        raise TypeError(f"density must be a number, not {show(density)}")
    if not (0 < density < 1 and 0 < float(density) < 1):
        raise ValueError(f"density must be strictly between 0 and 1, not {show(density)}")
    return density


cdef object read_question(position, mines, double density, budget, Question* question):
    """Reading a number can resize an array, so the view is read last."""
    question[0] = new_question(View(NULL, 0, 0, 0, 0), BY_DENSITY, read_budget(budget))
    question.density = density
    if not density:
        question.mines = as_count(mines, "mines", 0)
    if isinstance(position, ClueTable):
        question.clues = &(<ClueTable>position).table
        return position
    return read_view(position, &question.view)


cdef int answer(ViewCounter* counter, const Question* asked, Worker* worker) noexcept nogil:
    cdef Counter* core = &counter.core
    cdef int code
    core.density = asked.density
    if asked.clues:
        counter.budget = new_budget(asked.budget, worker)
        code = count_clues(core, &counter.budget, asked.clues, asked.mines)
    else:
        code = count_view(counter, asked.view, asked.mines, asked.budget, worker)
    if asked.log_count and code in (0, CONTRADICTION):
        asked.log_count[0] = -INFINITY if code else log_layouts(counter)
        return 0
    if code:
        return code
    if asked.layouts and asked.clues:
        return draw_clue_layouts(core, asked.clues, asked.seed, asked.draws, asked.layouts)
    if asked.layouts:
        return draw_layouts(counter, asked.seed, asked.draws, asked.layouts)
    code = find_chances(counter)
    if code:
        return code
    if asked.clues:
        write_clue_chances(core, asked.clues, asked.chances)
    else:
        write_chances(counter, asked.chances, asked.view.cols)
    return 0


cdef int ask(object position, const Question* question) except -1:
    cdef Workspace work = view_workspace()
    with nogil:
        code = answer(work.counter, question, &work.worker)
    if code == CONTRADICTION and question.clues:
        if work.counter.core.fault == TOTAL_AT_FAULT:
            raise wrong_total(work.counter, question.mines, "the clues allow")
        raise position._contradiction(work.counter.core.fault)
    return finish(work, code, question.mines)


cdef cnp.ndarray new_answer(position, const Question* asked, bint stack, Py_ssize_t n, int dtype):
    """An unfilled array in the shape of the position, or of a stack of n."""
    cdef cnp.npy_intp[MOST_AXES + 1] shape
    cdef int axis, ndim = len((<ClueTable>position).shape) if asked.clues else 2
    shape[0], shape[1], shape[2] = n, asked.view.rows, asked.view.cols
    for axis in range(ndim if asked.clues else 0):
        shape[axis + 1] = (<ClueTable>position).shape[axis]
    return cnp.PyArray_SimpleNew(ndim + stack, &shape[not stack], dtype)


cdef cnp.ndarray find_probabilities(object position, Question* question):
    cdef cnp.ndarray chances = new_answer(position, question, False, 0, cnp.NPY_FLOAT64)
    question.chances = <double*>cnp.PyArray_DATA(chances)
    ask(position, question)
    return chances


def probabilities(view, mines=None, *, density=None, budget=None, threads=1):
    """Return each cell's exact chance of a mine.

    All layouts that have `mines` mines, agree with every number, and have a mine under each
    `KNOWN_MINE` and `EXPLODED` and none under a `KNOWN_SAFE`, are equally likely. A flag may be
    wrong, so a flagged cell is a hidden cell like any other.

    Parameters
    ----------
    view : uint8 array, or Clues
        A view, or a stack ``(n, rows, cols)`` of them such as ``batch.views``.
    mines : int, or (n,) integers for a stack
        The total on the board, known mines included.
    density : float
        In place of `mines`: each cell's chance of a mine, on its own, before any number is seen.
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
    >>> probabilities(encode(["1EE", "EEE"]), density=0.2).round(2).tolist()
    [[0.0, 0.33, 0.2], [0.33, 0.33, 0.2]]
    """
    cdef Py_ssize_t most_threads = as_count(threads, "threads", 1)
    if not isinstance(view, ClueTable):
        view = as_views(view, "view")
        if (<cnp.ndarray>view).ndim == 3:
            return probabilities_of_stack(view, mines, density, read_budget(budget), most_threads)
    cdef Question question
    view = read_question(view, mines, read_density(mines, density), budget, &question)
    return find_probabilities(view, &question)


def deduce(view, mines=None, *, logic=None, budget=None):
    """Return every hidden cell that is safe, or a mine, in all layouts that fit a view.

    Parameters
    ----------
    view : 2-D uint8 array, or Clues
    mines : int, optional
        The total on the board. Without it, any total fits.
    logic : {"single", "pairs", "numbers", "total"}, optional
        What one step of reasoning may use: one number, two, any numbers, or those and `mines`.
        Steps are repeated until none decides anything. The default is the strongest that the
        arguments allow, and a weaker one may find fewer cells. Clues take only the last two.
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
    cdef Py_ssize_t total = ANY_TOTAL if mines is None else as_count(mines, "mines", 0)
    cdef Logic level = NUMBERS if mines is None else TOTAL
    if logic is not None:
        level = read_logic(logic)
    if level == TOTAL and mines is None:
        raise ValueError("logic='total' needs the total number of mines: pass `mines`")
    if isinstance(view, ClueTable):
        return deduce_from_clues(view, level, total if level == TOTAL else ANY_TOTAL, limit)
    record = new_record(Deductions)
    cdef View cells
    view = read_view(view, &cells)
    cdef Workspace work = view_workspace()
    cdef const Survey* survey = &work.counter.survey
    work.counter.budget = new_budget(limit, &work.worker)
    with nogil:
        code = deduce_view(work.counter, cells, level, total)
    if not code:
        set_field(record, "safe", positions(survey, survey.maybe))
        set_field(record, "mines", positions(survey, survey.mines))
        set_field(record, "wrong_flags", positions(survey, survey.open))
    finish(work, code, total)
    return record


cdef int deduce_view(ViewCounter* counter, View view, Logic level, Py_ssize_t mines) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef int code = survey_view(survey, view) or decide_at_level(counter, level, mines)
    if code:
        return code
    cdef Py_ssize_t word
    for word in range(survey.words):
        survey.open[word] = proved_safe(survey, word) & flagged(survey, word)
        survey.maybe[word] = proved_safe(survey, word) & ~flagged(survey, word)
        survey.mines[word] &= survey.hidden[word] & ~flagged(survey, word)
    return 0


cdef object deduce_from_clues(ClueTable clues, Logic level, Py_ssize_t mines, int64_t budget):
    if level < NUMBERS:
        raise ValueError("logic must be 'numbers' or 'total' for Clues")
    cdef Question question = new_question(View(NULL, 0, 0, 0, 0), mines, budget)
    question.clues = &clues.table
    chances = find_probabilities(clues, &question)
    cdef Py_ssize_t i
    for i in range(clues.table.size):
        if clues.table.kinds[i] == OPEN:
            (<double*>cnp.PyArray_DATA(chances))[i] = -1
    safe = np.argwhere(chances == 0).view(CellArray)
    mined = np.argwhere(chances == 1).view(CellArray)
    return Deductions(safe=safe, mines=mined, wrong_flags=new_cell_array(0, len(clues.shape)))


cdef cnp.ndarray positions(const Survey* survey, const uint64_t* cells):
    cdef cnp.ndarray found = new_cell_array(size_of(survey, cells), 2)
    list_positions(survey, cells, <Py_ssize_t*>cnp.PyArray_DATA(found))
    return found


def log_count(view, mines, *, budget=None):
    """Return the natural logarithm of how many layouts fit a view.

    Parameters
    ----------
    view : 2-D uint8 array, or Clues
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
    cdef Question question
    cdef double result
    view = read_question(view, mines, 0, budget, &question)
    question.log_count = &result
    ask(view, &question)
    return result


def sample(view, mines=None, n=None, *, density=None, seed=None, budget=None):
    """Draw layouts that fit a view, uniformly and independently.

    Parameters
    ----------
    view : 2-D uint8 array, or Clues
    mines : int
        The total on the board.
    n : int, optional
        How many to draw. The view is counted once for all of them.
    density : float
        In place of `mines`, as for `probabilities`. Layouts are then drawn by their chances.
    seed : int, optional
        From 0 to 2**64 - 1. It repeats its draws within one release.
    budget : int, optional
        As for `probabilities`. The draws themselves are free.

    Returns
    -------
    bool array
        One layout, or with `n` a stack of them.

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
    cdef Py_ssize_t draws = 1 if n is None else as_count(n, "n", 0)
    cdef uint64_t chosen_seed = read_seed(seed)
    cdef Question question
    view = read_question(view, mines, read_density(mines, density), budget, &question)
    cdef View cells = question.view
    check_total_cells(draws, question.clues.size if question.clues else cells.rows * cells.cols)
    cdef cnp.ndarray layouts = new_answer(view, &question, n is not None, draws, cnp.NPY_BOOL)
    question.layouts, question.draws, question.seed = <uint8_t*>layouts.data, draws, chosen_seed
    ask(view, &question)
    return layouts
