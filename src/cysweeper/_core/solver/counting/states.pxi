# Stage 3: the states of a component, and the edges between them.
#
# This builds the graph for the dynamic programming. After some groups have their mines, all that
# matters to the later ones is how many more each begun number needs. Those needs are a state, and
# all ways of laying mines that leave the same needs share it. A state's key has a *slot* of four
# bits for each begun number. An edge gives the next group a number of mines.
#
# From forks.pxi it takes Forks, enter_branch and leave_branch.

from libc.string cimport memset

from cysweeper._core.base.primitives cimport highest_bit
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport reserve


cdef enum:
    PRICE_OF_STATE = 40
    PRICE_OF_EDGE = 12  # for each word of its key
    PRICE_OF_ROOM = 96  # for each state that a step might make, but only while it runs

# How a group's mines change the need of one of its numbers.
cdef struct NeedChange:
    Py_ssize_t word
    int shift
    int room_left  # after the group
    uint64_t start  # the number's need in its slot if the group begins it, and otherwise 0

cdef struct Transition:
    NeedChange changes[8]
    int n_changes
    int size


cdef int find_states(Counter* counter, Component* component) noexcept nogil:
    cdef Py_ssize_t width = component.width
    cdef Py_ssize_t i, words = (width + 15) // 16, n_free = width, first = counter.n_states
    if not (
        reserve(&counter.scratch, width + 1, sizeof(Py_ssize_t))
        and reserve(&counter.keys, words, sizeof(uint64_t))
    ):
        return NO_MEMORY
    cdef Py_ssize_t* free_slots = <Py_ssize_t*>counter.scratch.data
    for i in range(width):
        free_slots[i] = i
    for i in range(words):
        (<uint64_t*>counter.keys.data)[i] = 0
    counter.n_states += 1

    cdef Transition transition
    cdef Forks forks
    cdef int code
    forks.depth = forks.n_words = 0
    for i in range(component.first_step, component.stop_step):
        step = <Step*>counter.steps.data + i
        step.first_state, first = first, counter.n_states
        if step.group in (FORK, RESUME):
            if step.group == FORK:
                code = enter_branch(counter, &forks, step, words)
            else:
                code = leave_branch(counter, &forks, step, words)
            if code:
                return code
            continue
        plan_transition(counter, groups_of(counter) + step.group, &transition, free_slots, &n_free)
        # Nearly every key is one word, and with that constant the loops over words vanish.
        if words == 1:
            code = expand_states(counter, &transition, step.first_state, 1)
        else:
            code = expand_states(counter, &transition, step.first_state, words)
        if code:
            return code
        if counter.n_states == first:
            counter.survey.fault = anchor_of(counter, groups_of(counter) + step.group)
            return CONTRADICTION
    component.last_state = first
    (<State*>counter.states.data)[first].first_edge = counter.n_edges
    return 0


cdef inline void plan_transition(
    Counter* counter,
    const Group* group,
    Transition* transition,
    Py_ssize_t* free_slots,
    Py_ssize_t* n_free,
) noexcept nogil:
    cdef Number* numbers = numbers_of(counter)
    cdef int i, slot, begins
    cdef Py_ssize_t free = n_free[0]
    transition.n_changes, transition.size = group.n_numbers, group.size
    for i in range(group.n_numbers):
        number = numbers + group.numbers[i]
        begins = number.slot < 0
        free -= begins
        number.slot = slot = <int>free_slots[free] if begins else number.slot
        number.room_left -= group.size
        transition.changes[i] = NeedChange(
            slot >> 4,
            4 * (slot & 15),
            number.room_left,
            <uint64_t>(begins * number.need) << 4 * (slot & 15),
        )
    # A finished number needs 0 in every state, so its slot is clean for the next.
    for i in range(group.n_numbers):
        number = numbers + group.numbers[i]
        free_slots[free] = number.slot
        free += number.room_left == 0
    n_free[0] = free


