"""Turning clues into the counter's numbers and groups, and its answers back into cells."""

import math

import numpy as np

from libc.string cimport memcpy

from cysweeper._core.base.checks cimport CELL_BITS
from cysweeper._core.base.memory cimport allocate, release
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY
from cysweeper._core.solver.counter.stages cimport (
    begin_position, choose_orders, count_layouts, draw_mines, find_components, free_buffers
)

cnp.import_array()

cdef enum:
    PRICE_OF_LINK = 4

# The most cells, clues, and entries in all groups, so that each has an index that is an int.
MOST_CELLS = 2 ** min(int(CELL_BITS), 30)


cdef class ClueTable:
    """Clue i has the cells ``indices[starts[i]:starts[i + 1]]``."""

    def __cinit__(self, tuple shape not None, starts, indices, counts, bint ends_with_open_cells):
        self.shape, self._ends_with_open_cells, self.memory = shape, ends_with_open_cells, []
        if not 0 < len(shape) <= MOST_AXES or min(shape) < 1:
            raise ValueError(f"shape must have 1 to {MOST_AXES} axes, and a cell, not {shape}")
        if max(math.prod(shape), len(indices), len(counts)) > MOST_CELLS:
            raise ValueError(f"the limit on cells, clues and entries of groups is {MOST_CELLS:,}")
        starts = np.array(starts, np.int64)
        self._indices, self._counts = frozen(indices, np.int64), frozen(counts, np.int64)
        if len(starts) != len(counts) + 1 or starts[0] or starts[len(counts)] != len(indices):
            raise ValueError("the groups and the counts do not agree")
        if (starts[1:] < starts[:len(counts)]).any():
            raise ValueError("the groups are out of order")
        self._starts = frozen(starts, np.intc)
        self.starts, self.cells = ints_in(self._starts), <int64_t*>self._indices.data
        self.table.size, self.table.fault = math.prod(shape), NO_FAULT
        cdef int* kinds = self.new_ints(self.table.size)
        cdef int* needs = self.new_ints(len(counts))
        self.table.kinds = kinds
        self.settle(kinds, needs)
        cdef Py_ssize_t n_kinds = self.split_cells(kinds)
        self.sort_cells(n_kinds)
        self.state_clues(needs, n_kinds - FIRST_GROUP)

    def __dealloc__(self):
        free_buffers(&self.table.stated)

    cdef int* new_ints(self, Py_ssize_t n) except NULL:
        """Zeros that last as long as the table."""
        self.memory.append(array := np.zeros(n + 1, np.intc))
        return ints_in(array)

    cdef int link_entries(self, int* first_entries, int* next_entries, int* clue_of) except -1:
        """Check them, and put each cell's in a linked list, where 0 ends and i + 1 is entry i."""
        cdef int clue, i
        for clue in range(len(self._counts)):
            for i in range(self.starts[clue], self.starts[clue + 1]):
                cell = self.cells[i]
                if not 0 <= cell < self.table.size:
                    raise IndexError(
                        f"groups[{clue}] has the index {cell}, "
                        f"which is outside the {self.table.size} cells"
                    )
                if first_entries[cell] > self.starts[clue]:
                    raise ValueError(f"groups[{clue}] has the index {cell} twice")
                next_entries[i], first_entries[cell], clue_of[i] = first_entries[cell], i + 1, clue
        return 0

    cdef int settle(self, int* kinds, int* needs) except -1:
        """Decide what single clues decide. `needs` is left with the mines that each still lacks."""
        starts, cells = self.starts, self.cells
        cdef int i, j, clue, cell, n = len(self._counts), links = len(self._indices), n_waiting = 0
        scratch = np.zeros(2 * (<Py_ssize_t>n + links) + self.table.size, np.intc)
        cdef int* rooms = ints_in(scratch)
        cdef int* waiting = rooms + n
        cdef int* first_entries = waiting + n
        cdef int* next_entries = first_entries + self.table.size
        cdef int* clue_of = next_entries + links
        self.link_entries(first_entries, next_entries, clue_of)
        for cell in range(self.table.size):
            kinds[cell] = INTERIOR
        for clue in range(n):
            rooms[clue] = starts[clue + 1] - starts[clue]
            needs[clue] = <int>min(max((<int64_t*>self._counts.data)[clue], -1), rooms[clue] + 1)
            if not 0 < needs[clue] < rooms[clue]:
                waiting[n_waiting], n_waiting = clue, n_waiting + 1
        cdef bint mined, was_undecided
        while n_waiting:  # A clue that decides its cells stays so, and so waits only once.
            n_waiting -= 1
            clue = waiting[n_waiting]
            mined = needs[clue] > 0
            for i in range(starts[clue], starts[clue + 1]):
                if kinds[cells[i]] == INTERIOR:
                    kinds[cells[i]], j = MINED if mined else SAFE, first_entries[cells[i]]
                    while j:
                        other, j = clue_of[j - 1], next_entries[j - 1]
                        was_undecided = 0 < needs[other] < rooms[other]
                        needs[other], rooms[other] = needs[other] - mined, rooms[other] - 1
                        if was_undecided and not 0 < needs[other] < rooms[other]:
                            waiting[n_waiting], n_waiting = other, n_waiting + 1
        for clue in range(n - 1, -1, -1):
            if not 0 <= needs[clue] <= rooms[clue]:
                self.table.fault = clue
        if self._ends_with_open_cells and n:
            for i in range(starts[n - 1], links):
                kinds[cells[i]] = OPEN if kinds[cells[i]] == SAFE else kinds[cells[i]]
        return 0

    cdef Py_ssize_t split_cells(self, int* kinds) except -1:
        """Partition refinement: each clue splits every kind into its own cells and the others.
        Returns how many kinds there are, with the groups numbered by their first cells.
        """
        starts, cells = self.starts, self.cells
        scratch = np.zeros(len(self._indices) + FIRST_GROUP, np.intc)
        cdef int* successors = ints_in(scratch)
        cdef int i, clue, kind, first_new, n_kinds = FIRST_GROUP
        for clue in range(len(self._counts)):
            first_new = n_kinds
            for i in range(starts[clue], starts[clue + 1]):
                kind = kinds[cells[i]]
                if kind >= INTERIOR:
                    if successors[kind] < first_new:
                        successors[kind], n_kinds = n_kinds, n_kinds + 1
                    kinds[cells[i]] = successors[kind]
        scratch.fill(0)
        n_kinds = FIRST_GROUP
        for i in range(self.table.size):
            if kinds[i] >= FIRST_GROUP:
                if not successors[kinds[i]]:
                    successors[kinds[i]], n_kinds = n_kinds, n_kinds + 1
                kinds[i] = successors[kinds[i]]
        return n_kinds

    cdef int sort_cells(self, Py_ssize_t n_kinds) except -1:
        """A counting sort."""
        cdef int* firsts = self.new_ints(n_kinds + 1)
        cdef int* members = self.new_ints(self.table.size)
        cdef int i
        for i in range(self.table.size):
            firsts[self.table.kinds[i]] += 1
        for i in range(n_kinds):
            firsts[i + 1] += firsts[i]
        for i in range(self.table.size - 1, -1, -1):
            firsts[self.table.kinds[i]] -= 1
            members[firsts[self.table.kinds[i]]] = i
        self.table.members, self.table.first_members = members, firsts
        return 0

    cdef int state_clues(self, const int* needs, Py_ssize_t n_groups) except -1:
        cdef const Table* table = &self.table
        starts, cells = self.starts, self.cells
        cdef Counter* stated = &self.table.stated
        cdef int i, clue, kind, n = len(self._counts), n_numbers = 0, n_links = 0
        scratch = np.zeros(n_groups, np.intc)
        cdef int* degrees = ints_in(scratch)
        for clue in range(n if table.fault == NO_FAULT else 0):
            n_numbers += needs[clue] > 0
            for i in range(starts[clue], starts[clue + 1]):
                if leads_group(table, cells[i]):
                    degrees[table.kinds[cells[i]] - FIRST_GROUP] += 1
                    n_links += 1
        cdef Budget budget = new_budget(INT64_MAX, NULL)
        if begin_position(stated, &budget, n_numbers, n_groups):
            raise MemoryError("no memory for the clues")
        stated.known_mines, stated.interior = size_of(table, MINED), size_of(table, INTERIOR)
        stated.period, stated.budget = self.shape[len(self.shape) - 1], NULL
        cdef int* links = self.new_ints(2 * <Py_ssize_t>n_links)
        for kind in range(FIRST_GROUP, FIRST_GROUP + n_groups):
            add_group(stated, members_of(table, kind)[0], size_of(table, kind), links)
            links += degrees[kind - FIRST_GROUP]
        for clue in range(n if table.fault == NO_FAULT else 0):
            if needs[clue]:
                number = add_number(stated, clue, needs[clue], links)
                for i in range(starts[clue], starts[clue + 1]):
                    if leads_group(table, cells[i]):
                        link(stated, table.kinds[cells[i]] - FIRST_GROUP, <int>stated.n_numbers - 1)
                links += number.n_groups
        return 0


