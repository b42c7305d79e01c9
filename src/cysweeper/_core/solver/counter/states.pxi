# Stage 3: the states of a component, and the edges between them.
#
# This builds the graph for the dynamic programming. After some groups have their mines, all that
# matters to the later ones is how many more each begun number needs. Those needs are a state, and
# all ways of laying mines that leave the same needs share it. A state's key has a *slot* of a few
# bits for each begun number. An edge gives the next group a number of mines. At a FORK (see
# trees.pxi) a state splits into two, with the needs of the side branch and those of the rest.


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
    NeedChange* changes
    int n_changes
    int size
    int choices  # no state has more edges

# The forks whose side branches are not finished yet.
cdef struct Forks:
    const Step* steps[DEEPEST_BRANCH]
    int depth
    Py_ssize_t n_words  # that their keys take in Counter.waiting_keys


cdef int find_states(Counter* counter, Component* component) noexcept nogil:
    cdef Py_ssize_t i, width = component.width, n_free = width, first = counter.n_states
    if width > INT_MAX // 64:
        return NO_MEMORY
    cdef Py_ssize_t words = (width * counter.slot_bits + 63) // 64
    if not (
        reserve(&counter.scratch, width + 1, sizeof(Py_ssize_t))
        and reserve(&counter.keys, words, sizeof(uint64_t))
        and reserve(&counter.changes, width, sizeof(NeedChange))
    ):
        return NO_MEMORY
    cdef Py_ssize_t* free_slots = indices_in(counter.scratch)
    for i in range(width):
        free_slots[i] = i * counter.slot_bits
    for i in range(words):
        words_in(counter.keys)[i] = 0
    counter.n_states += 1

    cdef Transition transition = Transition(<NeedChange*>counter.changes.data, 0, 0, 0)
    cdef Forks forks
    cdef int code
    forks.depth = forks.n_words = 0
    for i in range(component.first_step, component.stop_step):
        step = steps_of(counter) + i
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
            code = expand_states(counter, transition, step.first_state, 1)
        else:
            code = expand_states(counter, transition, step.first_state, words)
        if code:
            return code
        if counter.n_states == first:
            return contradiction_at(counter, step)
    component.last_state = first
    states_of(counter)[first].first_edge = counter.n_edges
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
            slot >> 6, slot & 63, number.room_left, <uint64_t>(begins * number.need) << (slot & 63)
        )
    # A finished number needs 0 in every state, so its slot is clean for the next.
    for i in range(group.n_numbers):
        number = numbers + group.numbers[i]
        free_slots[free] = number.slot
        free += number.room_left == 0
    n_free[0], transition.choices = free, group.size + 1
    for i in range(group.n_numbers if group.size > SMALL_GROUP else 0):
        number = numbers + group.numbers[i]
        transition.choices = min(transition.choices, min(number.need, number.room_left) + 1)


cdef inline int expand_states(
    Counter* counter, Transition transition, Py_ssize_t first, Py_ssize_t words
) noexcept nogil:
    """Add the edges of the states from `first` on, and the states that they lead to."""
    cdef Py_ssize_t stop = counter.n_states
    cdef int64_t most = <int64_t>(stop - first) * transition.choices
    cdef int hash_bits = hash_bits_for(most), code = make_room(counter, most, words)
    if code:
        return code
    cdef State* states = states_of(counter)
    cdef Edge* edges = edges_of(counter)
    cdef uint64_t* key = words_in(counter.keys)
    cdef uint64_t* next_keys = words_in(counter.next_keys)
    cdef uint64_t* table = words_in(counter.table)
    cdef uint64_t stamp = counter.stamp, mask = low_bits(counter.slot_bits)
    cdef Py_ssize_t state, word, target, made = 0, n_edges = counter.n_edges
    cdef int i, need, mines, least_mines, most_mines
    counter.stamp += most

    for state in range(first, stop):
        least_mines, most_mines = 0, transition.size
        for i in range(transition.n_changes):
            word = transition.changes[i].word if words > 1 else 0
            key[word] += transition.changes[i].start
            need = <int>(key[word] >> transition.changes[i].shift & mask)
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
            edges[n_edges] = Edge(<uint32_t>(stop + target), mines)
            n_edges += 1
        key += words
        code = spend(
            counter.budget,
            PRICE_OF_STATE + PRICE_OF_EDGE * words * (n_edges - states[state].first_edge),
        )
        if code:
            return code
    counter.n_states, counter.n_edges = stop + made, n_edges
    counter.keys, counter.next_keys = counter.next_keys, counter.keys
    return 0


