# The lowest chance of a mine; among equals, the fewest hidden neighbours; and then the first.
# A cell with few neighbours is the likeliest to be blank, or to show a number that decides them.


cdef double EQUAL = 1 + 1e-12  # chances within this factor differ only by rounding

cdef struct Loneliest:
    Py_ssize_t place
    int neighbors


cdef inline void find_loneliest(
    const Survey* survey, Py_ssize_t word, uint64_t cells, Loneliest* best
) noexcept nogil:
    """The least of 64 counts at once: from the top digit down, keep those with a 0 if any has."""
    cdef Tally hidden = tally(survey, survey.hidden, word)
    cdef uint64_t[4] digits = [hidden.eights, hidden.fours, hidden.twos, hidden.ones]
    cdef int i, least = 0
    for i in range(4):
        least = 2 * least + (cells & ~digits[i] == 0)
        cells = cells & ~digits[i] or cells
    if least < best.neighbors:
        best[0] = Loneliest(64 * word + lowest_bit(cells), least)


cdef Py_ssize_t safe_cell(const Survey* survey) noexcept nogil:
    """One with a flag only if there is no other, since it cannot be opened as it is."""
    cdef Loneliest plain = Loneliest(-1, 9), with_flag = plain
    cdef Py_ssize_t word
    cdef uint64_t cells
    for word in range(survey.words):
        cells = proved_safe(survey, word) & ~flagged(survey, word)
        if cells:
            find_loneliest(survey, word, cells, &plain)
        elif proved_safe(survey, word):
            find_loneliest(survey, word, proved_safe(survey, word), &with_flag)
    return plain.place if plain.place >= 0 else with_flag.place


cdef double lowest_chance(const Survey* survey, const double* chances) noexcept nogil:
    cdef Py_ssize_t word
    cdef uint64_t cells
    cdef double lowest = 1
    for word in range(survey.words):
        cells = undecided(survey, word)
        while cells:
            lowest = min(lowest, chances[64 * word + lowest_bit(cells)])
            cells &= cells - 1
    return lowest


cdef Py_ssize_t safest_cell(const Survey* survey, const double* chances) noexcept nogil:
    cdef Loneliest best = Loneliest(-1, 9)
    cdef double most = lowest_chance(survey, chances) * EQUAL
    cdef Py_ssize_t word
    cdef uint64_t cells, safest
    cdef int first
    for word in range(survey.words):
        cells, safest = undecided(survey, word), 0
        while cells:
            first = lowest_bit(cells)
            safest |= <uint64_t>(chances[64 * word + first] <= most) << first
            cells &= cells - 1
        if safest:
            find_loneliest(survey, word, safest, &best)
    return best.place


cdef Py_ssize_t guess_roughly(Player* player, Py_ssize_t mines) noexcept nogil:
    """Judge a cell by the worst of its numbers alone, or by the mean density if it has none."""
    cdef const ViewCounter* position = &player.position
    cdef const Survey* survey = &position.survey
    if not reserve(&player.chances, 64 * survey.words, sizeof(double)):
        return NO_MEMORY
    cdef double* chances = chances_of(player)
    cdef double density = (mines - position.core.known_mines) / <double>position.n_undecided
    cdef Walk walk = walk_over(survey, survey.maybe)
    cdef uint32_t sources
    cdef Py_ssize_t place
    cdef int found, room
    while advance(&walk):
        sources = vicinity(survey, survey.sources, walk.place)
        chances[walk.place] = 0 if sources else density
        while sources:
            place = take_place(survey, walk.place, &sources)
            found = count_bits(vicinity(survey, survey.mines, place))
            room = count_bits(vicinity(survey, survey.maybe, place)) - found
            chances[walk.place] = max(
                chances[walk.place], (number_at(survey, place) - found) / <double>room
            )
    return safest_cell(survey, chances)
