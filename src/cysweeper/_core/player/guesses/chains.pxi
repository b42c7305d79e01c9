# 50/50s of any length.
#
# A number with two undecided neighbours has a mine in exactly one of them. Cells that such numbers
# link are a *chain*: every second one is a mine, so it has two arrangements. If both have as many
# mines in all, and as many beside every other cell that may be opened, then nothing will ever tell
# them apart. The guess cannot be avoided, and what it shows may spare another, so it is made first.
# Either arrangement may show a little more than the other; that is not weighed.


cdef struct Chain:
    int size
    Py_ssize_t cells[LONGEST_CHAIN]
    int signs[LONGEST_CHAIN]  # 1 for the mines of one arrangement, and -1 for those of the other


cdef Py_ssize_t find_chain(Player* player) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef Py_ssize_t i, place
    cdef uint32_t pair
    cdef Chain chain
    for i in range(player.position.core.n_numbers):
        number = numbers_of(&player.position.core) + i
        if number.room == 2:
            pair = undecided_neighbors(survey, number.label)
            place = take_place(survey, number.label, &pair)
            if fabs(chances_of(player)[place] - 0.5) < ROUNDING:
                if follow_chain(survey, place, &chain) and is_undecidable(survey, &chain):
                    player.reason = FIFTY_FIFTY
                    player.fifty_fifty = FiftyFifty(chain.cells, chain.size, 1)
                    return place
    return NO_MOVE


cdef bint follow_chain(const Survey* survey, Py_ssize_t start, Chain* chain) noexcept nogil:
    """Breadth-first search along the links. Says whether the whole chain fits."""
    cdef Py_ssize_t number, other
    cdef uint32_t numbers, pair
    cdef int i = 0
    chain.size, chain.cells[0], chain.signs[0] = 1, start, 1
    while i < chain.size:
        numbers = vicinity(survey, survey.sources, chain.cells[i])
        while numbers:
            number = take_place(survey, chain.cells[i], &numbers)
            pair = undecided_neighbors(survey, number)
            while count_bits(pair) <= 2 and pair:
                other = take_place(survey, number, &pair)
                if not is_in_chain(chain, other):
                    if chain.size == LONGEST_CHAIN:
                        return False
                    chain.cells[chain.size], chain.signs[chain.size] = other, -chain.signs[i]
                    chain.size += 1
        i += 1
    return True


cdef bint is_undecidable(const Survey* survey, const Chain* chain) noexcept nogil:
    cdef Py_ssize_t witness
    cdef uint32_t around
    cdef int i, j, difference, total = 0
    for i in range(chain.size):
        total += chain.signs[i]
        around = undecided_neighbors(survey, chain.cells[i])
        around |= vicinity(survey, survey.sources, chain.cells[i])
        while around:
            witness, difference = take_place(survey, chain.cells[i], &around), 0
            for j in range(chain.size):
                difference += chain.signs[j] * are_neighbors(survey.stride, witness, chain.cells[j])
            if difference and not is_in_chain(chain, witness):
                return False
    return total == 0


cdef inline bint is_in_chain(const Chain* chain, Py_ssize_t place) noexcept nogil:
    cdef int i
    for i in range(chain.size):
        if chain.cells[i] == place:
            return True
    return False
