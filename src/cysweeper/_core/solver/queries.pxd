# What the Python functions over the counter have in common.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport (
    Position, as_count, as_integers, as_views, check_total_cells, new_cell_array, show
)
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX, allocate, release
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.base.threads cimport (
    Failure, Job, Worker, lone_worker, raise_interruption, run_in_parallel, scratch_of
)
from cysweeper._core.codes cimport CONTRADICTION, INTERRUPTED, INVALID, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget, spend, spend_freely
from cysweeper._core.solver.clues.table cimport (
    MOST_AXES, OPEN, ClueTable, Table, count_clues, draw_clue_layouts, write_clue_chances
)
from cysweeper._core.solver.counter.counter cimport (
    ANY_TOTAL, BY_DENSITY, TOTAL_AT_FAULT, Counter, components_of, group_at, numbers_of
)
from cysweeper._core.solver.counter.stages cimport chance_given, find_components
from cysweeper._core.solver.grid.survey cimport (
    MIDDLE, PRICE_OF_COPY, Survey, View, Walk, advance, copy_survey, flagged, has, invalid_view,
    list_positions, number_at, position_of, proved_safe, read_view, settle, size_of, suppose_number,
    survey_view, take_place, vicinity, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport (
    ViewCounter, anchor_of, count, count_view, draw_layouts, find_chances, find_groups,
    free_counter, group_cells, log_layouts, write_chances
)


# A view or some clues, with what is to be counted.
cdef struct Question:
    const Table* clues  # NULL for a view
    View view
    Py_ssize_t mines  # or ANY_TOTAL, or BY_DENSITY
    double density
    int64_t budget

# Frees what some kind of struct points to, but not the struct.
ctypedef void (*Clear)(void* memory) noexcept nogil


@cython.final
cdef class Workspace:
    cdef void* memory
    cdef Clear clear


# A struct of that kind for one call: a spare one, or else all zeros. No two threads get the same.
cdef Workspace take_workspace(Py_ssize_t size, Clear clear)
cdef Workspace view_workspace()  # of a ViewCounter
# Keep a workspace for a later call, if the counter in it stayed small.
cdef int put_back(Workspace work, const ViewCounter* counter) except -1
cdef bint stayed_small(const ViewCounter* counter) noexcept

cdef int64_t read_budget(object budget) except -1
# Check that just one of the two is given. The result is 0 if that is `mines`.
cdef double read_density(object mines, object density) except -1

# Returns the position, which must outlive the use of `question`. `density` is from `read_density`.
cdef object read_question(position, mines, double density, budget, Question* question)
cdef int count_question(ViewCounter* counter, const Question* asked, Worker* worker) noexcept nogil

# Raise what a counter's error code stands for.
cdef int raise_failure(const ViewCounter* counter, int code, Py_ssize_t mines) except -1

cdef cnp.ndarray positions(const Survey* survey, const uint64_t* cells)
