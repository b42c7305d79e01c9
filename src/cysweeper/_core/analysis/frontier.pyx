"""The constraints that a view puts on its hidden cells."""

from cysweeper.results import Constraints

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t

from cysweeper._core.analysis.padded cimport Frame, box_sums, copy_in, frame_of, new_planes, total
from cysweeper._core.analysis.union_find cimport join
from cysweeper._core.base.block cimport Block, new_block
from cysweeper._core.base.checks cimport as_grid, unknown_cell
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport lowest_bit, match_bytes
from cysweeper._core.base.records cimport new_record
from cysweeper._core.codes cimport EXPLODED, HIDDEN, MINE

cnp.import_array()

cdef enum:
    KNOWN_MINE = 16  # a hidden cell weighs 1, so that one byte sums both kinds apart

cdef struct Survey:
    # Planes. `shown` is a private copy: the caller's view may change while this runs.
    uint8_t* shown
    uint8_t* weights_near
    uint8_t* is_cell
    uint8_t* is_source
    Py_ssize_t cells
    Py_ssize_t sources
    Py_ssize_t links
    Py_ssize_t hidden
    Py_ssize_t known_mines
    bint valid


def constraints(view):
    """Return the `Constraints` of a view: one equation for each number on the frontier.

    The view may be one that a solver made up. Flags and exploded cells count as known mines.

    >>> found = constraints(encode(["1EE", "EEE"]))
    >>> found.cells.tolist(), found.counts.tolist(), found.interior
    ([[0, 1], [1, 0], [1, 1]], [1], 2)
    """
    cdef cnp.ndarray codes = cnp.PyArray_GETCONTIGUOUS(as_grid(view, "view", cnp.NPY_UINT8))
    cdef Frame frame = frame_of(codes)
    cdef Block planes = new_planes(frame, 6)
    cdef bint large = frame.size >= MANY_CELLS
    gil = release_gil_if(large)
    cdef Survey found = survey(frame, <uint8_t*>cnp.PyArray_DATA(codes), planes.data)
    restore_gil(gil)
    if not found.valid:
        raise first_fault(frame, found.shown)

    cdef Block rank_memory = new_block(frame.size, sizeof(Py_ssize_t))
    cdef Py_ssize_t* ranks = <Py_ssize_t*>rank_memory.data
    cdef cnp.ndarray cells = new_indices(found.cells, 2), sources = new_indices(found.sources, 2)
    cdef cnp.ndarray counts = new_indices(found.sources, 1), indices = new_indices(found.links, 1)
    cdef cnp.ndarray indptr = new_indices(found.sources + 1, 1)
    cdef cnp.ndarray component = new_indices(found.cells, 1)
    gil = release_gil_if(large)
    list_positions(frame, found.is_cell, data(cells))
    list_positions(frame, found.is_source, data(sources))
    rank_cells(frame, found.is_cell, ranks)
    link_sources(frame, &found, ranks, data(sources), data(counts), data(indptr), data(indices))
    label_components(&found, data(indptr), data(indices), data(component))
    restore_gil(gil)
    fields = dict(
        cells=cells,
        sources=sources,
        counts=counts,
        indptr=indptr,
        indices=indices,
        component=component,
        interior=found.hidden - found.cells,
        known_mines=found.known_mines,
    )
    return new_record(Constraints, fields)


cdef cnp.ndarray new_indices(Py_ssize_t length, int ndim):
    cdef cnp.npy_intp[2] shape = [length, 2]
    return cnp.PyArray_EMPTY(ndim, shape, cnp.NPY_INTP, False)


cdef inline Py_ssize_t* data(cnp.ndarray indices) noexcept nogil:
    return <Py_ssize_t*>cnp.PyArray_DATA(indices)


cdef inline bint is_faulty(uint8_t code) noexcept nogil:
    return (code == MINE) | (code > EXPLODED)


cdef object first_fault(Frame frame, const uint8_t* shown):
    cdef Py_ssize_t i = frame.start
    while not is_faulty(shown[i]):
        i += 1
    row, col = divmod(i - frame.start, frame.stride)
    if shown[i] == MINE:
        return ValueError(f"view has a MINE at row {row}, col {col}: pass a view, not a board")
    return unknown_cell("view", row, col, shown[i])


