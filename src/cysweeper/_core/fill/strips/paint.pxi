# Writing a strip's result to the grid, in memory order.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.primitives cimport (
    count_bits, count_columns, low_bits, match_bytes, write_sums
)
from cysweeper._core.codes cimport BLANK, HIDDEN, NO_MEMORY
from cysweeper._core.fill.changes cimport Changes, changes_add, changes_reserve
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.fill.strips.strip cimport (
    SCRATCH_ROWS, Pair, Strip, find_neighbors, first_pair, pair_at
)


cdef Py_ssize_t paint_strip(const Strip* strip, Changes* changes) noexcept nogil:
    """Open the hidden cells on or next to a reached one, and count them."""
    cdef Py_ssize_t first = first_pair(strip, strip.first_band)
    cdef Py_ssize_t index, stop = first_pair(strip, strip.stop_band), total = 0
    if not changes_reserve(changes, 2 * (stop - first) * strip.words):
        return NO_MEMORY
    memset(strip.scratch, 0, SCRATCH_ROWS * strip.stride * sizeof(uint64_t))
    for index in range(first, stop):
        if is_all_reached(strip, pair_at(strip, index)):
            total += clear_row(strip, 2 * index, changes) + clear_row(strip, 2 * index + 1, changes)
        else:
            total += paint_pair(strip, index, changes)
    return total


cdef inline bint is_all_reached(const Strip* strip, Pair pair) noexcept nogil:
    cdef Py_ssize_t i, last = strip.words - 1
    for i in range(last):
        if ~(pair.upper[i] & pair.lower[i] & pair.reached[i]):
            return False
    return pair.upper[last] & pair.lower[last] & pair.reached[last] == cells_of_word(strip, last)


cdef inline uint64_t cells_of_word(const Strip* strip, Py_ssize_t word) noexcept nogil:
    return low_bits(min(64, strip.width - 64 * word))


cdef inline Py_ssize_t clear_row(
    const Strip* strip, Py_ssize_t row, Changes* changes
) noexcept nogil:
    cdef const Grid* grid = strip.grid
    cdef Py_ssize_t i
    memset(grid.cells + row * grid.stride + strip.left, BLANK, strip.width)
    if changes:
        for i in range(strip.words):
            changes_add(changes, row * grid.cols + strip.left + 64 * i, cells_of_word(strip, i))
    return strip.width


cdef inline Py_ssize_t paint_pair(
    const Strip* strip, Py_ssize_t index, Changes* changes
) noexcept nogil:
    """Count the mines down each column of three cells, and then sum three adjacent columns."""
    cdef const Grid* grid = strip.grid
    cdef uint64_t* upper = strip.scratch
    cdef uint64_t* lower = upper + strip.stride
    cdef uint8_t* upper_counts = <uint8_t*>(strip.scratch + 3 * strip.stride)
    cdef uint8_t* lower_counts = upper_counts + 64 * strip.stride
    cdef const uint8_t* no_mines = lower_counts + 64 * strip.stride
    cdef Py_ssize_t i, col, first = 0, stop = strip.words, row = 2 * index
    find_neighbors(strip, index, pair_at(strip, index - 1).lower, -1, upper)
    find_neighbors(strip, index, pair_at(strip, index + 1).upper, 1, lower)
    while first < stop and not upper[first] | lower[first]:
        first += 1
    while first < stop and not upper[stop - 1] | lower[stop - 1]:
        stop -= 1
    if first == stop:
        return 0

    cdef const uint8_t* second = grid.mines + row * grid.stride + strip.left
    cdef const uint8_t* above = second - grid.stride if row > 0 else no_mines
    cdef const uint8_t* third = second + grid.stride if row + 1 < grid.rows else no_mines
    cdef const uint8_t* below = third + grid.stride if row + 2 < grid.rows else no_mines
    cdef Py_ssize_t tail = strip.width - 64
    cdef uint8_t mine = grid.mine
    for i in range(max(first - 1, 0), min(stop + 1, strip.words)):
        col = min(64 * i, tail)
        count_columns(
            upper_counts + col, lower_counts + col,
            above + col, second + col, third + col, below + col, mine,
        )
    cdef Py_ssize_t total = paint_row(strip, row, upper, upper_counts, first, stop, changes)
    if row + 1 < grid.rows:
        total += paint_row(strip, row + 1, lower, lower_counts, first, stop, changes)
    return total


cdef inline Py_ssize_t paint_row(
    const Strip* strip,
    Py_ssize_t row,
    uint64_t* opened,
    const uint8_t* counts,
    Py_ssize_t first,
    Py_ssize_t stop,
    Changes* changes,
) noexcept nogil:
    """Open those cells of `opened` that are hidden, from word `first` to the one before `stop`."""
    cdef const Grid* grid = strip.grid
    cdef uint8_t* cells = grid.cells + row * grid.stride + strip.left
    cdef Py_ssize_t i, total = 0, last = strip.words - 1, tail = strip.width - 64
    cdef int overlap = -tail & 63
    if strip.has_walls:
        for i in range(first, min(stop, last)):
            opened[i] &= match_bytes(cells + 64 * i, 64, HIDDEN)
        opened[last] &= match_bytes(cells + tail, 64, HIDDEN) >> overlap
    # The last 64 bytes overlap those before them. They go first, since a load that overlaps a
    # recent store would stall.
    if stop > last:
        total = count_bits(opened[last] << overlap)
        write_sums(cells + tail, counts + tail, opened[last] << overlap)
        opened[last] &= cells_of_word(strip, last)
    for i in range(first, min(stop, last)):
        total += count_bits(opened[i])
        write_sums(cells + 64 * i, counts + 64 * i, opened[i])
    if changes:
        for i in range(first, stop):
            changes_add(changes, row * grid.cols + strip.left + 64 * i, opened[i])
    return total
