# Stage 6, the forward pass of the forward-backward algorithm, which gives each group's chance.
#
# A state's *arrivals* count the ways to lay the earlier groups and the rest of the board. Multiply
# them by the ways to finish after one of its edges, and you have the layouts that use that edge.

from libc.float cimport DBL_EPSILON, DBL_MIN


# How many cells of a group are mines and how many are safe, each summed over all layouts.
cdef struct Odds:
    Wide mines
    Wide safe


cdef inline void add_odds(Odds* odds, Wide ways, double mines, double safe) noexcept nogil:
    odds.mines = plus(odds.mines, scaled(ways, mines))
    odds.safe = plus(odds.safe, scaled(ways, safe))


cdef inline double chance_from(Odds odds) noexcept nogil:
    """The result is exactly 0 or 1 only if a count is zero, and never through rounding."""
    if not odds.mines.value or not odds.safe.value:
        return odds.mines.value != 0
    return min(max(share(odds.mines, plus(odds.mines, odds.safe)), DBL_MIN), 1 - DBL_EPSILON / 2)


cdef int find_group_chances(Counter* counter) noexcept nogil:
    """With ANY_TOTAL, only whether a chance is 0 or 1 has a meaning."""
    cdef int code = weigh_outsides(counter) if counter.has_total else 0
    cdef Py_ssize_t i
    for i in range(counter.n_components):
        code = code if code else forward_pass(counter, components_of(counter) + i)
    counter.interior_chance = counter.density if counter.has_density else 0.5
    if counter.has_total and not code:
        counter.interior_chance = chance_in_interior(counter)
    return code


cdef double chance_in_interior(const Counter* counter) noexcept nogil:
    cdef const Part* part = parts_of(counter) + counter.n_leaves - 1
    cdef const Wide* outside = outside_of(counter, part)
    cdef Odds odds = Odds(Wide(0, 0), Wide(0, 0))
    cdef Py_ssize_t i
    for i in range(part.ways.size):
        ways = normal(times(weights_of(counter, part.ways)[i], outside[i]))
        add_odds(&odds, ways, part.least + i, counter.interior - part.least - i)
    return chance_from(odds)


cdef int forward_pass(Counter* counter, const Component* component) noexcept nogil:
    """Arrivals are indexed by the mines still to come, just as completions are. So they are stored
    in the same layout, `to_arrivals` weights further on.
    """
    cdef const State* states = states_of(counter)
    cdef const Step* steps = steps_of(counter)
    cdef Series ways = ways_of(counter, component)
    cdef Py_ssize_t i, step, base = states[component.last_state].completions.weights
    cdef Py_ssize_t size = ways.weights + ways.size - base, to_arrivals = counter.n_weights - base
    if not reserve(&counter.weights, counter.n_weights + size, sizeof(Wide)):
        return NO_MEMORY
    cdef Wide* weights = <Wide*>counter.weights.data
    memset(weights + counter.n_weights, 0, size * sizeof(Wide))
    if component.part < 0:
        weights[to_arrivals + ways.weights] = Wide(1, 0)
    else:
        outside = outside_of(counter, parts_of(counter) + component.part)
        memcpy(weights + (to_arrivals + ways.weights), outside, ways.size * sizeof(Wide))

    cdef Odds odds
    cdef Py_ssize_t stop, last_step = component.stop_step - 1
    cdef int code = 0
    for step in range(component.first_step, component.stop_step):
        if steps[step].group in (FORK, RESUME):
            if steps[step].group == FORK:
                code = leave_fork(counter, steps + step, to_arrivals)
            if code:
                return code
            continue
        group = groups_of(counter) + steps[step].group
        odds, fills = Odds(Wide(0, 0), Wide(0, 0)), ways_to_fill(counter, group)
        stop = steps[step + 1].first_state if step < last_step else component.last_state
        for i in range(steps[step].first_state, stop):
            if states[i].completions.size:
                code = spend(counter.budget, 4 * PRICE_OF_PRODUCT * states[i].completions.size)
                if code:
                    return code
                leave_state(counter, states + i, group.size, fills, to_arrivals, &odds)
        group.chance = chance_from(odds)
    return 0


cdef inline void leave_state(
    const Counter* counter, const State* state, int group_size, const Wide* fills,
    Py_ssize_t to_arrivals, Odds* odds,
) noexcept nogil:
    cdef const Edge* edges = edges_of(counter)
    cdef Wide* arrivals = weights_of(counter, state.completions) + to_arrivals
    cdef Wide* completions
    cdef Wide arrival, used
    cdef Py_ssize_t edge, i, offset
    cdef int mines
    for edge in range(state.first_edge, state[1].first_edge):
        after = states_of(counter)[edges[edge].state].completions
        completions, mines, used = weights_of(counter, after), edges[edge].mines, Wide(0, 0)
        offset = after.least + mines * counter.has_total - state.completions.least
        for i in range(after.size):
            arrival = normal(times(arrivals[offset + i], fills[mines]))
            completions[to_arrivals + i] = plus(completions[to_arrivals + i], arrival)
            used = plus(used, times(arrival, completions[i]))
        add_odds(odds, used, mines, group_size - mines)
