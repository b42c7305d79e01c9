# Counting a view: how many layouts fit it, and how many of those have a mine in each cell. This is
# the counter's owner for the square grid, and its labels are the survey's places.
#
# A ViewCounter is a workspace. All zeros is an empty one, and it keeps its memory between views.
# Survey a view, set the budget, `count`, and then ask. Functions return 0 or an error code.

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.memory cimport allocate_zeros, release
from cysweeper._core.base.primitives cimport count_bits, highest_bit, low_bits, lowest_bit
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport Budget, new_budget, spend
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, indices_in, reserve
from cysweeper._core.solver.counter.counter cimport (
    ANY_TOTAL, Component, Counter, Group, Number, add_group, add_number, components_of, group_at,
    groups_of, link, numbers_of
)
from cysweeper._core.solver.counter.stages cimport (
    begin_position, choose_orders, count_layouts, draw_mines, find_components, find_group_chances,
    free_buffers, list_mines, log_of_count
)
from cysweeper._core.solver.grid.bit_strings cimport add_bits, bits_from
from cysweeper._core.solver.grid.survey cimport (
    LAST_NEIGHBOR, Survey, View, Walk, advance, decide, has, mark_frontier, number_at, position_of,
    reciprocal_of, row_of, settle, size_of, suppose_number, survey_hidden, survey_view, take_offset,
    take_place, undecided, vicinity, walk_over
)


cdef enum:
    # Cells along the side of a window (see windows.pxi). Each size is this much more than the last.
    SMALLEST_WINDOW = 4
    LARGEST_WINDOW = 8

# Where a group lies. The sets are vicinities: see survey.pxd.
cdef struct Footprint:
    int numbers[8]  # in row-major order
    uint32_t cells  # round its first number
    uint32_t outline  # its numbers, shifted so that the first is bit 0

cdef struct ViewCounter:
    Survey survey
    Budget budget
    Counter core
    Py_ssize_t n_undecided
    ViewCounter* window  # NULL, or a second one for the windows
    bint is_window  # this is such a one, and so has no windows of its own
    bint decided_in_windows
    Position corner  # after `count_subset`: where this survey begins in the whole one
    Buffer footprints
    Buffer links  # int: room for eight groups for each number
    Buffer number_at  # int, by place & ring_mask; set only at sources
    Py_ssize_t ring_mask
    Buffer scratch  # Py_ssize_t, for one function at a time


cdef void free_counter(void* counter) noexcept nogil
# With that many mines, with ANY_TOTAL, or BY_DENSITY.
cdef int count(ViewCounter* counter, Py_ssize_t mines) noexcept nogil
# Decide, in `part`, what some numbers of another survey decide, with a total or with ANY_TOTAL.
# The part's `hidden` then holds just the cells that they decide, and its `mines` says which way.
cdef int count_subset(
    ViewCounter* part, const Survey* whole, const Py_ssize_t* numbers, Py_ssize_t n,
    Py_ssize_t mines,
) noexcept nogil
# The first stage of `count`: the numbers and groups of a settled survey.
cdef int find_groups(ViewCounter* counter) noexcept nogil
# List the places of a component's cells, and return how many they are.
cdef Py_ssize_t list_component(
    const ViewCounter* counter, Py_ssize_t index, Py_ssize_t* places
) noexcept nogil

# After `count`.
cdef double log_layouts(const ViewCounter* counter) noexcept nogil
cdef int find_chances(ViewCounter* counter) noexcept nogil
cdef int draw_layouts(
    ViewCounter* counter, uint64_t seed, Py_ssize_t n, uint8_t* out
) noexcept nogil

# After `find_chances`.
cdef void write_chances(const ViewCounter* counter, double* out, Py_ssize_t stride) noexcept nogil
# Decide in the survey all that is proved, and say whether that was anything.
cdef bint apply_proofs(ViewCounter* counter) noexcept nogil
# List the places of the undecided cells, and up to `room` layouts as rows of `width` bytes, with
# a 0 or 1 for each of those cells. It also uses the row after the last as scratch.
cdef void list_layouts(
    const ViewCounter* counter, Py_ssize_t* places, uint8_t* rows, Py_ssize_t width, Py_ssize_t room
) noexcept nogil


cdef inline int count_view(
    ViewCounter* counter, View view, Py_ssize_t mines, int64_t budget, Worker* worker
) noexcept nogil:
    counter.budget = new_budget(budget, worker)
    return survey_view(&counter.survey, view) or count(counter, mines)


cdef inline Py_ssize_t place_in_whole(
    const ViewCounter* part, const Survey* whole, Py_ssize_t place
) noexcept nogil:
    cdef Position at = position_of(&part.survey, place)
    return (part.corner.row + at.row) * whole.stride + part.corner.col + at.col


cdef inline Footprint* footprints_of(const ViewCounter* counter) noexcept nogil:
    return <Footprint*>counter.footprints.data


cdef inline uint32_t group_cells(const ViewCounter* counter, const Group* group) noexcept nogil:
    """A group's cells, as a vicinity round its anchor. A NULL group has none."""
    return footprints_of(counter)[group - groups_of(&counter.core)].cells if group else 0


cdef inline Py_ssize_t anchor_of(const ViewCounter* counter, const Group* group) noexcept nogil:
    return numbers_of(&counter.core)[group.numbers[0]].label
