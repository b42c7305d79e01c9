# Listing every layout of a small position, by depth-first search along the edges that have a
# weight. The depth of the recursion is in proportion to the number of undecided cells.


cdef struct Listing:
    const Counter* counter
    uint8_t* layout  # the one that is being put together
    Py_ssize_t width
    Py_ssize_t room

# Where to resume after a side branch, and with how many mines.
cdef struct Waiting:
    Py_ssize_t state
    Py_ssize_t mines
    const Waiting* outer


cdef void list_mines(
    const Counter* counter, uint8_t* out, Py_ssize_t width, Py_ssize_t room
) noexcept nogil:
    cdef Listing listing = Listing(counter, out, width, room)
    memset(out, 0, width)
    parts_of(counter)[counter.n_parts - 1].drawn = counter.shared_mines
    list_shares(&listing, counter.n_parts - 1)


cdef void list_shares(Listing* listing, Py_ssize_t index) noexcept nogil:
    """Each way to divide the mines of the parts from this one down."""
    cdef const Counter* counter = listing.counter
    if index < counter.n_leaves:
        list_from_component(listing, 0, 0)
        return
    cdef Part* part = parts_of(counter) + index
    cdef Py_ssize_t mines
    left, right = parts_of(counter) + part.left, parts_of(counter) + part.right
    for mines in range(left.ways.least, left.ways.least + left.ways.size):
        left.drawn, right.drawn = mines, part.drawn - mines
        if weight_at(counter, left.ways, mines).value:
            if weight_at(counter, right.ways, right.drawn).value:
                list_shares(listing, index - 1)


cdef void list_from_component(Listing* listing, Py_ssize_t index, Py_ssize_t cell) noexcept nogil:
    cdef const Counter* counter = listing.counter
    if index == counter.n_components:
        interior = parts_of(counter) + counter.n_leaves - 1
        list_interior(listing, cell, cell + counter.interior, interior.drawn)
        return
    cdef const Component* component = components_of(counter) + index
    cdef Py_ssize_t mines = ways_of(counter, component).least
    if component.part >= 0:
        mines = parts_of(counter)[component.part].drawn
    state = steps_of(counter)[component.first_step].first_state
    list_from_state(listing, index, component.first_step, state, mines, cell, NULL)


cdef void list_interior(
    Listing* listing, Py_ssize_t first, Py_ssize_t stop, Py_ssize_t mines
) noexcept nogil:
    """Each way to put that many mines in the cells from `first` to `stop`, which are clear."""
    cdef Py_ssize_t cell
    if mines:
        for cell in range(first, stop - mines + 1):
            listing.layout[cell] = 1
            list_interior(listing, cell + 1, stop, mines - 1)
            listing.layout[cell] = 0
    elif listing.room:
        memcpy(listing.layout + listing.width, listing.layout, listing.width)
        listing.layout, listing.room = listing.layout + listing.width, listing.room - 1


cdef void list_from_state(
    Listing* listing,
    Py_ssize_t index,
    Py_ssize_t step,
    Py_ssize_t state,
    Py_ssize_t mines,
    Py_ssize_t cell,
    const Waiting* waiting,
) noexcept nogil:
    cdef const Counter* counter = listing.counter
    if step == components_of(counter)[index].stop_step:
        list_from_component(listing, index + 1, cell)
        return
    cdef const State* states = states_of(counter)
    cdef Py_ssize_t i, after, left, group = steps_of(counter)[step].group
    cdef Waiting inner
    if group == RESUME:
        list_from_state(listing, index, step + 1, waiting.state, waiting.mines, cell, waiting.outer)
        return
    if group == FORK:
        fork = branches_of(counter, states + state)
        side = fork.side.completions
        for i in range(side.least, side.least + side.size):
            inner = Waiting(fork.rest - states, mines - i, waiting)
            if weight_at(counter, side, i).value:
                if weight_at(counter, fork.rest.completions, inner.mines).value:
                    list_from_state(listing, index, step + 1, fork.side - states, i, cell, &inner)
        return
    cdef int j, size = groups_of(counter)[group].size
    cdef uint64_t subset
    for i in range(states[state].first_edge, states[state + 1].first_edge):
        edge = edges_of(counter)[i]
        after, left, subset = edge.state, mines - edge.mines, first_subset(edge.mines)
        while weight_at(counter, states[after].completions, left).value and not subset >> size:
            for j in range(size):
                listing.layout[cell + j] = subset >> j & 1
            list_from_state(listing, index, step + 1, after, left, cell + size, waiting)
            subset = next_subset(subset)


cdef inline uint64_t first_subset(Py_ssize_t size) noexcept nogil:
    return (<uint64_t>1 << size) - 1


cdef inline uint64_t next_subset(uint64_t subset) noexcept nogil:
    """Gosper's hack: the next larger word with as many bits. After no bits come all 64."""
    cdef uint64_t carried = subset + (subset & (~subset + 1))
    return carried | (subset ^ carried) >> 2 >> lowest_bit(subset) if subset else ~subset
