# A *sealed region* is a component whose number of mines is fixed, and whose cells touch no other
# undecided cell. Nothing outside it can ever tell anything about it, so it is a small game of its
# own, and costs the same whenever it is played. The player searches it and plays it at once, which
# also leaves fewer layouts for the search of the endgame.
#
# It uses search_endgame from endgame.pxi, and begin_trial from trials.pxi.

from libc.math cimport NAN
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from cysweeper._core.solver.counter cimport Component, anchor_of, count, group_at
from cysweeper._core.solver.survey cimport Survey, near, put, take_place, undecided


cdef Py_ssize_t search_sealed_regions(Player* player, Budget* budget) noexcept nogil:
    cdef const Counter* position = &player.position
    cdef Counter* region = &player.trials[0]
    cdef Py_ssize_t i, mines, place = NO_MOVE
    for i in range(position.n_components):
        component = <Component*>position.components.data + i
        if place == NO_MOVE and component.part < 0:
            place = begin_trial(region, position) or NO_MOVE
            mines = keep_only(&region.survey, position, component) if place == NO_MOVE else 0
            if mines:
                place = count(region, mines) or search_endgame(player, region, budget)
    player.win_chance = NAN  # the search found that of the region alone
    return place


cdef Py_ssize_t keep_only(
    Survey* survey, const Counter* position, const Component* component
) noexcept nogil:
    """Take all other undecided cells out of a copy of the survey, and the numbers beside them.

    Returns the total of the mines that are left in it, or 0 if the component is not sealed.
    """
    cdef uint64_t* region = survey.frontier
    cdef double mines = position.known_mines
    cdef Py_ssize_t step, word
    cdef uint32_t cells
    cdef uint64_t reach
    memset(region, 0, survey.words * sizeof(uint64_t))
    for step in range(component.first_step, component.stop_step):
        group = group_at(position, step)
        cells = group.cells if group else 0
        while cells:
            put(region, take_place(survey, anchor_of(position, group), &cells), True)
            mines += group.chance
    for word in range(survey.words):
        reach = near(survey, region, word)
        if reach & undecided(survey, word) & ~region[word]:
            return 0
        survey.maybe[word], survey.hidden[word] = survey.mines[word] | region[word], region[word]
        survey.open[word] &= reach
        survey.sources[word] &= reach
    return <Py_ssize_t>(mines + 0.5)
