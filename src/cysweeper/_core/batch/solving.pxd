# The work on a batch's slots that needs the solver. It only fills a grid for each chosen slot. The
# batch takes those over once all have succeeded, so that a failure changes nothing.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from cysweeper._core.base.threads cimport Worker, scratch_of
from cysweeper._core.batch.slots cimport Slots, slot_with_total
from cysweeper._core.codes cimport NO_MEMORY
from cysweeper._core.game.safe_cells cimport Finder, open_in_survey
from cysweeper._core.rules.moves cimport Rules
from cysweeper._core.rules.seeds cimport slot_seed
from cysweeper._core.solver.budget cimport DEFAULT_BUDGET
from cysweeper._core.solver.grid.survey cimport View, write_open_cells
from cysweeper._core.solver.grid.view_counter cimport count_view, draw_layouts


cdef struct Search:  # It has an item for each chosen slot, whose game is under way.
    const Slots* slots
    const Py_ssize_t* chosen
    uint8_t* grids  # for each item
    Py_ssize_t* opened  # for each slot, in `reveal_safe`
    uint64_t seed  # in `redraw`


cdef inline int open_safe_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Each grid becomes the view that logic leads to."""
    cdef const Search* search = <Search*>task
    cdef Finder* finder = <Finder*>scratch_of(worker, sizeof(Finder))
    cdef Rules rules = search.slots.rules
    cdef Py_ssize_t item, i
    for item in range(start, stop):
        worker.item, i = item, search.chosen[item]
        state, view = slot_with_total(search.slots, i, &rules), grid_of_item(search, item)
        memcpy(view, state.view, rules.setup.cells)
        code = open_in_survey(finder, state, worker) if finder else <int>NO_MEMORY
        if code:
            return code
        search.opened[i] = write_open_cells(&finder.counter.survey, view)
    return 0


cdef inline int redraw_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Each grid becomes a layout. A search redraws copies of one game, which need one count."""
    cdef const Search* search = <Search*>task
    cdef Finder* finder = <Finder*>scratch_of(worker, sizeof(Finder))
    cdef Rules rules = search.slots.rules
    cdef View view = View(NULL, rules.setup.rows, rules.setup.cols, rules.setup.cols, 1)
    cdef Py_ssize_t item, i, total = -1
    cdef int code = 0 if finder else NO_MEMORY
    for item in range(start, stop):
        worker.item, i = item, search.chosen[item]
        state = slot_with_total(search.slots, i, &rules)
        if total != rules.setup.mines or memcmp(view.first, state.view, rules.setup.cells):
            view.first, total = state.view, rules.setup.mines
            code = code or count_view(&finder.counter, view, total, DEFAULT_BUDGET, worker)
        seed = slot_seed(search.seed, i)
        code = code or draw_layouts(&finder.counter, seed, 1, grid_of_item(search, item))
        if code:
            break
    return code


cdef inline uint8_t* grid_of_item(const Search* search, Py_ssize_t item) noexcept nogil:
    return search.grids + item * search.slots.rules.setup.cells
