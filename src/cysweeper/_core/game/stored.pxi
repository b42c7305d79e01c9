# A game as the plain values of a pickle, and back. docs/formats.md describes them.

import numpy as np

from cysweeper._core import pickles

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.base.primitives cimport bit, lowest_bit
from cysweeper._core.fill.changes cimport (
    Span, changes_add, changes_free, changes_reserve, changes_spans
)
from cysweeper._core.game.entries cimport bytes_in
from cysweeper._core.rules.moves cimport is_consistent, resume
from cysweeper._core.rules.setup cimport first_click_name, read_setup


cdef tuple stored_form(Game game):
    cdef Setup setup = game.rules.setup
    return _load, (
        pickles.GAME_VERSION,
        setup.rows,
        setup.cols,
        setup.mines,
        first_click_name(setup.first_click),
        game.rules.cascade,
        game.seed,
        game.state.view[:setup.cells],
        game.state.layout[:setup.cells] if game.progress.laid else None,
        changed_bits(game),
    )


def _load(version, *state):
    """Pickles name this function, so it can never move."""
    return pickles.load(_restore, pickles.GAME_MIGRATIONS, version, state)


def _restore(
    rows, cols, mines, first_click, cascade, seed, bytes view not None, bytes layout,
    bytes changed not None
):
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef Py_ssize_t cells = setup.cells
    if len(view) != cells or (layout is not None and len(layout) != cells):
        raise ValueError(f"the view and the layout must have {cells} cells")
    if len(changed) != (cells + 7) // 8:
        raise ValueError(f"the changed cells must have {cells} bits")
    if seed is None and layout is None:
        raise ValueError("a game needs a seed or a layout")
    cdef Game game = Game(
        setup.rows, setup.cols, mines, seed=seed, first_click=first_click, cascade=cascade
    )
    game.has_seed, game.progress.laid = seed is not None, layout is not None
    memcpy(game.state.view, <const uint8_t*>view, cells)
    memset(game.state.layout, 0, cells)
    if layout is not None:
        memcpy(game.state.layout, <const uint8_t*>layout, cells)
    with nogil:
        resumed = resume(game.state)
    if not is_consistent(game.state, resumed) or game.progress.laid != (layout is not None):
        raise ValueError("the view, the layout and the number of mines do not agree")
    game.flags = resumed.flags
    log_bits(&game.last_move, &setup, changed)
    return game


cdef bytes changed_bits(Game game):
    """A bit for each cell: row-major, and low bit first."""
    bits = np.zeros((game.rules.setup.cells + 7) // 8, np.uint8)
    cdef uint8_t* out = bytes_in(bits)
    cdef Span span
    cdef Py_ssize_t i, index
    with cython.critical_section(game):
        for i in range(game.last_move.size):
            span = changes_spans(&game.last_move)[i]
            while span.cells:
                index = span.start + lowest_bit(span.cells)
                out[index >> 3] |= bit(index & 7)
                span.cells &= span.cells - 1
    return bits.tobytes()


cdef int log_bits(Changes* log, const Setup* setup, const uint8_t* bits) except -1:
    """A span has up to 64 cells of one row, or of the column if there is only one."""
    cdef Py_ssize_t i, stop, start = 0, line = setup.cells if setup.cols == 1 else setup.cols
    cdef uint64_t cells
    while start < setup.cells:
        stop, cells = start + min(64, line - start % line), 0
        for i in range(start, stop):
            cells |= <uint64_t>(bits[i >> 3] >> (i & 7) & 1) << (i - start)
        if cells:
            if not changes_reserve(log, 1):
                changes_free(log)
                raise MemoryError("no memory for the changed cells")
            changes_add(log, start, cells)
        start = stop
    return 0
