# Guesses that no later number can spare.
#
# Take two cells side by side with one mine between them. If all the cells that touch only one of
# the two are mines, nothing will ever tell which it is. The same goes for two mines on a diagonal
# of a square. Such a *trap* loses half its layouts whatever the play.
#
# So a cell whose every mine lies in a trap costs nothing to click now, and what it shows may spare
# another guess: it is taken first. If a trap is only likely, then surviving a click may rule it out
# or make it rarer. Part of that click's risk would have been lost anyway, so the cell gets a bonus.

from libc.float cimport DBL_MIN

from cysweeper._core.solver.grid.bit_strings cimport bits_from


cdef double WORTH_COUNTING = 0.006  # a trap's chance, if its mines were independent
cdef double WORTH_A_BONUS = 0.002
cdef double WORTH_NOTING = 0.02  # in advice

# Cells as distances from the first. The first half of `cells` are the mines, or else the second.
cdef struct Trap:
    int n_cells
    int n_walls
    Py_ssize_t cells[4]
    Py_ssize_t walls[6]


cdef Py_ssize_t weigh_fifty_fifties(Player* player, Py_ssize_t watched) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef Py_ssize_t i, word, start, place, down = survey.stride
    cdef Trap[3] traps
    traps[0] = Trap(2, 6, [0, 1, 0, 0], [-down - 1, -1, down - 1, 2 - down, 2, down + 2])
    traps[1] = Trap(
        2, 6, [0, down, 0, 0], [-down - 1, -down, 1 - down, 2 * down - 1, 2 * down, 2 * down + 1]
    )
    traps[2] = Trap(
        4, 4, [0, down + 1, 1, down], [-down - 1, 2 - down, 2 * down - 1, 2 * down + 2, 0, 0]
    )
    cdef uint64_t starts
    for word in range(survey.words):
        for i in range(3 if undecided(survey, word) else 0):
            starts = possible_traps(survey, &traps[i], word)
            while starts:
                start, starts = 64 * word + lowest_bit(starts), starts & starts - 1
                if watched == NO_MOVE or is_part_of(&traps[i], watched - start):
                    place = weigh_trap(player, &traps[i], start, watched != NO_MOVE)
                    if place != NO_MOVE:
                        return place
    return NO_MOVE


cdef inline uint64_t undecided_from(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return bits_from(survey.maybe, place) & ~bits_from(survey.mines, place)


cdef uint64_t possible_traps(
    const Survey* survey, const Trap* trap, Py_ssize_t word
) noexcept nogil:
    """Where its cells are undecided, no wall is open, and at most three walls are undecided."""
    cdef uint64_t wall, starts = ~(<uint64_t>0), one = 0, two = 0, three = 0
    cdef int i
    for i in range(trap.n_cells):
        starts &= undecided_from(survey, 64 * word + trap.cells[i])
    for i in range(trap.n_walls):
        wall = undecided_from(survey, 64 * word + trap.walls[i])
        starts &= ~(three & wall | bits_from(survey.open, 64 * word + trap.walls[i]))
        one, two, three = one | wall, two | one & wall, three | two & wall
    return starts


cdef bint is_part_of(const Trap* trap, Py_ssize_t distance) noexcept nogil:
    cdef int i
    for i in range(trap.n_walls):
        if distance == trap.walls[i] or i < trap.n_cells and distance == trap.cells[i]:
            return True
    return False


cdef void note_trap(Player* player, const Trap* trap, Py_ssize_t start, double loss) noexcept nogil:
    cdef int i
    player.fifty_fifty.size, player.fifty_fifty.chance = trap.n_cells, 2 * loss
    for i in range(trap.n_cells):
        player.fifty_fifty.cells[i] = start + trap.cells[i]


cdef Py_ssize_t weigh_trap(
    Player* player, const Trap* trap, Py_ssize_t start, bint only_note
) noexcept nogil:
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = chances_of(player)
    cdef double* bonuses = bonuses_of(player)
    cdef double loss = 0  # the chance of one of the trap's two arrangements
    cdef double remaining, estimate = 1
    cdef int i
    for i in range(trap.n_cells // 2):
        estimate *= chances[start + trap.cells[i]]
    for i in range(trap.n_walls):
        if has(survey.maybe, start + trap.walls[i]):
            estimate *= chances[start + trap.walls[i]]
    if estimate < WORTH_COUNTING:
        return NO_MOVE
    cdef int code = begin_trial(player)
    if code:
        return code
    for i in range(trap.n_cells):
        decide(&player.trial.survey, start + trap.cells[i], 2 * i < trap.n_cells)
    for i in range(trap.n_walls):
        if has(survey.maybe, start + trap.walls[i]):
            decide(&player.trial.survey, start + trap.walls[i], True)
    code = count_trial(player, log_layouts(&player.position), &loss)
    if code:
        return code
    if only_note:
        if 2 * loss > (player.fifty_fifty.chance if player.fifty_fifty.size else WORTH_NOTING):
            note_trap(player, trap, start, loss)
        return NO_MOVE
    for i in range(trap.n_cells):
        if chances[start + trap.cells[i]] < loss * (1 + 1e-7):
            player.reason = FIFTY_FIFTY
            note_trap(player, trap, start, loss)
            return start + trap.cells[i]
    if loss < WORTH_A_BONUS:
        return NO_MOVE
    code = note_trial_chances(player)
    if code:
        return code
    cdef double* in_trap = trial_chances_of(player)
    for i in range(trap.n_cells):
        in_trap[start + trap.cells[i]] = 1  # a click there settles the trap, as one on a wall does
    cdef double scale = 1 / (1 - loss)
    cdef Py_ssize_t row, place
    for row in range(survey.rows):
        for place in range(row * survey.stride, row * survey.stride + survey.cols):
            # By Bayes' rule, this is what the trap still costs once the cell has proved safe.
            # DBL_MIN spares a known mine a division by zero.
            remaining = loss * (1 - in_trap[place]) / (1 - chances[place] + DBL_MIN)
            bonuses[place] *= (1 - remaining) * scale
    return NO_MOVE
