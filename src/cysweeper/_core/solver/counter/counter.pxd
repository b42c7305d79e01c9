# The counter's data. It counts the layouts that fit some numbers, by dynamic programming, and finds
# how many of those have a mine in each group of cells. docs/internals.md works through an example.
#
# A Counter is a workspace. All zeros is an empty one, and it keeps its memory between positions.
# Its *owner* states a position as numbers and groups, and then runs the stages of stages.pxd. The
# owner gives numbers and cells *labels*, whose meaning only it knows.

from libc.stdint cimport uint32_t, uint64_t

from cysweeper._core.solver.budget cimport Budget
from cysweeper._core.solver.buffer cimport Buffer
from cysweeper._core.solver.counter.wide cimport Wide


cdef enum:
    # In place of a total: all layouts weigh the same, or each as `Counter.density` makes it.
    ANY_TOTAL = -1
    BY_DENSITY = -2
    TOTAL_AT_FAULT = -1  # in place of a label, after a CONTRADICTION
    # In place of a step's group, these two enclose a side branch: see trees.pxi.
    FORK = -1  # each state has two edges: into the side branch, and to the step after RESUME
    RESUME = -2  # its one state is the end of the side branch
    DEEPEST_BRANCH = 40
    SMALL_GROUP = 8  # up to this size, the ways to fill a group are in a fixed table

# It says that some groups hold `need` mines between them.
cdef struct Number:
    Py_ssize_t label
    int* groups  # in the owner's memory
    int n_groups
    int need
    int room  # the cells of its groups
    int room_left  # those of them in groups not yet taken
    int slot  # the bit at which a state's key holds its need; negative until it is begun
    int seen

# Undecided cells that belong to the same numbers. Only how many mines they hold matters.
cdef struct Group:
    double chance  # of each cell, after `find_group_chances`; 0 or 1 only if that is proved
    Py_ssize_t label  # of its first cell
    int* numbers  # in the owner's memory
    int n_numbers
    int size
    int node  # its index in the graph of trees.pxi
    int fills  # where its own entries in `Counter.binomials` begin, or -1
    bint taken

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

# It leads to a state by giving a step's group so many mines.
cdef struct Edge:
    uint32_t state
    int mines

# Groups linked through numbers. Its steps are consecutive, and so are its states.
cdef struct Component:
    Py_ssize_t first_step
    Py_ssize_t stop_step
    Py_ssize_t width  # the most numbers that are begun and not finished at any step
    int far_end  # the last number that a breadth-first search reaches
    bint costly  # it may have too many states: see order.pxi
    Py_ssize_t last_state  # the one in which every number is satisfied
    Py_ssize_t part  # its leaf among the parts, or -1 if its number of mines is fixed

# A node of the tree that shares the total out: a component, the interior, or two parts together.
cdef struct Part:
    Series ways
    Py_ssize_t outside  # weights like those of `ways`: how the rest of the cells can complete each
    Py_ssize_t least  # the fewest and the most mines that it can hold, whatever the total
    Py_ssize_t most
    Py_ssize_t left  # -1 in a leaf
    Py_ssize_t right
    Py_ssize_t drawn  # its mines in the layout that is being drawn

cdef struct Counter:
    # What the owner sets, after `begin_position`.
    Py_ssize_t known_mines
    Py_ssize_t interior  # the undecided cells that are in no group
    Py_ssize_t period  # cells whose labels differ by this tend to share numbers: see order.pxi
    double density  # read only with BY_DENSITY

    Budget* budget
    Py_ssize_t fault  # after a CONTRADICTION, the label of a number to blame
    bint has_total
    bint has_density
    int slot_bits  # enough for any need, and a power of two
    Py_ssize_t shared_mines  # the total, less the known mines and the fixed components
    Py_ssize_t least_total  # what the numbers allow
    Py_ssize_t most_total
    # The layouts that fit are `layouts` times C(interior, interior_base). With a density, this is
    # the weight of the components alone.
    Wide layouts
    Py_ssize_t interior_base
    double interior_chance
    bint trimmed  # negligible weights were left out of the tree: see tails.pxi

    Py_ssize_t n_numbers
    Py_ssize_t n_groups
    Py_ssize_t n_steps
    Py_ssize_t n_components
    Py_ssize_t n_states
    Py_ssize_t n_edges
    Py_ssize_t n_weights
    Py_ssize_t n_binomials
    Py_ssize_t n_leaves  # the last of them is the interior
    Py_ssize_t n_parts  # the last of them is the root
    uint64_t stamp  # entries of `table` up to this one are from earlier steps
    # A new buffer must be added to `free_buffers`.
    Buffer numbers
    Buffer groups
    Buffer steps
    Buffer components
    Buffer states
    Buffer edges
    Buffer weights  # Wide
    Buffer parts
    Buffer changes  # NeedChange: see states.pxi
    Buffer binomials  # Wide: see `ways_to_fill`
    Buffer keys  # uint64, of this step's states
    Buffer next_keys
    Buffer waiting_keys  # of the states of each FORK, until its RESUME
    Buffer table  # uint64: stamp + 1 + a state's index within its step
    Buffer scratch  # Py_ssize_t, for one function at a time


cdef inline Number* add_number(
    Counter* counter, Py_ssize_t label, int need, int* groups
) noexcept nogil:
    """`groups` is room for the indices of its groups, which `link` fills."""
    cdef Number* number = numbers_of(counter) + counter.n_numbers
    number[0] = Number(label, groups, 0, need, 0, 0, -1, False)
    counter.n_numbers += 1
    return number


cdef inline Group* add_group(
    Counter* counter, Py_ssize_t label, int size, int* numbers
) noexcept nogil:
    cdef Group* group = groups_of(counter) + counter.n_groups
    group[0] = Group(0, label, numbers, 0, size, 0, -1, False)
    counter.n_groups += 1
    return group


cdef inline void link(Counter* counter, int group_index, int number_index) noexcept nogil:
    cdef Group* group = groups_of(counter) + group_index
    cdef Number* number = numbers_of(counter) + number_index
    group.numbers[group.n_numbers], number.groups[number.n_groups] = number_index, group_index
    group.n_numbers += 1
    number.n_groups += 1
    number.room += group.size


cdef inline Number* numbers_of(const Counter* counter) noexcept nogil:
    return <Number*>counter.numbers.data


cdef inline Group* groups_of(const Counter* counter) noexcept nogil:
    return <Group*>counter.groups.data


cdef inline Step* steps_of(const Counter* counter) noexcept nogil:
    return <Step*>counter.steps.data


cdef inline Component* components_of(const Counter* counter) noexcept nogil:
    return <Component*>counter.components.data


cdef inline State* states_of(const Counter* counter) noexcept nogil:
    return <State*>counter.states.data


cdef inline Edge* edges_of(const Counter* counter) noexcept nogil:
    return <Edge*>counter.edges.data


cdef inline Part* parts_of(const Counter* counter) noexcept nogil:
    return <Part*>counter.parts.data


cdef inline Wide* weights_of(const Counter* counter, Series series) noexcept nogil:
    return <Wide*>counter.weights.data + series.weights


cdef inline Group* group_at(const Counter* counter, Py_ssize_t step) noexcept nogil:
    """The group that a step takes, or NULL at a FORK or a RESUME."""
    cdef Py_ssize_t group = steps_of(counter)[step].group
    return groups_of(counter) + group if group >= 0 else NULL
