# `number_chances`: each number that a cell could show is supposed in a copy, which is then counted.
#
# Cells with no frontier cell round them differ only in how many undecided cells are there, so one
# cell of each such sort is counted for all of them.

import numpy as np

from cysweeper.results import BudgetError

from libc.float cimport DBL_EPSILON, DBL_MIN

from cysweeper._core.base.entries cimport count_positions, positions_in, read_positions
from cysweeper._core.base.primitives cimport count_bits


cdef struct Numbers:
    ViewCounter* position
    ViewCounter* trial  # its budget is the call's
    Py_ssize_t mines
    const double* chances
    # By whether the cell is undecided and by its undecided neighbours: the chance of each number
    # of mines among those.
    double far_off[2][9][9]
    bint counted[2][9]


def number_chances(view, mines=None, *, density=None, cells=None, budget=None):
    """Return the exact chance of each number that each cell may show.

    Parameters
    ----------
    view : 2-D uint8 array
    mines, density
        Just one of them, as for `probabilities`.
    cells : iterable of (row, col), or (n, 2) integer array, optional
        The cells to answer for. Each one near a number costs a few counts of the view.
    budget : int, optional
        The most work for the whole call. The default is that of `probabilities`.

    Returns
    -------
    float64 array
        Of shape ``(rows, cols, 9)``, or with `cells` ``(n, 9)``. Entry k is the chance that the
        cell is safe and has k mines round it, so entry 0 is the chance of an opening.

    Raises
    ------
    ContradictionError
        No layout fits.
    BudgetError
        The position is too hard, or has too many cells near numbers.

    Examples
    --------
    >>> number_chances(encode(["1EE", "EEE"]), 2, cells=[(0, 2)]).round(2).tolist()
    [[0.0, 0.17, 0.33, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]]
    """
    cdef Question question
    view = read_view(view, &question.view).view()  # nobody else can reshape this one
    cdef Py_ssize_t i, rows = question.view.rows, cols = question.view.cols
    cdef Block asked = None if cells is None else read_positions(cells, rows, cols)
    read_question(view, mines, read_density(mines, density), budget, &question)
    cdef Py_ssize_t n = rows * cols if cells is None else count_positions(asked)
    check_total_cells(n, 9)
    cdef const Position* listed = NULL if cells is None else positions_in(asked)
    cdef cnp.ndarray found = np.zeros([rows, cols, 9] if cells is None else [n, 9])
    cdef cnp.ndarray chances = np.empty((rows, cols))
    cdef double* out = <double*>cnp.PyArray_DATA(found)
    cdef Workspace work = view_workspace(), copy = view_workspace()
    cdef Numbers numbers
    memset(&numbers, 0, sizeof(numbers))
    numbers.position, numbers.trial = work.counter, copy.counter
    question.chances = <double*>cnp.PyArray_DATA(chances)
    numbers.mines, numbers.chances = question.mines, question.chances
    with nogil:
        code = answer(numbers.position, &question, &work.worker)
        numbers.trial.budget, numbers.trial.core.density = numbers.position.budget, question.density
        for i in range(0 if code else n):
            at = listed[i] if listed else Position(i // cols, i % cols)
            code = spend_freely(&numbers.trial.budget, 9)
            code = code or write_numbers(&numbers, at, out + 9 * i)
            if code:
                break
    if code == OVER_BUDGET and numbers.trial.budget.spent > numbers.position.budget.spent:
        raise BudgetError(f"a budget of {question.budget} is too small for all these: pass cells")
    finish(work, code, question.mines)
    put_back(copy)
    return found


cdef int write_numbers(Numbers* numbers, Position at, double* out) noexcept nogil:
    cdef const Survey* survey = &numbers.position.survey
    cdef Py_ssize_t place = at.row * survey.stride + at.col
    cdef double risk = numbers.chances[at.row * survey.cols + at.col]
    if has(survey.open, place):
        out[number_at(survey, place)] = 1
    if has(survey.open, place) or risk == 1:
        return 0
    cdef uint32_t mines = vicinity(survey, survey.mines, place)
    cdef uint32_t undecided = vicinity(survey, survey.maybe, place) & ~mines
    cdef int code, own = undecided >> MIDDLE & 1, room = count_bits(undecided) - own
    cdef int least = count_bits(mines)
    if room and vicinity(survey, survey.frontier, place):
        return try_numbers(numbers, place, least, room, risk, out + least)
    if not room:
        out[least] = chance_of_safety(risk)
        return 0
    if not numbers.counted[own][room]:
        code = try_numbers(numbers, place, least, room, risk, numbers.far_off[own][room])
        if code:
            return code
        numbers.counted[own][room] = True
    memcpy(out + least, numbers.far_off[own][room], (room + 1) * sizeof(double))
    return 0


cdef int try_numbers(
    Numbers* numbers, Py_ssize_t place, int least, int room, double risk, double* out
) noexcept nogil:
    """For the numbers from `least` to `least + room`. Rounding never makes a chance 0 or 1."""
    cdef ViewCounter* trial = numbers.trial
    cdef int more, code, possible = 0, last = 0
    for more in range(room + 1):
        code = spend(&trial.budget, PRICE_OF_COPY * numbers.position.survey.words)
        code = code or copy_survey(&trial.survey, &numbers.position.survey)
        if not code:
            suppose_number(&trial.survey, place, least + more)
            code = count(trial, numbers.mines)
        if not code:
            chance = chance_given(&trial.core, &numbers.position.core)
            out[more] = min(max(chance, DBL_MIN), 1 - DBL_EPSILON / 2)
            possible, last = possible + 1, more
        elif code != CONTRADICTION:
            return code
    if possible == 1:
        out[last] = chance_of_safety(risk)
    return 0


cdef inline double chance_of_safety(double risk) noexcept nogil:
    return min(1 - risk, 1 - DBL_EPSILON / 2) if risk else 1
