# A strip: bit planes for a range of the grid's columns, in which a large opening is found.
#
# Rows are taken in *pairs*. Within two adjacent rows, blank cells in the same or adjacent columns
# always touch, since diagonal neighbours count. So one bit for each column of a pair can say
# whether its blank cells have been reached, and each step of the search covers two rows.
#
# Pairs are read from the grid a *band* at a time, once the opening gets there. The memory of the
# other bands is never touched. A *block* is the part of a band that is one word wide.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from cysweeper._core.base.memory cimport allocate, release
from cysweeper._core.base.primitives cimport (
    LANES, Words, load_words, no_words, one_earlier, one_later, store_words
)
from cysweeper._core.fill.grid cimport Grid


cdef enum:
    BAND_PAIRS = 62  # a word has a bit for each, and for the pairs just outside the band
    BAND_ROWS = 2 * BAND_PAIRS
    SCRATCH_ROWS = 27  # painting takes the most: three rows of bits, and three of bytes

cdef struct Strip:
    const Grid* grid
    Py_ssize_t left  # a multiple of 64
    Py_ssize_t width  # at least 64
    Py_ssize_t words  # that hold one row
    Py_ssize_t stride  # words from row to row. At least one is spare, and stays zero
    # The bands that have been read. The pair before them and the pair after them are all zero.
    Py_ssize_t first_band
    Py_ssize_t stop_band
    # Three rows for each pair: its upper blank cells, its lower ones, and its reached columns.
    uint64_t* planes
    uint64_t* scratch
    bint has_walls  # some cell that has been read is open or flagged
    # For each block, bit i + 1 says that the search must go on from its pair i. A block is on the
    # stack exactly while it has such a bit.
    uint64_t* pending
    uint64_t* stack
    Py_ssize_t stack_size
    uint64_t* corridors  # for each block, 1 | `corridors_of`, or 0 until that is asked
    void* memory

cdef struct Pair:
    uint64_t* upper
    uint64_t* lower
    uint64_t* reached


cdef inline bint strip_init(
    Strip* strip, const Grid* grid, Py_ssize_t left, Py_ssize_t right, Py_ssize_t band
) noexcept nogil:
    """Set up a strip in which `band` will be read first. False if there is no memory."""
    cdef Py_ssize_t bands = count_bands(grid), plane_rows = 3 * (count_pairs(grid) + 2)
    strip.grid, strip.left, strip.width = grid, left, right - left
    strip.words = (strip.width + 63) // 64
    strip.stride = (strip.words + LANES) & -LANES
    strip.first_band = strip.stop_band = band
    strip.stack_size, strip.has_walls = 0, False
    # A row has at least two words, so four more rows leave 64 bytes to align the vectors.
    strip.memory = allocate(plane_rows + SCRATCH_ROWS + 3 * bands + 4, 8 * strip.stride)
    if not strip.memory:
        return False
    strip.scratch = <uint64_t*>strip.memory + (-<size_t>strip.memory & 63) // 8
    strip.planes = strip.scratch + SCRATCH_ROWS * strip.stride
    strip.pending = strip.planes + plane_rows * strip.stride
    strip.stack = strip.pending + bands * strip.stride
    strip.corridors = strip.stack + bands * strip.stride
    return True


cdef inline void strip_free(Strip* strip) noexcept nogil:
    release(strip.memory)


cdef inline Py_ssize_t count_pairs(const Grid* grid) noexcept nogil:
    return (grid.rows + 1) // 2


cdef inline Py_ssize_t count_bands(const Grid* grid) noexcept nogil:
    return (grid.rows + BAND_ROWS - 1) // BAND_ROWS


cdef inline Py_ssize_t first_pair(const Strip* strip, Py_ssize_t band) noexcept nogil:
    """The index of a band's first pair, which is also where the band before it stops."""
    return min(band * BAND_PAIRS, count_pairs(strip.grid))


cdef inline Pair pair_at(const Strip* strip, Py_ssize_t index) noexcept nogil:
    cdef uint64_t* upper = strip.planes + 3 * (index + 1) * strip.stride
    return Pair(upper, upper + strip.stride, upper + 2 * strip.stride)


cdef inline void add_band(Strip* strip, Py_ssize_t band) noexcept nogil:
    """Clear the planes of a band next to those that have been read, and count it among them."""
    cdef Py_ssize_t first = first_pair(strip, band) - (band <= strip.first_band)
    cdef Py_ssize_t stop = first_pair(strip, band + 1) + (band == strip.stop_band)
    memset(pair_at(strip, first).upper, 0, 3 * (stop - first) * strip.stride * sizeof(uint64_t))
    memset(strip.pending + band * strip.stride, 0, strip.stride * sizeof(uint64_t))
    memset(strip.corridors + band * strip.stride, 0, strip.stride * sizeof(uint64_t))
    strip.first_band, strip.stop_band = min(strip.first_band, band), max(strip.stop_band, band + 1)


cdef inline Words widen_words(Words before, Words words, Words after) noexcept nogil:
    """As `widen`, for a vector in a row. `before` and `after` are the vectors on either side."""
    return (
        words | words << 1 | words >> 1
        | one_earlier(before, words) >> 63 | one_later(words, after) << 63
    )


cdef inline void find_neighbors(
    const Strip* strip, Py_ssize_t index, const uint64_t* blank, int step, uint64_t* neighbors
) noexcept nogil:
    """Find the cells of a pair's upper (step -1) or lower row (1) on or next to a reached cell.

    `blank` is the row just beyond that one, which belongs to the next pair.
    """
    cdef const uint64_t* reached = pair_at(strip, index).reached
    cdef const uint64_t* beyond = pair_at(strip, index + step).reached
    cdef Words before = no_words(), after
    cdef Words cells = load_words(reached) | load_words(beyond) & load_words(blank)
    cdef Py_ssize_t i = 0, words = strip.words
    while i < words:
        after = (
            load_words(reached + i + LANES)
            | load_words(beyond + i + LANES) & load_words(blank + i + LANES)
        )
        store_words(neighbors + i, widen_words(before, cells, after))
        before = cells
        cells = after
        i += LANES
