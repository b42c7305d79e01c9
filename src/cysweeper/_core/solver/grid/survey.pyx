"""Reading a view into sets of cells, and deciding what single numbers decide."""

cimport numpy as cnp
from libc.string cimport memcpy, memset

from cysweeper._core.codes cimport INVALID, LAST_CODE, MINE, NO_MEMORY

cnp.import_array()


cdef enum:
    SETS = 10
    OFF_BOARD = MINE  # no view holds one, so the code is free for the places between rows
    COPIED_AT_ONCE = 1024  # places


cdef object read_view(object given, View* view):
    """Returns the array, which must outlive the use of `view`."""
    cdef cnp.ndarray grid = as_grid(given, "view", cnp.NPY_UINT8)
    check_total_cells(grid.shape[0], grid.shape[1])
    view[0] = View(
        <uint8_t*>cnp.PyArray_DATA(grid),
        grid.shape[0],
        grid.shape[1],
        grid.strides[0],
        grid.strides[1],
    )
    return grid


cdef object invalid_view(const Survey* survey):
    cdef Position at = position_of(survey, survey.fault)
    cdef uint8_t code = survey.faulty_code
    if code == MINE:
        return ValueError(
            f"view has a MINE at row {at.row}, col {at.col}: pass a view, not a board. "
            "view_of(board) hides the mines"
        )
    return unknown_cell("view", at.row, at.col, code)


