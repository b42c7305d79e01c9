# The work on a batch's slots that needs the solver. It only fills a grid for each chosen slot. The
# batch takes those over once all have succeeded, so that a failure changes nothing.

from libc.stdint cimport uint8_t

from cysweeper._core.base.threads cimport Worker
from cysweeper._core.batch.slots cimport Slots, slot
from cysweeper._core.game.safe_cells cimport find_safe_cells
from cysweeper._core.rules.moves cimport Rules


cdef struct Search:  # It has an item for each chosen slot.
    const Slots* slots
    const Py_ssize_t* chosen
    uint8_t* grids  # for each item
    Py_ssize_t* opened  # for each slot


cdef inline int search_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Each grid becomes the view that logic leads to, if that opens anything."""
    cdef const Search* search = <Search*>task
    cdef Rules rules = search.slots.rules
    cdef Py_ssize_t item, i
    for item in range(start, stop):
        worker.item, i = item, search.chosen[item]
        rules.setup.mines = search.slots.totals[i]
        search.opened[i] = find_safe_cells(
            slot(search.slots, i, &rules), search.grids + item * rules.setup.cells, worker
        )
        if search.opened[i] < 0:
            return <int>search.opened[i]
    return 0