cdef Survey survey(Frame frame, const uint8_t* view, uint8_t* planes) noexcept nogil:
    """Mark the frontier's cells and sources, and count what the arrays must hold."""
    cdef uint8_t* shown = planes
    cdef uint8_t* is_open = planes + frame.size
    cdef uint8_t* weights = planes + 2 * frame.size
    cdef uint8_t* weights_near = planes + 3 * frame.size
    cdef uint8_t* is_cell = planes + 4 * frame.size
    cdef uint8_t* counted = planes + 5 * frame.size
    cdef uint8_t* is_source = is_open
    cdef uint8_t faults = 0
    cdef Py_ssize_t i
    cdef Survey found = Survey(shown, weights_near, is_cell, is_source, 0, 0, 0, 0, 0, False)

    copy_in(frame, view, shown, is_open)
    for i in range(frame.start, frame.stop):
        faults |= is_faulty(shown[i])
        is_open[i] &= shown[i] < MINE
        weights[i] = (shown[i] == HIDDEN) + KNOWN_MINE * (shown[i] > HIDDEN)
    box_sums(frame, weights, weights_near)
    box_sums(frame, is_open, is_cell)
    for i in range(frame.start, frame.stop):
        is_cell[i] = (is_cell[i] != 0) & (shown[i] == HIDDEN)
    for i in range(frame.start, frame.stop):
        # A number is settled if its neighbours are just that many known mines, and open cells.
        is_source[i] = is_open[i] & (weights_near[i] != <uint8_t>(KNOWN_MINE * shown[i]))
    for i in range(frame.start, frame.stop):
        counted[i] = is_source[i] * (weights_near[i] % KNOWN_MINE)

    found.cells, found.sources = total(frame, is_cell), total(frame, is_source)
    found.links, found.valid = total(frame, counted), not faults
    for i in range(frame.start, frame.stop):
        found.hidden += shown[i] == HIDDEN
        found.known_mines += shown[i] > HIDDEN
    return found


cdef void list_positions(Frame frame, const uint8_t* plane, Py_ssize_t* out) noexcept nogil:
    cdef Py_ssize_t row, col
    cdef uint64_t word
    for row in range(frame.rows):
        for col in range(0, frame.cols, 64):
            word = match_bytes(
                plane + frame.start + row * frame.stride + col, <int>min(64, frame.cols - col), 1
            )
            while word:
                out[0], out[1] = row, col + lowest_bit(word)
                out += 2
                word &= word - 1


cdef void rank_cells(Frame frame, const uint8_t* is_cell, Py_ssize_t* ranks) noexcept nogil:
    """How many of the frontier's cells come before each place."""
    cdef Py_ssize_t i, rank = 0
    for i in range(frame.size):
        ranks[i] = rank
        rank += is_cell[i]


cdef void link_sources(
    Frame frame,
    const Survey* found,
    const Py_ssize_t* ranks,
    const Py_ssize_t* sources,
    Py_ssize_t* counts,
    Py_ssize_t* indptr,
    Py_ssize_t* indices,
) noexcept nogil:
    cdef Py_ssize_t source, place, line, cell, links = 0
    indptr[0] = 0
    for source in range(found.sources):
        place = frame.start + sources[2 * source] * frame.stride + sources[2 * source + 1]
        counts[source] = found.shown[place] - found.weights_near[place] // KNOWN_MINE
        for line in range(3):
            # Three neighbours in a row have consecutive ranks.
            for cell in range(
                ranks[place + (line - 1) * frame.stride - 1],
                ranks[place + (line - 1) * frame.stride + 2],
            ):
                indices[links] = cell
                links += 1
        indptr[source + 1] = links


cdef void label_components(
    const Survey* found, const Py_ssize_t* indptr, const Py_ssize_t* indices, Py_ssize_t* labels
) noexcept nogil:
    cdef Py_ssize_t* parents = labels
    cdef Py_ssize_t cell, source, link, components = 0
    for cell in range(found.cells):
        parents[cell] = cell
    for source in range(found.sources):
        for link in range(indptr[source] + 1, indptr[source + 1]):
            join(parents, indices[link - 1], indices[link])
    # A parent comes before its child, so it has its label by the time the child asks.
    for cell in range(found.cells):
        if parents[cell] == cell:
            labels[cell] = components
            components += 1
        else:
            labels[cell] = labels[parents[cell]]
