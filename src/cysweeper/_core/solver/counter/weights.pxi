# Stage 4, the backward pass of the forward-backward algorithm. For each state, it counts the ways
# to finish the component with each number of mines. The first state's counts are the component's.


cdef Wide[SMALL_GROUP + 1][SMALL_GROUP + 1] TRIANGLE  # Pascal's


cdef void write_binomials(Wide* ways, int size, Wide odds) noexcept nogil:
    """C(size, k) * odds ** k, for each k."""
    cdef int k
    ways[0] = Wide(1, 0)
    for k in range(size):
        way = times(ways[k], odds)
        ways[k + 1] = normal(Wide(way.value * (size - k) / (k + 1), way.scale))


cdef void fill_triangle() noexcept:
    cdef int size
    for size in range(SMALL_GROUP + 1):
        write_binomials(TRIANGLE[size], size, Wide(1, 0))


fill_triangle()


cdef inline const Wide* ways_to_fill(const Counter* counter, const Group* group) noexcept nogil:
    """For each number of mines, the weight of the ways in which a group can hold them."""
    if group.fills < 0:
        return TRIANGLE[group.size]
    return <Wide*>counter.binomials.data + group.fills


cdef int add_binomials(Counter* counter, Group* group) noexcept nogil:
    """A density weighs each mine by its odds."""
    cdef int64_t stop = <int64_t>counter.n_binomials + group.size + 1
    cdef int code = spend(counter.budget, PRICE_OF_WEIGHT * <int64_t>group.size)
    if code or stop > INT_MAX or not reserve(&counter.binomials, <Py_ssize_t>stop, sizeof(Wide)):
        return code or NO_MEMORY
    cdef double odds = counter.density / (1 - counter.density) if counter.has_density else 1
    group.fills, counter.n_binomials = <int>counter.n_binomials, <Py_ssize_t>stop
    write_binomials(<Wide*>counter.binomials.data + group.fills, group.size, normal(Wide(odds, 0)))
    return 0


cdef int backward_pass(Counter* counter, const Component* component) noexcept nogil:
    cdef State* states = states_of(counter)
    cdef const Step* steps = steps_of(counter)
    cdef Py_ssize_t step, state = component.last_state
    cdef int code = weigh_end(counter, states + state)
    for step in range(component.stop_step - 1, component.first_step - 1, -1):
        if code:
            break
        if steps[step].group == FORK:
            code, state = weigh_fork(counter, steps + step), steps[step].first_state
        elif steps[step].group == RESUME:
            code, state = weigh_end(counter, states + state - 1), state - 1
        else:
            group = groups_of(counter) + steps[step].group
            if counter.has_density | (group.size > SMALL_GROUP):
                code = add_binomials(counter, group)
            ways = ways_to_fill(counter, group)
            while not code and state > steps[step].first_state:
                state -= 1
                code = weigh_state(counter, states + state, ways)
    return code


cdef inline int weigh_end(Counter* counter, State* state) noexcept nogil:
    cdef int code = add_series(counter, &state.completions, 0, 1, 0)
    if not code:
        weights_of(counter, state.completions)[0] = Wide(1, 0)
    return code


cdef inline int weigh_state(Counter* counter, State* state, const Wide* ways) noexcept nogil:
    """With no total, mines are not counted, and each series is one weight."""
    cdef const State* states = states_of(counter)
    cdef const Edge* edges = edges_of(counter)
    cdef Py_ssize_t edge, i, start, size, least = PY_SSIZE_T_MAX, stop = 0
    cdef Py_ssize_t first_edge = state.first_edge, stop_edge = state[1].first_edge
    cdef int counted = -counter.has_total  # as a mask
    cdef Series after
    for edge in range(first_edge, stop_edge):
        after = states[edges[edge].state].completions
        start = after.least + (edges[edge].mines & counted)
        least = min(least, start if after.size else PY_SSIZE_T_MAX)
        stop = max(stop, start + after.size if after.size else 0)
    if not stop:
        state.completions = Series(0, 0, 0)
        return 0
    size = stop - least
    cdef int code = add_series(
        counter, &state.completions, least, size, <int64_t>size * (stop_edge - first_edge)
    )
    if code:
        return code

    cdef Wide* sums = weights_of(counter, state.completions)
    cdef Wide total
    for i in range(size):
        total = Wide(0, 0)
        for edge in range(first_edge, stop_edge):
            after = states[edges[edge].state].completions
            weight = weight_at(counter, after, least + i - (edges[edge].mines & counted))
            total = plus(total, times(weight, ways[edges[edge].mines]))
        sums[i] = normal(total)
    return 0
