# Clues as the counter takes them. What single clues decide, and which cells form groups, is worked
# out once, when the table is made. Nothing changes it afterwards, so threads can share it.
#
# A number's label is the index of its clue, and a cell's label is its flat index.

cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int64_t, uint64_t, uint8_t

from cysweeper._core.solver.budget cimport Budget, new_budget, spend
from cysweeper._core.solver.counter.counter cimport (
    Counter, Group, Number, add_group, add_number, components_of, group_at, groups_of, link,
    numbers_of
)


cdef enum:
    # A cell's *kind* is one of these, or FIRST_GROUP + the index of its group.
    OPEN, SAFE, MINED, INTERIOR, FIRST_GROUP

cdef enum:
    NO_FAULT = -1
    MOST_AXES = 31  # a stack of samples has one more, which is the most in NumPy 1

cdef struct Table:
    Py_ssize_t size
    Py_ssize_t fault  # a clue that single clues show to be broken
    const int* kinds
    const int* members  # the cells, sorted by kind
    const int* first_members  # where each kind begins among them
    Counter stated  # its numbers and groups, after stage 1


cdef class ClueTable:
    cdef readonly tuple shape
    cdef readonly cnp.ndarray _starts, _indices, _counts
    cdef readonly bint _ends_with_open_cells
    cdef Table table
    cdef list memory
    cdef const int* starts
    cdef const int64_t* cells  # the data of `_indices`

    cdef int* new_ints(self, Py_ssize_t n) except NULL
    cdef int link_entries(self, int* first_entries, int* next_entries, int* clue_of) except -1
    cdef int settle(self, int* kinds, int* needs) except -1
    cdef Py_ssize_t split_cells(self, int* kinds) except -1
    cdef int sort_cells(self, Py_ssize_t n_kinds) except -1
    cdef int state_clues(self, const int* needs, Py_ssize_t n_groups) except -1


# An `int` result is 0 or an error code. The last two follow the first, and chances need stage 6.
cdef int count_clues(
    Counter* counter, Budget* budget, const Table* table, Py_ssize_t mines
) noexcept nogil
cdef void write_clue_chances(Counter* counter, const Table* table, double* out) noexcept nogil
cdef int draw_clue_layouts(
    Counter* counter, const Table* table, uint64_t seed, Py_ssize_t n, uint8_t* out
) noexcept nogil
