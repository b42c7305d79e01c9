# Writing a tile's result to the grid.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from cysweeper._core.base.primitives cimport (
    Patch,
    count_bits,
    highest_bit,
    low_bits,
    lowest_bit,
    match_patch,
    widen,
    write_numbers,
    write_zeros,
)
from cysweeper._core.codes cimport BLANK, HIDDEN
from cysweeper._core.fill.changes cimport Changes, changes_add, changes_add_rows
from cysweeper._core.fill.grid cimport Grid, Window
from cysweeper._core.fill.tiles.tile cimport (
    EAST, SIDE, VECTOR_WORDS, WEST, Tile, is_finished, rows_of
)


# 64 one-digit sums at once: bit i of each word is a binary digit of the i-th sum.
cdef struct Sums:
    uint64_t low
    uint64_t carry


cdef inline Sums add_three(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return Sums(a ^ b ^ c, (a & b) | (c & (a ^ b)))


cdef Py_ssize_t paint(const Grid* grid, const Tile* tile, Changes* changes) noexcept nogil:
    """Open the owned, hidden cells on or next to a reached one, and count them."""
    cdef uint64_t rows = widen(tile.reached_rows) & tile.own_rows, own_cols = tile.own_cols
    cdef int first = lowest_bit(rows), height = highest_bit(rows) + 1 - first
    cdef Window part = Window(tile.window.top + first, tile.window.left, height, tile.window.width)
    cdef Patch cells = rows_of(tile, first, height)
    cdef uint64_t[SIDE] opened
    cdef Py_ssize_t i, total = 0
    if tile.has_mines:
        paint_numbers(tile, first, cells, opened)
    else:
        # With no numbers to show, the reached cells are all that opens.
        for i in range(height):
            opened[i] = own_cols if is_finished(tile) else tile.marked[first + i] & own_cols
        write_zeros(cells, opened)

    for i in range(height):
        total += count_bits(opened[i])
    if changes:
        changes_add_rows(changes, part.top * grid.cols + part.left, grid.cols, opened, height)
    if grid.adapter:
        grid.adapter.store(grid.adapter.board, part, opened, cells.first)
    return total


cdef Py_ssize_t paint_finished(const Grid* grid, const Tile* tile, Changes* changes) noexcept nogil:
    """In rows of bytes, the westernmost of adjacent finished tiles opens them all together."""
    if is_finished(tile.neighbors[<int>WEST]):
        return 0
    cdef const Tile* last = tile
    while is_finished(last.neighbors[<int>EAST]):
        last = last.neighbors[<int>EAST]
    cdef Py_ssize_t left = tile.window.left + lowest_bit(tile.own_cols)
    cdef Py_ssize_t right = last.window.left + highest_bit(last.own_cols) + 1
    cdef Py_ssize_t top = tile.window.top + lowest_bit(tile.own_rows)
    cdef Py_ssize_t row, col, height = count_bits(tile.own_rows)
    for row in range(top, top + height):
        memset(grid.cells + row * grid.stride + left, BLANK, right - left)
        if changes:
            for col in range(left, right, 64):
                changes_add(changes, row * grid.cols + col, low_bits(min(64, right - col)))
    return height * (right - left)


cdef inline void paint_numbers(
    const Tile* tile, int first, Patch cells, uint64_t* opened
) noexcept nogil:
    """Bit-sliced addition: sum each column of three mine bits, then three adjacent columns.

    A cell next to a blank one has at most five mines round it, so three binary digits are enough.
    The unused values 6 and 7 mark the cells that stay as they are.
    """
    cdef const uint64_t* blank = tile.blank + first
    cdef const uint64_t* marked = tile.marked + first
    cdef uint64_t[SIDE + VECTOR_WORDS] reached, mines  # from the row before the first
    cdef uint64_t[SIDE] ones, twos, fours, hidden
    cdef uint64_t own_cols = tile.own_cols
    cdef Sums column, low, high
    cdef Py_ssize_t i
    # Rounded up to whole vectors of words, so that the compiler needs no loop for the rest.
    cdef Py_ssize_t height = (cells.height + VECTOR_WORDS - 1) & -VECTOR_WORDS
    for i in range(height + VECTOR_WORDS):
        reached[i], mines[i] = marked[i - 1] & blank[i - 1], marked[i - 1] & ~blank[i - 1]
    for i in range(height):
        opened[i] = widen(reached[i] | reached[i + 1] | reached[i + 2]) & own_cols
        column = add_three(mines[i], mines[i + 1], mines[i + 2])
        low = add_three(column.low << 1, column.low, column.low >> 1)
        high = add_three(column.carry << 1, column.carry, column.carry >> 1)
        ones[i] = low.low
        twos[i] = ~opened[i] | (high.low ^ low.carry)
        fours[i] = ~opened[i] | high.carry | (high.low & low.carry)
    if tile.has_walls:
        match_patch(cells, HIDDEN, hidden)
        for i in range(cells.height):
            opened[i] &= hidden[i]
            twos[i] |= ~hidden[i]
            fours[i] |= ~hidden[i]
    write_numbers(cells, ones, twos, fours)
