# Stage 1: list the numbers that `settle` could not finish, and group their undecided neighbours.
#
# It takes no names from the other included files.

from libc.limits cimport INT_MAX

from cysweeper._core.base.primitives cimport count_bits, highest_bit, lowest_bit
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.survey cimport (
    LAST_NEIGHBOR, Walk, advance, number_at, size_of, take_place, vicinity, walk_over
)


cdef enum:
    PRICE_OF_CELL = 128  # of the frontier or of a source: its share of the records below
    STRETCH = 64  # words of the survey that are read at a time


cdef int find_groups(Counter* counter) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t i, cells = size_of(survey, survey.frontier)
    cdef Py_ssize_t sources = size_of(survey, survey.sources)
    counter.interior = counter.n_undecided - cells
    counter.n_numbers = counter.n_groups = 0
    cdef Py_ssize_t words_in_reach = min(survey.words, STRETCH + 2 * survey.margin)
    counter.ring_mask = (<Py_ssize_t>128 << highest_bit(words_in_reach)) - 1
    cdef int code = spend(&counter.budget, PRICE_OF_CELL * (cells + sources))
    if code:
        return code
    if not (
        max(cells, sources) < INT_MAX
        and reserve(&counter.numbers, sources, sizeof(Number))
        and reserve(&counter.groups, cells, sizeof(Group))
        and reserve(&counter.steps, cells, sizeof(Step))
        and reserve(&counter.components, sources, sizeof(Component))
        and reserve(&counter.number_at, counter.ring_mask + 1, sizeof(int))
    ):
        return NO_MEMORY

    # Numbers are listed just ahead of the cells, so a ring buffer holds all that a cell can touch.
    cdef Walk ahead = walk_over(survey, survey.sources), behind = walk_over(survey, survey.frontier)
    for i in range((survey.words + STRETCH - 1) // STRETCH):
        behind.words = min(survey.words, (i + 1) * STRETCH)
        ahead.words = min(survey.words, behind.words + survey.margin)
        while advance(&ahead):
            add_number(counter, ahead.place)
        while advance(&behind):
            add_cell(counter, behind.place)
    cdef Number* numbers = numbers_of(counter)
    for i in range(sources):
        numbers[i].room_left = numbers[i].room
        # Settling leaves no number with a need of 0 or of all its room, so this one is broken.
        if not 0 < numbers[i].need < numbers[i].room:
            survey.fault = numbers[i].place
            return CONTRADICTION
    return 0


cdef inline void add_number(Counter* counter, Py_ssize_t place) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef Number* number = numbers_of(counter) + counter.n_numbers
    number.need = number_at(survey, place) - count_bits(vicinity(survey, survey.mines, place))
    number.place, number.slot = place, -1
    number.n_groups = number.room = number.seen = 0
    (<int*>counter.number_at.data)[place & counter.ring_mask] = <int>counter.n_numbers
    counter.n_numbers += 1


cdef inline void add_cell(Counter* counter, Py_ssize_t place) noexcept nogil:
    """Two cells touch the same numbers if these begin at one place and have one outline."""
    cdef const Survey* survey = &counter.survey
    cdef const int* index_at = <int*>counter.number_at.data
    cdef Number* numbers = numbers_of(counter)
    cdef Group* groups = groups_of(counter)
    cdef uint32_t around = vicinity(survey, survey.sources, place)
    cdef int i, shift = lowest_bit(around)
    cdef uint32_t outline = around >> shift, own_bit = 1 << (LAST_NEIGHBOR - shift)
    cdef int first = index_at[take_place(survey, place, &around) & counter.ring_mask]
    cdef Group* group
    for i in range(numbers[first].n_groups):
        group = groups + numbers[first].groups[i]
        if (group.outline == outline) & (group.numbers[0] == first):
            group.cells |= own_bit
            group.size += 1
            for i in range(group.n_numbers):
                numbers[group.numbers[i]].room += 1
            return

    cdef int n = 0, index = first
    group = groups + counter.n_groups
    while True:
        group.numbers[n] = index
        n += 1
        numbers[index].groups[numbers[index].n_groups] = <int>counter.n_groups
        numbers[index].n_groups += 1
        numbers[index].room += 1
        if not around:
            break
        index = index_at[take_place(survey, place, &around) & counter.ring_mask]
    group.cells, group.outline, group.n_numbers = own_bit, outline, n
    group.size, group.taken = 1, False
    counter.n_groups += 1
