# Finding a large opening in a strip, which grows for as long as the opening fills enough of it.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.primitives cimport bit, count_bits
from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.fill.changes cimport Changes
from cysweeper._core.fill.grid cimport Grid
from cysweeper._core.fill.strips.strip cimport (
    BAND_PAIRS, BAND_ROWS, Pair, Strip, add_band, count_bands, count_pairs, first_pair, pair_at,
    strip_free, strip_init,
)

include "scan.pxi"
include "passes.pxi"
include "blocks.pxi"
include "paint.pxi"


cdef enum:
    TOO_THIN = -101  # the result if the opening turns out to suit tiles better
    NEAR_EDGE = 256  # a strip that would end this close to an edge of the grid goes on to it
    SPARSEST = 32  # a strip may grow while about one cell in this many has been reached
    SAMPLE_EVERY = 7  # reached cells are estimated from one row in this many
    WEST_SIDE = 1
    EAST_SIDE = 2

# What is known of an opening so far.
cdef struct Extent:
    Py_ssize_t left
    Py_ssize_t right
    Py_ssize_t cells


cdef Py_ssize_t fill_strip(
    const Grid* grid, Py_ssize_t row, Py_ssize_t col, Extent extent, Changes* changes
) noexcept nogil:
    """As `flood_fill`, but it may return TOO_THIN, and then nothing has changed."""
    cdef Py_ssize_t band = row // BAND_ROWS
    cdef Strip strip
    if not strip_init(&strip, grid, extent.left, extent.right, band):
        return NO_MEMORY
    add_band(&strip, band)
    col -= strip.left
    pair_at(&strip, row // 2).reached[col // 64] = bit(col % 64)
    enter_band(&strip, band, 1 if row % BAND_ROWS < BAND_PAIRS else -1)
    cdef Py_ssize_t result = grow_strip(&strip, band, extent.cells)
    if result == 0:
        fill_corridors(&strip)
        result = paint_strip(&strip, changes)
    strip_free(&strip)
    return result


cdef int grow_strip(Strip* strip, Py_ssize_t band, Py_ssize_t cells) noexcept nogil:
    """Add bands and columns until the opening lies inside. Returns 0, TOO_THIN or NO_MEMORY."""
    cdef Py_ssize_t rows, width, margin
    cdef int step, sides
    cdef Extent wider
    while True:
        # Checking the sides of all the bands is slow, so it waits until no more need be added.
        sides = sides_reached(strip, band, band + 1)
        step = 0 if sides else next_direction(strip)
        if not step:
            sides = sides_reached(strip, strip.first_band, strip.stop_band)
            if not sides:
                return 0
        rows = min((strip.stop_band - strip.first_band + abs(step)) * BAND_ROWS, strip.grid.rows)
        margin = max(strip.width, min(rows, 3 * strip.width))
        wider = with_margins(
            strip.grid,
            Extent(strip.left, strip.left + strip.width, 0),
            margin if sides & WEST_SIDE else 0,
            margin if sides & EAST_SIDE else 0,
        )
        width = wider.right - wider.left if sides else strip.width
        if rows * width > 2 * SPARSEST * cells:
            fill_corridors(strip)
            cells = estimate_reached(strip)
            if rows * width > SPARSEST * cells:
                return TOO_THIN
        if step:
            band = strip.stop_band if step > 0 else strip.first_band - 1
            add_band(strip, band)
            enter_band(strip, band, step)
        elif not move_to_wider(strip, wider):
            return NO_MEMORY


cdef inline Extent with_margins(
    const Grid* grid, Extent extent, Py_ssize_t west, Py_ssize_t east
) noexcept nogil:
    """Add columns in whole words, and go on to an edge of the grid that is near.

    That spares a later move, and keeps two strips together well under a byte a cell.
    """
    cdef Py_ssize_t left = (extent.left - west) & -64, right = (extent.right + east + 63) & -64
    extent.left = 0 if left <= max(west, NEAR_EDGE) else left
    extent.right = grid.cols if grid.cols - right <= max(east, NEAR_EDGE) else right
    return extent


cdef void enter_band(Strip* strip, Py_ssize_t band, int step) noexcept nogil:
    """Read a band that was just added, and reach all that can be reached with it."""
    scan_band(strip, band)
    push_frontier(strip, band, run_passes(strip, band, step))
    if band > strip.first_band:
        push_frontier(strip, band - 1, bit(BAND_PAIRS))
    if band + 1 < strip.stop_band:
        push_frontier(strip, band + 1, bit(1))
    search_blocks(strip)


cdef inline void push_frontier(Strip* strip, Py_ssize_t band, uint64_t pairs) noexcept nogil:
    cdef Py_ssize_t block
    mark_frontier(strip, band, pairs)
    for block in range(band * strip.stride, band * strip.stride + strip.words):
        strip.stack[strip.stack_size] = block
        strip.stack_size += strip.pending[block] != 0


cdef bint move_to_wider(Strip* strip, Extent extent) noexcept nogil:
    """Read the same bands into a wider strip, keeping what has been reached."""
    cdef Strip old = strip[0], new
    cdef Py_ssize_t band, index
    if not strip_init(&new, old.grid, extent.left, extent.right, old.first_band):
        return False
    for band in range(old.first_band, old.stop_band):
        add_band(&new, band)
        for index in range(first_pair(&old, band), first_pair(&old, band + 1)):
            memcpy(
                pair_at(&new, index).reached + (old.left - new.left) // 64,
                pair_at(&old, index).reached,
                old.words * sizeof(uint64_t),
            )
        enter_band(&new, band, 1)
    strip_free(&old)
    strip[0] = new
    return True


cdef inline int next_direction(const Strip* strip) noexcept nogil:
    """1 if the opening goes on below the bands that have been read, -1 if above, or else 0."""
    cdef Pair top = pair_at(strip, first_pair(strip, strip.first_band))
    cdef Pair bottom = pair_at(strip, first_pair(strip, strip.stop_band) - 1)
    cdef uint64_t above = 0, below = 0
    cdef Py_ssize_t i
    for i in range(strip.words):
        above |= top.reached[i] & top.upper[i]
        below |= bottom.reached[i] & bottom.lower[i]
    if below and strip.stop_band < count_bands(strip.grid):
        return 1
    return -1 if above and strip.first_band > 0 else 0


cdef int sides_reached(const Strip* strip, Py_ssize_t first, Py_ssize_t stop) noexcept nogil:
    """Where the opening may go on outside the strip, in these bands: WEST_SIDE and EAST_SIDE."""
    cdef int sides = WEST_SIDE * (strip.left > 0)
    sides += EAST_SIDE * (strip.left + strip.width < strip.grid.cols)
    cdef uint64_t west = 0, east = 0
    cdef Py_ssize_t index
    if sides:
        for index in range(first_pair(strip, first), first_pair(strip, stop)):
            west |= pair_at(strip, index).reached[0]
            east |= pair_at(strip, index).reached[strip.words - 1]
    # The outermost columns never count as blank, so look at the columns next to them.
    return sides & (WEST_SIDE * (west >> 1 & 1) + EAST_SIDE * (east >> 62 & 1))


cdef Py_ssize_t estimate_reached(const Strip* strip) noexcept nogil:
    cdef Py_ssize_t i, index = first_pair(strip, strip.first_band), cells = 0
    while index < first_pair(strip, strip.stop_band):
        for i in range(strip.words):
            cells += count_bits(pair_at(strip, index).reached[i])
        index += SAMPLE_EVERY
    return 2 * cells * min(SAMPLE_EVERY, count_pairs(strip.grid))