cdef cnp.ndarray frozen(object values, object dtype):
    """A copy in immutable memory, which nobody can change once it is checked."""
    return np.frombuffer(np.asarray(values, dtype).tobytes(), dtype)


cdef inline int* ints_in(cnp.ndarray array) noexcept:
    return <int*>cnp.PyArray_DATA(array)


cdef inline const int* members_of(const Table* table, Py_ssize_t kind) noexcept nogil:
    return table.members + table.first_members[kind]


cdef inline int size_of(const Table* table, Py_ssize_t kind) noexcept nogil:
    return table.first_members[kind + 1] - table.first_members[kind]


cdef inline bint leads_group(const Table* table, int64_t cell) noexcept nogil:
    return table.kinds[cell] >= FIRST_GROUP and members_of(table, table.kinds[cell])[0] == cell


cdef int count_clues(
    Counter* counter, Budget* budget, const Table* table, Py_ssize_t mines
) noexcept nogil:
    """The copied numbers and groups keep their links in the table. The counter only reads those."""
    cdef const Counter* stated = &table.stated
    cdef bint costly
    cdef int64_t links = 0
    cdef Py_ssize_t i
    if table.fault != NO_FAULT:
        counter.fault = table.fault
        return CONTRADICTION
    for i in range(stated.n_numbers):
        links += numbers_of(stated)[i].n_groups
    cdef int code = begin_position(counter, budget, stated.n_numbers, stated.n_groups)
    code = code or spend(budget, PRICE_OF_LINK * links)
    if code:
        return code
    counter.n_numbers, counter.n_groups = stated.n_numbers, stated.n_groups
    counter.known_mines, counter.interior = stated.known_mines, stated.interior
    counter.period = stated.period
    if stated.n_numbers:
        memcpy(numbers_of(counter), numbers_of(stated), stated.n_numbers * sizeof(Number))
        memcpy(groups_of(counter), groups_of(stated), stated.n_groups * sizeof(Group))
    find_components(counter)
    return choose_orders(counter, &costly) or count_layouts(counter, mines)


