from cysweeper._core.rules.layout cimport LayMines
from cysweeper._core.rules.setup cimport FirstClick, Setup


# The function that lays the mines under a rule for the first click.
cdef LayMines mine_layer_for(FirstClick rule) noexcept nogil

# Raise what the negative result of a move, or of laying mines, stands for.
cdef int raise_move_error(Py_ssize_t code, const Setup* setup) except -1
