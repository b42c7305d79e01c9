# `constraints`: a survey's frontier as arrays. Part of survey.pyx.

from cysweeper.results import Constraints

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from cysweeper._core.analysis.buffer cimport Buffer, free_buffer, reserve
from cysweeper._core.base.checks cimport as_grid
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.primitives cimport EACH_BYTE, count_bits, expand8, store8
from cysweeper._core.base.records cimport new_record
from cysweeper._core.codes cimport INVALID, NO_MEMORY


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
    view = as_grid(view, "view", cnp.NPY_UINT8)
    cdef Equations found
    cdef int code
    memset(&found, 0, sizeof(found))
    try:
        code = measure_equations(&found, as_view(view))
        if code == INVALID:
            raise invalid_view(
                found.survey.faulty_code, position_of(&found.survey, found.survey.fault)
            )
        if code:
            raise MemoryError("no memory to read the view")
        fields = dict(
            cells=new_indices(found.n_cells, 2, &found.cells),
            sources=new_indices(found.n_sources, 2, &found.sources),
            counts=new_indices(found.n_sources, 1, &found.counts),
            indptr=new_indices(found.n_sources + 1, 1, &found.indptr),
            indices=new_indices(found.n_links, 1, &found.indices),
            component=new_indices(found.n_cells, 1, &found.component),
            interior=found.interior,
            known_mines=found.known_mines,
        )
        write_equations(&found)
    finally:
        free_buffer(&found.survey.memory)
        free_buffer(&found.memory)
    return new_record(Constraints, fields)


cdef cnp.ndarray new_indices(Py_ssize_t length, int ndim, Py_ssize_t** data):
    cdef cnp.npy_intp[2] shape = [length, 2]
    cdef cnp.ndarray indices = cnp.PyArray_SimpleNew(ndim, shape, cnp.NPY_INTP)
    data[0] = <Py_ssize_t*>cnp.PyArray_DATA(indices)
    return indices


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
    for i in range(8):
        ones = expand8(cells >> 8 * i)
        sums = (ones + (sums >> 56)) * EACH_BYTE
        store8(out + 8 * i, sums - ones)
    for i in range(64):
        out[i] += first


cdef void write_equations(const Equations* found) noexcept nogil:
    """The caller holds the GIL."""
    cdef const Survey* survey = &found.survey
    gil = release_gil_if(64 * survey.words >= MANY_CELLS)
    list_positions(survey, survey.frontier, found.cells)
    list_positions(survey, survey.sources, found.sources)
    link_sources(found)
    label_components(found)
    restore_gil(gil)


cdef void link_sources(const Equations* found) noexcept nogil:
    cdef Survey survey = found.survey
    cdef Equations own = found[0]  # a copy, which no store below can be taken to change
    cdef Walk walk = walk_over(&survey, survey.sources)
    cdef Py_ssize_t[12] spare
    cdef Py_ssize_t* out
    cdef Py_ssize_t down, place, rank, size, source = 0, links = 0
    own.indptr[0] = 0
    while advance(&walk):
        own.counts[source] = number_at(&survey, walk.place)
        if own.known_mines:
            own.counts[source] -= count_bits(vicinity(&survey, survey.mines, walk.place))
        # Neighbours in a row have consecutive ranks. Writing three whether or not there are so
        # many saves the branches, but takes room beyond the last link.
        out, size = own.indices + links if links + 12 <= own.n_links else &spare[0], 0
        for down in range(-1, 2):
            place = walk.place + down * survey.stride - 1
            rank = own.ranks[place >> 6] + <uint8_t>(own.low_ranks[place] - own.ranks[place >> 6])
            out[size], out[size + 1], out[size + 2] = rank, rank + 1, rank + 2
            size += <uint8_t>(own.low_ranks[place + 3] - rank)
        if out == spare:
            memcpy(own.indices + links, spare, size * sizeof(Py_ssize_t))
        links += size
        source += 1
        own.indptr[source] = links


cdef void label_components(const Equations* found) noexcept nogil:
    """Union-find. A parent never comes after its child, so a root is its component's first cell."""
    cdef Py_ssize_t* parents = found.component
    cdef const Py_ssize_t* indices = found.indices
    cdef const Py_ssize_t* stop = found.indptr
    cdef Py_ssize_t cell, link, root = 0, other, components = 0
    cdef bint begins
    for cell in range(found.n_cells):
        parents[cell] = cell
    # One loop over the links of all sources: a short one for each would be mispredicted.
    for link in range(found.n_links):
        begins = link == stop[0]
        stop += begins
        while link == stop[0]:  # a source with no cell
            stop += 1
        other = parents[parents[indices[link]]]
        while parents[other] != other:
            parents[other] = parents[parents[other]]  # halve the path for the next search
            other = parents[other]
        root += (other - root) * begins
        if root != other:
            parents[max(root, other)] = min(root, other)
            root = min(root, other)
    # A parent has become a label by the time its child asks.
    for cell in range(found.n_cells):
        begins = parents[cell] == cell
        parents[cell] = components if begins else parents[parents[cell]]
        components += begins
