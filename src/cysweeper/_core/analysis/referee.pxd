# The side of a game that knows the mines. It shows a counter's survey the numbers of the cells that
# are opened, a word at a time, and nothing else. A blank cell needs no cascade: settling opens it.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.analysis.budget cimport renew, spend
from cysweeper._core.analysis.buffer cimport Buffer, reserve
from cysweeper._core.analysis.counter cimport Counter, apply_proofs, count, find_chances
from cysweeper._core.analysis.survey cimport (
    Survey, decide, has, has_safe_cell, proved_safe, settle, show_numbers, survey_hidden, tally
)
from cysweeper._core.base.primitives cimport match_bytes
from cysweeper._core.codes cimport NO_MEMORY


cdef enum:
    PRICE_OF_WORD = 16  # for a pass over the survey

cdef struct Referee:
    uint64_t* mines  # a set of the survey's places
    Py_ssize_t total
    Buffer memory


cdef inline int start_game(
    Referee* referee, Survey* survey, const uint8_t* layout, Py_ssize_t rows, Py_ssize_t cols
) noexcept nogil:
    """Hide every cell, and take the mines from a layout of 0s and 1s. The caller sets `total`."""
    if survey_hidden(survey, rows, cols):
        return NO_MEMORY
    cdef Py_ssize_t row, col, place, size = survey.words + 2 * survey.margin
    cdef uint64_t run
    if not reserve(&referee.memory, size, sizeof(uint64_t)):
        return NO_MEMORY
    memset(referee.memory.data, 0, size * sizeof(uint64_t))
    referee.mines = <uint64_t*>referee.memory.data + survey.margin
    for row in range(rows):
        for col in range(0, cols, 64):
            run = match_bytes(layout + row * cols + col, <int>min(64, cols - col), 1)
            place = row * survey.stride + col
            referee.mines[place >> 6] |= run << (place & 63)
            referee.mines[(place >> 6) + 1] |= run >> 1 >> (~place & 63)
    return 0


cdef inline bint survives(const Referee* referee, Survey* survey, Py_ssize_t place) noexcept nogil:
    """Click on a cell. It opens with the next `play_by_logic`."""
    if has(referee.mines, place):
        return False
    decide(survey, place, False)
    return True


cdef inline int play_by_logic(const Referee* referee, Counter* counter) noexcept nogil:
    """Open what is proved safe until nothing is, which ends at one view whatever the order.

    The counter then has that view's chances, and its survey knows every proved mine. The game is
    won if no cell is undecided. Each position has the budget's whole allowance.
    """
    cdef Survey* survey = &counter.survey
    cdef int code
    while True:
        renew(&counter.budget)
        code = spend(&counter.budget, PRICE_OF_WORD * survey.words)
        if code:
            return code
        if open_safe_cells(referee, survey):
            settle(survey, True)
            continue
        code = count(counter, referee.total) or find_chances(counter)
        if code or not (apply_proofs(counter) or has_safe_cell(survey)):
            return code


cdef inline bint open_safe_cells(const Referee* referee, Survey* survey) noexcept nogil:
    cdef Py_ssize_t word
    cdef bint any_opened = False
    for word in range(survey.words):
        if proved_safe(survey, word):
            any_opened = True
            show_numbers(survey, word, proved_safe(survey, word), tally(survey, referee.mines, word))
    return any_opened
