# Reading a band of a strip from the grid, in memory order.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.primitives cimport (
    LANES, Words, bit, load_words, match_bytes, no_words, prefetch, store_words
)
from cysweeper._core.codes cimport HIDDEN
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.fill.strips.strip cimport BAND_ROWS, Strip, pair_at, widen_words


cdef enum:
    ROWS_AHEAD = 4  # how far down the grid is prefetched


cdef void scan_band(Strip* strip, Py_ssize_t band) noexcept nogil:
    """Find the blank cells: those that are hidden, and have no mine on or next to them.

    The mines of the last four rows are kept. A row is finished two rows after it was read, since
    loading a vector stalls if its words have only just been stored one by one.
    """
    cdef Py_ssize_t row, top = band * BAND_ROWS, bottom = min(top + BAND_ROWS, strip.grid.rows)
    cdef uint64_t* unused = strip.scratch + 4 * strip.stride
    memset(strip.scratch, 0, 5 * strip.stride * sizeof(uint64_t))
    for row in range(top - 1, bottom + 2):
        if 0 <= row < min(bottom + 1, strip.grid.rows):
            read_row(strip, row, blank_row(strip, row) if top <= row < bottom else unused)
        else:
            memset(mine_row(strip, row), 0, strip.stride * sizeof(uint64_t))
        if row - 2 >= top:
            drop_cells_near_mines(strip, row - 2)


cdef inline uint64_t* blank_row(const Strip* strip, Py_ssize_t row) noexcept nogil:
    return pair_at(strip, row >> 1).upper + (row & 1) * strip.stride


cdef inline uint64_t* mine_row(const Strip* strip, Py_ssize_t row) noexcept nogil:
    return strip.scratch + (row & 3) * strip.stride


cdef inline void read_row(Strip* strip, Py_ssize_t row, uint64_t* hidden) noexcept nogil:
    cdef const Grid* grid = strip.grid
    cdef Py_ssize_t start = row * grid.stride + strip.left, last = strip.words - 1
    cdef const uint8_t* cells = grid.cells + start
    if grid.mines == grid.cells:  # in this copy of the loop, the compiler loads each byte once
        match_row(strip, cells, cells, hidden, mine_row(strip, row))
    else:
        match_row(strip, cells, grid.mines + start, hidden, mine_row(strip, row))
    # There may be mines just outside the strip, so its outermost columns never count as blank.
    if strip.left > 0:
        hidden[0] &= ~bit(0)
    if strip.left + strip.width < grid.cols:
        hidden[last] &= ~bit(63)


cdef inline void match_row(
    Strip* strip,
    const uint8_t* cells,
    const uint8_t* mine_cells,
    uint64_t* hidden,
    uint64_t* mines,
) noexcept nogil:
    cdef Py_ssize_t i, last = strip.words - 1, tail = strip.width - 64
    cdef uint8_t mine = strip.grid.mine
    cdef Py_ssize_t ahead = ROWS_AHEAD * strip.grid.stride
    cdef uint64_t hidden_word, mine_word, closed
    # The last 64 bytes overlap those before them, so that none outside the row is read.
    hidden_word = match_bytes(cells + tail, 64, HIDDEN)
    mine_word = match_bytes(mine_cells + tail, 64, mine)
    hidden[last], mines[last] = hidden_word >> (-tail & 63), mine_word >> (-tail & 63)
    closed = hidden_word | mine_word
    prefetch(cells + tail + ahead)
    for i in range(last):
        prefetch(cells + 64 * i + ahead)
        if mine_cells != cells:
            prefetch(mine_cells + 64 * i + ahead)
        hidden_word = match_bytes(cells + 64 * i, 64, HIDDEN)
        mine_word = match_bytes(mine_cells + 64 * i, 64, mine)
        hidden[i], mines[i] = hidden_word, mine_word
        closed &= hidden_word | mine_word
    strip.has_walls |= ~closed != 0


cdef inline void drop_cells_near_mines(const Strip* strip, Py_ssize_t row) noexcept nogil:
    cdef uint64_t* blank = blank_row(strip, row)
    cdef const uint64_t* above = mine_row(strip, row - 1)
    cdef const uint64_t* here = mine_row(strip, row)
    cdef const uint64_t* below = mine_row(strip, row + 1)
    cdef Words before = no_words(), mines = load_words(above) | load_words(here) | load_words(below)
    cdef Words after
    cdef Py_ssize_t i = 0, words = strip.words
    while i < words:
        after = (
            load_words(above + i + LANES)
            | load_words(here + i + LANES)
            | load_words(below + i + LANES)
        )
        store_words(blank + i, load_words(blank + i) & ~widen_words(before, mines, after))
        before = mines
        mines = after
        i += LANES
