# Stage 4, the backward pass of the forward-backward algorithm. For each state, it counts the ways
# to finish the component with each number of mines. The first state's counts are the component's.
#
# From forks.pxi it takes weigh_fork.

from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.wide cimport normal, plus, scaled


cdef enum:
    PRICE_OF_WEIGHT = 44  # this pays for its arrival weight in the forward pass too
    PRICE_OF_PRODUCT = 3

cdef double[9][9] CHOOSE  # Pascal's triangle: a group of n cells holds k mines in so many ways


cdef void fill_triangle() noexcept:
    cdef int n, k
    for n in range(9):
        CHOOSE[n][0] = 1
        for k in range(1, n + 1):
            CHOOSE[n][k] = CHOOSE[n - 1][k - 1] + CHOOSE[n - 1][k]


fill_triangle()


cdef inline Wide* weights_of(const Counter* counter, Series series) noexcept nogil:
    return <Wide*>counter.weights.data + series.weights


cdef inline Wide weight_at(const Counter* counter, Series series, Py_ssize_t mines) noexcept nogil:
    if 0 <= mines - series.least < series.size:
        return weights_of(counter, series)[mines - series.least]
    return Wide(0, 0)


cdef inline Series ways_of(const Counter* counter, const Component* component) noexcept nogil:
    cdef Py_ssize_t first = (<Step*>counter.steps.data)[component.first_step].first_state
    return (<State*>counter.states.data)[first].completions


cdef inline Py_ssize_t stop_state(
    const Counter* counter, const Component* component, Py_ssize_t step
) noexcept nogil:
    if step + 1 == component.stop_step:
        return component.last_state
    return (<Step*>counter.steps.data)[step + 1].first_state


cdef inline int add_series(
    Counter* counter, Series* series, Py_ssize_t least, Py_ssize_t size, Py_ssize_t products
) noexcept nogil:
    """Pay for new weights and for filling them in, and make room. Older weights may move."""
    cdef int code = spend(&counter.budget, PRICE_OF_WEIGHT * size + PRICE_OF_PRODUCT * products)
    if code:
        return code
    if not reserve(&counter.weights, counter.n_weights + size, sizeof(Wide)):
        return NO_MEMORY
    series[0] = Series(counter.n_weights, least, size)
    counter.n_weights += size
    return 0


cdef int backward_pass(Counter* counter, const Component* component) noexcept nogil:
    cdef State* states = <State*>counter.states.data
    cdef const Step* steps = <Step*>counter.steps.data
    cdef Py_ssize_t step, state = component.last_state
    cdef int code = weigh_end(counter, states + state)
    for step in range(component.stop_step - 1, component.first_step - 1, -1):
        if code:
            break
        if steps[step].group == FORK:
            code, state = weigh_fork(counter, steps + step), steps[step].first_state
        elif steps[step].group == RESUME:
            code, state = weigh_end(counter, states + state - 1), state - 1
        while not code and state > steps[step].first_state:
            state -= 1
            code = weigh_state(counter, states + state, groups_of(counter)[steps[step].group].size)
    return code


cdef inline int weigh_end(Counter* counter, State* state) noexcept nogil:
    cdef int code = add_series(counter, &state.completions, 0, 1, 0)
    if not code:
        weights_of(counter, state.completions)[0] = Wide(1, 0)
    return code


cdef inline int weigh_state(Counter* counter, State* state, int group_size) noexcept nogil:
    """With no total, mines are not counted, and each series is one weight."""
    cdef const State* states = <State*>counter.states.data
    cdef const uint64_t* edges = <uint64_t*>counter.edges.data
    cdef Py_ssize_t edge, i, start, size, least = PY_SSIZE_T_MAX, stop = 0
    cdef Py_ssize_t first_edge = state.first_edge, stop_edge = state[1].first_edge
    cdef int counted = 15 if counter.has_total else 0
    cdef Series after
    for edge in range(first_edge, stop_edge):
        after = states[edges[edge] >> 4].completions
        start = after.least + (edges[edge] & counted)
        least = min(least, start if after.size else PY_SSIZE_T_MAX)
        stop = max(stop, start + after.size if after.size else 0)
    if not stop:
        state.completions = Series(0, 0, 0)
        return 0
    size = stop - least
    cdef int code = add_series(
        counter, &state.completions, least, size, size * (stop_edge - first_edge)
    )
    if code:
        return code

    cdef Wide* sums = weights_of(counter, state.completions)
    cdef Wide total
    for i in range(size):
        total = Wide(0, 0)
        for edge in range(first_edge, stop_edge):
            after = states[edges[edge] >> 4].completions
            total = plus(
                total,
                scaled(
                    weight_at(counter, after, least + i - (edges[edge] & counted)),
                    CHOOSE[group_size][edges[edge] & 15],
                ),
            )
        sums[i] = normal(total)
    return 0
