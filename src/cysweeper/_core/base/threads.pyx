"""Splitting a range of work over threads.

The threads live for one call. There is no pool that a fork could leave locked.
"""

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)

from cysweeper._core.base.block cimport Block, new_block


cdef extern from "pythread.h":
    const unsigned long PYTHREAD_INVALID_THREAD_ID
    unsigned long PyThread_start_new_thread(void (*run)(void*) noexcept nogil, void* argument)

cdef struct Share:
    Work work
    void* job
    Py_ssize_t start
    Py_ssize_t stop
    bint succeeded
    PyThread_type_lock running  # held until the share's thread is done; NULL if it has none


cdef bint run_in_parallel(Work work, void* job, Py_ssize_t n, Py_ssize_t threads) except -1:
    """Do all n items without the GIL, and say whether all went well."""
    cdef Block memory = new_block(threads, sizeof(Share))
    cdef Share* shares = <Share*>memory.data
    cdef Py_ssize_t i, size = (n + threads - 1) // threads
    cdef bint succeeded = True
    for i in range(threads):
        shares[i] = Share(work, job, min(i * size, n), min((i + 1) * size, n), False, NULL)
        if i > 0:
            start_thread(&shares[i])
    with nogil:
        for i in range(threads):
            if shares[i].running:
                PyThread_acquire_lock(shares[i].running, WAIT_LOCK)
            else:
                run_share(&shares[i])
    for i in range(threads):
        succeeded &= shares[i].succeeded
        drop_lock(&shares[i])
    return succeeded


cdef void start_thread(Share* share) noexcept:
    """If the system has no thread to give, the caller does the share itself."""
    share.running = PyThread_allocate_lock()
    if not share.running:
        return
    PyThread_acquire_lock(share.running, WAIT_LOCK)
    if PyThread_start_new_thread(run_share, share) == PYTHREAD_INVALID_THREAD_ID:
        drop_lock(share)


cdef void drop_lock(Share* share) noexcept:
    if share.running:
        PyThread_release_lock(share.running)
        PyThread_free_lock(share.running)
        share.running = NULL


cdef void run_share(void* argument) noexcept nogil:
    cdef Share* share = <Share*>argument
    share.succeeded = share.work(share.job, share.start, share.stop)
    if share.running:
        PyThread_release_lock(share.running)
