# Stages 3, 4 and 6 at a FORK, where a side branch leaves the line of steps (see trees.pxi).
#
# The side branch and the rest share no number. So a state splits into two, each with the needs of
# one of them, and its ways to finish are the product of theirs.
#
# From states.pxi it takes PRICE_OF_EDGE, PRICE_OF_STATE, find_key, hash_bits_for and make_room, and
# from weights.pxi PRICE_OF_PRODUCT, add_series and weights_of.

from libc.string cimport memcpy, memset

from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.wide cimport normal, plus, times


# The forks whose side branches are not finished yet.
cdef struct Forks:
    const Step* steps[DEEPEST_BRANCH]
    int depth
    Py_ssize_t n_words  # that their keys take in Counter.waiting_keys

cdef struct Branches:
    const State* side
    const State* rest


cdef inline Branches branches_of(const Counter* counter, const State* state) noexcept nogil:
    cdef const State* states = <State*>counter.states.data
    cdef const uint64_t* edges = <uint64_t*>counter.edges.data + state.first_edge
    return Branches(states + (edges[0] >> 4), states + (edges[1] >> 4))


cdef int enter_branch(
    Counter* counter, Forks* forks, const Step* fork, Py_ssize_t words
) noexcept nogil:
    """Split each key. The part for the side branch makes the next states, and the other waits."""
    cdef Py_ssize_t i, n = counter.n_states - fork.first_state
    cdef int code = spend(&counter.budget, n * (PRICE_OF_STATE + 2 * PRICE_OF_EDGE * words))
    if code:
        return code
    if not (
        reserve(&counter.waiting_keys, forks.n_words + (n + 1) * words, sizeof(uint64_t))
        and reserve(&counter.edges, counter.n_edges + 2 * n, sizeof(uint64_t))
    ):
        return NO_MEMORY
    cdef uint64_t* keys = <uint64_t*>counter.keys.data
    cdef uint64_t* waiting = <uint64_t*>counter.waiting_keys.data + forks.n_words
    cdef uint64_t* mask = <uint64_t*>memset(waiting + n * words, 0, words * sizeof(uint64_t))
    mark_slots_of_branch(counter, fork, mask)
    for i in range(n * words):
        waiting[i] = keys[i] & ~mask[i % words]
        keys[i] &= mask[i % words]
    for i in range(n):
        (<State*>counter.states.data)[fork.first_state + i].first_edge = counter.n_edges + 2 * i
    counter.n_edges += 2 * n
    forks.steps[forks.depth] = fork
    forks.depth += 1
    forks.n_words += n * words
    return add_branch_states(counter, fork, 0, keys, n, words)


cdef void mark_slots_of_branch(
    const Counter* counter, const Step* step, uint64_t* mask
) noexcept nogil:
    """Go from a FORK to its RESUME, and set the bits of each begun number on the way."""
    cdef int i, slot, depth = 1
    while depth:
        step += 1
        depth += (step.group == FORK) - (step.group == RESUME)
        if step.group not in (FORK, RESUME):
            group = groups_of(counter) + step.group
            for i in range(group.n_numbers):
                slot = numbers_of(counter)[group.numbers[i]].slot
                if slot >= 0:
                    mask[slot >> 4] |= <uint64_t>15 << 4 * (slot & 15)


cdef int leave_branch(
    Counter* counter, Forks* forks, const Step* resume, Py_ssize_t words
) noexcept nogil:
    """The keys that waited make the next states."""
    forks.depth -= 1
    cdef const Step* fork = forks.steps[forks.depth]
    cdef Py_ssize_t n = fork[1].first_state - fork.first_state
    forks.n_words -= n * words
    (<State*>counter.states.data)[resume.first_state].first_edge = counter.n_edges
    cdef const uint64_t* keys = <uint64_t*>counter.waiting_keys.data + forks.n_words
    return add_branch_states(counter, fork, 1, keys, n, words)


cdef int add_branch_states(
    Counter* counter, const Step* fork, int edge, const uint64_t* keys, Py_ssize_t n,
    Py_ssize_t words,
) noexcept nogil:
    """Make a state of each distinct key, and point one edge of each of the fork's states at it."""
    cdef int hash_bits = hash_bits_for(n)
    cdef int code = make_room(counter, n, words, <Py_ssize_t>1 << hash_bits)
    if code:
        return code
    cdef Py_ssize_t first_edge = (<State*>counter.states.data)[fork.first_state].first_edge
    cdef uint64_t* edges = <uint64_t*>counter.edges.data + first_edge + edge
    cdef uint64_t* next_keys = <uint64_t*>counter.next_keys.data
    cdef uint64_t* table = <uint64_t*>counter.table.data
    cdef Py_ssize_t i, target, made = 0
    for i in range(n):
        memcpy(next_keys + made * words, keys + i * words, words * sizeof(uint64_t))
        target = find_key(table, hash_bits, counter.stamp, next_keys, made, words)
        made += target == made
        edges[2 * i] = 16 * (counter.n_states + target)
    counter.stamp += n
    counter.n_states += made
    counter.keys, counter.next_keys = counter.next_keys, counter.keys
    return 0


cdef int weigh_fork(Counter* counter, const Step* fork) noexcept nogil:
    cdef Py_ssize_t index, i, j
    cdef int code
    cdef bint possible = False
    for index in range(fork[1].first_state - 1, fork.first_state - 1, -1):
        state = <State*>counter.states.data + index
        branches = branches_of(counter, state)
        a, b = branches.side.completions, branches.rest.completions
        state.completions = Series(0, 0, 0)
        if not a.size or not b.size:
            continue
        possible = True
        code = add_series(
            counter, &state.completions, a.least + b.least, a.size + b.size - 1, a.size * b.size
        )
        if code:
            return code
        of_a, of_b = weights_of(counter, a), weights_of(counter, b)
        for i in range(state.completions.size):
            total = Wide(0, 0)
            for j in range(max(0, i + 1 - b.size), min(a.size, i + 1)):
                total = plus(total, times(of_a[j], of_b[i - j]))
            weights_of(counter, state.completions)[i] = normal(total)
    if possible:
        return 0
    counter.survey.fault = anchor_of(counter, groups_of(counter) + fork[1].group)
    return CONTRADICTION


cdef int leave_fork(Counter* counter, const Step* fork, Py_ssize_t to_arrivals) noexcept nogil:
    """The ways to arrive in a branch are those at the fork, times those to finish the other."""
    cdef Py_ssize_t index, i, j
    cdef int code
    for index in range(fork.first_state, fork[1].first_state):
        state = <State*>counter.states.data + index
        branches = branches_of(counter, state)
        a, b = branches.side.completions, branches.rest.completions
        code = spend(&counter.budget, 2 * PRICE_OF_PRODUCT * a.size * b.size)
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