cdef inline int expand_states(
    Counter* counter, const Transition* transition, Py_ssize_t first, Py_ssize_t words
) noexcept nogil:
    """Add the edges of the states from `first` on, and the states that they lead to."""
    cdef Py_ssize_t stop = counter.n_states, most = (stop - first) * (transition.size + 1)
    cdef int hash_bits = hash_bits_for(most)
    cdef int code = make_room(counter, most, words, <Py_ssize_t>1 << hash_bits)
    if code:
        return code
    cdef State* states = <State*>counter.states.data
    cdef uint64_t* edges = <uint64_t*>counter.edges.data
    cdef uint64_t* key = <uint64_t*>counter.keys.data
    cdef uint64_t* next_keys = <uint64_t*>counter.next_keys.data
    cdef uint64_t* table = <uint64_t*>counter.table.data
    cdef uint64_t stamp = counter.stamp
    cdef Py_ssize_t state, word, target, made = 0, n_edges = counter.n_edges
    cdef int i, need, mines, least_mines, most_mines
    counter.stamp += most

    for state in range(first, stop):
        least_mines, most_mines = 0, transition.size
        for i in range(transition.n_changes):
            word = transition.changes[i].word if words > 1 else 0
            key[word] += transition.changes[i].start
            need = key[word] >> transition.changes[i].shift & 15
            least_mines = max(least_mines, need - transition.changes[i].room_left)
            most_mines = min(most_mines, need)
        states[state].first_edge = n_edges
        for mines in range(least_mines, most_mines + 1):
            for word in range(words):
                next_keys[made * words + word] = key[word]
            for i in range(transition.n_changes):
                word = transition.changes[i].word if words > 1 else 0
                next_keys[made * words + word] -= <uint64_t>mines << transition.changes[i].shift
            target = find_key(table, hash_bits, stamp, next_keys, made, words)
            made += target == made
            edges[n_edges] = 16 * (stop + target) + mines
            n_edges += 1
        key += words
        code = spend(
            &counter.budget,
            PRICE_OF_STATE + PRICE_OF_EDGE * words * (n_edges - states[state].first_edge),
        )
        if code:
            return code
    counter.n_states, counter.n_edges = stop + made, n_edges
    counter.keys, counter.next_keys = counter.next_keys, counter.keys
    return 0


cdef inline int hash_bits_for(Py_ssize_t keys) noexcept nogil:
    return 4 + highest_bit(keys >> 2 | 1)


cdef inline Py_ssize_t find_key(
    uint64_t* table,
    int hash_bits,
    uint64_t stamp,
    const uint64_t* keys,
    Py_ssize_t last,
    Py_ssize_t words,
) noexcept nogil:
    """Where the last key first occurs. The table is at most half full, and never cleared."""
    cdef uint64_t entry = 0, differences
    cdef Py_ssize_t word, other
    for word in range(words):
        entry = (entry ^ entry >> 29 ^ keys[last * words + word]) * 0x9E3779B97F4A7C15ULL
    entry >>= 64 - hash_bits  # Fibonacci hashing: the top bits depend on all of the key
    while table[entry] > stamp:
        other, differences = table[entry] - stamp - 1, 0
        for word in range(words):
            differences |= keys[other * words + word] ^ keys[last * words + word]
        if not differences:
            return other
        entry = (entry + 1) & ((<uint64_t>1 << hash_bits) - 1)
    table[entry] = stamp + 1 + last
    return last


cdef inline int make_room(
    Counter* counter, Py_ssize_t most, Py_ssize_t words, Py_ssize_t entries
) noexcept nogil:
    cdef Py_ssize_t cleared = counter.table.capacity
    if most * (PRICE_OF_ROOM + 2 * PRICE_OF_EDGE * words) > (
        counter.budget.limit - counter.budget.spent
    ):
        return OVER_BUDGET
    if not (
        reserve(&counter.states, counter.n_states + most, sizeof(State))
        and reserve(&counter.edges, counter.n_edges + most, sizeof(uint64_t))
        and reserve(&counter.next_keys, most * words, sizeof(uint64_t))
        and reserve(&counter.table, entries, sizeof(uint64_t))
    ):
        return NO_MEMORY
    if counter.table.capacity > cleared:
        memset(<uint64_t*>counter.table.data + cleared, 0, (counter.table.capacity - cleared) * 8)
    return 0
