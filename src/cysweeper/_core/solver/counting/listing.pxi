# Listing every layout of a small position, along the edges that have a weight.

from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.solver.survey cimport Walk, advance, has, take_place, walk_over


cdef struct Listing:
    const Counter* counter
    uint64_t* layouts
    Py_ssize_t room
    Py_ssize_t size


cdef Py_ssize_t list_layouts(
    const Counter* counter, Py_ssize_t* places, uint64_t* layouts, Py_ssize_t room
) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef Py_ssize_t step, n = 0
    cdef uint32_t cells
    for step in range(counter.n_groups):
        group = groups_of(counter) + (<Step*>counter.steps.data)[step].group
        cells = group.cells
        while cells:
            places[n], n = take_place(survey, anchor_of(counter, group), &cells), n + 1
    cdef Walk walk = walk_over(survey, survey.maybe)
    while advance(&walk):
        if not has(survey.mines, walk.place) and not has(survey.frontier, walk.place):
            places[n], n = walk.place, n + 1
    cdef Listing listing = Listing(counter, layouts, room, 0)
    parts_of(counter)[counter.n_parts - 1].drawn = counter.shared_mines
    list_shares(&listing, counter.n_parts - 1)
    return listing.size


cdef void list_shares(Listing* listing, Py_ssize_t index) noexcept nogil:
    """Each way to divide the mines of the parts from this one down."""
    cdef const Counter* counter = listing.counter
    if index < counter.n_leaves:
        list_from_component(listing, 0, 0, 0)
        return
    cdef Part* part = parts_of(counter) + index
    cdef Py_ssize_t mines
    left, right = parts_of(counter) + part.left, parts_of(counter) + part.right
    for mines in range(left.ways.least, left.ways.least + left.ways.size):
        left.drawn, right.drawn = mines, part.drawn - mines
        if weight_at(counter, left.ways, mines).value:
            if weight_at(counter, right.ways, right.drawn).value:
                list_shares(listing, index - 1)


cdef void list_from_component(
    Listing* listing, Py_ssize_t index, uint64_t layout, int n_bits
) noexcept nogil:
    cdef const Counter* counter = listing.counter
    cdef const Component* component
    cdef Py_ssize_t mines
    cdef uint64_t subset
    if index < counter.n_components:
        component = <Component*>counter.components.data + index
        mines = ways_of(counter, component).least
        if component.part >= 0:
            mines = parts_of(counter)[component.part].drawn
        state = (<Step*>counter.steps.data)[component.first_step].first_state
        list_from_state(listing, index, component.first_step, state, mines, layout, n_bits)
        return
    subset = first_subset(parts_of(counter)[counter.n_leaves - 1].drawn)
    while subset >> counter.interior == 0:
        if listing.size < listing.room:
            listing.layouts[listing.size] = layout | subset << n_bits
        listing.size += 1
        subset = next_subset(subset)


cdef void list_from_state(
    Listing* listing,
    Py_ssize_t index,
    Py_ssize_t step,
    Py_ssize_t state,
    Py_ssize_t mines,
    uint64_t layout,
    int n_bits,
) noexcept nogil:
    cdef const Counter* counter = listing.counter
    if step == (<Component*>counter.components.data)[index].stop_step:
        list_from_component(listing, index + 1, layout, n_bits)
        return
    cdef const State* states = <State*>counter.states.data
    cdef int size = groups_of(counter)[(<Step*>counter.steps.data)[step].group].size
    cdef Py_ssize_t i, after, left
    cdef uint64_t edge, subset
    for i in range(states[state].first_edge, states[state + 1].first_edge):
        edge = (<uint64_t*>counter.edges.data)[i]
        after, left, subset = edge >> 4, mines - (edge & 15), first_subset(edge & 15)
        while weight_at(counter, states[after].completions, left).value and not subset >> size:
            list_from_state(
                listing, index, step + 1, after, left, layout | subset << n_bits, n_bits + size
            )
            subset = next_subset(subset)


cdef inline uint64_t first_subset(Py_ssize_t size) noexcept nogil:
    return (<uint64_t>1 << size) - 1


cdef inline uint64_t next_subset(uint64_t subset) noexcept nogil:
    """Gosper's hack: the next larger word with as many bits. After no bits come all 64."""
    cdef uint64_t carried = subset + (subset & (~subset + 1))
    return carried | (subset ^ carried) >> 2 >> lowest_bit(subset) if subset else ~subset
