# A log of the cells that clicks changed. Each entry is a *span*, a bit mask of up to 64 cells in a
# row. On a board of one column, a span runs down that column.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.memory cimport reallocate, release


cdef enum:
    LOCAL_SPANS = 32  # a click on a standard board needs no heap

cdef struct Span:
    Py_ssize_t start  # row * cols + col of the cell that bit 0 stands for
    uint64_t cells

cdef struct Changes:
    Py_ssize_t size
    Py_ssize_t capacity
    Span* heap  # NULL while `local` suffices
    Span local[LOCAL_SPANS]


cdef object changes_to_array(Changes* changes, Py_ssize_t cols)
cdef Py_ssize_t put_in_order(Span* spans, Py_ssize_t size) noexcept nogil


cdef inline void changes_init(Changes* changes) noexcept nogil:
    changes.size = 0
    changes.capacity = LOCAL_SPANS
    changes.heap = NULL


cdef inline void changes_free(Changes* changes) noexcept nogil:
    if changes.heap:
        release(changes.heap)
    changes_init(changes)


cdef inline Span* changes_spans(Changes* changes) noexcept nogil:
    return changes.heap if changes.heap else &changes.local[0]


cdef inline bint changes_reserve(Changes* changes, Py_ssize_t more) noexcept nogil:
    """Make room for `more` spans, so that adding them cannot fail. A NULL log keeps nothing."""
    if not changes or changes.size + more <= changes.capacity:
        return True
    cdef Py_ssize_t capacity = 2 * changes.size + more
    cdef Span* heap = <Span*>reallocate(changes.heap, capacity, sizeof(Span))
    if not heap:
        return False
    if not changes.heap:
        memcpy(heap, changes.local, changes.size * sizeof(Span))
    changes.heap = heap
    changes.capacity = capacity
    return True


cdef inline void changes_add(Changes* changes, Py_ssize_t start, uint64_t cells) noexcept nogil:
    if changes:
        changes_spans(changes)[changes.size] = Span(start, cells)
        changes.size += 1


cdef inline void changes_add_rows(
    Changes* changes, Py_ssize_t start, Py_ssize_t cols, const uint64_t* rows, Py_ssize_t count
) noexcept nogil:
    """Add spans that lie one below the other."""
    cdef Span* spans = changes_spans(changes) + changes.size
    cdef Py_ssize_t i
    for i in range(count):
        spans[i] = Span(start + i * cols, rows[i])
    changes.size += count


cdef inline void changes_move(Changes* target, Changes* source) noexcept nogil:
    """Replace `target`. `source` must not be used or freed afterwards."""
    changes_free(target)
    target[0] = source[0]


cdef inline bint changes_copy(Changes* empty, Changes* source) noexcept nogil:
    if not changes_reserve(empty, source.size):
        return False
    memcpy(changes_spans(empty), changes_spans(source), source.size * sizeof(Span))
    empty.size = source.size
    return True


cdef inline int by_start(const void* first, const void* second) noexcept nogil:
    cdef Py_ssize_t a = (<const Span*>first).start, b = (<const Span*>second).start
    return (a > b) - (a < b)
