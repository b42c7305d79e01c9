# `constraints`: a survey's frontier as arrays. Part of survey.pyx.

from cysweeper.results import Constraints

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.block cimport array_in
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport EACH_BYTE, count_bits, expand8, lowest_bit, store8
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.codes cimport INVALID, NO_MEMORY
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve, spare_or_new


cdef enum:
    OVERRUN = 3  # what `link_sources` may write past the last link

cdef struct Equations:
    Survey survey
    # A place's rank is how many cells of the frontier lie before it. Margins have ranks too.
    Py_ssize_t* ranks  # of each word's first place
    uint8_t* low_ranks  # the lowest byte of each place's
    Buffer memory
    Py_ssize_t n_cells
    Py_ssize_t n_sources
    Py_ssize_t n_links
    Py_ssize_t interior
    Py_ssize_t known_mines
    # The arrays of `Constraints`.
    Py_ssize_t* cells
    Py_ssize_t* sources
    Py_ssize_t* counts
    Py_ssize_t* indptr
    Py_ssize_t* indices
    Py_ssize_t* component

cdef list spare_workspaces = []


@cython.final
@cython.internal
cdef class Workspace:
    cdef Equations found

    def __dealloc__(self):
        free_buffer(&self.found.survey.memory)
        free_buffer(&self.found.memory)


def constraints(view):
    """Return a view as equations: one for each number on the frontier.

    Parameters
    ----------
    view : 2-D uint8 array
        It may be one that a solver made up. Flags and exploded cells count as known mines.

    Returns
    -------
    Constraints

    Raises
    ------
    ValueError
        The view holds a `MINE` or an unknown code.

    Examples
    --------
    >>> found = constraints(encode(["1EE", "EEE"]))
    >>> found.cells.tolist(), found.counts.tolist(), found.interior
    ([[0, 1], [1, 0], [1, 1]], [1], 2)
    """
    cdef Workspace work = spare_or_new(spare_workspaces, Workspace)
    cdef Equations* found = &work.found
    cdef View cells
    view = read_view(view, &cells)
    cdef int code = measure_equations(found, cells)
    if code == INVALID:
        raise invalid_view(&found.survey)
    if code:
        raise MemoryError("no memory to read the view")
    memory = allocate_arrays(found)
    write_equations(found, cells)
    record = record_of(found, memory)  # last, since making it can run a finaliser
    if found.survey.words < FEW_WORDS:
        spare_workspaces.append(work)
    return record


cdef cnp.ndarray allocate_arrays(Equations* found):
    """The arrays share one allocation, since six would take longer than filling them."""
    cdef cnp.npy_intp size = 3 * found.n_cells + 4 * found.n_sources + 2 + found.n_links + OVERRUN
    cdef cnp.ndarray memory = cnp.PyArray_SimpleNew(1, &size, cnp.NPY_INTP)
    found.cells = <Py_ssize_t*>cnp.PyArray_DATA(memory)
    found.sources = found.cells + 2 * found.n_cells
    found.counts = found.sources + 2 * found.n_sources
    found.indptr = found.counts + found.n_sources
    found.component = found.indptr + found.n_sources + 2  # after a spare entry
    found.indices = found.component + found.n_cells
    return memory


cdef object record_of(const Equations* found, cnp.ndarray memory):
    record = new_record(Constraints)
    set_field(record, "cells", part_of(memory, found.cells, found.n_cells, 2))
    set_field(record, "sources", part_of(memory, found.sources, found.n_sources, 2))
    set_field(record, "counts", part_of(memory, found.counts, found.n_sources, 1))
    set_field(record, "indptr", part_of(memory, found.indptr, found.n_sources + 1, 1))
    set_field(record, "indices", part_of(memory, found.indices, found.n_links, 1))
    set_field(record, "component", part_of(memory, found.component, found.n_cells, 1))
    set_field(record, "interior", found.interior)
    set_field(record, "known_mines", found.known_mines)
    return record


cdef cnp.ndarray part_of(cnp.ndarray memory, Py_ssize_t* start, Py_ssize_t length, int ndim):
    cdef cnp.npy_intp[2] shape = [length, 2]
    return array_in(memory, start, ndim, shape, cnp.NPY_INTP)


cdef int measure_equations(Equations* found, View view) noexcept nogil:
    """The caller holds the GIL."""
    cdef Survey* survey = &found.survey
    gil = release_gil_if(view.rows * view.cols >= MANY_CELLS)
    cdef int code = survey_view(survey, view)
    cdef Py_ssize_t words = survey.words + 2 * survey.margin
    if not code and not reserve(&found.memory, words, sizeof(Py_ssize_t) + 64):
        code = NO_MEMORY
    if not code:
        found.ranks = <Py_ssize_t*>found.memory.data + survey.margin
        found.low_ranks = <uint8_t*>(<Py_ssize_t*>found.memory.data + words) + 64 * survey.margin
        settle(survey, False)
        mark_frontier(survey)
        count_links(found)
    restore_gil(gil)
    return code


