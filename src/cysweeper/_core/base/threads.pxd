# Does the items from start to stop, and says whether that went well.
ctypedef bint (*Work)(void* job, Py_ssize_t start, Py_ssize_t stop) noexcept nogil

cdef bint run_in_parallel(Work work, void* job, Py_ssize_t n, Py_ssize_t threads) except -1
