# What the Python functions over the counter have in common.

cimport cython
cimport numpy as cnp
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.block cimport Block, new_block
from cysweeper._core.base.checks cimport (
    Position, as_count, as_integers, as_views, check_total_cells, new_cell_array, show
)
from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX, allocate_zeros, release
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.base.threads cimport (
    Clear, Failure, Job, Worker, lone_worker, raise_interruption, run_in_parallel, scratch_of
)
from cysweeper._core.codes cimport CONTRADICTION, INTERRUPTED, INVALID, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget, spend, spend_freely
from cysweeper._core.solver.buffer cimport indices_in, reserve
from cysweeper._core.solver.clues.table cimport (
    MOST_AXES, OPEN, ClueTable, Table, count_clues, draw_clue_layouts, write_clue_chances
)
from cysweeper._core.solver.counter.counter cimport (
    ANY_TOTAL, BY_DENSITY, TOTAL_AT_FAULT, Counter, numbers_of
)
from cysweeper._core.solver.counter.stages cimport chance_given, find_components
from cysweeper._core.solver.grid.levels cimport NUMBERS, TOTAL, Logic, decide_at_level, read_logic
from cysweeper._core.solver.grid.survey cimport (
    MIDDLE, PRICE_OF_COPY, Survey, View, Walk, advance, copy_survey, flagged, has, invalid_view,
    list_positions, number_at, position_of, proved_safe, read_view, settle, size_of, suppose_number,
    survey_view, take_place, vicinity, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport (
    ViewCounter, count, count_view, draw_layouts, find_chances, find_groups, free_counter,
    list_component, log_layouts, write_chances
)


# A view or some clues, with what is to be counted.
cdef struct Question:
    const Table* clues  # NULL for a view
    View view
    Py_ssize_t mines  # or ANY_TOTAL, or BY_DENSITY
    int64_t budget
    double density
    # Where to write the answer. Just one of the three is not NULL.
    double* chances
    double* log_count  # for this one, a contradiction is no error
    uint8_t* layouts
    Py_ssize_t draws
    uint64_t seed


@cython.final
cdef class Workspace:
    cdef ViewCounter* counter  # it may be the first field of a larger struct
    cdef Clear clear
    cdef Worker worker
    cdef Workspace next  # among the spare ones


# A struct of that kind for one call: a spare one, or else all zeros. No two threads get the same.
cdef Workspace take_workspace(Py_ssize_t size, Clear clear)
# Keep a workspace for a later call, if its counter stayed small.
cdef int put_back(Workspace work) except -1
# Raise what an error code stands for, or else put the workspace back.
cdef int finish(Workspace work, int code, Py_ssize_t mines) except -1
cdef bint stayed_small(const ViewCounter* counter) noexcept

cdef int64_t read_budget(object budget) except -1
# Check that just one of the two is given. The result is 0 if that is `mines`.
cdef double read_density(object mines, object density) except -1

# Returns the position, which must outlive the use of `question`. `density` is from `read_density`.
cdef object read_question(position, mines, double density, budget, Question* question)
cdef int answer(ViewCounter* counter, const Question* asked, Worker* worker) noexcept nogil
# The answers take the place of three of the survey's sets: the safe cells are in `maybe`, the mines
# in `mines`, and the wrong flags in `open`.
cdef int deduce_view(ViewCounter* counter, View view, Logic level, Py_ssize_t mines) noexcept nogil

# Raise what a counter's error code stands for.
cdef int raise_failure(const ViewCounter* counter, int code, Py_ssize_t mines) except -1

cdef cnp.ndarray positions(const Survey* survey, const uint64_t* cells)


cdef inline Question new_question(View view, Py_ssize_t mines, int64_t budget) noexcept nogil:
    return Question(NULL, view, mines, budget, 0, NULL, NULL, NULL, 0, 0)