cdef int enter_branch(
    Counter* counter, Forks* forks, const Step* fork, Py_ssize_t words
) noexcept nogil:
    """Split each key. The part for the side branch makes the next states, and the other waits."""
    cdef Py_ssize_t i, n = counter.n_states - fork.first_state
    cdef int code = spend(counter.budget, <int64_t>n * (PRICE_OF_STATE + 2 * PRICE_OF_EDGE * words))
    if code:
        return code
    if not (
        reserve(&counter.waiting_keys, forks.n_words + (n + 1) * words, sizeof(uint64_t))
        and reserve(&counter.edges, counter.n_edges + 2 * n, sizeof(Edge))
    ):
        return NO_MEMORY
    cdef uint64_t* keys = words_in(counter.keys)
    cdef uint64_t* waiting = words_in(counter.waiting_keys) + forks.n_words
    cdef uint64_t* mask = <uint64_t*>memset(waiting + n * words, 0, words * sizeof(uint64_t))
    mark_slots_of_branch(counter, fork, mask)
    for i in range(n * words):
        waiting[i] = keys[i] & ~mask[i % words]
        keys[i] &= mask[i % words]
    for i in range(n):
        states_of(counter)[fork.first_state + i].first_edge = counter.n_edges + 2 * i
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
                    mask[slot >> 6] |= low_bits(counter.slot_bits) << (slot & 63)


cdef int leave_branch(
    Counter* counter, Forks* forks, const Step* resume, Py_ssize_t words
) noexcept nogil:
    """The keys that waited make the next states."""
    forks.depth -= 1
    cdef const Step* fork = forks.steps[forks.depth]
    cdef Py_ssize_t n = fork[1].first_state - fork.first_state
    forks.n_words -= n * words
    states_of(counter)[resume.first_state].first_edge = counter.n_edges
    cdef const uint64_t* keys = words_in(counter.waiting_keys) + forks.n_words
    return add_branch_states(counter, fork, 1, keys, n, words)


cdef int add_branch_states(
    Counter* counter, const Step* fork, int edge, const uint64_t* keys, Py_ssize_t n,
    Py_ssize_t words,
) noexcept nogil:
    """Make a state of each distinct key, and point one edge of each of the fork's states at it."""
    cdef int hash_bits = hash_bits_for(n), code = make_room(counter, n, words)
    if code:
        return code
    cdef Py_ssize_t first_edge = states_of(counter)[fork.first_state].first_edge
    cdef Edge* edges = edges_of(counter) + first_edge + edge
    cdef uint64_t* next_keys = words_in(counter.next_keys)
    cdef uint64_t* table = words_in(counter.table)
    cdef Py_ssize_t i, target, made = 0
    for i in range(n):
        memcpy(next_keys + made * words, keys + i * words, words * sizeof(uint64_t))
        target = find_key(table, hash_bits, counter.stamp, next_keys, made, words)
        made += target == made
        edges[2 * i] = Edge(<uint32_t>(counter.n_states + target), 0)
    counter.stamp += n
    counter.n_states += made
    counter.keys, counter.next_keys = counter.next_keys, counter.keys
    return 0


cdef inline int hash_bits_for(int64_t keys) noexcept nogil:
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
        other, differences = <Py_ssize_t>(table[entry] - stamp - 1), 0
        for word in range(words):
            differences |= keys[other * words + word] ^ keys[last * words + word]
        if not differences:
            return other
        entry = (entry + 1) & ((<uint64_t>1 << hash_bits) - 1)
    table[entry] = stamp + 1 + last
    return last


cdef inline int make_room(Counter* counter, int64_t states, Py_ssize_t words) noexcept nogil:
    cdef Py_ssize_t cleared = counter.table.capacity, most = <Py_ssize_t>states
    cdef double price = <double>states * (PRICE_OF_ROOM + 2 * PRICE_OF_EDGE * words)
    if price > counter.budget.limit - counter.budget.spent:
        return OVER_BUDGET
    if not (
        states < INT_MAX - counter.n_states
        and states * words < PY_SSIZE_T_MAX // 8
        and reserve(&counter.states, counter.n_states + most, sizeof(State))
        and reserve(&counter.edges, counter.n_edges + most, sizeof(Edge))
        and reserve(&counter.next_keys, most * words, sizeof(uint64_t))
        and reserve(&counter.table, <Py_ssize_t>1 << hash_bits_for(most), sizeof(uint64_t))
    ):
        return NO_MEMORY
    if counter.table.capacity > cleared:
        memset(words_in(counter.table) + cleared, 0, (counter.table.capacity - cleared) * 8)
    return 0
