# `constraints`: a view's frontier as sparse equations. From survey.pyx it takes `read_view`,
# `invalid_view`, `survey_view`, `settle`, `mark_frontier` and `list_positions`.

from cysweeper.results import CellArray, Constraints

cimport cython
cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.block cimport array_in
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport bit, count_bits
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.codes cimport INVALID, NO_MEMORY
from cysweeper._core.solver.buffer cimport Buffer, free_buffer, reserve, spare_or_new


cdef enum:
    OVERRUN = 3  # how many entries `link_sources` may write past the last link

cdef struct Equations:
    Survey survey
    Buffer ranks  # for every eighth place, margins included, how many frontier cells lie before it
    Buffer first_links  # uint8: whether each link is the first of its source
    Py_ssize_t n_cells
    Py_ssize_t n_sources
    Py_ssize_t n_links
    # The arrays of `Constraints`.
    Py_ssize_t* cells
    Py_ssize_t* sources
    Py_ssize_t* counts
    Py_ssize_t* indptr
    Py_ssize_t* indices
    Py_ssize_t* component

cdef uint8_t[256] ONES_IN = list(map(int.bit_count, range(256)))
cdef list spare_workspaces = []


@cython.final
@cython.internal
cdef class Workspace:
    cdef Equations found

    def __dealloc__(self):
        free_buffer(&self.found.survey.memory)
        free_buffer(&self.found.ranks)
        free_buffer(&self.found.first_links)


def constraints(view):
    """Return a view as equations: one for each number on the frontier.

    Parameters
    ----------
    view : 2-D uint8 array
        It may be one that a solver made up. It draws no conclusion, so a flag counts as a mine,
        as do `KNOWN_MINE` and `EXPLODED`.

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
    cdef bint large = cells.rows * cells.cols >= MANY_CELLS
    gil = release_gil_if(large)
    cdef int code = measure_equations(found, cells)
    restore_gil(gil)
    if code == INVALID:
        raise invalid_view(&found.survey)
    if code:
        raise MemoryError("no memory to read the view")
    memory = allocate_arrays(found)
    gil = release_gil_if(large)
    link_sources(found, cells)
    label_components(found)
    restore_gil(gil)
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
    found.component = found.indptr + found.n_sources + 2  # with a spare entry before it
    found.indices = found.component + found.n_cells
    return memory


cdef object record_of(const Equations* found, cnp.ndarray memory):
    record = new_record(Constraints)
    set_field(record, "cells", part_of(memory, found.cells, found.n_cells, 2).view(CellArray))
    set_field(record, "sources", part_of(memory, found.sources, found.n_sources, 2).view(CellArray))
    set_field(record, "counts", part_of(memory, found.counts, found.n_sources, 1))
    set_field(record, "indptr", part_of(memory, found.indptr, found.n_sources + 1, 1))
    set_field(record, "indices", part_of(memory, found.indices, found.n_links, 1))
    set_field(record, "component", part_of(memory, found.component, found.n_cells, 1))
    set_field(record, "interior", size_of(&found.survey, found.survey.hidden) - found.n_cells)
    set_field(record, "known_mines", size_of(&found.survey, found.survey.mines))
    return record


cdef cnp.ndarray part_of(cnp.ndarray memory, Py_ssize_t* start, Py_ssize_t length, int ndim):
    cdef cnp.npy_intp[2] shape = [length, 2]
    return array_in(memory, start, ndim, shape, cnp.NPY_INTP)


cdef int measure_equations(Equations* found, View view) noexcept nogil:
    """Survey the view, and count the cells, the sources and the links between them."""
    cdef Survey* survey = &found.survey
    cdef Py_ssize_t word, i
    cdef uint64_t cells
    cdef int code = survey_view(survey, view)
    if code or not reserve(&found.ranks, survey.words + 2 * survey.margin, 8 * sizeof(Py_ssize_t)):
        return code or NO_MEMORY
    cdef Py_ssize_t* ranks = <Py_ssize_t*>found.ranks.data + 8 * survey.margin
    for word in range(survey.words):
        survey.mines[word] |= flagged(survey, word)
        survey.hidden[word] &= ~survey.mines[word]
    settle(survey, False)
    mark_frontier(survey)
    found.n_sources, found.n_cells, found.n_links = size_of(survey, survey.sources), 0, 0
    for word in range(-survey.margin, survey.words + survey.margin):
        cells = survey.frontier[word]
        for i in range(8):
            ranks[8 * word + i] = found.n_cells
            found.n_cells += ONES_IN[cells >> 8 * i & 255]
        if cells:
            links = tally(survey, survey.sources, word)
            found.n_links += count_bits(cells & links.ones) + 2 * count_bits(cells & links.twos)
            found.n_links += 4 * count_bits(cells & links.fours)
            found.n_links += 8 * count_bits(cells & links.eights)
    return 0 if reserve(&found.first_links, found.n_links + 1, 1) else NO_MEMORY


cdef void link_sources(const Equations* found, View view) noexcept nogil:
    """Write all the arrays but `component`. A cell's index is its rank in the frontier."""
    cdef const Survey* survey = &found.survey
    cdef const Py_ssize_t* ranks = <Py_ssize_t*>found.ranks.data + 8 * survey.margin
    cdef Walk walk = walk_over(survey, survey.sources)
    cdef Py_ssize_t* link = found.indices
    cdef Py_ssize_t down, left, rank, row, col, i = 0
    cdef uint64_t cells
    cdef bint has_mines = size_of(survey, survey.mines) > 0
    list_positions(survey, survey.frontier, found.cells)
    list_positions(survey, survey.sources, found.sources)
    found.indptr[0] = 0
    while advance(&walk):
        # Neighbours in one row have consecutive ranks. Always writing three saves a branch.
        for down in range(-1, 2):
            left = walk.place + down * survey.stride - 1
            cells = bits_from(survey.frontier, left & ~7)
            rank = ranks[left >> 3] + ONES_IN[cells & bit(left & 7) - 1]
            link[0], link[1], link[2] = rank, rank + 1, rank + 2
            link += ONES_IN[cells >> (left & 7) & 7]
        # If another thread has changed the view since the survey, the count is merely wrong.
        row, col = found.sources[2 * i], found.sources[2 * i + 1]
        found.counts[i] = view.first[row * view.down + col * view.across]
        if has_mines:
            found.counts[i] -= count_bits(vicinity(survey, survey.mines, walk.place))
        i += 1
        found.indptr[i] = link - found.indices


