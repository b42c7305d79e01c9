# A cap on work. It counts steps and bytes, never time, so it ends alike on every machine.
#
# Each PRICE_OF constant is what one piece of work takes from the budget. They are set so that
# a unit takes at most one byte and a few nanoseconds.

from libc.stdint cimport int64_t

from cysweeper._core.base.threads cimport Worker, should_stop
from cysweeper._core.codes cimport INTERRUPTED, OVER_BUDGET


cdef enum:
    DEFAULT_BUDGET = 1_000_000_000
    WORK_BETWEEN_LOOKS = 1 << 18  # a *look* checks for Ctrl-C

cdef struct Budget:
    int64_t allowance  # for one position
    int64_t spent
    int64_t limit
    int64_t next_look  # never past the limit, so that one comparison guards both
    Worker* worker  # what a look asks; may be NULL


cdef inline Budget new_budget(int64_t limit, Worker* worker) noexcept nogil:
    limit = min(limit, 1LL << 61)  # beyond any machine, and with room to add to it
    return Budget(limit, 0, limit, min(limit, WORK_BETWEEN_LOOKS), worker)


cdef inline void renew(Budget* budget) noexcept nogil:
    """For the next position. The work so far still counts towards the next look for Ctrl-C."""
    budget.limit = budget.spent + budget.allowance


cdef inline int spend(Budget* budget, int64_t work) noexcept nogil:
    """Pay before the work is done. Returns 0, OVER_BUDGET or INTERRUPTED."""
    budget.spent += work
    if budget.spent <= budget.next_look:
        return 0
    if budget.spent > budget.limit:
        return OVER_BUDGET
    budget.next_look = min(budget.limit, budget.spent + WORK_BETWEEN_LOOKS)
    return INTERRUPTED if should_stop(budget.worker) else 0


cdef inline int spend_freely(Budget* budget, int64_t work) noexcept nogil:
    """For linear work, which never exhausts the budget. Returns 0 or INTERRUPTED."""
    budget.limit += work
    return spend(budget, work)
