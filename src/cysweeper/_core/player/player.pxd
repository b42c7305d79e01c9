# The player. It is given a counter, which holds what a view shows and nothing more, and this module
# imports nothing that knows a layout. docs/playing.md describes the strategies.

from libc.stdint cimport int64_t

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.codes cimport OUTSIDE
from cysweeper._core.rules.setup cimport FirstClick
from cysweeper._core.solver.buffer cimport Buffer
from cysweeper._core.solver.counter cimport Counter
from cysweeper._core.solver.survey cimport View


cdef enum:
    NO_MOVE = OUTSIDE
    MOST_CANDIDATES = 24
    MOST_CLICKS = 5  # in a line of play that lines.pxi follows
    OUTLOOK_SIZE = 45  # a chance, and the measures of outlooks.pxi

cdef enum Strategy:
    SAFEST, LOOKAHEAD

cdef enum Reason:  # in the order of REASONS in advice.pyx
    SAFE_CELL, ENDGAME, FIFTY_FIFTY, BEST_OUTLOOK, LOWEST_CHANCE

cdef struct Candidate:
    Py_ssize_t place
    double score

cdef struct Shortlist:
    Candidate best[MOST_CANDIDATES]
    int size

# A workspace. All zeros is an empty one. What it holds between guesses has no effect on them.
cdef struct Player:
    Counter position
    Counter trials[MOST_CLICKS + 1]  # see trials.pxi
    Buffer chances  # double, by place
    Buffer trial_chances[MOST_CLICKS + 1]
    Buffer outlooks  # double[OUTLOOK_SIZE], for each line of play after one guess
    Py_ssize_t n_outlooks
    double before[OUTLOOK_SIZE]  # the measures of that guess, and of the position before it
    Buffer bonuses  # double, by place: see fifty_fifties.pxi
    Buffer layouts  # see search.pxi
    Buffer memos
    # What the caller may set.
    unsigned ideas_off  # a bit for each of IDEAS in player.pyx, to measure what it adds
    bint lists_candidates  # it takes longer, and never changes the move
    # Why the last move was chosen.
    Reason reason
    double score
    double win_chance  # NaN unless every line of play was searched
    Shortlist candidates  # the move may be among them


cdef void free_player(Player* player) noexcept nogil
cdef Strategy read_strategy(object name) except *
cdef Position usual_first_click(FirstClick rule, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil

# A place in `player.position.survey` to click, NO_MOVE if no cell can be safe, or an error code.
cdef Py_ssize_t choose_move(
    Player* player, View view, Py_ssize_t mines, Strategy strategy, int64_t budget, Worker* worker
) noexcept nogil

# A place to click, or an error code. The position has its chances, and no cell is proved safe.
cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil

# The same for a position that is too hard to count.
cdef Py_ssize_t guess_roughly(Player* player, Py_ssize_t mines) noexcept nogil

# These return 0 or an error code. The first fills `player.chances` from the position, and the
# second fills `player.outlooks`, after a call of `guess` that settled a close call.
cdef int note_chances(Player* player) noexcept nogil
cdef int begin_lines(Player* player, Py_ssize_t mines) noexcept nogil
cdef int list_outlooks(
    Player* player, Py_ssize_t mines, Py_ssize_t place, bint longer
) noexcept nogil
cdef int write_win_chances(
    Player* player, View view, Py_ssize_t mines, int64_t budget, Worker* worker, double* out
) noexcept nogil


cdef inline double* chances_of(const Player* player) noexcept nogil:
    return <double*>player.chances.data
