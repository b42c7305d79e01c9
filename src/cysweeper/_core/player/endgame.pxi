# With few layouts left, the move that wins the most of them, by trying every line of play.
#
# A position is the set of layouts that are still possible. A click loses those with a mine there,
# and splits the rest by the number shown. One layout alone is a win. These facts cut the search:
#
# - A cell that splits nothing can wait until it is known to be safe, so it is never tried.
# - Of layouts that differ only in such cells just one can be won, so the others are dropped.
# - A cell that is a mine wherever another is can wait until that other is open. So one that is
#   safe in all the layouts, and splits them, is the only move to try.
# - A click wins no more layouts than it survives.

from libc.math cimport exp
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.primitives cimport count_bits, highest_bit
from cysweeper._core.base.random cimport splitmix
from cysweeper._core.codes cimport NO_MEMORY, OVER_BUDGET
from cysweeper._core.solver.budget cimport Budget, new_budget, spend
from cysweeper._core.solver.buffer cimport reserve
from cysweeper._core.solver.counter cimport list_layouts, log_layouts


cdef enum:
    MOST_CELLS = 64
    MOST_LAYOUTS = 1000  # with more, it wins no more games that can be measured
    MOST_SEARCH = 500_000
    SHOWS_MINE = 255  # above every number as a byte, and below them as a signed one
    PRICE_OF_POSITION = 32

cdef struct Memo:
    uint64_t key
    int wins
    bint exact  # or else an upper bound

cdef struct Endgame:
    int n_cells
    int width  # n_cells, rounded up to whole vectors
    uint64_t* mines  # of each layout
    uint8_t* shows  # a row of that width for each layout
    uint64_t* keys  # random; a set's key is the sum of its layouts'
    Memo* memos
    uint64_t memo_mask
    Budget budget
    int code  # once this is set, the search only unwinds
    int move  # the best cell of the position that was searched last


cdef Py_ssize_t search_endgame(Player* player, Budget budget) noexcept nogil:
    cdef const Counter* position = &player.position
    cdef double layouts = exp(log_layouts(position))
    if position.n_undecided >= MOST_CELLS or layouts > MOST_LAYOUTS + 0.5:
        return NO_MOVE
    cdef Py_ssize_t n = <Py_ssize_t>(layouts + 0.5), n_memos = 32 << highest_bit(n)
    cdef Py_ssize_t[MOST_CELLS] places
    cdef Py_ssize_t i, each = 2 * sizeof(uint64_t) + MOST_CELLS * (1 + sizeof(uint16_t))
    if not reserve(&player.endgame, n_memos * sizeof(Memo) + n * each, 1):
        return NO_MEMORY
    cdef Endgame game
    game.n_cells, game.width = <int>position.n_undecided, <int>(position.n_undecided + 15) & ~15
    game.memos, game.memo_mask = <Memo*>player.endgame.data, n_memos - 1
    game.keys, game.code, game.move = <uint64_t*>(game.memos + n_memos), 0, -1
    game.budget = new_budget(min(budget.limit, MOST_SEARCH), budget.worker)
    game.mines = game.keys + n
    game.shows = <uint8_t*>(game.mines + n)
    cdef uint16_t* sets = <uint16_t*>(game.shows + n * MOST_CELLS)  # one for each depth
    list_layouts(position, places, game.mines, n)
    write_shows(&game, position.survey.stride, places, n)
    memset(game.memos, 0, n_memos * sizeof(Memo))
    for i in range(n):
        game.keys[i], sets[i] = splitmix(0, i + 1), <uint16_t>i
    most_wins(&game, sets, drop_twins(&game, sets, <int>n), 0)
    if game.code:
        return NO_MOVE if game.code == OVER_BUDGET else game.code
    # If no move wins two layouts, any that can survive wins one.
    if game.move < 0:
        return safest_cell(&position.survey, <double*>player.chances.data)
    return places[game.move]


cdef void write_shows(
    Endgame* game, Py_ssize_t stride, const Py_ssize_t* places, Py_ssize_t n
) noexcept nogil:
    """Known mines add the same to a number in every layout, so they are left out."""
    cdef Py_ssize_t i, cell, distance
    cdef uint64_t neighbors
    memset(game.shows, 0, n * game.width)
    for cell in range(game.n_cells):
        neighbors = 0
        for i in range(game.n_cells):
            distance = max(places[i] - places[cell], places[cell] - places[i])
            neighbors |= <uint64_t>(distance == 1 or stride - 1 <= distance <= stride + 1) << i
        for i in range(n):
            game.shows[i * game.width + cell] = (
                count_bits(game.mines[i] & neighbors) | SHOWS_MINE * (game.mines[i] >> cell & 1)
            )


