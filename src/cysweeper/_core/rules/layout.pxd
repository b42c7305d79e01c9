# Placing a game's mines at random, away from the cells that the first click protects.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memmove, memset

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.random cimport draw_below
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.fill.grid cimport Window
from cysweeper._core.rules.setup cimport Setup, protected

# Fills a layout with 0s and 1s, and returns 0 or a code from codes.pxd. It is a pointer so that
# the rules do not depend on the solver, which no-guess layouts need. The worker may be NULL.
ctypedef int (*LayMines)(
    const Setup* setup, uint64_t seed, Position click, uint8_t* layout, Worker* worker
) noexcept nogil


cdef inline int lay_at_random(
    const Setup* setup, uint64_t seed, Position click, uint8_t* layout, Worker* worker
) noexcept nogil:
    """Users store seeds, so the result may never change; docs/stability.md states it."""
    cdef Window spared = protected(setup, click.row, click.col)
    cdef Py_ssize_t row, last, pick, gap, length = setup.cells - spared.height * spared.width
    cdef uint64_t drawn = 0
    memset(layout, 0, length)
    # Floyd's sampling: a mine goes on the pick, and one that was there moves to the last cell.
    for last in range(length - setup.mines, length):
        pick = draw_below(last + 1, seed, &drawn)
        layout[last] = layout[pick]
        layout[pick] = 1
    for row in range(spared.top, spared.top + spared.height):
        gap = row * setup.cols + spared.left
        memmove(layout + gap + spared.width, layout + gap, length - gap)
        memset(layout + gap, 0, spared.width)
        length += spared.width
    return 0