cdef void count_links(Equations* found) noexcept nogil:
    cdef const Survey* survey = &found.survey
    cdef Py_ssize_t word
    cdef uint64_t cells
    found.n_cells = found.n_links = 0
    for word in range(-survey.margin, survey.words + survey.margin):
        cells, found.ranks[word] = survey.frontier[word], found.n_cells
        write_low_ranks(found.low_ranks + 64 * word, cells, <uint8_t>found.n_cells)
        if cells:
            found.n_cells += count_bits(cells)
            links = tally(survey, survey.sources, word)
            found.n_links += count_bits(cells & links.ones) + 2 * count_bits(cells & links.twos)
            found.n_links += 4 * count_bits(cells & links.fours)
            found.n_links += 8 * count_bits(cells & links.eights)
    found.n_sources = size_of(survey, survey.sources)
    found.known_mines = size_of(survey, survey.mines)
    found.interior = size_of(survey, survey.hidden) - found.n_cells


cdef inline void write_low_ranks(uint8_t* out, uint64_t cells, uint8_t first) noexcept nogil:
    """A prefix sum: multiplying by 1 in each byte adds to each byte all those below it."""
    cdef uint64_t sums = 0, ones
    cdef int i
    if not cells:
        memset(out, first, 64)
        return
    for i in range(8):
        ones = expand8(cells >> 8 * i)
        sums = (ones + (sums >> 56)) * EACH_BYTE
        store8(out + 8 * i, sums - ones)
    for i in range(64):
        out[i] += first


cdef void write_equations(const Equations* found, View view) noexcept nogil:
    """The caller holds the GIL."""
    cdef const Survey* survey = &found.survey
    gil = release_gil_if(64 * survey.words >= MANY_CELLS)
    link_sources(found)
    label_components(found, <uint8_t*>found.sources)  # 16 bytes a source, and not yet written
    list_positions(survey, survey.frontier, found.cells)
    list_positions(survey, survey.sources, found.sources)
    write_counts(found, view)
    restore_gil(gil)


cdef void write_counts(const Equations* found, View view) noexcept nogil:
    """The numbers are quicker to get from the view than from the survey. If the view has changed
    meanwhile, they are only wrong.
    """
    cdef const Survey* survey = &found.survey
    cdef const Py_ssize_t* sources = found.sources
    cdef Py_ssize_t* counts = found.counts
    cdef Py_ssize_t i, place, n = found.n_sources
    for i in range(n):
        counts[i] = view.first[sources[2 * i] * view.down + sources[2 * i + 1] * view.across]
    for i in range(n if found.known_mines else 0):
        place = sources[2 * i] * survey.stride + sources[2 * i + 1]
        counts[i] -= count_bits(vicinity(survey, survey.mines, place))


cdef void link_sources(const Equations* found) noexcept nogil:
    """Neighbours in a row have consecutive ranks. Writing three of them, however many there are,
    saves the branches.
    """
    cdef Py_ssize_t* indptr = found.indptr
    cdef Py_ssize_t* indices = found.indices
    cdef const uint8_t* low_ranks
    cdef Py_ssize_t[3] first_ranks
    cdef Py_ssize_t* link = indices
    cdef Py_ssize_t word, line, rank, stride = found.survey.stride
    cdef uint64_t sources
    indptr[0] = 0
    for word in range(found.survey.words):
        sources = found.survey.sources[word]
        for line in range(3):
            first_ranks[line] = found.ranks[(64 * word + (line - 1) * stride - 1) >> 6]
        while sources:
            low_ranks = found.low_ranks + 64 * word + lowest_bit(sources) - stride - 1
            for line in range(3):
                rank = first_ranks[line] + <uint8_t>(low_ranks[line * stride] - first_ranks[line])
                link[0], link[1], link[2] = rank, rank + 1, rank + 2
                link += <uint8_t>(low_ranks[line * stride + 3] - rank)
            indptr, sources = indptr + 1, sources & (sources - 1)
            indptr[0] = link - indices


cdef void label_components(const Equations* found, uint8_t* begins) noexcept nogil:
    """Union-find. A parent never comes after its child, so a root is its component's first cell.

    `begins` is scratch, to mark each source's first link: one loop over all the links is quicker
    than a short one for each source.
    """
    cdef Py_ssize_t* parents = found.component
    cdef const Py_ssize_t* indices = found.indices
    cdef Py_ssize_t i, b, a = 0, cells = found.n_cells, links = found.n_links, components = 0
    memset(begins, False, links)
    for i in range(found.n_sources):
        begins[found.indptr[i]] = True
    for i in range(cells):
        parents[i] = i
    # A first guess with no branch or search: each cell follows the one before it in some source.
    # First links write to the spare entry before the parents.
    for i in range(1, links):
        parents[indices[i] | -begins[i]] = indices[i - 1]
    for i in range(cells):
        parents[i] = parents[parents[i]]
    for i in range(links):
        a, b = parents[parents[indices[i]]], a
        if (a != b) > begins[i]:
            a, b = find_root(parents, a), find_root(parents, b)
            parents[a] = parents[b] = parents[indices[i]] = a = min(a, b)
    # A parent has become a label by the time its child asks.
    for i in range(cells):
        a = parents[i]
        parents[i] = components if a == i else parents[a]
        components += a == i


cdef inline Py_ssize_t find_root(Py_ssize_t* parents, Py_ssize_t cell) noexcept nogil:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]  # halve the path for the next search
        cell = parents[cell]
    return cell
