# The player. It is given a counter, which holds what a view shows and nothing more, and this module
# imports nothing that knows a layout. docs/solvers.md describes the strategies.
#
# Unless a comment says otherwise, an `int` result is 0 or an error code, and a `Py_ssize_t` result
# is a place in `player.position.survey`, an error code, or NO_MOVE.

from libc.math cimport NAN, exp, fabs, log
from libc.stdint cimport int64_t, int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport Position, as_choice
from cysweeper._core.base.primitives cimport count_bits, load8, lowest_bit
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.codes cimport CONTRADICTION, NO_MEMORY, OUTSIDE, OVER_BUDGET
from cysweeper._core.rules.setup cimport NO_GUESS, OPENING, FirstClick
from cysweeper._core.solver.budget cimport Budget, new_budget, renew, spend
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve
from cysweeper._core.solver.counter.counter cimport groups_of, numbers_of
from cysweeper._core.solver.grid.survey cimport (
    MIDDLE, PRICE_OF_COPY, Survey, Tally, View, Walk, advance, are_neighbors, copy_survey, decide,
    flagged, has, has_safe_cell, index_of, near, number_at, position_of, proved_safe, settle,
    size_of, suppose_number, survey_view, take_place, tally, undecided, vicinity, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport (
    ViewCounter, apply_proofs, count, count_view, find_chances, free_counter, list_layouts,
    log_layouts, write_chances
)


cdef extern from *:
    const double ROUNDING "1e-9"  # scores and chances that differ by less count as equal

cdef enum:
    NO_MOVE = OUTSIDE
    MOST_CANDIDATES = 24
    LONGEST_CHAIN = 32
    OUTLOOK_SIZE = 43  # a chance, and the measures of network/outlooks.pxi

# A set of ideas for guessing, with a bit for each of IDEAS in player.pyx.
cdef enum Strategy:
    SAFEST = 0
    ENDGAME_SEARCH = 1
    CHAINS = 2
    FIFTY_FIFTIES = 4
    ONE_MOVE_AHEAD = 8
    CLOSE_CALLS = 16
    LOOKAHEAD = 31

cdef enum Reason:  # in the order of REASONS in explanations.pxi
    SAFE_CELL, FIRST_CLICK, ENDGAME, FIFTY_FIFTY, BEST_OUTLOOK, LOWEST_CHANCE

cdef struct Candidate:
    Py_ssize_t place
    double score

cdef struct Shortlist:  # in order of the scores
    Candidate best[MOST_CANDIDATES]
    int size

# Cells that may have two arrangements which no number can tell apart.
cdef struct FiftyFifty:
    Py_ssize_t cells[LONGEST_CHAIN]
    int size
    double chance  # that they have

# A click that is supposed to survive. `try_next_number` goes through the numbers that it may show.
cdef struct Click:
    Py_ssize_t place
    double expected  # how many of its undecided neighbours are mines, on average
    int below  # the next two numbers of such mines to try, on either side of `expected`
    int above
    int most
    double log_before
    double chance  # that it survives and shows the number that was tried last
    double untried  # that it survives and shows a number that is still to be tried

# One row for each likely number that a guess may show. A row begins with that number's chance.
cdef struct Outlooks:
    double rows[9][OUTLOOK_SIZE]
    int size

# A search of every line of play.
cdef struct Search:
    int n_layouts
    int n_cells  # the undecided ones, and then the safe hidden ones beside them
    int width  # n_cells, rounded up to whole vectors
    Py_ssize_t* places  # of the cells
    uint8_t* shows  # for each layout, a row of what its cells would show
    uint64_t* keys  # random, for each layout; a set's key is the sum of its layouts'
    # Two stacks, with an entry for each depth: a set of layouts, and a row of ranks.
    int* layouts
    int* ranks
    int depth
    Buffer memory  # of all the arrays above
    Buffer memos
    Py_ssize_t n_memos  # a power of two
    int64_t n_searched
    Budget budget
    int code  # once this is set, the search only unwinds
    int move  # the best cell of the position that was searched last, or -1 if none wins two

# A workspace. All zeros is an empty one. What it holds between guesses has no effect on them.
cdef struct Player:
    ViewCounter position  # first, since a Workspace points to it
    ViewCounter trial  # a copy of the position in which something is supposed
    # These hold a double for each place.
    Buffer chances
    Buffer trial_chances
    Buffer bonuses  # see guesses/fifty_fifties.pxi
    Search search
    Py_ssize_t mines  # the total, during a guess
    # Why the last move was chosen.
    Reason reason
    double win_chance  # NaN unless every line of play was searched
    Shortlist candidates  # for BEST_OUTLOOK, the guesses that were scored last
    FiftyFifty fifty_fifty  # for FIFTY_FIFTY


# player.pyx
cdef void free_player(void* player) noexcept nogil
cdef Strategy read_strategy(object name) except *
cdef Position usual_first_click(FirstClick rule, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil
# NO_MOVE if no cell can be safe.
cdef Py_ssize_t choose_move(
    Player* player, View view, Py_ssize_t mines, Strategy strategy, int64_t budget, Worker* worker
) noexcept nogil
# Never NO_MOVE. The position has its chances, and no cell is proved safe.
cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil
# Write a counted position's chances by place.
cdef int note_chances(const ViewCounter* counter, Buffer* chances) noexcept nogil

# guesses/safest.pxi
cdef Py_ssize_t safe_cell(const Survey* survey) noexcept nogil
cdef double lowest_chance(const Survey* survey, const double* chances) noexcept nogil
cdef Py_ssize_t safest_cell(const Survey* survey, const double* chances) noexcept nogil
# For a position that is too hard to count.
cdef Py_ssize_t guess_roughly(Player* player, Py_ssize_t mines) noexcept nogil

# guesses/trials.pxi
cdef int begin_trial(Player* player) noexcept nogil
cdef int count_trial(Player* player, double log_before, double* chance) noexcept nogil
cdef int note_trial_chances(Player* player) noexcept nogil
cdef Click begin_click(const Player* player, Py_ssize_t place) noexcept nogil
cdef int try_next_number(Player* player, Click* click, double negligible) noexcept nogil

# guesses/chains.pxi and guesses/fifty_fifties.pxi
cdef Py_ssize_t find_chain(Player* player) noexcept nogil
# With a place to watch it sets no bonus, but notes the likeliest 50/50 that the place settles.
cdef Py_ssize_t weigh_fifty_fifties(Player* player, Py_ssize_t watched) noexcept nogil

# guesses/lookahead.pxi
cdef int look_ahead(Player* player, double margin) noexcept nogil
cdef double worth_of(ViewCounter* trial) noexcept nogil  # it also applies the trial's proofs
cdef double risk_of_next_guess(const ViewCounter* trial) noexcept nogil
cdef void put_undecided_in_frontier(Survey* survey) noexcept nogil
cdef uint64_t telling_cells(const Survey* survey, Py_ssize_t word) noexcept nogil

# endgame/search.pxi. The second returns a number of layouts, and the last two set `search.code`.
cdef int begin_search(Search* search, const ViewCounter* position, Budget budget) noexcept nogil
cdef int most_wins_of_all(Search* search) noexcept nogil
cdef double chance_of_winning(Search* search, int cell) noexcept nogil

# endgame/best_move.pxi and endgame/win_chances.pxi
cdef Py_ssize_t search_endgame(Player* player, Budget budget) noexcept nogil
cdef int write_win_chances(
    Player* player, View view, Py_ssize_t mines, int64_t budget, Worker* worker, double* out
) noexcept nogil

# network/outlooks.pxi. `before` has OUTLOOK_SIZE numbers, which the first writes for the second.
cdef int measure_before(Player* player, double* before) noexcept nogil
cdef int list_outlooks(
    Player* player, Py_ssize_t place, double* before, Outlooks* outlooks
) noexcept nogil

# network/close_calls.pxi
cdef int settle_close_call(Player* player) noexcept nogil


cdef inline double* chances_of(const Player* player) noexcept nogil:
    return <double*>player.chances.data


cdef inline double* trial_chances_of(const Player* player) noexcept nogil:
    return <double*>player.trial_chances.data


cdef inline double* bonuses_of(const Player* player) noexcept nogil:
    return <double*>player.bonuses.data


cdef inline bint is_untouched(const Survey* survey) noexcept nogil:
    return size_of(survey, survey.hidden) == survey.rows * survey.cols


cdef inline uint32_t undecided_neighbors(const Survey* survey, Py_ssize_t place) noexcept nogil:
    cdef uint32_t cells = vicinity(survey, survey.maybe, place) & ~(<uint32_t>1 << MIDDLE)
    return cells & ~vicinity(survey, survey.mines, place)


cdef inline void add_candidate(Shortlist* shortlist, Candidate candidate) noexcept nogil:
    """Of equal scores the earlier stays ahead. The last drops off a full list."""
    cdef int i = shortlist.size
    shortlist.size = min(i + 1, MOST_CANDIDATES)
    while i and candidate.score > shortlist.best[i - 1].score + ROUNDING:
        if i < MOST_CANDIDATES:
            shortlist.best[i] = shortlist.best[i - 1]
        i -= 1
    if i < MOST_CANDIDATES:
        shortlist.best[i] = candidate
