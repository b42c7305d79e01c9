cimport cython
from libc.stdint cimport uint8_t

from cysweeper._core.base.block cimport Block
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.game.history cimport Entries, History
from cysweeper._core.rules.moves cimport GameState, Progress, Rules


@cython.final
cdef class Game:
    # Memory is allocated once and never moves, so threads that share a game can give it a wrong
    # state but cannot corrupt memory. Only the history is resized, in a critical section.
    cdef Rules rules
    cdef Progress progress
    cdef GameState state
    cdef Block view_memory, layout_memory
    cdef Py_ssize_t flags
    cdef bint has_seed  # if not, the mines were given, and `undo` never takes them up
    cdef bint redrawn  # the seed no longer gives the mines, until they are taken up
    cdef History history

    cdef object picture(self)
    cdef int resume_at(self, object view) except -1

    # Each is one call: it makes all of its moves or, after an error, none.
    cdef inline Py_ssize_t move_once(self, int action, object row, object col) except -1
    cdef Py_ssize_t move_at_each(self, uint8_t action, Block positions) except -1
    cdef Py_ssize_t make_moves(
        self, Block positions, const uint8_t* actions, Py_ssize_t step
    ) except -1

    cdef inline Py_ssize_t record(self, Changes* made, Py_ssize_t changed) except -1
    cdef void restore(self, Entries entries) noexcept
    cdef int log_last_call(self, Changes* empty) except -1
    cdef object move_codes(self)


# A new game with a copy of the state, and no history. The caller sets the number of flags.
cdef Game game_from_state(GameState source, bint has_seed, bint redrawn)

# From redrawing.pxi and stored.pxi.
cdef object layout_that_fits(Game game, Block safe, Block mines, object seed)
cdef tuple stored_form(Game game)