cdef void label_components(const Equations* found) noexcept nogil:
    """Union-find. A parent never comes after its child, so a root is its component's first cell.

    Loops over all the links mispredict far fewer branches than a short loop for each source.
    """
    cdef Py_ssize_t* parents = found.component
    cdef const Py_ssize_t* indices = found.indices
    cdef uint8_t* is_first = <uint8_t*>found.first_links.data
    cdef Py_ssize_t i, previous, root = 0, components = 0, n_links = found.n_links
    memset(is_first, False, n_links)
    for i in range(found.n_sources):
        is_first[found.indptr[i]] = True
    for i in range(found.n_cells):
        parents[i] = i
    # Most joins need no search: a cell's parent is the cell before it in some source. A source's
    # first link has none before it, and writes to the spare entry at index -1.
    for i in range(1, n_links):
        parents[indices[i] | -is_first[i]] = indices[i - 1]
    for i in range(found.n_cells):
        parents[i] = parents[parents[i]]
    for i in range(n_links):
        root, previous = parents[parents[indices[i]]], root
        if (root != previous) > is_first[i]:
            root, previous = find_root(parents, root), find_root(parents, previous)
            parents[root] = parents[previous] = parents[indices[i]] = root = min(root, previous)
    # A parent has become a label by the time its child asks.
    for i in range(found.n_cells):
        root = parents[i]
        parents[i] = components if root == i else parents[root]
        components += root == i


cdef inline Py_ssize_t find_root(Py_ssize_t* parents, Py_ssize_t cell) noexcept nogil:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]  # halve the path for the next search
        cell = parents[cell]
    return cell
