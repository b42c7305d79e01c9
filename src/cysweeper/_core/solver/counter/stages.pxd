# The counter's stages, in the order in which its owner runs them, and then what their files share.
# Functions return 0 or an error code, unless they say otherwise.

from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, M_LN2, exp, exp2, fabs, ldexp, lgamma, log, log1p, log2, sqrt
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.base.primitives cimport highest_bit, low_bits, lowest_bit
from cysweeper._core.base.random cimport draw_below, splitmix
from cysweeper._core.codes cimport CONTRADICTION, INTERRUPTED, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport Budget, spend
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, indices_in, reserve, words_in
from cysweeper._core.solver.counter.counter cimport (
    BY_DENSITY, DEEPEST_BRANCH, FORK, RESUME, SMALL_GROUP, TOTAL_AT_FAULT, Component, Counter, Edge,
    Group, Number, Part, Series, State, Step, components_of, edges_of, groups_of, numbers_of,
    parts_of, states_of, steps_of, weights_of
)
from cysweeper._core.solver.counter.wide cimport Wide, normal, plus, scaled, share, times, wide_log2


# Stage 1 is the owner's. This makes room for at most so many numbers and groups, which it then adds
# and links. Before stage 3, each number must need some but not all of its cells.
cdef int begin_position(
    Counter* counter, Budget* budget, Py_ssize_t numbers, Py_ssize_t groups
) noexcept nogil
# Stage 2.
cdef void find_components(Counter* counter) noexcept nogil
cdef int choose_orders(Counter* counter, bint* any_costly) noexcept nogil
# Stages 3 to 5, with that many mines, ANY_TOTAL or BY_DENSITY.
cdef int count_layouts(Counter* counter, Py_ssize_t mines) noexcept nogil
cdef double log_of_count(const Counter* counter) noexcept nogil
# The chance of one counted position, given another that it narrows down. It may underflow.
cdef double chance_given(const Counter* narrow, const Counter* wide) noexcept nogil
# Stage 6.
cdef int find_group_chances(Counter* counter) noexcept nogil

# These two take the cells in this order: each component's groups, step by step, and the interior.
# Draw n layouts of `size` bytes. `cells` has each cell's index in those, then each known mine's.
cdef int draw_mines(
    Counter* counter, Py_ssize_t* cells, uint64_t seed, Py_ssize_t n, uint8_t* out, Py_ssize_t size
) noexcept nogil
# After stage 6, list up to `room` layouts, `width` bytes apart, with a 0 or 1 for each cell. It
# uses one more as scratch. No group may have 64 cells or more.
cdef void list_mines(
    const Counter* counter, uint8_t* out, Py_ssize_t width, Py_ssize_t room
) noexcept nogil

cdef void free_buffers(Counter* counter) noexcept nogil


# The rest is for the stages alone.

cdef enum:
    PRICE_OF_WEIGHT = 44  # this pays for its arrival weight in the forward pass too
    PRICE_OF_PRODUCT = 3

cdef struct Branches:  # after a FORK
    const State* side
    const State* rest

cdef struct Tilt:  # see tails.pxi
    double per_mine  # all logarithms are to base 2
    double log_mass  # of all ways with any total, under the tilt
    double mean
    double variance


# order.pxi
cdef double estimate_states(
    const Counter* counter, const Step* steps, Py_ssize_t size, Py_ssize_t* width
) noexcept nogil
cdef int64_t crowding(const Counter* counter, const Step* steps, Py_ssize_t size) noexcept nogil
cdef double power_of_two(Py_ssize_t eighths) noexcept nogil
cdef int log_of_needs(const Number* number) noexcept nogil
# weights.pxi
cdef const Wide* ways_to_fill(const Counter* counter, const Group* group) noexcept nogil
# forks.pxi
cdef int weigh_fork(Counter* counter, const Step* fork) noexcept nogil
cdef int leave_fork(Counter* counter, const Step* fork, Py_ssize_t to_arrivals) noexcept nogil
# totals.pxi
cdef int share_total(Counter* counter, Py_ssize_t mines) noexcept nogil
cdef Wide ways_of_root(const Counter* counter) noexcept nogil
cdef Part all_parts(const Counter* counter) noexcept nogil
cdef Series allowed(const Counter* counter, Part whole, const Part* part) noexcept nogil
cdef int weigh_outsides(Counter* counter) noexcept nogil
# tails.pxi
cdef int plan_trimming(Counter* counter, Tilt* tilt) noexcept nogil
cdef void trim(const Counter* counter, const Tilt* tilt, Series* ways) noexcept nogil
cdef bint trimming_was_harmless(const Counter* counter, const Tilt* tilt) noexcept nogil
cdef void restore_tails(const Counter* counter) noexcept nogil


cdef inline Wide weight_at(const Counter* counter, Series series, Py_ssize_t mines) noexcept nogil:
    if 0 <= mines - series.least < series.size:
        return weights_of(counter, series)[mines - series.least]
    return Wide(0, 0)


cdef inline Wide* outside_of(const Counter* counter, const Part* part) noexcept nogil:
    return <Wide*>counter.weights.data + part.outside


cdef inline Series ways_of(const Counter* counter, const Component* component) noexcept nogil:
    return states_of(counter)[steps_of(counter)[component.first_step].first_state].completions


cdef inline Branches branches_of(const Counter* counter, const State* state) noexcept nogil:
    cdef const Edge* edges = edges_of(counter) + state.first_edge
    return Branches(states_of(counter) + edges[0].state, states_of(counter) + edges[1].state)


cdef inline int contradiction_at(Counter* counter, const Step* step) noexcept nogil:
    counter.fault = numbers_of(counter)[groups_of(counter)[step.group].numbers[0]].label
    return CONTRADICTION


cdef inline int add_series(
    Counter* counter, Series* series, Py_ssize_t least, Py_ssize_t size, int64_t products
) noexcept nogil:
    """Pay for new weights and for filling them in, and make room. Older weights may move."""
    cdef int64_t price = PRICE_OF_WEIGHT * <int64_t>size + PRICE_OF_PRODUCT * products
    cdef int code = spend(counter.budget, price)
    if code or not reserve(&counter.weights, counter.n_weights + size, sizeof(Wide)):
        return code or NO_MEMORY
    series[0] = Series(counter.n_weights, least, size)
    counter.n_weights += size
    return 0
