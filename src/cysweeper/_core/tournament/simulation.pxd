# Whole games between players and a referee. Only the referee knows where the mines are.

cimport numpy as cnp
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.checks cimport (
    CELL_BITS, Position, are_too_many_cells, as_count, read_cell, show
)
from cysweeper._core.base.threads cimport (
    Failure, Job, Worker, check_for_fork, run_in_parallel, scratch_of, should_stop
)
from cysweeper._core.codes cimport HIDDEN, INTERRUPTED, INVALID, NO_MEMORY, OVER_BUDGET
from cysweeper._core.layouts.referee cimport Referee, play_by_logic, start_game, survives
from cysweeper._core.player.player cimport (
    LOOKAHEAD, Player, Strategy, chances_of, free_player, guess, guess_roughly, note_chances,
    read_strategy, usual_first_click
)
from cysweeper._core.rules.layout cimport LayMines
from cysweeper._core.rules.setup cimport (
    ANY, NO_GUESS, Setup, check_any_click_fits, read_seed, read_setup
)
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET, new_budget
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, indices_in, reserve
from cysweeper._core.solver.grid.levels cimport TOTAL
from cysweeper._core.solver.grid.survey cimport (
    Survey, View, Walk, advance, cell_at, copy_survey, decide, has, index_of, put, walk_over,
    write_open_cells
)
from cysweeper._core.solver.grid.view_counter cimport (
    ViewCounter, count, count_view, draw_layouts, find_chances, list_component, write_chances
)


cdef enum:
    PYTHON_RAISED = INVALID  # and the exception is in `Tournament.errors`
    MOST_DISAGREEMENTS = 100

# Who makes the guesses.
cdef struct Guesser:
    PyObject* policy  # if NULL, the player does
    Strategy strategy

# What all the threads of one call read, and where they write.
cdef struct Tournament:
    Setup setup
    LayMines lay
    Position click
    int64_t budget
    uint64_t seed
    Guesser guessers[2]
    PyObject* errors  # a dict: what a policy raised, by the index of the game
    # For `simulate`.
    uint8_t* won
    Py_ssize_t* guesses
    uint64_t* seeds
    # For `compare`.
    double* weights  # two for each game; NULL in `simulate`, whose guesses are left to luck
    PyObject* disagreements  # a dict, by the index of the game

# One thread's workspace. The game in progress is in `player.position` and `referee`.
cdef struct Table:
    Player player
    Referee referee
    Buffer cells  # a byte for each, to hold a layout or a view; the referee keeps its own mines
    # Where two guessers disagreed, so that the second can go on from there.
    Survey saved_survey
    Buffer saved_mines
    int disagreements

# How one game stands.
cdef struct Play:
    uint64_t seed
    bint over
    bint counted  # the position has its chances
    double weight  # 0 if the game is lost, and otherwise 1 but for luck.pxi
    double cutoff  # luck.pxi gives the game up if its weight falls below this
    Py_ssize_t guesses


# An `int` result is 0 or an error code, and a `Py_ssize_t` result is a place or an error code.

# simulation.pyx
cdef void free_table(void* table) noexcept nogil

# turns.pxi
cdef int open_game(Table* table, const Tournament* games, Worker* worker, Play* play) noexcept nogil
cdef int click(Table* table, const Tournament* games, Play* play, Py_ssize_t place) noexcept nogil
cdef int open_proved_cells(Table* table, Play* play) noexcept nogil
cdef Py_ssize_t next_guess(Table* table, const Guesser* guesser, const Play* play) noexcept nogil
cdef int play_to_end(
    Table* table, const Tournament* games, const Guesser* guesser, Play* play
) noexcept nogil

# luck.pxi and pairs.pxi
cdef double draw_cutoff(uint64_t seed) noexcept nogil
cdef int take_luck_out(Table* table, Play* play, Py_ssize_t place) noexcept nogil
cdef double estimate_of_win(const Play* play) noexcept nogil
cdef int play_pair(Table* table, const Tournament* games, Worker* worker) noexcept nogil

# policy.pxi
cdef Py_ssize_t ask_policy(Table* table, PyObject* policy, uint64_t seed) noexcept nogil
cdef int keep_error(Worker* worker, object error) noexcept
cdef void write_view(Table* table) noexcept nogil
cdef cnp.ndarray view_array(const Table* table)


cdef inline uint8_t* cells_of(const Table* table) noexcept nogil:
    return <uint8_t*>table.cells.data
