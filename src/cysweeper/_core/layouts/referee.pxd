# Playing a known layout by logic. The referee holds the mines, and the solver's survey learns only
# the numbers of the cells that are opened, 64 at a time. No flood fill is needed: a blank is a
# number like any other, and `settle_word` proves its neighbours safe.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.solver.budget cimport renew, spend_freely
from cysweeper._core.solver.buffer cimport Buffer, reserve
from cysweeper._core.solver.counter.counter cimport ANY_TOTAL
from cysweeper._core.solver.grid.levels cimport (
    PAIRS, PRICE_OF_WORD, SINGLE, TOTAL, Logic, decide_locally
)
from cysweeper._core.solver.grid.survey cimport (
    Survey, decide, has, position_of, proved_safe, read_layout, show_numbers, survey_hidden, tally
)
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, apply_proofs, count, find_chances


cdef enum:
    # A count takes in the whole board. From this many words on, it pays to try pairs first.
    LARGE_BOARD = 24

cdef struct Referee:
    uint64_t* mines  # a set of the survey's places
    Py_ssize_t total
    Position* log  # NULL, or where to list the next cell that opens
    Buffer memory


cdef inline int start_game(
    Referee* referee, Survey* survey, const uint8_t* layout, Py_ssize_t rows, Py_ssize_t cols
) noexcept nogil:
    """Hide every cell, and take the mines from a layout of 0s and 1s. The caller sets `total`."""
    if survey_hidden(survey, rows, cols):
        return NO_MEMORY
    cdef Py_ssize_t size = survey.words + 2 * survey.margin
    if not reserve(&referee.memory, size, sizeof(uint64_t)):
        return NO_MEMORY
    memset(referee.memory.data, 0, size * sizeof(uint64_t))
    referee.mines = <uint64_t*>referee.memory.data + survey.margin
    read_layout(survey, layout, referee.mines, True)
    return 0


cdef inline bint survives(const Referee* referee, Survey* survey, Py_ssize_t place) noexcept nogil:
    """Click on a cell. It opens with the next `play_by_logic`."""
    if has(referee.mines, place):
        return False
    decide(survey, place, False)
    return True


cdef inline int play_by_logic(Referee* referee, ViewCounter* counter, Logic logic) noexcept nogil:
    """Open what is proved safe until nothing is, which ends at one view whatever the order.

    Each position has the budget's whole allowance. SINGLE and PAIRS count nothing, so ask `is_won`.
    After the others, the counter has that view's chances, and its survey knows every proved mine.
    With TOTAL, the game is won if no cell is undecided.
    """
    cdef Survey* survey = &counter.survey
    cdef Logic local = PAIRS if logic == PAIRS or survey.words >= LARGE_BOARD else SINGLE
    cdef Py_ssize_t word, total = referee.total if logic == TOTAL else ANY_TOTAL
    cdef int code
    while True:
        renew(&counter.budget)
        for word in range(survey.words):
            open_safe_cells(referee, survey, word)
        # Opening cells is no part of any count, so it never uses up the budget.
        code = spend_freely(&counter.budget, PRICE_OF_WORD * survey.words)
        code = code or decide_locally(
            survey, min(local, logic), &counter.budget, open_safe_cells, referee
        )
        if logic <= PAIRS:
            return code
        code = code or count(counter, total) or find_chances(counter)
        if code or not apply_proofs(counter):
            return code


cdef inline bint is_won(const Referee* referee, const Survey* survey) noexcept nogil:
    cdef Py_ssize_t word
    for word in range(survey.words):
        if survey.hidden[word] & ~referee.mines[word]:
            return False
    return True


cdef inline void open_safe_cells(
    void* owner, Survey* survey, Py_ssize_t word
) noexcept nogil:
    cdef Referee* referee = <Referee*>owner
    cdef uint64_t cells = proved_safe(survey, word)
    if cells:
        show_numbers(survey, word, cells, tally(survey, referee.mines, word))
    while cells and referee.log:
        referee.log[0] = position_of(survey, 64 * word + lowest_bit(cells))
        referee.log, cells = referee.log + 1, cells & (cells - 1)
