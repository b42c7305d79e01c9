# Counting with only some of a view's numbers. Whatever those decide, the whole view decides too.


cdef enum:
    PRICE_OF_CUTTING = 64  # for each row of the part, and for each 64 cells


cdef int count_subset(
    ViewCounter* part, const Survey* whole, const Py_ssize_t* numbers, Py_ssize_t n,
    Py_ssize_t mines,
) noexcept nogil:
    """With no total, only the rectangle round the numbers is copied, however large the board."""
    cdef Position at, first = Position(0, 0), last = Position(whole.rows - 1, whole.cols - 1)
    cdef Py_ssize_t i, place
    if mines == ANY_TOTAL and n:
        first, last = last, first
        for i in range(n):
            at = position_of(whole, numbers[i])
            first = Position(min(first.row, max(at.row - 1, 0)), min(first.col, max(at.col - 1, 0)))
            last = Position(max(last.row, at.row + 1), max(last.col, at.col + 1))
    part.corner = first
    cdef Survey* survey = &part.survey
    cdef Py_ssize_t rows = last.row + 1 - first.row, cols = last.col + 1 - first.col
    cdef int code = spend(&part.budget, PRICE_OF_CUTTING * <int64_t>rows * (1 + cols // 64))
    code = code or survey_hidden(survey, rows, cols)
    if code:
        return code
    copy_knowledge(survey, whole, first.row * whole.stride + first.col)
    for i in range(n):
        at = position_of(whole, numbers[i])
        place = (at.row - first.row) * survey.stride + at.col - first.col
        suppose_number(survey, place, number_at(whole, numbers[i]))
    code = count(part, mines) or find_chances(part)
    if not code:
        apply_proofs(part)
        for i in range(survey.words):
            survey.hidden[i] &= ~undecided(survey, i)
    return code


cdef void copy_knowledge(Survey* part, const Survey* whole, Py_ssize_t corner) noexcept nogil:
    """The rectangle may reach one cell past the board, where no place is in any set."""
    cdef Py_ssize_t row, col, source, target
    cdef uint64_t inside, maybe, mines
    memset(part.maybe, 0, part.words * sizeof(uint64_t))
    memset(part.hidden, 0, part.words * sizeof(uint64_t))
    for row in range(part.rows):
        for col in range(0, part.cols, 64):
            source, target = corner + row * whole.stride + col, row * part.stride + col
            inside = low_bits(min(64, part.cols - col))
            maybe, mines = bits_from(whole.maybe, source), bits_from(whole.mines, source)
            add_bits(part.maybe, target, maybe & inside)
            add_bits(part.mines, target, mines & inside)
            add_bits(part.hidden, target, maybe & ~mines & inside)