cdef int drop_twins(Endgame* game, uint16_t* layouts, int n) noexcept nogil:
    """Keep one of the layouts that show the same in every cell worth trying. Returns how many."""
    cdef uint32_t[MOST_CELLS] moves
    cdef int i, j, kept = 0, n_moves = list_moves(game, layouts, n, moves)
    cdef uint64_t key
    for i in range(n):
        key = 1
        for j in range(n_moves):
            key = splitmix(key, game.shows[i * game.width + moves[j] % MOST_CELLS] + 1)
        # A twin that the table has forgotten is only searched for nothing.
        if game.memos[key & game.memo_mask].key != key:
            game.memos[key & game.memo_mask].key = key
            layouts[kept], kept = <uint16_t>i, kept + 1
    return kept


cdef int most_wins(Endgame* game, uint16_t* layouts, int n, int to_beat) noexcept nogil:
    """How many of the layouts the best play wins. If not more than `to_beat`, an upper bound."""
    if n <= max(1, to_beat):
        return n
    cdef uint64_t key = 0
    cdef int i, wins, move = -1, best = 1, bound = 1
    for i in range(n):
        key += game.keys[layouts[i]]
    cdef Memo* memo = game.memos + (key & game.memo_mask)
    if memo.key == key and (memo.exact or memo.wins <= to_beat):
        return memo.wins
    game.code = game.code or spend(&game.budget, PRICE_OF_POSITION + n * game.width // 4)
    if game.code:
        return 0

    cdef uint32_t[MOST_CELLS] moves
    cdef uint64_t can_wait = 0
    cdef int cell
    for i in range(list_moves(game, layouts, n, moves)):
        wins, cell = moves[i] // MOST_CELLS, moves[i] % MOST_CELLS
        if can_wait >> cell & 1:
            continue
        if wins > max(best, to_beat):
            can_wait |= mines_along_with(game, layouts, n, cell)
            wins = wins_after(game, layouts, n, cell, max(best, to_beat))
        if wins > max(best, to_beat):
            best, move = wins, cell
        bound = max(bound, wins)
    memo[0], game.move = Memo(key, bound, bound == best), move
    return bound


cdef inline uint64_t mines_along_with(
    const Endgame* game, const uint16_t* layouts, int n, int cell
) noexcept nogil:
    """The cells that are mines in every layout in which this one is: all, if it is in none."""
    cdef uint64_t mines, always = ~(<uint64_t>0)
    cdef int i
    for i in range(n):
        mines = game.mines[layouts[i]]
        always &= mines | ((mines >> cell & 1) - 1)
    return always


cdef int list_moves(
    const Endgame* game, const uint16_t* layouts, int n, uint32_t* moves
) noexcept nogil:
    """The cells worth trying, safest first, each as MOST_CELLS * survivals + cell."""
    cdef uint8_t[MOST_CELLS] least
    cdef int8_t[MOST_CELLS] most
    cdef uint16_t[MOST_CELLS] mines
    cdef const uint8_t* shows
    cdef Py_ssize_t i, cell, width = game.width & 0x70  # no change, but shows gcc whole vectors
    cdef int n_moves = 0
    cdef uint32_t move
    memset(least, SHOWS_MINE, sizeof(least))
    memset(most, SHOWS_MINE, sizeof(most))
    memset(mines, 0, sizeof(mines))
    for i in range(n):
        shows = game.shows + layouts[i] * width
        for cell in range(width):
            least[cell] = min(least[cell], shows[cell])
            most[cell] = max(most[cell], <int8_t>shows[cell])
            mines[cell] += shows[cell] >> 7
    for cell in range(game.n_cells):
        if least[cell] < most[cell]:
            move = <uint32_t>(MOST_CELLS * (n - mines[cell]) + cell)
            i = n_moves
            while i and moves[i - 1] < move:
                moves[i], i = moves[i - 1], i - 1
            moves[i] = move
            n_moves += 1
    return n_moves


cdef int wins_after(Endgame* game, uint16_t* layouts, int n, int cell, int to_beat) noexcept nogil:
    """As `most_wins`, for one click. The parts are sorted into the memory after the layouts."""
    cdef int[10] sizes, starts  # by the number shown, and then the mines
    cdef const uint8_t* shows = game.shows + cell
    cdef uint16_t* parts = layouts + n
    cdef int i, number
    memset(sizes, 0, sizeof(sizes))
    for i in range(n):
        sizes[min(9, shows[layouts[i] * game.width])] += 1
    starts[9] = 0
    for number in range(8, -1, -1):
        starts[number] = starts[number + 1] + sizes[number + 1]
    for i in range(n):
        number = min(9, shows[layouts[i] * game.width])
        parts[starts[number]] = layouts[i]
        starts[number] += 1
    # The last part goes first, since its search overwrites what lies after it.
    cdef int size, bound = n - sizes[9]
    for number in range(9):
        size = sizes[number]
        if size > 1 and bound > to_beat:
            bound += most_wins(game, parts + starts[number] - size, size, to_beat - bound + size)
            bound -= size
    return bound
