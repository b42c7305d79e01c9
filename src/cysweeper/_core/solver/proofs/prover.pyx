"""`explain`: a proof that a cell is safe or is a mine. docs/internals.md has the method.

A proof is a chain of *inferences*, each from one number or two. If those cannot reach the goal,
it ends with one *counted step*, in which the counter takes several numbers together.
"""

from cysweeper.proofs import Proof, Step

cimport numpy as cnp

from cysweeper._core.solver.queries cimport Workspace, finish, read_budget, take_workspace

cnp.import_array()

cdef enum:
    SHARE_FOR_CHECK = 16  # once there is a proof, `check_view` may use 1/16 of the budget

include "inferences.pxi"
include "counted_step.pxi"
include "shortening.pxi"


cdef void clear_prover(void* memory) noexcept nogil:
    cdef Prover* prover = <Prover*>memory
    free_counter(&prover.counter)
    free_buffer(&prover.known.memory)
    free_buffer(&prover.inferences)
    free_buffer(&prover.decided_by)
    free_buffer(&prover.numbers)
    free_buffer(&prover.trial)


def explain(view, mines=None, *, cell=None, budget=None):
    """Return a proof that a hidden cell is safe, or that it is a mine.

    Parameters
    ----------
    view : 2-D uint8 array
        A flagged cell is a hidden cell, and proves nothing.
    mines : int, optional
        The total on the board. Without it, no proof uses the total.
    cell : (row, col), optional
        By default, a safe cell of the weakest logic that shows one, with a short proof. One with
        a flag is taken only if there is no other.
    budget : int, optional
        As for `probabilities`, for each count of the view, and for the search for a proof.

    Returns
    -------
    Proof or None
        None if the view does not decide `cell`, or `cell` is not hidden. With no `cell`, None if
        no cell can be proved safe.

    Raises
    ------
    IndexError
        The cell is outside the board.
    ContradictionError
        No layout fits. On a view that is too hard to count, this may go unnoticed.
    BudgetError
        Single numbers and pairs give no proof, and the position is too hard to count.

    Examples
    --------
    >>> print(explain(encode(["1E1E"])))
    The 1 at (0, 0) has only one hidden neighbour, so (0, 1) is a mine.
    The 1 at (0, 2) already touches a mine, at (0, 1), so (0, 3) is safe.
    """
    cdef int64_t limit = read_budget(budget)
    cdef Py_ssize_t total = ANY_TOTAL if mines is None else as_count(mines, "mines", 0)
    cdef View cells
    # The proof keeps this copy, since its sentences need the numbers.
    view = cnp.PyArray_NewCopy(read_view(view, &cells), cnp.NPY_CORDER)
    read_view(view, &cells)
    cdef Py_ssize_t goal = ANY_SAFE_CELL
    if cell is not None:
        at = read_cell(cell, "cell", cells.rows, cells.cols)
        goal = at.row * (cells.cols + 1) + at.col
    cdef Workspace work = take_workspace(sizeof(Prover), clear_prover)
    cdef Prover* prover = <Prover*>work.counter
    prover.goal = goal
    prover.mines, prover.counter.budget = total, new_budget(limit, &work.worker)
    with nogil:
        code = prove(prover, cells)
        if lift_flags(cells) and prover.goal == ANY_SAFE_CELL and code in (0, OVER_BUDGET):
            code = prove(prover, cells)
    proof = record_of(prover, view) if prover.found and not code else None
    finish(work, code, total)
    return proof


cdef bint lift_flags(View copy) noexcept nogil:
    """From a contiguous view. Returns whether there were any."""
    cdef uint8_t* cells = <uint8_t*>copy.first
    cdef uint8_t found = False
    cdef Py_ssize_t i
    for i in range(copy.rows * copy.cols):
        found |= cells[i] == FLAG
        cells[i] = HIDDEN if cells[i] == FLAG else cells[i]
    return found


cdef int prove(Prover* prover, View view) noexcept nogil:
    """Try each level of logic in turn. On an error, the counter has the details."""
    prover.found, prover.n_inferences, prover.n_numbers = False, 0, 0
    cdef int code = survey_view(&prover.known, view) or search_locally(prover)
    if code == INVALID or code == CONTRADICTION:
        return check_view(prover, view) or contradiction_at(prover, prover.known.fault)
    if not code and not prover.found:
        code = search_by_counting(prover, NUMBERS)
    if not code and not prover.found and prover.mines != ANY_TOTAL:
        code = search_by_counting(prover, TOTAL)
    elif not code and prover.found:
        code = check_view(prover, view)
    return code if code or not prover.found else shorten(prover)


cdef int check_view(Prover* prover, View view) noexcept nogil:
    """Fail as `deduce` would on a view that no layout fits, unless that takes long to find."""
    cdef ViewCounter* counter = &prover.counter
    budget = counter.budget
    cdef int code = count_view(
        counter, view, prover.mines, budget.allowance // SHARE_FOR_CHECK, budget.worker
    )
    budget.spent += counter.budget.spent
    counter.budget = budget
    renew(&counter.budget)
    return 0 if code == OVER_BUDGET else code


cdef object record_of(const Prover* prover, object view):
    cdef const Survey* known = &prover.known
    cdef list steps = []
    cdef Py_ssize_t i
    for i in range(prover.n_inferences):
        step = inferences_of(prover) + i
        numbers = <uint64_t>1 << CENTER | <uint64_t>(step.partner != ALONE) << step.partner
        used = cells_of_frame(known, step.place, numbers)
        safe = cells_of_frame(known, step.place, step.verdict.safe)
        mines = cells_of_frame(known, step.place, step.verdict.mines)
        steps.append(Step(numbers=used, uses_total=False, safe=safe, mines=mines))
    goal = cell_at(known, prover.goal)
    cdef bint is_mine = has(known.mines, prover.goal)
    if prover.logic > PAIRS:
        steps.append(record_of_counted_step(prover))
        is_mine = goal in steps[len(steps) - 1].mines
    logic, total = logic_names()[<int>prover.logic], None if prover.mines < 0 else prover.mines
    return Proof(cell=goal, is_mine=is_mine, logic=logic, steps=(*steps,), _position=(view, total))


cdef object record_of_counted_step(const Prover* prover):
    cdef const Survey* part = &prover.counter.survey
    cdef const Py_ssize_t* places = indices_in(prover.numbers)
    cdef list numbers = [], safe = [], mines = []
    cdef Walk walk = walk_over(part, part.hidden)
    while advance(&walk):
        cell = cell_at(&prover.known, place_in_whole(&prover.counter, &prover.known, walk.place))
        (mines if has(part.mines, walk.place) else safe).append(cell)
    for i in range(prover.n_numbers):
        numbers.append(cell_at(&prover.known, places[i]))
    used, uses_total = tuple(sorted(numbers)), prover.logic == TOTAL
    return Step(numbers=used, uses_total=uses_total, safe=tuple(safe), mines=tuple(mines))


cdef tuple cells_of_frame(const Survey* survey, Py_ssize_t center, uint64_t frame):
    cdef list cells = []
    while frame:
        cells.append(cell_at(survey, place_in_frame(survey, center, lowest_bit(frame))))
        frame &= frame - 1
    return tuple(cells)
