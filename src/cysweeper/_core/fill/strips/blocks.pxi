# Finishing what the passes left: a depth-first search over blocks, a word at a time.

from libc.stdint cimport uint64_t

from cysweeper._core.base.primitives cimport bit, highest_bit, lowest_bit, widen
from cysweeper._core.fill.runs cimport advance, whole_runs
from cysweeper._core.fill.strips.strip cimport BAND_PAIRS, Strip, pair_at


cdef enum:
    ALIKE = 4  # after this many pairs with the same runs, a walk tries its shortcut

# Sets of a block's pairs, with the same bits as `Strip.pending`.
cdef struct Visit:
    uint64_t pending
    uint64_t west  # pairs in which the first column was reached
    uint64_t east  # and the last
    uint64_t[2] beyond  # columns to reach in the pair above the block, and in the pair below


cdef inline void push_block(Strip* strip, Py_ssize_t block, uint64_t pairs) noexcept nogil:
    strip.stack[strip.stack_size] = block
    strip.stack_size += (pairs != 0) & (strip.pending[block] == 0)
    strip.pending[block] |= pairs


cdef void search_blocks(Strip* strip) noexcept nogil:
    """Go on until nothing more can be reached in the bands that have been read."""
    cdef Py_ssize_t block, word, stride = strip.stride
    cdef uint64_t* reached
    cdef Visit visit
    while strip.stack_size:
        strip.stack_size -= 1
        block = <Py_ssize_t>strip.stack[strip.stack_size]
        word = block % stride
        reached = pair_at(strip, block // stride * BAND_PAIRS - 1).reached + word
        visit.pending = strip.pending[block]
        visit.west = visit.east = visit.beyond[0] = visit.beyond[1] = 0
        strip.pending[block] = 0
        while visit.pending & ~(bit(0) | bit(63)):
            walk(reached, stride, 1, &visit)
            walk(reached, stride, -1, &visit)
        if visit.west and word > 0:
            push_block(strip, block - 1, cross_side(reached, stride, visit.west, -1))
        if visit.east:
            push_block(strip, block + 1, cross_side(reached, stride, visit.east, 1))
        if visit.pending & bit(0):
            push_block(strip, block - stride, bit(BAND_PAIRS))
        if visit.pending & bit(63):
            push_block(strip, block + stride, bit(1))
        if visit.beyond[0]:
            enter_block(strip, block - stride, reached, visit.beyond[0], -1)
        if visit.beyond[1]:
            enter_block(strip, block + stride, reached + 3 * 63 * stride, visit.beyond[1], 1)


cdef inline void enter_block(
    Strip* strip, Py_ssize_t block, uint64_t* word, uint64_t seeds, int step
) noexcept nogil:
    """Reach `seeds` in a block's first (step 1) or last pair (-1), whose reached word is given.

    Seeds in corridors skip to the far end of the block, and go on into the next.
    """
    cdef Py_ssize_t stride = strip.stride, jump = 3 * step * stride
    cdef Py_ssize_t near = -2 * stride if step > 0 else -stride, far = -3 * stride - near
    cdef uint64_t found
    while not seeds & ~corridors_of(strip, block, word, jump):
        found = whole_runs(seeds, word[near])
        if widen(found) & word[far - jump] & ~word[-jump]:
            break  # there is more to reach behind
        word[0] |= found
        word += BAND_PAIRS * jump
        word[-jump] |= found
        block += step * stride
        seeds = widen(found) & word[near] & ~word[0]
        if not seeds:
            return
    word[0] |= seeds
    push_block(strip, block, bit(1 if step > 0 else BAND_PAIRS))


cdef inline uint64_t corridors_of(
    Strip* strip, Py_ssize_t block, const uint64_t* word, Py_ssize_t jump
) noexcept nogil:
    """The runs that are the same in all of a block's rows, and touch neither of its sides."""
    cdef uint64_t always = ~(bit(0) | bit(63)), ever = 0, upper, lower
    cdef Py_ssize_t i
    if not strip.corridors[block]:
        for i in range(BAND_PAIRS):
            upper, lower = word[i * jump - 2 * strip.stride], word[i * jump - strip.stride]
            always &= upper & lower
            ever |= upper | lower
            if not always:
                break
        strip.corridors[block] = always & ~whole_runs(ever & ~always, ever) | 1
    return strip.corridors[block] ^ 1


cdef void fill_corridors(const Strip* strip) noexcept nogil:
    """Reach the insides of the corridors, which the search skipped."""
    cdef Py_ssize_t band, word, index, stride = strip.stride
    cdef uint64_t* reached
    cdef uint64_t columns
    for band in range(strip.first_band, strip.stop_band):
        reached = pair_at(strip, band * BAND_PAIRS).reached
        for word in range(strip.words):
            columns = reached[word] & strip.corridors[band * stride + word] & ~bit(0)
            for index in range(BAND_PAIRS if columns else 0):
                reached[3 * stride * index + word] |= columns


cdef inline void walk(uint64_t* block, Py_ssize_t stride, int step, Visit* visit) noexcept nogil:
    """Go one way through the pending pairs, and on from each for as long as cells are reached.

    Cells that are reached in the pair behind make it pending for the walk back.
    """
    # Offsets from a pair's reached word to its two blank rows, in the order that the walk meets
    # them, and to the next pair.
    cdef Py_ssize_t near = -2 * stride if step > 0 else -stride, far = -3 * stride - near
    cdef Py_ssize_t jump = 3 * step * stride
    cdef uint64_t outside = bit(0) | bit(63), todo = visit.pending & ~outside
    cdef uint64_t place, seeds, found, back, missed, first_row, second_row
    cdef uint64_t turn_back = 0, west = 0, east = 0
    cdef uint64_t* word
    cdef int index, repeats = 0
    visit.pending &= outside
    while todo:
        index = lowest_bit(todo) if step > 0 else highest_bit(todo)
        word, place = block + 3 * stride * index, bit(index)
        seeds, first_row, missed = 0, word[near], word[far - jump] & ~word[-jump]
        while True:
            seeds |= word[0] & -<uint64_t>(todo & place != 0)
            todo &= ~place
            second_row = word[far]
            found = whole_runs(seeds, first_row | second_row)
            word[0] |= found
            west |= place & -(found & 1)
            east |= place & -(found >> 63)
            back = widen(found & first_row) & missed
            word[-jump] |= back
            turn_back |= place & -<uint64_t>(back != 0)
            missed = second_row & ~word[0]
            word += jump
            place = advance(place, step)
            first_row = word[near]
            seeds = widen(found & second_row) & first_row & ~word[0]
            repeats = (repeats + 1) & -<int>(seeds == found)
            if repeats >= ALIKE and not found & (outside | ~second_row):
                # A shortcut along a straight corridor that does not touch the block's sides.
                while (
                    not place & outside
                    and widen(found) & word[near] == found
                    and widen(found) & word[far] == found
                ):
                    word[0] |= found
                    word += jump
                    place = advance(place, step)
                first_row, missed = word[near], word[far - jump] & ~word[-jump]
                seeds = widen(found) & first_row & ~word[0]
            if not seeds:
                break
            if place & outside:
                visit.beyond[step > 0] |= seeds
                break
    visit.pending |= advance(turn_back, -step)
    visit.west |= west
    visit.east |= east


cdef inline uint64_t cross_side(
    uint64_t* block, Py_ssize_t stride, uint64_t pairs, int side
) noexcept nogil:
    """Reach into the block to the west (-1) or east (1). Returns its pairs that grew."""
    cdef Py_ssize_t upper = -2 * stride, lower = -stride, jump = 3 * stride
    cdef int index, own = 63 if side > 0 else 0, other = 63 - own
    cdef uint64_t above, level, below, grown = 0
    cdef uint64_t* word
    while pairs:
        index = lowest_bit(pairs)
        pairs &= pairs - 1
        word = block + jump * index + side
        above = word[upper - side] >> own & (word[lower - jump] & ~word[-jump]) >> other & 1
        level = ((word[upper] | word[lower]) & ~word[0]) >> other & 1
        below = word[lower - side] >> own & (word[upper + jump] & ~word[jump]) >> other & 1
        word[-jump] |= above << other
        word[0] |= level << other
        word[jump] |= below << other
        grown |= (above | level << 1 | below << 2) << (index - 1)
    return grown
