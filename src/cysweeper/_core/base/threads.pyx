"""Handing work out to threads as they need it.

The threads last for one call, so there is no pool that a fork could leave locked.
"""

import os

from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic

from cysweeper._core.base.block cimport Block, new_block
from cysweeper._core.codes cimport INTERRUPTED


cdef extern from "pythread.h" nogil:
    const unsigned long PYTHREAD_INVALID_THREAD_ID
    unsigned long PyThread_start_new_thread(void (*run)(void*) noexcept nogil, void* argument)
    int acquired_within "PyThread_acquire_lock_timed"(
        PyThread_type_lock lock, long long microseconds, int interruptible
    )

ctypedef int (*UncheckedLook)(Worker* worker, PyObject* progress, Py_ssize_t done) noexcept

# A look for Ctrl-C takes the GIL, which can mean a wait of 5 ms if a Python thread is busy.
cdef double SECONDS_BETWEEN_LOOKS = 0.05

# More threads would only take time from the one that checks for Ctrl-C.
cdef Py_ssize_t MOST_THREADS = 8 * (os.cpu_count() or 1)

cdef enum:
    MICROSECONDS_OF_WAITING = 10_000


cdef Failure run_in_parallel(const Job* job, Py_ssize_t threads) except *:
    """All that the workers share is on the heap, not on this stack. When Python exits, a daemon
    thread that takes the GIL is ended at once, and loses its stack while the others still work.
    """
    threads = max(1, min(threads, MOST_THREADS, (job.items + job.grain - 1) // job.grain))
    cdef Block memory = new_block(sizeof(Crew) + threads * sizeof(Worker) + job.task_size, 1)
    cdef Crew* crew = <Crew*>memory.data
    cdef Worker* workers = <Worker*>(crew + 1)
    cdef Py_ssize_t i
    cdef long long process = os.getpid() if threads > 1 and job.interruptible else 0
    crew[0] = Crew(job[0], threads, process, PyThread_allocate_lock(), 0, 0, Failure(0, job.items))
    if job.interruptible:
        crew.job.task = memcpy(workers + threads, job.task, job.task_size)
    if not crew.lock:
        raise MemoryError("no memory for a lock")
    for i in range(threads):
        workers[i] = Worker(crew, i, 0, NULL, 0, NULL)
        if i > 0:
            start_thread(&workers[i])
    with nogil:
        take_work(workers)
        workers[0].item = -1
        for i in range(1, threads):
            while workers[i].running and not acquired_within(
                workers[i].running, MICROSECONDS_OF_WAITING, False
            ):
                should_stop(workers)
    for i in range(1, threads):
        drop_lock(&workers[i])
    PyThread_free_lock(crew.lock)
    if crew.failure.item < 0:
        raise_interruption()
    return crew.failure


cdef void start_thread(Worker* worker) noexcept:
    """If the thread cannot be started, the other workers do its share."""
    worker.running = PyThread_allocate_lock()
    if not worker.running:
        return
    PyThread_acquire_lock(worker.running, WAIT_LOCK)
    if PyThread_start_new_thread(take_work, worker) == PYTHREAD_INVALID_THREAD_ID:
        drop_lock(worker)


cdef void drop_lock(Worker* worker) noexcept:
    if worker.running:
        PyThread_release_lock(worker.running)
        PyThread_free_lock(worker.running)
        worker.running = NULL


cdef void take_work(void* argument) noexcept nogil:
    cdef Worker* worker = <Worker*>argument
    cdef Crew* crew = worker.crew
    cdef const Job* job = &crew.job
    cdef Py_ssize_t start = 0, stop = 0
    cdef int code = 0
    while not code and not (worker.index == 0 and should_stop(worker)):
        PyThread_acquire_lock(crew.lock, WAIT_LOCK)
        crew.done += stop - start
        start = job.items if crew.failure.code else crew.handed_out
        crew.handed_out = stop = start + min(job.grain, job.items - start)
        PyThread_release_lock(crew.lock)
        if start == stop:
            break
        worker.item = start
        code = job.work(job.task, worker, start, stop)
    if code:
        report(crew, Failure(code, worker.item))
    if worker.scratch:
        job.clear_scratch(worker.scratch)
        release(worker.scratch)
    if worker.running:
        PyThread_release_lock(worker.running)


cdef void report(Crew* crew, Failure failure) noexcept nogil:
    PyThread_acquire_lock(crew.lock, WAIT_LOCK)
    if failure.item < crew.failure.item:
        crew.failure = failure
    PyThread_release_lock(crew.lock)


cdef bint should_stop(Worker* worker) noexcept nogil:
    if not worker or (worker.crew and not worker.crew.job.interruptible):
        return False
    cdef Crew* crew = worker.crew
    if not crew:
        return is_interrupted(worker, NULL, 0)
    PyThread_acquire_lock(crew.lock, WAIT_LOCK)
    cdef Py_ssize_t done = crew.done, failed = crew.failure.item
    PyThread_release_lock(crew.lock)
    if failed >= 0 and is_interrupted(worker, crew.job.progress, done):
        # Ctrl-C counts as a failure before the first item, which makes all work pointless.
        failed = -1
        report(crew, Failure(INTERRUPTED, failed))
    return failed < worker.item


cdef bint is_interrupted(Worker* worker, PyObject* progress, Py_ssize_t done) noexcept nogil:
    """The first call only starts the clock, so that brief work never takes the GIL.

    The clock starts again after each look, so that a slow `progress` leaves time for work.
    """
    if worker.index or monotonic() < worker.next_look:
        return False
    cdef bint raised = worker.next_look > 0 and python_raises(worker, progress, done)
    worker.next_look = monotonic() + SECONDS_BETWEEN_LOOKS
    return raised


cdef bint python_raises(Worker* worker, PyObject* progress, Py_ssize_t done) noexcept with gil:
    """The cast removes Cython's check for an exception, so that it stays set for the caller."""
    return (<UncheckedLook>look_at_python)(worker, progress, done) < 0


cdef int look_at_python(Worker* worker, PyObject* progress, Py_ssize_t done) except -1:
    try:
        PyErr_CheckSignals()
        if progress:
            (<object>progress)(done)
    finally:
        check_for_fork(worker)
    return 0


cdef int check_for_fork(Worker* worker) except -1:
    cdef Crew* crew = worker.crew
    if not crew or not crew.process or crew.process == os.getpid():
        return 0
    cdef Py_ssize_t i
    crew.process = 0
    for i in range(crew.n_workers):
        (<Worker*>(crew + 1))[i].running = NULL
    PyThread_acquire_lock(crew.lock, NOWAIT_LOCK)  # a thread that is gone may have held it
    PyThread_release_lock(crew.lock)
    raise RuntimeError("the process was forked during a call with threads, which the child lacks")


cdef int raise_interruption() except -1:
    return -1  # the exception is set already
