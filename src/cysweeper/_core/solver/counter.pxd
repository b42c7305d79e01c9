# The counting engine: how many layouts fit a view, and how many of those have a mine in each cell.
# It is dynamic programming over the frontier. docs/counting.md works through an example.
#
# A Counter is a workspace. All zeros is an empty one, and it keeps its memory between positions.
# Survey a view, set the budget, `count`, and then ask. Functions return 0 or an error code.

from libc.stdint cimport int8_t, int64_t, uint8_t, uint32_t, uint64_t

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.solver.budget cimport Budget, new_budget
from cysweeper._core.solver.buffer cimport Buffer
from cysweeper._core.solver.survey cimport Survey, View, position_of, survey_view
from cysweeper._core.solver.wide cimport Wide


cdef enum:
    ANY_TOTAL = -1
    TOTAL_AT_FAULT = -1  # in place of a cell, after a CONTRADICTION
    # In place of a step's group, these two enclose a side branch: see trees.pxi.
    FORK = -1  # each state has two edges: into the side branch, and to the step after RESUME
    RESUME = -2  # its one state is the end of the side branch
    DEEPEST_BRANCH = 40

# A source: an open cell that still needs some, but not all, of its undecided neighbours.
cdef struct Number:
    Py_ssize_t place
    int groups[8]
    int slot  # where a state's key holds its need; negative until its first group is taken
    uint8_t n_groups
    int8_t need
    uint8_t room  # its undecided neighbours
    uint8_t room_left  # those of them in groups not yet taken
    uint8_t seen

# Undecided cells that touch the same numbers. Only how many mines they hold matters.
cdef struct Group:
    double chance  # of each cell, after `find_chances`; 0 or 1 only if that is proved
    int numbers[8]  # in row-major order
    uint32_t cells  # as a vicinity (see survey.pxd) round its first number
    uint32_t outline  # its numbers as a vicinity, shifted so that the first is bit 0
    int node  # its index in the graph of trees.pxi
    uint8_t n_numbers
    uint8_t size
    uint8_t taken

# A group's place in the order, and the states that the groups before it can leave.
cdef struct Step:
    Py_ssize_t group
    Py_ssize_t first_state

# A weight for each number of mines from `least` on, stored from `weights` on in Counter.weights.
cdef struct Series:
    Py_ssize_t weights
    Py_ssize_t least
    Py_ssize_t size

# One combination of needs of the numbers that are begun but not finished: see states.pxi.
cdef struct State:
    Py_ssize_t first_edge  # its edges end where those of the next state begin
    Series completions  # the ways to finish the component from here; empty at a dead end

# Groups linked through numbers. Its steps are consecutive, and so are its states.
cdef struct Component:
    Py_ssize_t first_step
    Py_ssize_t stop_step
    Py_ssize_t width  # the most numbers that are begun and not finished at any step
    bint costly  # it may have too many states: see windows.pxi and trees.pxi
    Py_ssize_t last_state  # the one in which every number is satisfied
    Py_ssize_t part  # its leaf among the parts, or -1 if its number of mines is fixed

# A node of the tree that shares the total out: a component, the interior, or two parts together.
cdef struct Part:
    Series ways
    Py_ssize_t outside  # weights like those of `ways`: how the rest of the board can complete each
    Py_ssize_t least  # the fewest and the most mines that it can hold, whatever the total
    Py_ssize_t most
    Py_ssize_t left  # -1 in a leaf
    Py_ssize_t right
    Py_ssize_t drawn  # its mines in the layout that is being drawn

