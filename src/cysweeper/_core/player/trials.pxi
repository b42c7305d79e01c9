# What if? A trial is a copy of a position with something supposed, counted afresh.

from libc.math cimport exp

from cysweeper._core.codes cimport CONTRADICTION
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.counter cimport count, log_layouts
from cysweeper._core.solver.survey cimport copy_survey


cdef enum:
    PRICE_OF_COPY = 64  # for each word of the survey, with the passes over it that follow


cdef inline int begin_trial(Counter* trial, const Counter* position) noexcept nogil:
    cdef int code = spend(&trial.budget, PRICE_OF_COPY * position.survey.words)
    return code or copy_survey(&trial.survey, &position.survey)


cdef inline int count_trial(
    Counter* trial, Py_ssize_t mines, double log_before, double* chance
) noexcept nogil:
    """Find the chance that what was supposed is true, from the layouts before and after."""
    cdef int code = count(trial, mines)
    chance[0] = 0 if code else exp(log_layouts(trial) - log_before)
    return 0 if code == CONTRADICTION else code
