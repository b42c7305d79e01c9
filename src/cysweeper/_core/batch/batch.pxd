cimport cython
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy

from cysweeper._core.base.block cimport Block, new_block, read_only_array
from cysweeper._core.base.threads cimport Failure, Job, Work, Worker, lone_worker, run_in_parallel
from cysweeper._core.batch.slots cimport (
    FROM_LAYOUT, REDRAWN, Lay, Reset, Slots, Step, Take, has_own_rule, lay_slots, reset_slots,
    restore_slot, slot, slot_with_total, step_slots, take_slots, use_rules_of_slot
)
from cysweeper._core.batch.solving cimport Search, grid_of_item, open_safe_slots, redraw_slots
from cysweeper._core.rules.setup cimport (
    NO_GUESS, Setup, check_any_click_fits, first_click_name, read_seed, read_setup
)


@cython.final
cdef class Batch:
    # Memory never moves once a batch is handed out, so threads that share one can give it a wrong
    # state but cannot corrupt memory. Other modules may read `slots`, but must not write to it.
    cdef Slots slots
    cdef Py_ssize_t n, threads
    cdef Block view_memory, layout_memory, progress_memory, status_memory
    cdef Block total_memory, own_total_memory, origin_memory

    # `step` and `reset(mask)` for compiled callers, who hold the GIL and have checked the input.
    # `moves` has n actions from -1 to cells - 1. Each is replaced by how many cells it changed.
    cdef int step_checked(self, Py_ssize_t* moves) except -1
    cdef int reset_checked(self, const uint8_t* mask) except -1

    cdef object chosen(self, object mask)
    cdef int allocate(self, Py_ssize_t n) except -1
    cdef Batch copy_slots(self, const Py_ssize_t* indices, Py_ssize_t n)
    cdef int lay_ahead(self, const Py_ssize_t* moves) except -1
    cdef tuple solve(self, Work work, Search* search, object mask, str call)
    cdef int run(self, Work work, void* task) except -1
    cdef int raise_failure(self, int code, Py_ssize_t i) except -1
    cdef object all_seeds(self)


cdef tuple stored_form(Batch batch)  # from stored.pxi
