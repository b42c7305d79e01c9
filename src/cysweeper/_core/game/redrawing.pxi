# The layout for `Game.redraw`: a sample from the view, with the caller's wishes as known cells.

from cysweeper._core.solver.queries import sample
from cysweeper.results import ContradictionError


cdef object layout_that_fits(Game game, Block safe, Block mines, object seed):
    view = game.view.copy()
    cdef uint8_t* cell
    cdef Py_ssize_t i, cols = game.rules.setup.cols
    for i in range(count_positions(safe)):
        cell = bytes_in(view) + positions_in(safe)[i].row * cols + positions_in(safe)[i].col
        cell[0] = cell[0] if cell[0] < MINE else KNOWN_SAFE
    for i in range(count_positions(mines)):
        at = positions_in(mines)[i]
        cell = bytes_in(view) + at.row * cols + at.col
        if cell[0] < MINE or cell[0] == KNOWN_SAFE:
            why = "open" if cell[0] < MINE else "also among the safe cells"
            error = ContradictionError(f"row {at.row}, col {at.col} is no mine: it is {why}")
            error.cell = at.row, at.col
            raise error
        cell[0] = KNOWN_MINE
    try:
        return sample(view, game.rules.setup.mines, seed=seed)
    except ContradictionError as misfit:
        misfit.args = (f"with those safe cells and mines, {misfit}",)
        raise
