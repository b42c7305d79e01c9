cimport cython
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.block cimport Block, new_block, read_only_array
from cysweeper._core.base.checks cimport (
    Position, as_count, as_grid, read_position, show, unknown_cell
)
from cysweeper._core.base.entries cimport (
    action_names, bytes_in, count_positions, positions_in, read_moves, read_positions
)
from cysweeper._core.codes cimport EXPLODED, KNOWN_MINE, KNOWN_SAFE, LAST_CODE, MINE, NO_MEMORY
from cysweeper._core.fill.changes cimport (
    Changes, Span, changes_add, changes_copy, changes_free, changes_init, changes_reserve,
    changes_spans, changes_to_array, put_in_order
)
from cysweeper._core.game.history cimport (
    CHORD, LIFT_FLAG, MARKER, PUT_FLAG, REVEAL, Entries, History, add_moves, entries_of,
    log_changed_cells, make_move, start_of_last_moves, take_back
)
from cysweeper._core.rules.moves cimport (
    PLAYING, GameState, Progress, Rules, copy_game, copy_layout, grid_of, is_consistent,
    is_under_way, restart, resume, rule_after_layout
)
from cysweeper._core.rules.setup cimport (
    ANY, Setup, as_layout, check_any_click_fits, first_click_name, read_seed, read_setup
)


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
