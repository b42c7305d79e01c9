# A view as sets of cells, one bit for each. `constraints`, the counter and the player read it.
#
# A cell's *place* is row * stride + col. The stride is cols + 1, which leaves a place in no set
# between the rows, and there are empty words before and after each set. So a neighbour is always
# the same distance away, and nothing tests for an edge.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from cysweeper._core.base.checks cimport Position, as_grid, check_total_cells, unknown_cell
from cysweeper._core.base.primitives cimport (
    EACH_BYTE, bit, count_bits, load8, low_bits, lowest_bit, match_bytes, multiply_high
)
from cysweeper._core.solver.buffer cimport Buffer, reserve
from cysweeper._core.solver.grid.bit_strings cimport add_bits, bits_from


# A view in the caller's memory, which may change while it is read.
cdef struct View:
    const uint8_t* first
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t down  # bytes from one row to the next
    Py_ssize_t across

cdef struct Survey:
    Py_ssize_t rows
    Py_ssize_t cols
    Py_ssize_t stride
    Py_ssize_t words  # of each set, without the empty ones round it
    Py_ssize_t margin  # how many those are on each side
    # What the view shows.
    uint64_t* digits[4]  # a cell's code in binary, and so an open cell's number
    uint64_t* open
    uint64_t* hidden  # with a flag or without. A KNOWN_SAFE cell is in none of the sets below.
    # What is known. A cell in `maybe` but not in `mines` is *undecided*.
    uint64_t* mines
    uint64_t* maybe  # the cells that are not known to be safe
    uint64_t* sources  # open cells next to an undecided one, or at odds with the mines round them
    uint64_t* frontier  # undecided cells next to an open one, as of `mark_frontier`
    # The words whose numbers `settle` has yet to look at: a ring, and a flag for each word.
    Py_ssize_t* queue
    uint8_t* queued
    Py_ssize_t head
    Py_ssize_t tail
    # The words whose pairs of numbers are yet to be looked at: a linked stack, used by pairs.pxd.
    Py_ssize_t top  # 1 + the word on top, or 0 if the stack is empty
    Py_ssize_t* below  # for each word, NOT_WAITING, or 1 + what `top` was before it came
    Py_ssize_t reach[15]  # the distances to all words that have a cell within two of a word's
    int n_reach
    Py_ssize_t fault  # the place of the cell to blame for INVALID or CONTRADICTION
    uint8_t faulty_code
    Buffer memory

# For 64 cells at once, a number from 0 to 8: bit i of each word is a binary digit of the i-th.
cdef struct Tally:
    uint64_t ones
    uint64_t twos
    uint64_t fours
    uint64_t eights

# For 64 cells at once, whether each of three neighbours in one row is in a set.
cdef struct Triple:
    uint64_t left
    uint64_t middle
    uint64_t right

# Goes through the places of a set: `while advance(&walk)`, then `walk.place`.
cdef struct Walk:
    const uint64_t* cells
    Py_ssize_t words
    Py_ssize_t word
    uint64_t rest
    Py_ssize_t place

cdef enum:
    # A *vicinity* is a cell and its neighbours as bits: 8 for each row down, and 1 for each column.
    MIDDLE = 9
    LAST_NEIGHBOR = 18
    NOT_WAITING = 0
    PRICE_OF_COPY = 64  # for each word of a survey, with the passes over it that follow


