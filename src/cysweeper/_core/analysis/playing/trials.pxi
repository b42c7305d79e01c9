# What if? A trial is a copy of the position with something supposed, counted afresh.

from libc.math cimport exp

from cysweeper._core.analysis.budget cimport spend
from cysweeper._core.analysis.counter cimport count, log_layouts
from cysweeper._core.analysis.survey cimport copy_survey
from cysweeper._core.codes cimport CONTRADICTION


cdef enum:
    PRICE_OF_COPY = 32  # for each word of the survey


cdef inline int begin_trial(Player* player) noexcept nogil:
    return spend(&player.trial.budget, PRICE_OF_COPY * player.position.survey.words) or copy_survey(
        &player.trial.survey, &player.position.survey
    )


cdef inline int count_trial(Player* player, Py_ssize_t mines, double* chance) noexcept nogil:
    """Find the chance that what was supposed is true."""
    cdef int code = count(&player.trial, mines)
    chance[0] = 0 if code else exp(log_layouts(&player.trial) - player.log_layouts)
    return 0 if code == CONTRADICTION else code
