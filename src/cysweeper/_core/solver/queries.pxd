# What the Python functions over the counter have in common.

cimport cython
cimport numpy as cnp
from libc.stdint cimport int64_t, uint64_t

from cysweeper._core.base.threads cimport Worker
from cysweeper._core.solver.clues.table cimport Table
from cysweeper._core.solver.grid.survey cimport Survey, View
from cysweeper._core.solver.grid.view_counter cimport ViewCounter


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