# These return 0 or an error code. The view is read once, so a change to it corrupts nothing.
cdef int survey_view(Survey* survey, View view) noexcept nogil
cdef int survey_hidden(Survey* survey, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil
cdef int copy_survey(Survey* target, const Survey* source) noexcept nogil

# Bring `sources` up to date. With `force`, also decide all that single numbers decide.
cdef void settle(Survey* survey, bint force) noexcept nogil
# One step of that, on a word from `dequeue`. Says whether it found a safe cell.
cdef bint settle_word(Survey* survey, Py_ssize_t word, bint force) noexcept nogil
# The numbers of a word that each decide a cell. It brings the word's `sources` up to date.
cdef uint64_t deciding_numbers(Survey* survey, Py_ssize_t word) noexcept nogil
cdef void mark_frontier(Survey* survey) noexcept nogil

# Write a set as (row, col) pairs.
cdef void list_positions(
    const Survey* survey, const uint64_t* cells, Py_ssize_t* out
) noexcept nogil

# Write the numbers of the open cells into a view with contiguous rows. Returns how many changed.
cdef Py_ssize_t write_open_cells(const Survey* survey, uint8_t* view) noexcept nogil

cdef object read_view(object given, View* view)
cdef object invalid_view(const Survey* survey)


cdef inline bint has(const uint64_t* cells, Py_ssize_t place) noexcept nogil:
    return cells[place >> 6] >> (place & 63) & 1


cdef inline void put(uint64_t* cells, Py_ssize_t place, bint member) noexcept nogil:
    cells[place >> 6] = cells[place >> 6] & ~bit(place & 63) | <uint64_t>member << (place & 63)


cdef inline void read_layout(
    const Survey* survey, const uint8_t* layout, uint64_t* cells, bint mines
) noexcept nogil:
    """Add to a set the mines, or else the safe cells, of a layout with contiguous rows."""
    cdef Py_ssize_t row, col
    cdef int n
    for row in range(survey.rows):
        for col in range(0, survey.cols, 64):
            n = <int>min(64, survey.cols - col)
            safe = match_bytes(layout + row * survey.cols + col, n, 0)
            add_bits(cells, row * survey.stride + col, safe ^ low_bits(n) if mines else safe)


cdef inline Py_ssize_t size_of(const Survey* survey, const uint64_t* cells) noexcept nogil:
    cdef Py_ssize_t word, total = 0
    for word in range(survey.words):
        total += count_bits(cells[word])
    return total


cdef inline Walk walk_over(const Survey* survey, const uint64_t* cells) noexcept nogil:
    return Walk(cells, survey.words, -1, 0, 0)


cdef inline bint advance(Walk* walk) noexcept nogil:
    while not walk.rest:
        if walk.word + 1 >= walk.words:
            return False
        walk.word += 1
        walk.rest = walk.cells[walk.word]
    walk.place = 64 * walk.word + lowest_bit(walk.rest)
    walk.rest &= walk.rest - 1
    return True


cdef inline uint64_t undecided(const Survey* survey, Py_ssize_t word) noexcept nogil:
    return survey.maybe[word] & ~survey.mines[word]


cdef inline uint64_t proved_safe(const Survey* survey, Py_ssize_t word) noexcept nogil:
    return survey.hidden[word] & ~survey.maybe[word]


cdef inline uint64_t flagged(const Survey* survey, Py_ssize_t word) noexcept nogil:
    """The hidden cells with a flag, whose code is odd. No conclusion may depend on them."""
    return survey.hidden[word] & survey.digits[0][word]


cdef inline bint has_flag(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return flagged(survey, place >> 6) >> (place & 63) & 1


cdef inline Position position_of(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return Position(place // survey.stride, place % survey.stride)


cdef inline tuple cell_at(const Survey* survey, Py_ssize_t place):
    """As `position_of`, for Python."""
    cdef Position at = position_of(survey, place)
    return at.row, at.col


cdef inline Py_ssize_t index_of(const Survey* survey, Py_ssize_t place) noexcept nogil:
    """row * cols + col"""
    return place - place // survey.stride


cdef inline uint64_t reciprocal_of(Py_ssize_t stride) noexcept nogil:
    return ~(<uint64_t>0) // stride + 1


cdef inline Py_ssize_t row_of(
    Py_ssize_t place, Py_ssize_t stride, uint64_t reciprocal
) noexcept nogil:
    """place // stride, as a product with 2**64 over the stride, which errs only upwards."""
    cdef Py_ssize_t row = <Py_ssize_t>multiply_high(place, reciprocal)
    while row * stride > place:  # only on a board over 2**30 cells wide
        row -= 1
    return row


cdef inline bint are_neighbors(Py_ssize_t stride, Py_ssize_t one, Py_ssize_t other) noexcept nogil:
    cdef Py_ssize_t distance = max(one - other, other - one)
    return distance == 1 or stride - 1 <= distance <= stride + 1


cdef inline int number_at(const Survey* survey, Py_ssize_t place) noexcept nogil:
    cdef int digit, number = 0
    for digit in range(4):
        number |= has(survey.digits[digit], place) << digit
    return number


cdef inline uint32_t vicinity(
    const Survey* survey, const uint64_t* cells, Py_ssize_t place
) noexcept nogil:
    return <uint32_t>(
        bits_from(cells, place - survey.stride - 1) & 7
        | (bits_from(cells, place - 1) & 7) << 8
        | (bits_from(cells, place + survey.stride - 1) & 7) << 16
    )


cdef inline Py_ssize_t take_place(
    const Survey* survey, Py_ssize_t middle, uint32_t* cells
) noexcept nogil:
    """Take the first cell out of a vicinity."""
    return middle + take_offset(survey.stride, cells)


cdef inline Py_ssize_t take_offset(Py_ssize_t stride, uint32_t* cells) noexcept nogil:
    cdef int first = lowest_bit(cells[0])
    cells[0] &= cells[0] - 1
    return ((first >> 3) - 1) * stride + (first & 7) - 1


cdef inline Triple triple_at(const uint64_t* cells, Py_ssize_t place) noexcept nogil:
    cdef uint64_t left = bits_from(cells, place - 1), right = bits_from(cells, place + 1)
    return Triple(left, left >> 1 | right << 1, right)


cdef inline uint64_t near(
    const Survey* survey, const uint64_t* cells, Py_ssize_t word
) noexcept nogil:
    """The places of a word that are in a set or next to it."""
    cdef uint64_t found = 0
    cdef int down
    for down in range(-1, 2):
        row = triple_at(cells, 64 * word + down * survey.stride)
        found |= row.left | row.middle | row.right
    return found


cdef inline Tally tally(
    const Survey* survey, const uint64_t* cells, Py_ssize_t word
) noexcept nogil:
    """How many neighbours in a set each place of a word has, by bit-sliced addition."""
    cdef Triple up = triple_at(cells, 64 * word - survey.stride)
    cdef Triple down = triple_at(cells, 64 * word + survey.stride)
    cdef uint64_t left = cells[word] << 1 | cells[word - 1] >> 63
    cdef uint64_t right = cells[word] >> 1 | cells[word + 1] << 63
    cdef Triple ones = Triple(odd(up), left ^ right, odd(down))
    cdef Triple twos = Triple(carry(up), left & right, carry(down))
    cdef uint64_t more_fours = odd(twos) & carry(ones)
    return Tally(
        odd(ones), odd(twos) ^ carry(ones), carry(twos) ^ more_fours, carry(twos) & more_fours
    )


cdef inline uint64_t odd(Triple bits) noexcept nogil:
    return bits.left ^ bits.middle ^ bits.right


cdef inline uint64_t carry(Triple bits) noexcept nogil:
    return bits.left & bits.middle | bits.right & (bits.left ^ bits.middle)


cdef inline void enqueue(Survey* survey, Py_ssize_t word, bint wanted) noexcept nogil:
    """Branch-free: the word is always written at the tail, which advances only if it is added."""
    cdef bint added = wanted & (survey.queued[word] == 0)
    survey.queue[survey.tail] = word
    survey.queued[word] |= added
    survey.tail += added
    survey.tail *= survey.tail <= survey.words


cdef inline Py_ssize_t dequeue(Survey* survey) noexcept nogil:
    cdef Py_ssize_t word = survey.queue[survey.head]
    survey.head = (survey.head + 1) * (survey.head < survey.words)
    survey.queued[word] = False
    return word


cdef inline void wake_sources(Survey* survey, Py_ssize_t word) noexcept nogil:
    """A cell of this word was decided, so queue the words near it that have a source."""
    cdef int i
    for i in range(survey.n_reach):
        enqueue(survey, word + survey.reach[i], survey.sources[word + survey.reach[i]] != 0)


cdef inline void decide(Survey* survey, Py_ssize_t place, bint mine) noexcept nogil:
    put(survey.mines, place, mine)
    put(survey.maybe, place, mine)
    wake_sources(survey, place >> 6)


cdef inline void show_numbers(
    Survey* survey, Py_ssize_t word, uint64_t cells, Tally numbers
) noexcept nogil:
    """Open cells of a word that have been decided to be safe."""
    survey.digits[0][word] = survey.digits[0][word] & ~cells | numbers.ones & cells
    survey.digits[1][word] = survey.digits[1][word] & ~cells | numbers.twos & cells
    survey.digits[2][word] = survey.digits[2][word] & ~cells | numbers.fours & cells
    survey.digits[3][word] = survey.digits[3][word] & ~cells | numbers.eights & cells
    survey.open[word] |= cells
    survey.hidden[word] &= ~cells
    enqueue(survey, word, True)


cdef inline void suppose_number(Survey* survey, Py_ssize_t place, int number) noexcept nogil:
    # Negating a binary digit copies it to all 64 places.
    cdef Tally digits = Tally(-(number & 1), -(number >> 1 & 1), -(number >> 2 & 1), -(number >> 3))
    decide(survey, place, False)
    show_numbers(survey, place >> 6, bit(place & 63), digits)


cdef inline bint has_safe_cell(const Survey* survey) noexcept nogil:
    cdef Py_ssize_t word
    for word in range(survey.words):
        if proved_safe(survey, word):
            return True
    return False
