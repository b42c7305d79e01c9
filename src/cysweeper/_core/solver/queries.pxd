# What the Python functions over the counter have in common.

from libc.stdint cimport int64_t

from cysweeper._core.solver.grid.view_counter cimport ViewCounter


cdef int64_t read_budget(object budget) except -1

# Whether a counter is worth keeping for the next call.
cdef bint stayed_small(const ViewCounter* counter) noexcept

# Raise what a counter's error code stands for.
cdef int raise_failure(const ViewCounter* counter, int code, Py_ssize_t mines) except -1
