# Releasing the GIL on a condition that is known only at run time, which `with nogil` cannot do.
#
# Cython does not check the code between the two calls, so call only nogil functions there.
# The condition must be false unless the thread holds the GIL. A nogil function cannot tell
# whether it does, so its caller must pass a flag that says so.

cdef extern from "Python.h" nogil:
    ctypedef struct PyThreadState
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

cdef enum:
    # Work on fewer cells ends before another thread could make use of the GIL.
    MANY_CELLS = 16384


cdef inline PyThreadState* release_gil_if(bint worthwhile) noexcept nogil:
    return PyEval_SaveThread() if worthwhile else NULL


cdef inline void restore_gil(PyThreadState* state) noexcept nogil:
    if state:
        PyEval_RestoreThread(state)
