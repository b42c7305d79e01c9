# The side of a game that knows the mines. It shows a counter's survey the numbers of the cells that
# are opened, a word at a time, and nothing else. A blank cell needs no cascade: settling opens it.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.solver.budget cimport renew, spend
from cysweeper._core.solver.buffer cimport Buffer, reserve
from cysweeper._core.solver.counter cimport Counter, apply_proofs, count, find_chances
from cysweeper._core.solver.survey cimport (
    Survey, decide, dequeue, has, proved_safe, read_layout, settle_word, show_numbers,
    survey_hidden, tally
)


cdef enum:
    PRICE_OF_WORD = 16  # for each look at one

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
    cdef Py_ssize_t size = survey.words + 2 * survey.margin
    if not reserve(&referee.memory, size, sizeof(uint64_t)):
        return NO_MEMORY
    memset(referee.memory.data, 0, size * sizeof(uint64_t))
    referee.mines = <uint64_t*>referee.memory.data + survey.margin
    read_layout(survey, layout, referee.mines)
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
    cdef Py_ssize_t word
    cdef int i, code
    while True:
        renew(&counter.budget)
        for word in range(survey.words):
            open_safe_cells(referee, survey, word)
        code = charge(counter, survey.words)
        while survey.head != survey.tail and not code:
            word = dequeue(survey)
            if settle_word(survey, word, True):
                for i in range(survey.n_reach):
                    open_safe_cells(referee, survey, word + survey.reach[i])
            code = charge(counter, 1)
        code = code or count(counter, referee.total) or find_chances(counter)
        if code or not apply_proofs(counter):
            return code


cdef inline int charge(Counter* counter, Py_ssize_t words) noexcept nogil:
    """Opening cells is no part of any count, so it brings its own allowance."""
    counter.budget.limit += PRICE_OF_WORD * words
    return spend(&counter.budget, PRICE_OF_WORD * words)


cdef inline void open_safe_cells(
    const Referee* referee, Survey* survey, Py_ssize_t word
) noexcept nogil:
    if proved_safe(survey, word):
        show_numbers(survey, word, proved_safe(survey, word), tally(survey, referee.mines, word))