cdef void write_clue_chances(Counter* counter, const Table* table, double* out) noexcept nogil:
    cdef double[<int>FIRST_GROUP] chances = [0, 0, 1, counter.interior_chance]
    cdef const Group* groups = groups_of(counter)
    cdef Py_ssize_t i, kind
    for i in range(table.size):
        kind = table.kinds[i]
        out[i] = chances[kind] if kind < FIRST_GROUP else groups[kind - FIRST_GROUP].chance


cdef int draw_clue_layouts(
    Counter* counter, const Table* table, uint64_t seed, Py_ssize_t n, uint8_t* out
) noexcept nogil:
    cdef Py_ssize_t* cells = <Py_ssize_t*>allocate(table.size, sizeof(Py_ssize_t))
    cdef Py_ssize_t* end = cells
    cdef Py_ssize_t i, step
    if not cells:
        return NO_MEMORY
    for i in range(counter.n_components):
        component = components_of(counter) + i
        for step in range(component.first_step, component.stop_step):
            if group_at(counter, step):
                end = list_kind(table, table.kinds[group_at(counter, step).label], end)
    list_kind(table, MINED, list_kind(table, INTERIOR, end))
    cdef int code = draw_mines(counter, cells, seed, n, out, table.size)
    release(cells)
    return code


cdef Py_ssize_t* list_kind(const Table* table, int kind, Py_ssize_t* out) noexcept nogil:
    cdef int i
    for i in range(size_of(table, kind)):
        out[i] = members_of(table, kind)[i]
    return out + size_of(table, kind)
