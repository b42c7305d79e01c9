# Stages 4 and 6 at a FORK, where a side branch leaves the line of steps (see trees.pxi).
#
# The side branch and the rest share no number. So a state's ways to finish are the product of
# theirs.


cdef int weigh_fork(Counter* counter, const Step* fork) noexcept nogil:
    cdef Py_ssize_t index, i, j
    cdef int code
    cdef int64_t products
    cdef bint possible = False
    for index in range(fork[1].first_state - 1, fork.first_state - 1, -1):
        state = states_of(counter) + index
        branches = branches_of(counter, state)
        a, b = branches.side.completions, branches.rest.completions
        state.completions = Series(0, 0, 0)
        if not a.size or not b.size:
            continue
        possible = True
        products = <int64_t>a.size * b.size
        code = add_series(
            counter, &state.completions, a.least + b.least, a.size + b.size - 1, products
        )
        if code:
            return code
        of_a, of_b = weights_of(counter, a), weights_of(counter, b)
        for i in range(state.completions.size):
            total = Wide(0, 0)
            for j in range(max(0, i + 1 - b.size), min(a.size, i + 1)):
                total = plus(total, times(of_a[j], of_b[i - j]))
            weights_of(counter, state.completions)[i] = normal(total)
    return 0 if possible else contradiction_at(counter, fork + 1)


cdef int leave_fork(Counter* counter, const Step* fork, Py_ssize_t to_arrivals) noexcept nogil:
    """The ways to arrive in a branch are those at the fork, times those to finish the other."""
    cdef Py_ssize_t index, i, j
    cdef int code
    for index in range(fork.first_state, fork[1].first_state):
        state = states_of(counter) + index
        branches = branches_of(counter, state)
        a, b = branches.side.completions, branches.rest.completions
        code = spend(counter.budget, 2 * PRICE_OF_PRODUCT * <int64_t>a.size * b.size)
        if code:
            return code
        arrivals = weights_of(counter, state.completions) + to_arrivals
        of_a, of_b = weights_of(counter, a), weights_of(counter, b)
        for i in range(a.size):
            for j in range(b.size):
                arrival = normal(arrivals[i + j])
                of_a[to_arrivals + i] = plus(of_a[to_arrivals + i], times(arrival, of_b[j]))
                of_b[to_arrivals + j] = plus(of_b[to_arrivals + j], times(arrival, of_a[i]))
    return 0
