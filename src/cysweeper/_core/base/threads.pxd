# Running a job without the GIL, on one thread or several, and handling its errors and Ctrl-C.
# A job is a range of numbered items, such as games, which the threads take a few at a time.

from cpython.object cimport PyObject
from cpython.pythread cimport (
    NOWAIT_LOCK, WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock,
    PyThread_release_lock, PyThread_type_lock
)
from libc.string cimport memcpy

from cysweeper._core.base.memory cimport allocate_zeros, release


cdef struct Failure:
    int code  # from codes.pxd; 0 if nothing failed
    Py_ssize_t item

# One thread's part in a job.
cdef struct Worker:
    Crew* crew  # NULL if it works alone
    Py_ssize_t index  # 0 is the calling thread, the only one that checks for Ctrl-C
    Py_ssize_t item  # `Work` sets this before an item that can fail
    void* scratch  # NULL at first; `Work` may keep memory here from one call to the next
    double next_look  # the time at which to check for Ctrl-C again
    PyThread_type_lock running  # held until the worker's thread is done; NULL if it has none

# Does the items from start to stop, and returns 0 or the code of the first that fails.
ctypedef int (*Work)(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil

# Frees what some kind of struct points to, but not the struct.
ctypedef void (*Clear)(void* memory) noexcept nogil

cdef struct Job:
    Work work
    void* task
    Py_ssize_t task_size  # an interruptible job copies its task, which must not point to the stack
    Py_ssize_t items
    Py_ssize_t grain  # how many items are handed out at once
    bint interruptible  # if not, Ctrl-C waits until all is done
    Clear clear_scratch  # NULL if `work` keeps none
    PyObject* progress  # NULL, or called with the number of items done, if interruptible

# What the workers of a job share. The fields after `lock` are read and written under it.
cdef struct Crew:
    Job job
    Py_ssize_t n_workers  # they follow this struct in memory
    long long process  # the id of the process that started the threads
    PyThread_type_lock lock
    Py_ssize_t handed_out
    Py_ssize_t done
    Failure failure  # of the lowest item so far


# Do a job without the GIL, and return the failure of its lowest item, whatever the number of
# threads. All items below that one are done. Ctrl-C, or an error in `progress`, is raised.
cdef Failure run_in_parallel(const Job* job, Py_ssize_t threads) except *

# Long work calls this every millisecond or so, and returns INTERRUPTED once it is true.
# It is always false for a NULL worker.
cdef bint should_stop(Worker* worker) noexcept nogil

# Work must call this after each call of Python code, even one that raised. If that code forked, the
# child has none of the other threads. There, this raises, and keeps the job from waiting for them.
cdef int check_for_fork(Worker* worker) except -1

# After a lone worker was INTERRUPTED: raise what the signal handler raised.
cdef int raise_interruption() except -1


cdef inline Worker lone_worker() noexcept nogil:
    """For a thread that Python called, and that does all the work itself. It is all zeros."""
    return Worker(NULL, 0, 0, NULL, 0, NULL)


cdef inline void* scratch_of(Worker* worker, Py_ssize_t size) noexcept nogil:
    """The worker's scratch, made of zeros if it has none yet. NULL if there is no memory."""
    if not worker.scratch:
        worker.scratch = allocate_zeros(1, size)
    return worker.scratch
