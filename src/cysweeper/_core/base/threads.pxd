# Work without the GIL: on one thread or several, with errors and Ctrl-C.

from cpython.object cimport PyObject
from cpython.pythread cimport PyThread_type_lock
from libc.string cimport memset

from cysweeper._core.base.memory cimport allocate


cdef struct Failure:
    int code  # from codes.pxd; 0 if nothing failed
    Py_ssize_t item

# One thread's part in a job.
cdef struct Worker:
    Crew* crew  # NULL if it works alone
    Py_ssize_t index  # 0 is the thread that Python called, which alone can hear Ctrl-C
    Py_ssize_t item  # `Work` sets this before an item that can fail
    void* scratch  # NULL at first; what `Work` leaves here comes back with the next items
    double next_look  # when to look for Ctrl-C again
    PyThread_type_lock running  # held until the worker's thread is done; NULL if it has none

# Does the items from start to stop, and returns 0 or the code of the first that fails.
ctypedef int (*Work)(void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop) noexcept nogil

cdef struct Job:
    Work work
    void* task
    Py_ssize_t task_size  # of an interruptible job's task, which must not point into the stack
    Py_ssize_t items
    Py_ssize_t grain  # how many items are handed out at once
    bint interruptible  # if not, Ctrl-C waits until all is done
    void (*free_scratch)(void* scratch) noexcept nogil  # NULL if `work` keeps none
    PyObject* progress  # NULL, or called with the number of items done, if interruptible

# What the workers of a job share. The fields after `lock` are read and written under it.
cdef struct Crew:
    Job job
    Py_ssize_t n_workers  # they follow this struct in memory
    long long process  # the one that has their threads
    PyThread_type_lock lock
    Py_ssize_t handed_out
    Py_ssize_t done
    Failure failure  # of the lowest item so far


# Do a job without the GIL, and return the failure of its lowest item, whatever the number of
# threads. All items below that one are done. Ctrl-C, or an error in `progress`, is raised.
cdef Failure run_in_parallel(const Job* job, Py_ssize_t threads) except *

# For long work to ask every millisecond or so. If so, it returns INTERRUPTED. NULL never stops.
cdef bint should_stop(Worker* worker) noexcept nogil

# Work that called Python must call this before it goes on, even if that raised. In a child that was
# forked there, the other threads are gone: this stops the waiting for them, and raises.
cdef int check_for_fork(Worker* worker) except -1

# After a lone worker was INTERRUPTED: raise what the signal handler raised.
cdef int raise_interruption() except -1


cdef inline Worker lone_worker() noexcept nogil:
    """For a thread that Python called, and that does all the work itself."""
    return Worker(NULL, 0, 0, NULL, 0, NULL)


cdef inline void* scratch_of(Worker* worker, Py_ssize_t size) noexcept nogil:
    """The worker's scratch, made of zeros if it has none yet. NULL if there is no memory."""
    if not worker.scratch:
        worker.scratch = allocate(1, size)
        if worker.scratch:
            memset(worker.scratch, 0, size)
    return worker.scratch
