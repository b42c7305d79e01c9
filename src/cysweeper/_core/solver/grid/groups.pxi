# Stage 1: list the numbers that `settle` could not finish, and group their undecided neighbours.


cdef enum:
    STRETCH = 64  # words of the survey that are read at a time


cdef int find_groups(ViewCounter* counter) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef Counter* core = &counter.core
    mark_frontier(survey)
    cdef Py_ssize_t i, cells = size_of(survey, survey.frontier)
    cdef Py_ssize_t sources = size_of(survey, survey.sources)
    core.known_mines, core.period = size_of(survey, survey.mines), survey.stride
    counter.n_undecided = size_of(survey, survey.maybe) - core.known_mines
    core.interior = counter.n_undecided - cells
    cdef Py_ssize_t words_in_reach = min(survey.words, STRETCH + 2 * survey.margin)
    counter.ring_mask = (<Py_ssize_t>128 << highest_bit(words_in_reach)) - 1
    cdef int code = begin_position(core, &counter.budget, sources, cells)
    if code or not (
        reserve(&counter.footprints, cells, sizeof(Footprint))
        and reserve(&counter.links, sources, 8 * sizeof(int))
        and reserve(&counter.number_at, counter.ring_mask + 1, sizeof(int))
    ):
        return code or NO_MEMORY

    # Numbers are listed just ahead of the cells, so a ring buffer holds all that a cell can touch.
    cdef Walk ahead = walk_over(survey, survey.sources), behind = walk_over(survey, survey.frontier)
    for i in range((survey.words + STRETCH - 1) // STRETCH):
        behind.words = min(survey.words, (i + 1) * STRETCH)
        ahead.words = min(survey.words, behind.words + survey.margin)
        while advance(&ahead):
            add_source(counter, ahead.place)
        while advance(&behind):
            add_cell(counter, behind.place)
    return 0


cdef inline int* index_at(const ViewCounter* counter, Py_ssize_t place) noexcept nogil:
    return <int*>counter.number_at.data + (place & counter.ring_mask)


cdef inline void add_source(ViewCounter* counter, Py_ssize_t place) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef int need = number_at(survey, place) - count_bits(vicinity(survey, survey.mines, place))
    index_at(counter, place)[0] = <int>counter.core.n_numbers
    add_number(&counter.core, place, need, <int*>counter.links.data + 8 * counter.core.n_numbers)


cdef inline void add_cell(ViewCounter* counter, Py_ssize_t place) noexcept nogil:
    """Two cells touch the same numbers if these begin at one place and have one outline."""
    cdef const Survey* survey = &counter.survey
    cdef Counter* core = &counter.core
    cdef uint32_t around = vicinity(survey, survey.sources, place)
    cdef int i, group, shift = lowest_bit(around)
    cdef uint32_t outline = around >> shift, own_bit = 1 << (LAST_NEIGHBOR - shift)
    cdef int first = index_at(counter, take_place(survey, place, &around))[0]
    cdef Footprint* footprint
    for i in range(numbers_of(core)[first].n_groups):
        group = numbers_of(core)[first].groups[i]
        footprint = footprints_of(counter) + group
        if (footprint.outline == outline) & (footprint.numbers[0] == first):
            footprint.cells |= own_bit
            groups_of(core)[group].size += 1
            for i in range(groups_of(core)[group].n_numbers):
                numbers_of(core)[footprint.numbers[i]].room += 1
            return

    group, footprint = <int>core.n_groups, footprints_of(counter) + core.n_groups
    footprint.cells, footprint.outline = own_bit, outline
    add_group(core, place, 1, footprint.numbers)
    link(core, group, first)
    while around:
        link(core, group, index_at(counter, take_place(survey, place, &around))[0])
