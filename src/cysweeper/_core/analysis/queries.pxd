# What the Python functions over the counter have in common.

from libc.stdint cimport int64_t

from cysweeper._core.analysis.counter cimport Counter


cdef int64_t read_budget(object budget) except -1

# Workspaces are kept for the next call, unless they have grown large.
cdef object spare_or_new(list spares, type kind)
cdef bint stayed_small(const Counter* counter) noexcept

# Raise what a counter's error code stands for.
cdef int raise_failure(const Counter* counter, int code, Py_ssize_t mines) except -1
