# Drawing layouts: down the tree, then along each component, choosing in proportion to the weights.

from libc.string cimport memset

from cysweeper._core.base.random cimport draw_below, splitmix
from cysweeper._core.base.threads cimport should_stop
from cysweeper._core.codes cimport INTERRUPTED, NO_MEMORY
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.survey cimport Walk, advance, has, index_of, take_place, walk_over
from cysweeper._core.solver.wide cimport scaled, share, times


cdef struct Stream:
    uint64_t seed
    uint64_t drawn


cdef inline double draw_fraction(Stream* stream) noexcept nogil:
    stream.drawn += 1
    return (splitmix(stream.seed, stream.drawn) >> 11) * 2.0 ** -53


cdef int draw_layouts(Counter* counter, uint64_t seed, Py_ssize_t n, uint8_t* out) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef Py_ssize_t i, j, size = survey.rows * survey.cols, since_look = 0
    if not reserve(&counter.scratch, counter.interior + counter.known_mines, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t* interior = <Py_ssize_t*>counter.scratch.data
    cdef Py_ssize_t* known = interior + counter.interior
    cdef Walk walk = walk_over(survey, survey.maybe)
    i = j = 0
    while advance(&walk):
        if has(survey.mines, walk.place):
            known[i], i = index_of(survey, walk.place), i + 1
        elif not has(survey.frontier, walk.place):
            interior[j], j = index_of(survey, walk.place), j + 1

    # A game with this seed must not share its random numbers with the guesses about it.
    cdef Stream stream = Stream(splitmix(seed ^ 0x73616D706C65ULL, 0), 0)
    for i in range(n):
        memset(out, 0, size)
        for j in range(counter.known_mines):
            out[known[j]] = 1
        draw_shares(counter, &stream)
        for j in range(counter.n_components):
            draw_component(counter, <Component*>counter.components.data + j, &stream, out)
        j = parts_of(counter)[counter.n_leaves - 1].drawn
        draw_cells(interior, counter.interior, j, &stream, out)
        out, since_look = out + size, since_look + size
        if since_look > 1 << 16:
            since_look = 0
            if should_stop(counter.budget.worker):
                return INTERRUPTED
    return 0


cdef void draw_shares(const Counter* counter, Stream* stream) noexcept nogil:
    """If rounding leaves some of the fraction over, the last possible choice takes it."""
    cdef Part* parts = parts_of(counter)
    cdef Py_ssize_t i, mines
    cdef double fraction
    parts[counter.n_parts - 1].drawn = counter.shared_mines
    for i in range(counter.n_parts - 1, counter.n_leaves - 1, -1):
        left, right = parts + parts[i].left, parts + parts[i].right
        whole, fraction = weight_at(counter, parts[i].ways, parts[i].drawn), draw_fraction(stream)
        for mines in range(left.ways.least, left.ways.least + left.ways.size):
            ways = times(
                weight_at(counter, left.ways, mines),
                weight_at(counter, right.ways, parts[i].drawn - mines),
            )
            if ways.value:
                left.drawn, right.drawn = mines, parts[i].drawn - mines
                fraction -= share(ways, whole)
                if fraction < 0:
                    break


cdef void draw_component(
    const Counter* counter, const Component* component, Stream* stream, uint8_t* out
) noexcept nogil:
    cdef const State* states = <State*>counter.states.data
    cdef const Step* steps = <Step*>counter.steps.data
    cdef const uint64_t* edges = <uint64_t*>counter.edges.data
    cdef const State* state = states + steps[component.first_step].first_state
    cdef Py_ssize_t step, edge, i, left = state.completions.least
    cdef Py_ssize_t[8] indices
    cdef uint64_t chosen = 0
    cdef uint32_t cells
    cdef double fraction
    if component.part >= 0:
        left = parts_of(counter)[component.part].drawn
    for step in range(component.first_step, component.stop_step):
        group = groups_of(counter) + steps[step].group
        whole, fraction = weight_at(counter, state.completions, left), draw_fraction(stream)
        for edge in range(state.first_edge, state[1].first_edge):
            i = edges[edge] & 15
            ways = weight_at(counter, states[edges[edge] >> 4].completions, left - i)
            if ways.value:
                chosen = edges[edge]
                fraction -= share(scaled(ways, CHOOSE[group.size][i]), whole)
                if fraction < 0:
                    break
        state, left, cells = states + (chosen >> 4), left - (chosen & 15), group.cells
        if chosen & 15:
            for i in range(group.size):
                place = take_place(&counter.survey, anchor_of(counter, group), &cells)
                indices[i] = index_of(&counter.survey, place)
            draw_cells(indices, group.size, chosen & 15, stream, out)


cdef inline void draw_cells(
    Py_ssize_t* indices, Py_ssize_t size, Py_ssize_t mines, Stream* stream, uint8_t* out
) noexcept nogil:
    """The start of a Fisher-Yates shuffle, which is fair whatever order the last one left."""
    cdef Py_ssize_t i, pick
    for i in range(mines):
        pick = i + draw_below(size - i, stream.seed, &stream.drawn)
        indices[i], indices[pick] = indices[pick], indices[i]
        out[indices[i]] = 1
