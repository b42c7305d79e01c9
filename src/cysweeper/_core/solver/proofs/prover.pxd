# What the parts of prover.pyx share.

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from cysweeper._core.base.checks cimport Position, as_count, read_cell
from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.codes cimport CONTRADICTION, FLAG, HIDDEN, INVALID, NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport new_budget, renew, spend_freely
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, indices_in, reserve
from cysweeper._core.solver.counter.counter cimport ANY_TOTAL
from cysweeper._core.solver.grid.levels cimport (
    NUMBERS, PAIRS, SINGLE, TOTAL, Logic, decide_at_level, logic_names
)
from cysweeper._core.solver.grid.pairs cimport (
    CENTER, Clue, Pair, Verdict, around, clue_at, next_pair, pairs_of_next_word, place_in_frame,
    wait_for_pairs, weigh_clues
)
from cysweeper._core.solver.grid.survey cimport (
    Survey, View, Walk, advance, cell_at, copy_survey, decide, deciding_numbers, dequeue, has,
    has_flag, position_of, put, read_view, size_of, survey_view, take_place, vicinity, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport (
    ViewCounter, count_subset, count_view, free_counter, place_in_whole
)


cdef enum:
    ANY_SAFE_CELL = -1  # as a goal
    ALONE = 0  # as a partner
    PRICE_OF_INFERENCE = 32

# A step from one number or two. Its cells are bits of the frame round `place`: see pairs.pxd.
cdef struct Inference:
    Py_ssize_t place
    int partner  # the second number, or ALONE
    bint needed
    double length  # an estimate of its proof's length
    uint64_t premises  # the cells, decided by earlier inferences, on which it rests
    Verdict verdict

cdef struct Prover:
    ViewCounter counter  # first, since a Workspace points to it
    Survey known  # the view, and what the inferences have decided
    Py_ssize_t mines  # the total, or ANY_TOTAL
    Py_ssize_t goal  # the place of the cell to prove
    bint found
    Logic logic
    Buffer inferences
    Py_ssize_t n_inferences
    Buffer decided_by  # Py_ssize_t, by place: an inference's index; set only where one decided
    Buffer numbers  # Py_ssize_t: the places of the counted step's numbers
    Py_ssize_t n_numbers
    Buffer trial  # the same, while a set of numbers is being tried


# 1 if some numbers decide a cell, given what is known; 0 if not; or an error code.
cdef int numbers_decide(
    Prover* prover, const Py_ssize_t* numbers, Py_ssize_t n, Py_ssize_t goal
) noexcept nogil


cdef inline Inference* inferences_of(const Prover* prover) noexcept nogil:
    return <Inference*>prover.inferences.data


cdef inline Inference* decider_of(const Prover* prover, Py_ssize_t place) noexcept nogil:
    return inferences_of(prover) + indices_in(prover.decided_by)[place]


cdef inline bint is_undecided(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return has(survey.maybe, place) and not has(survey.mines, place)


cdef inline Verdict weigh_numbers(
    const Survey* survey, Py_ssize_t place, int partner
) noexcept nogil:
    cdef Clue second = Clue(0, 0) if partner == ALONE else clue_at(survey, place, partner)
    return weigh_clues(clue_at(survey, place, CENTER), second)


cdef inline int contradiction_at(Prover* prover, Py_ssize_t place) noexcept nogil:
    """The counter's survey must have the whole view's shape, or the place would be misread."""
    prover.counter.survey.fault = place
    return CONTRADICTION
