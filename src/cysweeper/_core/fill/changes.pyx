"""Turning a log of changes into positions."""

cimport numpy as cnp
from libc.stdlib cimport qsort

from cysweeper._core.base.checks cimport new_cell_array
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport bit, count_bits, lowest_bit

cnp.import_array()


cdef object changes_to_array(Changes* changes, Py_ssize_t cols):
    """The logged cells as an (n, 2) `CellArray` in row-major order."""
    cdef Span* spans = changes_spans(changes)
    cdef Py_ssize_t count = put_in_order(spans, changes.size)
    cdef cnp.ndarray positions = new_cell_array(count, 2)
    cdef Py_ssize_t* out = <Py_ssize_t*>cnp.PyArray_DATA(positions)
    gil = release_gil_if(count >= MANY_CELLS)
    write_positions(spans, changes.size, cols, out)
    restore_gil(gil)
    return positions


cdef void write_positions(
    const Span* spans, Py_ssize_t size, Py_ssize_t cols, Py_ssize_t* out
) noexcept nogil:
    cdef Py_ssize_t i, row, col
    cdef uint64_t cells
    cdef int axis = 0 if cols == 1 else 1  # along which a span runs
    for i in range(size):
        row, col = spans[i].start // cols, spans[i].start % cols
        cells = spans[i].cells
        while cells:
            out[0], out[1] = row, col
            out[axis] += lowest_bit(cells)
            out += 2
            cells &= cells - 1


cdef Py_ssize_t put_in_order(Span* spans, Py_ssize_t size) noexcept nogil:
    """Make each span's cells come before those of the next, and count them all."""
    cdef Py_ssize_t i, gap, total = 0
    for i in range(1, size):
        if spans[i].start < spans[i - 1].start:
            qsort(spans, size, sizeof(Span), by_start)
            break
    for i in range(size):
        # Spans of different clicks can interleave: pass the later cells on to the next span.
        gap = spans[i + 1].start - spans[i].start if i + 1 < size else 64
        if gap < 64:
            spans[i + 1].cells |= spans[i].cells >> gap
            spans[i].cells &= bit(gap) - 1
        total += count_bits(spans[i].cells)
    return total
