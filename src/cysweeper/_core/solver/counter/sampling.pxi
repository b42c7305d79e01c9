# Drawing layouts by ancestral sampling. The total is split down the tree of parts, and then each
# component follows one path of edges. Every choice is made in proportion to the weights.

from cysweeper._core.base.threads cimport should_stop


cdef struct Stream:
    uint64_t seed
    uint64_t drawn


cdef inline double draw_fraction(Stream* stream) noexcept nogil:
    stream.drawn += 1
    return (splitmix(stream.seed, stream.drawn) >> 11) / <double>(1LL << 53)


cdef int draw_mines(
    Counter* counter, Py_ssize_t* cells, uint64_t seed, Py_ssize_t n, uint8_t* out, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t i, j, largest = 0, in_groups = 0, since_look = 0
    for i in range(counter.n_groups):
        in_groups += groups_of(counter)[i].size
        largest = max(largest, groups_of(counter)[i].size)
    if not reserve(&counter.scratch, largest, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t* interior = cells + in_groups
    cdef const Py_ssize_t* known = interior + counter.interior
    cdef const Py_ssize_t* rest
    # A game with this seed must not share its random numbers with the guesses about it.
    cdef Stream stream = Stream(splitmix(seed ^ 0x73616D706C65ULL, 0), 0)
    for i in range(n):
        memset(out, 0, size)
        for j in range(counter.known_mines):
            out[known[j]] = 1
        if counter.has_total:
            draw_shares(counter, &stream)
        rest = cells
        for j in range(counter.n_components):
            rest = draw_component(counter, components_of(counter) + j, rest, &stream, out)
        if counter.has_total:
            j = parts_of(counter)[counter.n_leaves - 1].drawn
            draw_cells(interior, counter.interior, j, &stream, out)
        else:
            for j in range(counter.interior):
                out[interior[j]] = draw_fraction(&stream) < counter.density
        out, since_look = out + size, since_look + size
        if since_look > 1 << 16:
            since_look = 0
            if should_stop(counter.budget.worker):
                return INTERRUPTED
    return 0


cdef void draw_shares(const Counter* counter, Stream* stream) noexcept nogil:
    cdef Part* parts = parts_of(counter)
    cdef Py_ssize_t i
    parts[counter.n_parts - 1].drawn = counter.shared_mines
    for i in range(counter.n_parts - 1, counter.n_leaves - 1, -1):
        left, right = parts + parts[i].left, parts + parts[i].right
        left.drawn = draw_split(
            counter, parts[i].ways, left.ways, right.ways, parts[i].drawn, stream
        )
        right.drawn = parts[i].drawn - left.drawn


cdef inline Py_ssize_t draw_split(
    const Counter* counter, Series both, Series first, Series second, Py_ssize_t mines,
    Stream* stream,
) noexcept nogil:
    """How many of some mines go to the first of two series whose product is `both`.

    If rounding leaves some of the fraction over, the last possible choice takes it.
    """
    cdef Wide whole = weight_at(counter, both, mines)
    cdef double fraction = draw_fraction(stream)
    cdef Py_ssize_t i, chosen = 0
    for i in range(first.least, first.least + first.size):
        ways = times(weight_at(counter, first, i), weight_at(counter, second, mines - i))
        if ways.value:
            chosen = i
            fraction -= share(ways, whole)
            if fraction < 0:
                break
    return chosen


cdef const Py_ssize_t* draw_component(
    const Counter* counter, const Component* component, const Py_ssize_t* cells, Stream* stream,
    uint8_t* out,
) noexcept nogil:
    """Returns where the cells of the next component begin."""
    cdef const State* states = states_of(counter)
    cdef const Step* steps = steps_of(counter)
    cdef const Edge* edges = edges_of(counter)
    cdef const State* state = states + steps[component.first_step].first_state
    cdef Py_ssize_t step, edge, i, left = state.completions.least
    cdef Edge chosen = Edge(0, 0)
    cdef double fraction
    cdef const State* waiting[DEEPEST_BRANCH]  # for each open fork, where to resume
    cdef Py_ssize_t[DEEPEST_BRANCH] waiting_mines
    cdef int depth = 0
    if component.part >= 0:
        left = parts_of(counter)[component.part].drawn
    for step in range(component.first_step, component.stop_step):
        if steps[step].group == FORK:
            side, rest = branches_of(counter, state).side, branches_of(counter, state).rest
            i = draw_split(
                counter, state.completions, side.completions, rest.completions, left, stream
            )
            waiting[depth], waiting_mines[depth] = rest, left - i
            state, left, depth = side, i, depth + 1
            continue
        if steps[step].group == RESUME:
            depth -= 1
            state, left = waiting[depth], waiting_mines[depth]
            continue
        group = groups_of(counter) + steps[step].group
        whole, fraction = weight_at(counter, state.completions, left), draw_fraction(stream)
        fills = ways_to_fill(counter, group)
        for edge in range(state.first_edge, state[1].first_edge):
            i = edges[edge].mines
            after = states[edges[edge].state].completions
            ways = weight_at(counter, after, left - i * counter.has_total)
            if ways.value:
                chosen = edges[edge]
                fraction -= share(times(ways, fills[i]), whole)
                if fraction < 0:
                    break
        if chosen.mines:
            memcpy(counter.scratch.data, cells, group.size * sizeof(Py_ssize_t))
            draw_cells(indices_in(counter.scratch), group.size, chosen.mines, stream, out)
        state, cells = states + chosen.state, cells + group.size
        left -= chosen.mines * counter.has_total
    return cells


cdef inline void draw_cells(
    Py_ssize_t* indices, Py_ssize_t size, Py_ssize_t mines, Stream* stream, uint8_t* out
) noexcept nogil:
    """The start of a Fisher-Yates shuffle, which is fair whatever order the last one left."""
    cdef Py_ssize_t i, pick
    for i in range(mines):
        pick = i + draw_below(size - i, stream.seed, &stream.drawn)
        indices[i], indices[pick] = indices[pick], indices[i]
        out[indices[i]] = 1
