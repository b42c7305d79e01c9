# What two numbers decide together.
#
# Two numbers that share a neighbour lie at most two cells apart, so all their neighbours fit in
# the 7x7 square round the first. A *frame* is that square as the bits of one word: a cell's bit is
# 8 * its row + its column.

from libc.stdint cimport uint64_t

from cysweeper._core.base.primitives cimport count_bits, lowest_bit
from cysweeper._core.solver.grid.bit_strings cimport bits_from
from cysweeper._core.solver.grid.survey cimport (
    MIDDLE, NOT_WAITING, Survey, decide, number_at, vicinity
)


cdef enum:
    CENTER = 27  # the bit of a frame's middle cell

# What one number says: of the undecided `cells` in a frame, `need` are mines.
cdef struct Clue:
    uint64_t cells
    int need

# What one or two clues decide, in the same frame.
cdef struct Verdict:
    uint64_t safe
    uint64_t mines
    bint impossible

# Goes through the pairs whose first number is in one word: `while next_pair(survey, &pair)`.
cdef struct Pair:
    Py_ssize_t word
    uint64_t firsts  # the numbers of the word that are still to come
    uint64_t seconds  # the partners of the present one that are still to come, as a frame
    Py_ssize_t place  # of the first number
    int partner  # the second number's bit in the frame
    Clue clue  # of the first number
    Verdict verdict


cdef inline Py_ssize_t place_in_frame(
    const Survey* survey, Py_ssize_t center, int position
) noexcept nogil:
    return center + ((position >> 3) - 3) * survey.stride + (position & 7) - 3


cdef inline uint64_t around(
    const Survey* survey, const uint64_t* cells, Py_ssize_t center, int position
) noexcept nogil:
    """The members of a set at one bit of a frame or next to it."""
    cdef uint64_t found = vicinity(survey, cells, place_in_frame(survey, center, position))
    return found << (position - MIDDLE)


cdef inline Clue clue_at(const Survey* survey, Py_ssize_t center, int position) noexcept nogil:
    cdef uint64_t mines = around(survey, survey.mines, center, position)
    return Clue(
        around(survey, survey.maybe, center, position) & ~mines,
        number_at(survey, place_in_frame(survey, center, position)) - count_bits(mines),
    )


cdef inline Verdict weigh_clues(Clue a, Clue b) noexcept nogil:
    """All that two clues decide. For a single number, pass Clue(0, 0) as the second.

    The cells that they share hold from `least` to `most` mines. Whatever else a number needs must
    lie in the cells that only it touches.
    """
    cdef uint64_t shared = a.cells & b.cells, only_a = a.cells & ~shared, only_b = b.cells & ~shared
    cdef int room = count_bits(shared), room_a = count_bits(only_a), room_b = count_bits(only_b)
    cdef int least = max(0, a.need - room_a, b.need - room_b), most = min(room, a.need, b.need)
    return Verdict(
        only_a * (least == a.need) | only_b * (least == b.need) | shared * (most == 0),
        only_a * (a.need - most == room_a) | only_b * (b.need - most == room_b)
        | shared * (least == room),
        least > most,
    )


cdef inline void decide_verdict(Survey* survey, Py_ssize_t center, Verdict verdict) noexcept nogil:
    cdef uint64_t cells = verdict.safe | verdict.mines
    cdef int position
    while cells:
        position, cells = lowest_bit(cells), cells & (cells - 1)
        decide(survey, place_in_frame(survey, center, position), verdict.mines >> position & 1)


cdef inline void wait_for_pairs(Survey* survey, Py_ssize_t word) noexcept nogil:
    """A word's numbers may have changed, so put it on the stack of those whose pairs are due."""
    if survey.sources[word] and survey.below[word] == NOT_WAITING:
        survey.below[word], survey.top = survey.top + 1, word + 1


cdef inline Pair pairs_of_next_word(Survey* survey) noexcept nogil:
    """Take a word off that stack. It must not be empty, and the survey must be settled."""
    cdef Py_ssize_t word = survey.top - 1
    survey.top, survey.below[word] = survey.below[word] - 1, NOT_WAITING
    return Pair(word, survey.sources[word], 0, 0, 0, Clue(0, 0), Verdict(0, 0, False))


cdef inline bint next_pair(const Survey* survey, Pair* pair) noexcept nogil:
    """Go on to the next pair that decides a cell or cannot be satisfied."""
    cdef Py_ssize_t row, other
    while pair.seconds or pair.firsts:
        if not pair.seconds:
            pair.place = 64 * pair.word + lowest_bit(pair.firsts)
            pair.firsts &= pair.firsts - 1
            pair.clue = clue_at(survey, pair.place, CENTER)
            for row in range(1, 6):
                other = pair.place + (row - 3) * survey.stride - 2
                pair.seconds |= (bits_from(survey.sources, other) & 31) << (8 * row + 1)
            continue
        pair.partner, pair.seconds = lowest_bit(pair.seconds), pair.seconds & (pair.seconds - 1)
        other = place_in_frame(survey, pair.place, pair.partner)
        # Leave out a pair that comes up the other way round, in this word or in one that waits.
        if 64 * pair.word <= other <= pair.place or survey.below[other >> 6] != NOT_WAITING:
            continue
        if pair.clue.cells & (<uint64_t>0x070507 << (pair.partner - MIDDLE)):
            pair.verdict = weigh_clues(pair.clue, clue_at(survey, pair.place, pair.partner))
            if pair.verdict.safe or pair.verdict.mines or pair.verdict.impossible:
                return True
    return False


cdef inline bint settle_pair(Survey* survey, Pair* pair) noexcept nogil:
    """Look at one waiting word, and apply the first of its pairs that decides anything."""
    pair[0] = pairs_of_next_word(survey)
    if not next_pair(survey, pair):
        return False
    if not pair.verdict.impossible:
        decide_verdict(survey, pair.place, pair.verdict)
        wait_for_pairs(survey, pair.word)
    return True
