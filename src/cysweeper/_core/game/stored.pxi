# A game as the plain values of a pickle, and back. docs/stability.md describes them.

import numpy as np

from cysweeper._core import pickles

from cysweeper._core.base.primitives cimport bit, lowest_bit


cdef tuple stored_form(Game game):
    cdef Setup setup = game.rules.setup
    cdef Game start = game._rewound()[0]
    return _load, (
        pickles.GAME_VERSION,
        setup.rows,
        setup.cols,
        setup.mines,
        first_click_name(setup.first_click),
        game.rules.cascade,
        start.progress.seed if start.has_seed else None,
        start.state.view[:setup.cells],
        start.state.layout[:setup.cells] if start.progress.laid else None,
        changed_bits(game),
        game.move_codes().astype("<i8").tobytes(),
        game.redrawn,
    )


def _load(version, *state):
    """Pickles name this function, so it can never move."""
    return pickles.load(_restore, pickles.GAME_MIGRATIONS, version, state)


def _restore(
    rows, cols, mines, first_click, cascade, seed, bytes view not None, bytes layout,
    bytes changed not None, moves, bint redrawn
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
    replay(game, moves)
    game.history.last_call, game.redrawn = game.history.standing, redrawn and layout is not None
    log_bits(&game.history.log, &setup, changed)
    return game


cdef int replay(Game game, object stored) except -1:
    codes = np.frombuffer(stored, "<u8").astype(np.uint64)
    cdef Py_ssize_t i, index, n = len(codes), cols = game.rules.setup.cols
    cdef Block positions = new_block(n, sizeof(Position)), actions = new_block(n, 1)
    for i in range(n):
        code = (<uint64_t*>bytes_in(codes))[i]
        if code >> 2 >= <uint64_t>game.rules.setup.cells:
            raise ValueError("a move is outside the board")
        if code & 3 < PUT_FLAG and not game.progress.laid:
            raise ValueError("a game with a reveal needs a layout")
        index, actions.data[i] = <Py_ssize_t>(code >> 2), code & 3
        positions_in(positions)[i] = Position(index // cols, index % cols)
    game.make_moves(positions, actions.data, 1)
    if len(game.move_codes()) != len(codes):
        raise ValueError("a move changes nothing")
    return 0


cdef bytes changed_bits(Game game):
    """A bit for each cell: row-major, and low bit first."""
    bits = np.zeros((game.rules.setup.cells + 7) // 8, np.uint8)
    cdef uint8_t* out = bytes_in(bits)
    cdef Span span
    cdef Py_ssize_t i, index
    cdef Changes changed
    changes_init(&changed)
    game.log_last_call(&changed)
    for i in range(changed.size):
        span = changes_spans(&changed)[i]
        while span.cells:
            index = span.start + lowest_bit(span.cells)
            out[index >> 3] |= bit(index & 7)
            span.cells &= span.cells - 1
    changes_free(&changed)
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
                raise MemoryError("no memory for the changed cells")
            changes_add(log, start, cells)
        start = stop
    return 0
