# Whole games between players and a referee. Only the referee knows where the mines are.

from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint64_t

from cysweeper._core.base.checks cimport Position
from cysweeper._core.layouts.referee cimport Referee
from cysweeper._core.player.player cimport Player, Strategy
from cysweeper._core.rules.layout cimport LayMines
from cysweeper._core.rules.setup cimport Setup
from cysweeper._core.solver.buffer cimport Buffer
from cysweeper._core.solver.survey cimport Survey


# Who makes the guesses.
cdef struct Guesser:
    PyObject* policy  # if NULL, the player does
    Strategy strategy
    unsigned ideas_off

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
    Buffer layout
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
    Py_ssize_t guesses
