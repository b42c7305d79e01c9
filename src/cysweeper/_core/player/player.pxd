# The player. It is given a counter, which holds what a view shows and nothing more, and this module
# imports nothing that knows a layout. docs/playing.md describes the strategies.

from libc.stdint cimport int64_t

from cysweeper._core.base.threads cimport Worker
from cysweeper._core.codes cimport OUTSIDE
from cysweeper._core.solver.buffer cimport Buffer
from cysweeper._core.solver.counter cimport Counter
from cysweeper._core.solver.survey cimport View


cdef enum:
    NO_MOVE = OUTSIDE

cdef enum Strategy:
    SAFEST, LOOKAHEAD

# A workspace. All zeros is an empty one. What it holds between guesses has no effect on them.
cdef struct Player:
    Counter position
    Counter trials[2]  # the position after a guess that is being weighed, and after the next click
    Buffer chances  # double, by place
    Buffer bonuses  # double, by place: see fifty_fifties.pxi
    Buffer endgame


cdef void free_player(Player* player) noexcept nogil
cdef Strategy read_strategy(object name) except *

# A place in `player.position.survey` to click, NO_MOVE if no cell can be safe, or an error code.
cdef Py_ssize_t choose_move(
    Player* player, View view, Py_ssize_t mines, Strategy strategy, int64_t budget, Worker* worker
) noexcept nogil

# A place to click, or an error code. The position has its chances, and no cell is proved safe.
cdef Py_ssize_t guess(Player* player, Strategy strategy, Py_ssize_t mines) noexcept nogil

# The same for a position that is too hard to count.
cdef Py_ssize_t guess_roughly(Player* player, Py_ssize_t mines) noexcept nogil
