# A *trial* is a copy of a position in which something is supposed, and which is then counted.
#
# It uses undecided_neighbors from safest.pxi.

from libc.math cimport exp
from libc.stdint cimport uint32_t

from cysweeper._core.base.primitives cimport bit, count_bits
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY
from cysweeper._core.solver.budget cimport spend
from cysweeper._core.solver.buffer cimport Buffer, reserve
from cysweeper._core.solver.counter cimport count, find_chances, log_layouts, write_chances
from cysweeper._core.solver.survey cimport (
    Tally, copy_survey, decide, show_numbers, take_place, vicinity
)


cdef enum:
    PRICE_OF_COPY = 64  # for each word of the survey, with the passes over it that follow

# A click that is supposed to survive. `try_next_number` goes through the numbers that it may show.
cdef struct Click:
    const Counter* position
    Py_ssize_t place
    double expected  # how many of its undecided neighbours are mines, on average
    int below  # the next two numbers of such mines to try, on either side of `expected`
    int above
    int most
    double log_before
    double chance  # that it survives and shows the number that was tried last
    double untried  # that it survives and shows a number that is still to be tried


cdef inline int begin_trial(Counter* trial, const Counter* position) noexcept nogil:
    cdef int code = spend(&trial.budget, PRICE_OF_COPY * position.survey.words)
    return code or copy_survey(&trial.survey, &position.survey)


cdef inline int count_trial(
    Counter* trial, Py_ssize_t mines, double log_before, double* chance
) noexcept nogil:
    """Find the chance that what was supposed is true, and if it may be, the cells' chances."""
    cdef int code = count(trial, mines) or find_chances(trial)
    chance[0] = 0 if code else exp(log_layouts(trial) - log_before)
    return 0 if code == CONTRADICTION else code


cdef int note_trial_chances(Counter* trial, Buffer* chances) noexcept nogil:
    """Write each cell's chance, by place."""
    cdef Py_ssize_t places = 64 * trial.survey.words
    cdef int code = spend(&trial.budget, places * sizeof(double))
    if code or not reserve(chances, places, sizeof(double)):
        return code or NO_MEMORY
    write_chances(trial, <double*>chances.data, trial.survey.stride)
    return 0


cdef Click begin_click(
    const Counter* position, const double* chances, Py_ssize_t place
) noexcept nogil:
    cdef uint32_t around = undecided_neighbors(&position.survey, place)
    cdef int most = count_bits(around)
    cdef double expected = 0
    while around:
        expected += chances[take_place(&position.survey, place, &around)]
    cdef int below = <int>expected
    return Click(
        position, place, expected, below, below + 1, most, log_layouts(position), 0,
        1 - chances[place],
    )


cdef int try_next_number(
    Click* click, Counter* trial, Py_ssize_t mines, double negligible
) noexcept nogil:
    """Count the position after the likeliest number that is left. Returns 1, or an error code, or
    0 once the chance of all that are left is negligible.
    """
    cdef const Survey* survey = &click.position.survey
    cdef int code, number
    cdef Tally digits
    while click.untried > negligible and (click.below >= 0 or click.above <= click.most):
        if click.above > click.most or (
            click.below >= 0 and 2 * click.expected <= click.below + click.above + ROUNDING
        ):
            number, click.below = click.below, click.below - 1
        else:
            number, click.above = click.above, click.above + 1
        number += count_bits(vicinity(survey, survey.mines, click.place))
        code = begin_trial(trial, click.position)
        if code:
            return code
        # Negating a binary digit copies it to all 64 places.
        digits = Tally(-(number & 1), -(number >> 1 & 1), -(number >> 2 & 1), -(number >> 3))
        decide(&trial.survey, click.place, False)
        show_numbers(&trial.survey, click.place >> 6, bit(click.place & 63), digits)
        code = count_trial(trial, mines, click.log_before, &click.chance)
        click.untried -= click.chance
        if code or click.chance:
            return code or 1
    return 0
