# Vector passes over the whole rows of a band, with no branch on what the cells hold.
#
# The passes reach most of an opening, and need not reach all of it. Afterwards `mark_frontier`
# finds every place where it goes on, and the search by blocks continues from there.

from libc.stdint cimport uint64_t

from cysweeper._core.base.primitives cimport (
    LANES,
    Words,
    bit,
    highest_bit,
    load_words,
    low_bits,
    lowest_bit,
    no_words,
    store_words,
    sum_of_words,
)
from cysweeper._core.fill.strips.strip cimport (
    BAND_PAIRS, Pair, Strip, find_neighbors, first_pair, pair_at, widen_words
)


cdef enum:
    DOUBLINGS = 3  # a seed spreads 2 ** DOUBLINGS - 1 columns westwards in one step
    WORTHWHILE = 6  # another pass follows if more than one word in this many grew


cdef uint64_t run_passes(const Strip* strip, Py_ssize_t band, int step) noexcept nogil:
    """Go through a band in alternate directions. `step` is 1 to start downwards, or -1.

    Returns the pairs that still have blank cells to reach, with the bits of `Strip.pending`.
    """
    cdef Py_ssize_t pairs = first_pair(strip, band + 1) - first_pair(strip, band)
    cdef uint64_t unfinished = low_bits(pairs) << 1
    run_pass(strip, band, step, &unfinished)
    while True:
        step = -step
        if run_pass(strip, band, step, &unfinished) * WORTHWHILE <= pairs * strip.words:
            return unfinished


cdef Py_ssize_t run_pass(
    const Strip* strip, Py_ssize_t band, int step, uint64_t* unfinished
) noexcept nogil:
    """Spread into each unfinished pair from the one before it. Returns how many words grew."""
    cdef Py_ssize_t i, words = strip.words, jump = 3 * step * strip.stride
    cdef uint64_t todo = unfinished[0], left = 0
    cdef const uint64_t* near
    cdef const uint64_t* far
    cdef uint64_t* reached
    cdef Words before, behind, after, old, new, runs, missed, grown = no_words()
    cdef Pair pair
    cdef int place
    while todo:
        place = lowest_bit(todo) if step > 0 else highest_bit(todo)
        todo ^= bit(place)
        pair = pair_at(strip, band * BAND_PAIRS + place - 1)
        near = pair.upper if step > 0 else pair.lower
        far = pair.lower if step > 0 else pair.upper
        reached = pair.reached
        before = missed = no_words()
        behind = load_words(reached - jump) & load_words(far - jump) | load_words(reached)
        i = 0
        while i < words:
            after = (
                load_words(reached - jump + i + LANES) & load_words(far - jump + i + LANES)
                | load_words(reached + i + LANES)
            )
            old = load_words(reached + i)
            runs = load_words(near + i) | load_words(far + i)
            new = along_runs(old | widen_words(before, behind, after) & load_words(near + i), runs)
            store_words(reached + i, new)
            grown += not_zero(new ^ old)
            missed |= runs ^ new
            before = behind
            behind = after
            i += LANES
        left |= <uint64_t>(sum_of_words(not_zero(missed)) != 0) << place
    unfinished[0] = left
    return <Py_ssize_t>sum_of_words(grown)


cdef inline Words not_zero(Words words) noexcept nogil:
    """1 for each word that is not zero: then it or its negative has the top bit set."""
    return (words | -words) >> 63


cdef inline Words along_runs(Words seeds, Words runs) noexcept nogil:
    """Spread seeds along their runs of set bits: east by the carry of an addition, and some way
    west by a Kogge-Stone fill, in which each round doubles the distance.
    """
    cdef Words found = seeds, links = runs
    cdef int doubling
    for doubling in range(DOUBLINGS):
        found |= links & found >> (1 << doubling)
        links &= links >> (1 << doubling)
    return found | runs & ~(runs + seeds)


cdef void mark_frontier(const Strip* strip, Py_ssize_t band, uint64_t pairs) noexcept nogil:
    """In these pairs, reach the blank cells beside reached ones, and note them in `pending`."""
    cdef Py_ssize_t i, index, place, words = strip.words
    cdef uint64_t* pending = strip.pending + band * strip.stride
    cdef uint64_t* upper = strip.scratch
    cdef uint64_t* lower = upper + strip.stride
    cdef Words old, new
    cdef Pair pair
    while pairs:
        place = lowest_bit(pairs)
        pairs &= pairs - 1
        index = band * BAND_PAIRS + place - 1
        pair = pair_at(strip, index)
        find_neighbors(strip, index, pair_at(strip, index - 1).lower, -1, upper)
        find_neighbors(strip, index, pair_at(strip, index + 1).upper, 1, lower)
        i = 0
        while i < words:
            old = load_words(pair.reached + i)
            new = ~old & (
                load_words(upper + i) & load_words(pair.upper + i)
                | load_words(lower + i) & load_words(pair.lower + i)
            )
            store_words(pair.reached + i, old | new)
            store_words(pending + i, load_words(pending + i) | not_zero(new) << place)
            i += LANES
