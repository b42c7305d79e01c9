# Taking the luck out of a guess, which statisticians call implicit capture or survival biasing.
#
# The guess always survives, and the game's weight is multiplied by its chance of doing so. If there
# is a mine under it, the layout is replaced by a uniform sample of those that fit the view and have
# that cell safe. So the weight at the end is an unbiased estimate of a win.
#
# Two strategies are best compared on layouts that stay alike, so little is replaced. Given how many
# mines each component and the interior hold, their arrangements are uniform and independent. An old
# arrangement is therefore as good as the new one, wherever the number of mines is the same.
#
# A large board would be played to its end, however little the game still weighs. So each game has a
# cutoff, uniform from 0 to LIGHT, below which it counts as lost. A game of a weight under LIGHT
# lasts with a chance of weight / LIGHT, and then counts as LIGHT, which keeps the mean. This is
# known as Russian roulette. Both strategies have the same cutoff, so their luck stays alike.

from libc.math cimport ldexp

from cysweeper._core.base.random cimport draw_below, splitmix


cdef double LIGHT = 0.05


cdef double draw_cutoff(uint64_t seed) noexcept nogil:
    return LIGHT * ldexp(splitmix(~seed, 0) >> 11, -53)


cdef double estimate_of_win(const Play* play) noexcept nogil:
    return max(play.weight, LIGHT) if play.weight else 0


cdef int take_luck_out(Table* table, Play* play, Py_ssize_t place) noexcept nogil:
    cdef const ViewCounter* position = &table.player.position
    cdef int code = note_chances(position, &table.player.chances)
    if code:
        return code
    play.weight *= 1 - chances_of(&table.player)[place]
    if play.weight <= play.cutoff:
        play.over, play.weight = True, 0
    if play.over or not has(table.referee.mines, place):
        return 0

    cdef ViewCounter* survived = &table.player.trial
    cdef uint8_t* sample = cells_of(table)
    cdef uint64_t seed = splitmix(~play.seed, place + 1)  # the same for all who guess there
    survived.budget = new_budget(position.budget.allowance, position.budget.worker)
    code = copy_survey(&survived.survey, &position.survey)
    if not code:
        decide(&survived.survey, place, False)
        code = count(survived, table.referee.total) or draw_layouts(survived, seed, 1, sample)
    if code:
        return code
    if not reserve(&survived.scratch, position.n_undecided, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t* places = indices_in(survived.scratch)
    for i in range(position.core.n_components):
        n = list_component(position, i, places)
        follow_component(&position.survey, place, sample, table.referee.mines, places, n)
    follow_interior(&position.survey, place, sample, table.referee.mines, seed)
    put(table.referee.mines, place, False)
    return 0


cdef void follow_component(
    const Survey* survey, Py_ssize_t guess, const uint8_t* sample, uint64_t* mines,
    const Py_ssize_t* places, Py_ssize_t n,
) noexcept nogil:
    """Give a component the sample's mines, if it has the guess or another number of them."""
    cdef Py_ssize_t i, surplus = 0
    cdef bint has_guess = False
    for i in range(n):
        surplus += sample[index_of(survey, places[i])] - has(mines, places[i])
        has_guess |= places[i] == guess
    if has_guess or surplus:
        for i in range(n):
            put(mines, places[i], sample[index_of(survey, places[i])])


cdef void follow_interior(
    const Survey* survey, Py_ssize_t guess, const uint8_t* sample, uint64_t* mines, uint64_t seed
) noexcept nogil:
    """Add or take away mines at random until the interior has as many as in the sample."""
    cdef Py_ssize_t cells = 0, old = 0, new = 0
    cdef Walk walk = walk_over(survey, survey.maybe)
    while advance(&walk):
        if walk.place != guess and is_interior(survey, walk.place):
            cells, old = cells + 1, old + has(mines, walk.place)
            new += sample[index_of(survey, walk.place)]
    # Selection sampling (Knuth's Algorithm S) picks the cells to change.
    cdef bint adding = new > old
    cdef uint64_t drawn = 0
    cdef Py_ssize_t wanted = new - old if adding else old - new
    cdef Py_ssize_t left = cells - old if adding else old
    walk = walk_over(survey, survey.maybe)
    while wanted and advance(&walk):
        if walk.place != guess and is_interior(survey, walk.place):
            if has(mines, walk.place) != adding:
                if draw_below(left, seed, &drawn) < wanted:
                    put(mines, walk.place, adding)
                    wanted -= 1
                left -= 1


cdef inline bint is_interior(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return not has(survey.mines, place) and not has(survey.frontier, place)
