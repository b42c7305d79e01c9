# Writing a tile's result to the grid.

from cysweeper._core.base.primitives cimport Digits, count_bits, write_numbers
from cysweeper._core.fill.changes cimport Changes, changes_add


# 64 one-digit sums at once: bit i of each word is a binary digit of the i-th sum.
cdef struct Sums:
    uint64_t low
    uint64_t carry


cdef inline Sums add_three(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return Sums(a ^ b ^ c, (a & b) | (c & (a ^ b)))


cdef Py_ssize_t paint(const Grid* grid, const Tile* tile, Changes* changes) noexcept nogil:
    """Open the owned, hidden cells on or next to a reached one, and count them.

    Each step is a loop of its own over the rows, so that the compiler can take several at once.
    """
    cdef uint64_t rows = widen(tile.reached_rows) & tile.own_rows
    cdef int first = lowest_bit(rows), height = highest_bit(rows) + 1 - first
    cdef int width = tile.window.width
    cdef Py_ssize_t stride = tile.stride, top = tile.window.top + first, left = tile.window.left
    cdef Py_ssize_t i, total = 0
    cdef uint8_t* cells = tile.cells + first * stride
    cdef const uint64_t* blank = tile.blank + first - 1
    cdef const uint64_t* marked = tile.marked + first - 1
    cdef uint64_t[SIDE + 2] reached, mines  # with the row before and the row after
    cdef uint64_t[SIDE] opened
    cdef uint64_t own_cols = tile.own_cols

    warm_up(grid, cells, stride, width, height)
    if tile.has_mines:
        for i in range(height + 2):
            reached[i], mines[i] = marked[i] & blank[i], marked[i] & ~blank[i]
        for i in range(height):
            opened[i] = widen(reached[i] | reached[i + 1] | reached[i + 2]) & own_cols
        if tile.has_walls:
            for i in range(height):
                opened[i] &= match_bytes(cells + i * stride, width, HIDDEN)
        write_counts(cells, stride, width, height, opened, mines)
    else:
        # With no numbers to show, the reached cells are all that opens.
        for i in range(height):
            opened[i] = marked[i + 1] & own_cols
            if opened[i] & (opened[i] - 1):  # more than one cell
                write_numbers(cells + i * stride, width, Digits(opened[i], 0, 0, 0))
            elif opened[i]:
                cells[i * stride + lowest_bit(opened[i])] = 0

    for i in range(height):
        total += count_bits(opened[i])
    if changes:
        for i in range(height):
            changes_add(changes, (top + i) * grid.cols + left, opened[i])
    if grid.adapter:
        for i in range(height):
            grid.adapter.store(grid.adapter.board, top + i, left, opened[i], cells + i * stride)
    return total


cdef inline void write_counts(
    uint8_t* cells,
    Py_ssize_t stride,
    int width,
    int height,
    const uint64_t* opened,
    const uint64_t* mines,
) noexcept nogil:
    """Bit-sliced addition: sum each column of three mine bits, then three adjacent columns.

    Three digits are enough, since a cell next to a blank one has at most five mines round it.
    """
    cdef uint64_t[SIDE] ones, twos, fours
    cdef Sums column, low, high
    cdef Py_ssize_t i
    for i in range(height):
        column = add_three(mines[i], mines[i + 1], mines[i + 2])
        low = add_three(column.low << 1, column.low, column.low >> 1)
        high = add_three(column.carry << 1, column.carry, column.carry >> 1)
        ones[i] = opened[i] & low.low
        twos[i] = opened[i] & (high.low ^ low.carry)
        fours[i] = opened[i] & (high.carry | (high.low & low.carry))
    for i in range(height):
        write_numbers(cells + i * stride, width, Digits(opened[i], ones[i], twos[i], fours[i]))
