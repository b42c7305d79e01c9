# Stage 6, the forward pass of the forward-backward algorithm, which gives each cell's chance.
#
# A state's *arrivals* count the ways to lay the earlier groups and the rest of the board. Multiply
# them by the ways to finish after one of its edges, and you have the layouts that use that edge.
#
# From weights.pxi it takes CHOOSE, PRICE_OF_PRODUCT, stop_state, ways_of and weights_of; from
# totals.pxi parts_of and weigh_outsides; and from forks.pxi leave_fork.

from libc.float cimport DBL_EPSILON, DBL_MIN
from libc.string cimport memcpy, memset

from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.solver.bit_strings cimport bits_from
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.survey cimport take_place
from cysweeper._core.solver.wide cimport normal, plus, scaled, share, times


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


cdef int find_chances(Counter* counter) noexcept nogil:
    """With ANY_TOTAL, only whether a chance is 0 or 1 has a meaning."""
    cdef int code = weigh_outsides(counter) if counter.has_total else 0
    cdef Py_ssize_t i
    for i in range(counter.n_components):
        code = code if code else forward_pass(counter, <Component*>counter.components.data + i)
    if not code:
        counter.interior_chance = chance_in_interior(counter) if counter.has_total else 0.5
    return code


cdef double chance_in_interior(const Counter* counter) noexcept nogil:
    cdef const Part* part = parts_of(counter) + counter.n_leaves - 1
    cdef const Wide* outside = <Wide*>counter.weights.data + part.outside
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
    cdef const State* states = <State*>counter.states.data
    cdef const Step* steps = <Step*>counter.steps.data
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
        outside = weights + parts_of(counter)[component.part].outside
        memcpy(weights + (to_arrivals + ways.weights), outside, ways.size * sizeof(Wide))

    cdef Odds odds
    cdef int code = 0
    for step in range(component.first_step, component.stop_step):
        if steps[step].group in (FORK, RESUME):
            if steps[step].group == FORK:
                code = leave_fork(counter, steps + step, to_arrivals)
            if code:
                return code
            continue
        group = groups_of(counter) + steps[step].group
        odds = Odds(Wide(0, 0), Wide(0, 0))
        for i in range(steps[step].first_state, stop_state(counter, component, step)):
            if states[i].completions.size:
                code = spend(&counter.budget, 4 * PRICE_OF_PRODUCT * states[i].completions.size)
                if code:
                    return code
                leave_state(counter, states + i, group.size, to_arrivals, &odds)
        group.chance = chance_from(odds)
    return 0


cdef inline void leave_state(
    const Counter* counter, const State* state, int group_size, Py_ssize_t to_arrivals, Odds* odds
) noexcept nogil:
    cdef const uint64_t* edges = <uint64_t*>counter.edges.data
    cdef Wide* arrivals = weights_of(counter, state.completions) + to_arrivals
    cdef Wide* completions
    cdef Wide arrival, used
    cdef Py_ssize_t edge, i, offset
    cdef int mines
    for edge in range(state.first_edge, state[1].first_edge):
        after = (<State*>counter.states.data)[edges[edge] >> 4].completions
        completions, mines, used = weights_of(counter, after), edges[edge] & 15, Wide(0, 0)
        offset = after.least + mines * counter.has_total - state.completions.least
        for i in range(after.size):
            arrival = normal(scaled(arrivals[offset + i], CHOOSE[group_size][mines]))
            completions[to_arrivals + i] = plus(completions[to_arrivals + i], arrival)
            used = plus(used, times(arrival, completions[i]))
        add_odds(odds, used, mines, group_size - mines)


cdef void write_chances(const Counter* counter, double* out, Py_ssize_t stride) noexcept nogil:
    """`stride` counts doubles."""
    cdef const Survey* survey = &counter.survey
    cdef double[4] by_knowledge = [0, counter.interior_chance, 0, 1]
    cdef double[16][2] pairs  # by two bits of `maybe` and two of `mines`
    cdef Py_ssize_t row, col, i, place
    cdef uint64_t maybe, mines
    cdef uint32_t cells
    cdef double* line
    for i in range(16):
        pairs[i][0] = by_knowledge[i & 1 | i >> 1 & 2]
        pairs[i][1] = by_knowledge[i >> 1 & 1 | i >> 2 & 2]
    for row in range(survey.rows):
        for col in range(0, survey.cols, 64):
            line, place = out + row * stride + col, row * survey.stride + col
            maybe, mines = bits_from(survey.maybe, place), bits_from(survey.mines, place)
            for i in range(min(64, survey.cols - col) // 2):
                memcpy(line, pairs[maybe & 3 | (mines & 3) << 2], sizeof(pairs[0]))
                line, maybe, mines = line + 2, maybe >> 2, mines >> 2
            if survey.cols - col < 64 and survey.cols & 1:
                line[0] = by_knowledge[maybe & 1 | (mines & 1) << 1]
    for i in range(counter.n_groups):
        group = groups_of(counter) + i
        cells = group.cells
        while cells:
            place = take_place(survey, anchor_of(counter, group), &cells)
            out[place + place // survey.stride * (stride - survey.stride)] = group.chance
