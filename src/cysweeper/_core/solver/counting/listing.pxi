# Listing every layout of a small position, by depth-first search along the edges that have a
# weight. The depth of the recursion is in proportion to the number of undecided cells.
#
# From totals.pxi it takes parts_of; from weights.pxi ways_of and weight_at; and from forks.pxi
# branches_of.

from libc.string cimport memcpy, memset

from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.solver.survey cimport Walk, advance, has, take_place, walk_over


cdef struct Listing:
    const Counter* counter
    uint8_t* row  # the layout that is being put together
    Py_ssize_t width
    Py_ssize_t room

# Where to resume after a side branch, and with how many mines.
cdef struct Waiting:
    Py_ssize_t state
    Py_ssize_t mines
    const Waiting* outer


cdef void list_layouts(
    const Counter* counter, Py_ssize_t* places, uint8_t* rows, Py_ssize_t width, Py_ssize_t room
) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef const Step* steps = <Step*>counter.steps.data
    cdef Py_ssize_t i, step, n = 0
    cdef uint32_t cells
    for i in range(counter.n_components):
        component = <Component*>counter.components.data + i
        for step in range(component.first_step, component.stop_step):
            if steps[step].group not in (FORK, RESUME):
                group = groups_of(counter) + steps[step].group
                cells = group.cells
                while cells:
                    places[n], n = take_place(survey, anchor_of(counter, group), &cells), n + 1
    cdef Walk walk = walk_over(survey, survey.maybe)
    while advance(&walk):
        if not has(survey.mines, walk.place) and not has(survey.frontier, walk.place):
            places[n], n = walk.place, n + 1
    cdef Listing listing = Listing(counter, rows, width, room)
    memset(rows, 0, width)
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
        list_interior(listing, cell, parts_of(counter)[counter.n_leaves - 1].drawn)
        return
    cdef const Component* component = <Component*>counter.components.data + index
    cdef Py_ssize_t mines = ways_of(counter, component).least
    if component.part >= 0:
        mines = parts_of(counter)[component.part].drawn
    state = (<Step*>counter.steps.data)[component.first_step].first_state
    list_from_state(listing, index, component.first_step, state, mines, cell, NULL)


cdef void list_interior(Listing* listing, Py_ssize_t first, Py_ssize_t mines) noexcept nogil:
    """Each way to put that many mines in the cells from `first` on, which are clear."""
    cdef Py_ssize_t cell
    if mines:
        for cell in range(first, listing.counter.n_undecided - mines + 1):
            listing.row[cell] = 1
            list_interior(listing, cell + 1, mines - 1)
            listing.row[cell] = 0
    elif listing.room:
        memcpy(listing.row + listing.width, listing.row, listing.width)
        listing.row, listing.room = listing.row + listing.width, listing.room - 1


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
    if step == (<Component*>counter.components.data)[index].stop_step:
        list_from_component(listing, index + 1, cell)
        return
    cdef const State* states = <State*>counter.states.data
    cdef Py_ssize_t i, after, left, group = (<Step*>counter.steps.data)[step].group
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
    cdef uint64_t edge, subset
    for i in range(states[state].first_edge, states[state + 1].first_edge):
        edge = (<uint64_t*>counter.edges.data)[i]
        after, left, subset = edge >> 4, mines - (edge & 15), first_subset(edge & 15)
        while weight_at(counter, states[after].completions, left).value and not subset >> size:
            for j in range(size):
                listing.row[cell + j] = subset >> j & 1
            list_from_state(listing, index, step + 1, after, left, cell + size, waiting)
            subset = next_subset(subset)


cdef inline uint64_t first_subset(Py_ssize_t size) noexcept nogil:
    return (<uint64_t>1 << size) - 1


cdef inline uint64_t next_subset(uint64_t subset) noexcept nogil:
    """Gosper's hack: the next larger word with as many bits. After no bits come all 64."""
    cdef uint64_t carried = subset + (subset & (~subset + 1))
    return carried | (subset ^ carried) >> 2 >> lowest_bit(subset) if subset else ~subset