cdef bint shape_survey(Survey* survey, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    """Lay out the memory, with empty margins and an empty queue. The same shape reuses it."""
    if survey.rows == rows and survey.cols == cols:
        while survey.head != survey.tail:
            dequeue(survey)
        if survey.top:
            memset(survey.below, NOT_WAITING, survey.words * sizeof(Py_ssize_t))
            survey.top = 0
        return True
    cdef Py_ssize_t i, stride = cols + 1, words = (rows * stride + 63) // 64
    cdef Py_ssize_t margin = stride // 32 + 3, each = words + 2 * margin
    survey.rows = 0
    if not reserve(&survey.memory, (SETS + 3) * each, sizeof(uint64_t)):
        return False
    memset(survey.memory.data, 0, (SETS + 3) * each * sizeof(uint64_t))
    cdef uint64_t* sets = <uint64_t*>survey.memory.data + margin
    for i in range(4):
        survey.digits[i] = sets + i * each
    survey.open, survey.hidden, survey.mines = sets + 4 * each, sets + 5 * each, sets + 6 * each
    survey.maybe, survey.sources = sets + 7 * each, sets + 8 * each
    survey.frontier, survey.queue = sets + 9 * each, <Py_ssize_t*>(sets + SETS * each)
    survey.queued = <uint8_t*>(sets + (SETS + 1) * each)
    survey.below = <Py_ssize_t*>(sets + (SETS + 2) * each)
    survey.rows, survey.cols, survey.stride = rows, cols, stride
    survey.words, survey.margin = words, margin
    survey.head = survey.tail = survey.top = survey.n_reach = 0
    for i in range(-2, 3):
        for distance in range((i * stride - 2) >> 6, ((i * stride + 65) >> 6) + 1):
            if not survey.n_reach or distance > survey.reach[survey.n_reach - 1]:
                survey.reach[survey.n_reach] = distance
                survey.n_reach += 1
    return True


cdef int copy_survey(Survey* target, const Survey* source) noexcept nogil:
    """The source must be settled."""
    if not shape_survey(target, source.rows, source.cols):
        return NO_MEMORY
    memcpy(target.digits[0], source.digits[0], (source.frontier - source.digits[0]) * 8)
    return 0


cdef int survey_hidden(Survey* survey, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    """The view before the first click."""
    if not shape_survey(survey, rows, cols):
        return NO_MEMORY
    cdef Py_ssize_t row
    memset(survey.digits[0], 0, (survey.frontier - survey.digits[0]) * 8)
    memset(survey.hidden, 255, survey.words * 8)
    survey.hidden[survey.words - 1] >>= 64 * survey.words - rows * survey.stride
    for row in range(rows):
        put(survey.hidden, row * survey.stride + cols, False)
    memcpy(survey.maybe, survey.hidden, survey.words * 8)
    return 0


cdef int survey_view(Survey* survey, View view) noexcept nogil:
    if not shape_survey(survey, view.rows, view.cols):
        return NO_MEMORY
    cdef uint8_t[COPIED_AT_ONCE] codes
    cdef Py_ssize_t i, length, start = 0
    while start < 64 * survey.words:
        length = min(COPIED_AT_ONCE, 64 * survey.words - start)
        if not copy_codes(survey, view, start, length, codes):
            return INVALID
        for i in range(length // 64):
            read_word(survey, start // 64 + i, codes + 64 * i)
        start += length
    return 0


cdef bint copy_codes(
    Survey* survey, View view, Py_ssize_t start, Py_ssize_t length, uint8_t* codes
) noexcept nogil:
    """Copy the codes of some places, and then check the copy."""
    cdef Position at = position_of(survey, start)
    cdef Py_ssize_t i, run, done = 0, cells = 0
    cdef const uint8_t* row
    memset(codes, OFF_BOARD, length)
    while done < length and at.row < view.rows:
        row = view.first + at.row * view.down
        run = min(view.cols - at.col, length - done)
        if view.across == 1:
            memcpy(codes + done, row + at.col, run)
        else:
            for i in range(run):
                codes[done + i] = row[(at.col + i) * view.across]
        done, cells, at = done + run + 1, cells + run, Position(at.row + 1, 0)
    cdef unsigned short valid = 0
    for i in range(length):
        valid += is_valid(codes[i])
    if valid != cells:
        i = 0
        while is_valid(codes[i]) or (start + i) % survey.stride == view.cols:
            i += 1
        survey.fault, survey.faulty_code = start + i, codes[i]
    return valid == cells


cdef inline bint is_valid(uint8_t code) noexcept nogil:
    return (code != MINE) & (code <= LAST_CODE)


cdef inline void read_word(Survey* survey, Py_ssize_t word, const uint8_t* codes) noexcept nogil:
    cdef uint64_t[4] digits = [0, 0, 0, 0]
    cdef int i, digit
    for i in range(8):
        for digit in range(4):
            digits[digit] |= low_bit_of_each_byte(load8(codes + 8 * i) >> digit) << 8 * i
    for digit in range(4):
        survey.digits[digit][word] = digits[digit]
    # In binary, HIDDEN and FLAG are 101x, EXPLODED and KNOWN_MINE 110x, KNOWN_SAFE is 1110 and
    # OFF_BOARD 1001.
    survey.hidden[word] = digits[3] & ~digits[2] & digits[1]
    survey.mines[word] = digits[3] & digits[2] & ~digits[1]
    survey.maybe[word] = survey.hidden[word] | survey.mines[word]
    survey.open[word] = ~(digits[3] & (digits[2] | digits[1] | digits[0]))
    survey.sources[word] = 0
    enqueue(survey, word, survey.open[word] != 0)


cdef inline uint64_t low_bit_of_each_byte(uint64_t run) noexcept nogil:
    """A gather: the multiply adds up eight shifted copies, which meet in the top byte."""
    return (run & EACH_BYTE) * 0x0102040810204080ULL >> 56


cdef void settle(Survey* survey, bint force) noexcept nogil:
    """Each word is looked at again after any change near it, so the last look sees the end state.

    If numbers contradict one another, one of them ends as a source that nothing can satisfy.
    """
    while survey.head != survey.tail:
        settle_word(survey, dequeue(survey), force)


cdef bint settle_word(Survey* survey, Py_ssize_t word, bint force) noexcept nogil:
    """A number that equals the known mines round it has only safe cells left, and one that
    equals the cells that may be mines has only mines left.
    """
    cdef uint64_t all_found = numbers_equal_to(survey, word, tally(survey, survey.mines, word))
    cdef uint64_t all_needed = numbers_equal_to(survey, word, tally(survey, survey.maybe, word))
    cdef uint64_t clear = all_found & ~all_needed, fill = all_needed & ~all_found
    cdef Py_ssize_t down
    survey.sources[word] = survey.open[word] & ~(all_found & all_needed)
    if force and clear | fill:
        for down in range(-1, 2):
            decide_beside(survey, 64 * word + down * survey.stride - 1, clear, fill)
        wake_sources(survey, word)
    return clear != 0


cdef uint64_t deciding_numbers(Survey* survey, Py_ssize_t word) noexcept nogil:
    cdef uint64_t all_found = numbers_equal_to(survey, word, tally(survey, survey.mines, word))
    cdef uint64_t all_needed = numbers_equal_to(survey, word, tally(survey, survey.maybe, word))
    survey.sources[word] = survey.open[word] & ~(all_found & all_needed)
    return all_found ^ all_needed


cdef inline uint64_t numbers_equal_to(
    const Survey* survey, Py_ssize_t word, Tally count
) noexcept nogil:
    """The open cells of a word whose number equals the count."""
    return survey.open[word] & ~(
        count.ones ^ survey.digits[0][word]
        | count.twos ^ survey.digits[1][word]
        | count.fours ^ survey.digits[2][word]
        | count.eights ^ survey.digits[3][word]
    )


cdef inline void decide_beside(
    Survey* survey, Py_ssize_t start, uint64_t clear, uint64_t fill
) noexcept nogil:
    """For each bit i of `clear` and `fill`, decide the three places from start + i on."""
    cdef uint64_t[3] safe, mines
    cdef Py_ssize_t i, word = start >> 6
    triple_bits(clear, start & 63, safe)
    triple_bits(fill, start & 63, mines)
    for i in range(3):
        survey.mines[word + i] |= mines[i] & survey.maybe[word + i]
        survey.maybe[word + i] &= ~safe[i] | survey.mines[word + i]


cdef inline void triple_bits(uint64_t bits, int shift, uint64_t* words) noexcept nogil:
    """Each bit and the two above it, shifted up into three words."""
    cdef uint64_t low = bits | bits << 1 | bits << 2, high = bits >> 63 | bits >> 62
    words[0] = low << shift
    words[1] = low >> 1 >> (63 - shift) | high << shift
    words[2] = high >> 1 >> (63 - shift)


cdef void mark_frontier(Survey* survey) noexcept nogil:
    cdef Py_ssize_t word
    for word in range(survey.words):
        survey.frontier[word] = undecided(survey, word)
        if survey.frontier[word]:
            survey.frontier[word] &= near(survey, survey.sources, word)


cdef void list_positions(
    const Survey* survey, const uint64_t* cells, Py_ssize_t* out
) noexcept nogil:
    cdef Walk walk = walk_over(survey, cells)
    cdef Py_ssize_t row, stride = survey.stride
    cdef uint64_t reciprocal = reciprocal_of(stride)
    while advance(&walk):
        row = row_of(walk.place, stride, reciprocal)
        out[0], out[1] = row, walk.place - row * stride
        out += 2


cdef Py_ssize_t write_open_cells(const Survey* survey, uint8_t* view) noexcept nogil:
    cdef Walk walk = walk_over(survey, survey.open)
    cdef Py_ssize_t row = 0, changed = 0
    while advance(&walk):
        while walk.place >= (row + 1) * survey.stride:
            row += 1
        if view[walk.place - row] > MINE:
            view[walk.place - row], changed = number_at(survey, walk.place), changed + 1
    return changed
