# What the Python functions over the counter have in common.

from libc.stdint cimport int64_t

from cysweeper._core.solver.counter cimport Counter


cdef int64_t read_budget(object budget) except -1

# Whether a counter is worth keeping for the next call.
cdef bint stayed_small(const Counter* counter) noexcept

# Raise what a counter's error code stands for.
cdef int raise_failure(const Counter* counter, int code, Py_ssize_t mines) except -1
