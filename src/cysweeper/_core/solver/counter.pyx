"""The counting engine, stage by stage. counter.pxd describes its data."""

from libc.math cimport M_LN2, lgamma, log, log1p

from cysweeper._core.base.memory cimport release
from cysweeper._core.solver.buffer cimport free_buffer
from cysweeper._core.solver.survey cimport (
    decide, mark_frontier, settle, size_of, take_place, undecided
)
from cysweeper._core.solver.wide cimport wide_log2

include "counting/groups.pxi"
include "counting/order.pxi"
include "counting/trees.pxi"
include "counting/states.pxi"
include "counting/forks.pxi"
include "counting/weights.pxi"
include "counting/totals.pxi"
include "counting/tails.pxi"
include "counting/chances.pxi"
include "counting/subsets.pxi"
include "counting/windows.pxi"
include "counting/sampling.pxi"
include "counting/listing.pxi"


cdef void free_counter(Counter* counter) noexcept nogil:
    cdef Buffer* buffers[15]
    buffers[:] = [
        &counter.numbers, &counter.groups, &counter.steps, &counter.components, &counter.states,
        &counter.edges, &counter.weights, &counter.parts, &counter.number_at, &counter.keys,
        &counter.next_keys, &counter.waiting_keys, &counter.table, &counter.scratch,
        &counter.survey.memory,
    ]
    for i in range(15):
        free_buffer(buffers[i])
    counter.survey.rows = 0
    if counter.window:
        free_counter(counter.window)
        release(counter.window)
        counter.window = NULL


cdef int count(Counter* counter, Py_ssize_t mines) noexcept nogil:
    """Count the layouts that fit the survey, with that many mines or with ANY_TOTAL."""
    counter.has_total, counter.decided_in_windows = mines != ANY_TOTAL, False
    cdef bint decided, costly = False
    cdef int side = SMALLEST_WINDOW, code = find_components(counter, &costly)
    while not code and costly and side <= LARGEST_WINDOW and not counter.is_window:
        decided = False
        code = decide_in_windows(counter, side, &decided)
        counter.decided_in_windows |= decided
        if decided and not code:
            code = find_components(counter, &costly)
        side += SMALLEST_WINDOW
    cdef Py_ssize_t i
    for i in range(counter.n_components):
        component = <Component*>counter.components.data + i
        if component.costly and not code:
            code = order_as_tree(counter, component)
        code = code or find_states(counter, component) or backward_pass(counter, component)
    if code or not counter.has_total:
        return code
    return share_total(counter, mines)


cdef int find_components(Counter* counter, bint* any_costly) noexcept nogil:
    """Settle the survey, and run stages 1 and 2 on what is left."""
    cdef Survey* survey = &counter.survey
    settle(survey, True)
    mark_frontier(survey)
    counter.known_mines = size_of(survey, survey.mines)
    counter.n_undecided = size_of(survey, survey.maybe) - counter.known_mines
    counter.n_components = counter.n_states = counter.n_edges = counter.n_weights = 0
    any_costly[0] = False
    cdef int code = find_groups(counter)
    cdef Py_ssize_t number
    counter.n_steps = counter.n_groups
    for number in range(counter.n_numbers):
        if not code and not numbers_of(counter)[number].seen:
            component = <Component*>counter.components.data + counter.n_components
            component.first_step = (component - 1).stop_step if counter.n_components else 0
            component.part, component.costly = -1, False
            counter.n_components += 1
            code = order_groups(counter, component, number)
            any_costly[0] |= component.costly
    return code


cdef double log_layouts(const Counter* counter) noexcept nogil:
    cdef double interior = log_binomial(counter.interior, counter.interior_base)
    return max(0.0, M_LN2 * wide_log2(counter.layouts) + interior)


cdef double log_binomial(double n, double k) noexcept nogil:
    """The two largest logarithms nearly cancel. For a large n, Stirling's series gives their
    difference without that loss of digits.
    """
    if n < 2000:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
    k = min(k, n - k)
    return k * (log(n) - 1) - (n - k + 0.5) * log1p(-k / n) - k / (12 * n * (n - k)) - lgamma(k + 1)


cdef bint apply_proofs(Counter* counter) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t i
    cdef uint32_t cells
    cdef uint64_t interior
    cdef bint proved = counter.interior and counter.interior_chance in (0, 1)
    if proved:
        for i in range(survey.words):
            interior = undecided(survey, i) & ~survey.frontier[i]
            if counter.interior_chance:
                survey.mines[i] |= interior
            else:
                survey.maybe[i] &= ~interior
    for i in range(counter.n_groups):
        group = groups_of(counter) + i
        cells = group.cells if group.chance in (0, 1) else 0
        proved |= cells != 0
        while cells:
            decide(survey, take_place(survey, anchor_of(counter, group), &cells), group.chance == 1)
    return proved or counter.decided_in_windows
