# Releasing the GIL on a condition known only at run time, which `with nogil` cannot do.
# Cython does not check what stands between the two calls, so put only calls of nogil functions
# there. The condition may be true only while the thread holds the GIL: a nogil function must
# include in it a flag from its caller that says so.

cdef extern from "Python.h" nogil:
    ctypedef struct PyThreadState
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

cdef enum:
    # A pass over fewer cells is over before another thread could make use of the GIL.
    MANY_CELLS = 16384


cdef inline PyThreadState* release_gil_if(bint worthwhile) noexcept nogil:
    return PyEval_SaveThread() if worthwhile else NULL


cdef inline void restore_gil(PyThreadState* state) noexcept nogil:
    if state:
        PyEval_RestoreThread(state)
