# Perfect play: how many layouts the best line of play wins, by branch and bound with a memo.
#
# A position is the set of layouts that are still possible. A click loses those with a mine there,
# and splits the rest by the number shown. One layout alone is a win. These facts cut the search:
#
# - A cell that splits nothing can wait until it is known to be safe, so it is never tried.
# - Of layouts that differ only in such cells just one can be won, so the others can be dropped.
# - A cell that is a mine wherever another is can wait until that other is open. So one that is
#   safe in all the layouts, and splits them, is the only move to try.
# - A click wins no more layouts than it survives.

from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX
from cysweeper._core.base.random cimport splitmix


cdef enum:
    MOST_CELLS = 512  # the recursion goes as deep as there are cells
    MOST_LAYOUTS = (1 << 22) - 1  # so that a rank fits an int
    VECTOR = 16  # bytes
    SHOWS_MINE = 255  # above every number as a byte, and below them as a signed one
    PRICE_OF_POSITION = 32
    # A move's *rank* is MOST_CELLS * the layouts that it loses + its cell, so the least is the
    # safest. A cell that is not worth trying has this one.
    NO_RANK = 0x7FFFFFFF

cdef struct Memo:
    uint64_t key
    int wins
    bint exact  # or else an upper bound


cdef int begin_search(Search* search, const ViewCounter* position, Budget budget) noexcept nogil:
    """List the layouts of a counted position. The memory for them is paid from the budget."""
    cdef const Survey* survey = &position.survey
    cdef Py_ssize_t i, cells = position.n_undecided + list_safe_cells(survey, NULL)
    search.budget = budget
    if cells > MOST_CELLS or log_layouts(position) > log(MOST_LAYOUTS):
        return OVER_BUDGET
    cdef Py_ssize_t n = <Py_ssize_t>(exp(log_layouts(position)) + 0.5), depths = min(n, cells) + 2
    cdef Py_ssize_t width = max(1, (cells + VECTOR - 1) // VECTOR) * VECTOR
    # A place takes 8 bytes on every system, so that a budget goes as far on each.
    cdef int64_t size = (
        <int64_t>(n + 1) * (sizeof(uint64_t) + depths * sizeof(int) + width)
        + width * (8 + depths * sizeof(int))
    )
    search.code = spend(&search.budget, size)
    if search.code:
        return search.code
    if size > PY_SSIZE_T_MAX or not reserve(&search.memory, <Py_ssize_t>size, 1):
        return NO_MEMORY
    if not reserve(&search.memos, 256, sizeof(Memo)):
        return NO_MEMORY
    search.n_layouts, search.n_cells, search.width = <int>n, <int>cells, <int>width
    search.keys = <uint64_t*>search.memory.data
    search.places = <Py_ssize_t*>(search.keys + n)
    search.ranks = <int*>(search.places + width)
    search.layouts = search.ranks + depths * width
    search.shows = <uint8_t*>(search.layouts + depths * n)
    search.n_memos, search.depth, search.n_searched, search.move = 256, 0, 0, -1
    memset(search.memos.data, 0, search.n_memos * sizeof(Memo))
    for i in range(n):
        search.keys[i], search.layouts[i] = splitmix(0, i + 1), <int>i
    list_layouts(position, search.places, search.shows, width, n)
    list_safe_cells(survey, search.places + position.n_undecided)
    write_shows(search, survey.stride)
    return 0


cdef Py_ssize_t list_safe_cells(const Survey* survey, Py_ssize_t* places) noexcept nogil:
    """The safe hidden cells beside the frontier or the interior. With NULL it only counts them."""
    cdef Py_ssize_t word, place, n = 0
    cdef uint64_t cells
    for word in range(survey.words):
        cells = proved_safe(survey, word)
        while cells:
            place, cells = 64 * word + lowest_bit(cells), cells & cells - 1
            if undecided_neighbors(survey, place):
                if places:
                    places[n] = place
                n += 1
    return n


cdef void write_shows(Search* search, Py_ssize_t stride) noexcept nogil:
    """Turn the rows of 0s and 1s into numbers. Known mines add the same in every layout, so they
    are left out.
    """
    cdef Py_ssize_t[8] neighbors
    cdef Py_ssize_t i, j, cell, n, width = search.width
    cdef uint8_t* row
    cdef uint8_t mines
    # The number goes into the upper bits, so that the lowest still says where the mines are.
    for cell in range(search.n_cells):
        n = 0
        for i in range(search.n_cells):
            if are_neighbors(stride, search.places[i], search.places[cell]):
                neighbors[n], n = i, n + 1
        for i in range(search.n_layouts):
            row, mines = search.shows + i * width, 0
            for j in range(n):
                mines += row[neighbors[j]] & 1
            row[cell] |= mines << 1
    row = search.shows
    for i in range(search.n_layouts * width):
        row[i] = SHOWS_MINE if row[i] & 1 else row[i] >> 1


cdef int most_wins_of_all(Search* search) noexcept nogil:
    """Search from the start, with one of each class of layouts that no move can tell apart."""
    cdef int i, j, kept = 0, n = search.n_layouts
    cdef uint64_t key, eight
    if not make_room_for_memos(search, n):
        return 0
    cdef uint8_t[MOST_CELLS] worth_trying
    rank_moves(search, search.layouts, n, search.ranks)
    for j in range(search.width):
        worth_trying[j] = -(search.ranks[j] != NO_RANK)
    for i in range(n):
        key = 1
        for j in range(0, search.width, 8):
            eight = load8(search.shows + <int64_t>i * search.width + j) & load8(worth_trying + j)
            key = splitmix(key ^ eight, 1)
        # A class that the table has forgotten is only searched twice.
        if memo_of(search, key).key != key:
            memo_of(search, key).key = key
            search.layouts[kept], kept = i, kept + 1
    cdef int wins = most_wins(search, search.layouts, kept, 0)
    for i in range(n):
        search.layouts[i] = i
    return wins


cdef double chance_of_winning(Search* search, int cell) noexcept nogil:
    """By a click on that cell, and perfect play after it."""
    return wins_after(search, search.layouts, search.n_layouts, cell, 0) / <double>search.n_layouts


cdef int most_wins(Search* search, int* layouts, int n, int to_beat) noexcept nogil:
    """How many of the layouts the best play wins. If not more than `to_beat`, an upper bound."""
    if n <= max(1, to_beat):
        return n
    if n == 2 and search.depth:
        return 1 + tells_apart(search, layouts[0], layouts[1])
    cdef uint64_t key = 0
    cdef int i, wins, move = -1, best = 1, bound = 1
    for i in range(n):
        key += search.keys[layouts[i]]
    cdef const Memo* memo = memo_of(search, key)
    if memo.key == key and (memo.exact or memo.wins <= to_beat):
        return memo.wins
    search.code = search.code or spend(
        &search.budget, PRICE_OF_POSITION + <int64_t>n * search.width // 4
    )
    search.n_searched += 1
    if search.code or not make_room_for_memos(search, search.n_searched):
        return 0

    cdef int* ranks = search.ranks + search.depth * search.width
    cdef int cell, survivals, rank = rank_moves(search, layouts, n, ranks)
    search.depth += 1
    while rank != NO_RANK:
        cell, survivals = rank % MOST_CELLS, n - rank // MOST_CELLS
        wins = survivals
        if survivals > max(best, to_beat):
            wins = wins_after(search, layouts, n, cell, max(best, to_beat))
        if search.code:
            break
        if wins > max(best, to_beat):
            best, move = wins, cell
        bound = max(bound, wins)
        if survivals == n or survivals <= max(best, to_beat):
            break
        rank = drop_mines_along_with(search, layouts, n, cell, ranks)
    search.depth -= 1
    if not search.code:
        memo_of(search, key)[0] = Memo(key, bound, bound == best)
    search.move = move
    return bound


cdef inline bint tells_apart(const Search* search, int first, int second) noexcept nogil:
    """Whether a cell is safe in both of two layouts, and shows different numbers."""
    cdef const uint8_t* one = search.shows + <int64_t>first * search.width
    cdef const uint8_t* other = search.shows + <int64_t>second * search.width
    cdef uint8_t found = 0
    cdef Py_ssize_t cell
    for cell in range(search.width & 0x3F0):
        found |= (one[cell] != other[cell]) & (<int8_t>(one[cell] | other[cell]) >= 0)
    return found


cdef inline Memo* memo_of(const Search* search, uint64_t key) noexcept nogil:
    return <Memo*>search.memos.data + (key & search.n_memos - 1)


cdef inline bint make_room_for_memos(Search* search, int64_t n) noexcept nogil:
    """Double the table until it is at most half full. An entry then belongs in one of its two
    copies, and the other is never matched.
    """
    cdef Py_ssize_t size
    while search.n_memos < 2 * n and not search.code:
        size = search.n_memos * sizeof(Memo)
        search.code = spend(&search.budget, 3 * <int64_t>size // 2)  # `reserve` may add a quarter
        if not search.code and not reserve(&search.memos, 2 * search.n_memos, sizeof(Memo)):
            search.code = NO_MEMORY
        if not search.code:
            memcpy(<char*>search.memos.data + size, search.memos.data, size)
            search.n_memos *= 2
    return not search.code


cdef int rank_moves(const Search* search, const int* layouts, int n, int* ranks) noexcept nogil:
    """Rank the cells that split the layouts, and return the least rank."""
    cdef uint8_t[MOST_CELLS] least, mines
    cdef int8_t[MOST_CELLS] most
    cdef const uint8_t* shows
    cdef Py_ssize_t i, start, width = search.width & 0x3F0  # no change, but shows whole vectors
    cdef int cell, best = NO_RANK
    shows = search.shows + layouts[0] * width
    for cell in range(<int>width):
        least[cell], most[cell], mines[cell] = shows[cell], shows[cell], <int8_t>shows[cell] < 0
        ranks[cell] = cell
    for i in range(1, n):
        shows = search.shows + layouts[i] * width
        for cell in range(<int>width):
            least[cell] = min(least[cell], shows[cell])
            most[cell] = max(most[cell], <int8_t>shows[cell])
            mines[cell] += <int8_t>shows[cell] < 0
        if i % 128 == 0:  # counting in bytes is quickest, but they would overflow
            for cell in range(<int>width):
                ranks[cell], mines[cell] = ranks[cell] + MOST_CELLS * mines[cell], 0
    for cell in range(<int>width):
        ranks[cell] = ranks[cell] + MOST_CELLS * mines[cell] | NO_RANK * (least[cell] >= most[cell])
        best = min(best, ranks[cell])
    return best


cdef int drop_mines_along_with(
    const Search* search, const int* layouts, int n, int tried, int* ranks
) noexcept nogil:
    """Drop a cell, and those that are mines wherever it is. Returns the least rank that is left."""
    cdef uint8_t[MOST_CELLS] always
    cdef const uint8_t* shows
    cdef Py_ssize_t i, width = search.width & 0x3F0
    cdef int cell, best = NO_RANK
    for cell in range(<int>width):
        always[cell] = SHOWS_MINE
    for i in range(n):
        shows = search.shows + layouts[i] * width
        if shows[tried] == SHOWS_MINE:
            for cell in range(<int>width):
                always[cell] &= shows[cell]
    for cell in range(<int>width):
        ranks[cell] |= NO_RANK * (always[cell] == SHOWS_MINE)
        best = min(best, ranks[cell])
    return best


cdef int wins_after(Search* search, int* layouts, int n, int cell, int to_beat) noexcept nogil:
    """As `most_wins`, for one click. The parts are sorted into the memory after the layouts."""
    cdef int[10] sizes, starts  # by the number shown, and then the mines
    cdef const uint8_t* shows = search.shows + cell
    cdef Py_ssize_t width = search.width
    cdef int* parts = layouts + n
    cdef int i, number
    memset(sizes, 0, sizeof(sizes))
    for i in range(n):
        sizes[min(9, shows[layouts[i] * width])] += 1
    starts[9] = 0
    for number in range(8, -1, -1):
        starts[number] = starts[number + 1] + sizes[number + 1]
    for i in range(n):
        number = min(9, shows[layouts[i] * width])
        parts[starts[number]] = layouts[i]
        starts[number] += 1
    # The last part goes first, since its search overwrites what lies after it.
    cdef int size, bound = n - sizes[9]
    for number in range(9):
        size = sizes[number]
        if size > 1 and bound > to_beat:
            bound += most_wins(search, parts + starts[number] - size, size, to_beat - bound + size)
            bound -= size
    return bound
