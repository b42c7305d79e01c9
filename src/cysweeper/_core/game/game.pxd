cimport cython
from libc.stdint cimport uint8_t

from cysweeper._core.base.block cimport Block
from cysweeper._core.base.checks cimport Position
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.rules.moves cimport GameState, Progress, Rules
from cysweeper._core.rules.setup cimport Setup


@cython.final
cdef class Game:
    # Memory is allocated once and never moves, so threads that share a game can give it a wrong
    # state but cannot corrupt memory. Only `last_move` is resized, in a critical section.
    cdef Rules rules
    cdef Progress progress
    cdef GameState state
    cdef Block view_memory, layout_memory
    cdef Py_ssize_t flags
    cdef bint has_seed
    cdef Changes last_move

    cdef inline Position position(self, object row, object col) except *
    cdef inline Block positions(self, object cells)
    cdef object picture(self)
    cdef inline Py_ssize_t set_flags(self, const Position* at, Py_ssize_t n, bint on) except -1
    cdef int resume_at(self, object view) except -1
    cdef inline Py_ssize_t record_move(self, Changes* move, Py_ssize_t changed) except -1
    cdef int copy_last_move(self, Changes* empty) except -1


# A new game with a copy of the state. The caller sets the flag count and the last move.
cdef Game game_from_state(GameState source, bint has_seed)

# From stored.pxi.
cdef tuple stored_form(Game game)
cdef int log_bits(Changes* log, const Setup* setup, const uint8_t* bits) except -1