cdef struct Counter:
    Survey survey
    Budget budget
    bint has_total
    Py_ssize_t known_mines
    Py_ssize_t n_undecided
    Py_ssize_t interior  # the undecided cells next to no number
    Py_ssize_t shared_mines  # the total, less the known mines and the fixed components
    Py_ssize_t least_total  # what the numbers allow
    Py_ssize_t most_total
    # The layouts that fit are `layouts` times C(interior, interior_base).
    Wide layouts
    Py_ssize_t interior_base
    double interior_chance
    bint trimmed  # negligible weights were left out of the tree: see tails.pxi
    Counter* window  # NULL, or a second counter for the windows of windows.pxi
    bint is_window  # this is such a counter, and so has no windows of its own
    bint decided_in_windows
    Position corner  # after `count_subset`: where this survey begins in the whole one

    Py_ssize_t n_numbers
    Py_ssize_t n_groups
    Py_ssize_t n_steps
    Py_ssize_t n_components
    Py_ssize_t n_states
    Py_ssize_t n_edges
    Py_ssize_t n_weights
    Py_ssize_t n_leaves  # the last of them is the interior
    Py_ssize_t n_parts  # the last of them is the root
    Py_ssize_t ring_mask
    uint64_t stamp  # entries of `table` up to this one are from earlier steps
    # A new buffer must be added to `free_counter`.
    Buffer numbers
    Buffer groups
    Buffer steps
    Buffer components
    Buffer states
    Buffer edges  # uint64: 16 * the next state + the group's mines
    Buffer weights  # Wide
    Buffer parts
    Buffer number_at  # int, by place & ring_mask; set only at sources
    Buffer keys  # uint64, of this step's states
    Buffer next_keys
    Buffer waiting_keys  # of the states of each FORK, until its RESUME
    Buffer table  # uint64: stamp + 1 + a state's index within its step
    Buffer scratch  # Py_ssize_t, for one function at a time


cdef void free_counter(Counter* counter) noexcept nogil
cdef int count(Counter* counter, Py_ssize_t mines) noexcept nogil
# Decide, in `part`, what some numbers of another survey decide, with a total or with ANY_TOTAL.
# The part's `hidden` then holds just the cells that they decide, and its `mines` says which way.
cdef int count_subset(
    Counter* part, const Survey* whole, const Py_ssize_t* numbers, Py_ssize_t n, Py_ssize_t mines
) noexcept nogil

# After `count`.
cdef double log_layouts(const Counter* counter) noexcept nogil
cdef int find_chances(Counter* counter) noexcept nogil
cdef int draw_layouts(Counter* counter, uint64_t seed, Py_ssize_t n, uint8_t* out) noexcept nogil

# After `find_chances`.
cdef void write_chances(const Counter* counter, double* out, Py_ssize_t stride) noexcept nogil
# Decide in the survey all that is proved, and say whether that was anything.
cdef bint apply_proofs(Counter* counter) noexcept nogil
# List the places of the undecided cells, and up to `room` layouts as rows of `width` bytes, with
# a 0 or 1 for each of those cells. It also uses the row after the last as scratch.
cdef void list_layouts(
    const Counter* counter, Py_ssize_t* places, uint8_t* rows, Py_ssize_t width, Py_ssize_t room
) noexcept nogil


cdef inline int count_view(
    Counter* counter, View view, Py_ssize_t mines, int64_t budget, Worker* worker
) noexcept nogil:
    counter.budget = new_budget(budget, worker)
    return survey_view(&counter.survey, view) or count(counter, mines)


cdef inline Py_ssize_t place_in_whole(
    const Counter* part, const Survey* whole, Py_ssize_t place
) noexcept nogil:
    cdef Position at = position_of(&part.survey, place)
    return (part.corner.row + at.row) * whole.stride + part.corner.col + at.col


cdef inline Number* numbers_of(const Counter* counter) noexcept nogil:
    return <Number*>counter.numbers.data


cdef inline Group* groups_of(const Counter* counter) noexcept nogil:
    return <Group*>counter.groups.data


cdef inline Group* group_at(const Counter* counter, Py_ssize_t step) noexcept nogil:
    """The group that a step takes, or NULL at a FORK or a RESUME."""
    cdef Py_ssize_t group = (<Step*>counter.steps.data)[step].group
    return groups_of(counter) + group if group >= 0 else NULL


cdef inline Py_ssize_t anchor_of(const Counter* counter, const Group* group) noexcept nogil:
    """The middle of the vicinity that holds a group's cells."""
    return numbers_of(counter)[group.numbers[0]].place
