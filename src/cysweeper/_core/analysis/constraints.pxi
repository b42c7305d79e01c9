# `constraints`: a survey's frontier as arrays. Part of survey.pyx.

from cysweeper.results import Constraints

cimport numpy as cnp
from libc.string cimport memcpy, memset

from cysweeper._core.analysis.buffer cimport Buffer, free_buffer, reserve
from cysweeper._core.analysis.union_find cimport find_root
from cysweeper._core.base.checks cimport as_grid
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.records cimport new_record
from cysweeper._core.codes cimport INVALID, NO_MEMORY


cdef struct Equations:
    Survey survey
    Buffer ranks  # for each word, margins too: how many cells of the frontier lie before it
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
        free_buffer(&found.ranks)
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
    if not code and not reserve(&found.ranks, survey.words + 2 * survey.margin, sizeof(Py_ssize_t)):
        code = NO_MEMORY
    if not code:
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
        (<Py_ssize_t*>found.ranks.data)[survey.margin + word] = found.n_cells
        cells = survey.frontier[word]
        if cells:
            found.n_cells += count_bits(cells)
            links = tally(survey, survey.sources, word)
            found.n_links += count_bits(cells & links.ones) + 2 * count_bits(cells & links.twos)
            found.n_links += 4 * count_bits(cells & links.fours)
            found.n_links += 8 * count_bits(cells & links.eights)
    found.n_sources = size_of(survey, survey.sources)
    found.known_mines = size_of(survey, survey.mines)
    found.interior = size_of(survey, survey.hidden) - found.n_cells


cdef void write_equations(const Equations* found) noexcept nogil:
    """The caller holds the GIL."""
    cdef const Survey* survey = &found.survey
    gil = release_gil_if(64 * survey.words >= MANY_CELLS)
    list_positions(survey, survey.frontier, found.cells)
    list_positions(survey, survey.sources, found.sources)
    link_sources(found)
    label_components(found)
    restore_gil(gil)


cdef void list_positions(
    const Survey* survey, const uint64_t* cells, Py_ssize_t* out
) noexcept nogil:
    cdef Walk walk = walk_over(survey, cells)
    cdef Py_ssize_t stride = survey.stride
    while advance(&walk):
        out[0], out[1] = walk.place // stride, walk.place % stride
        out += 2


cdef void link_sources(const Equations* found) noexcept nogil:
    cdef Survey survey = found.survey
    cdef const Py_ssize_t* ranks = <Py_ssize_t*>found.ranks.data + survey.margin
    cdef Walk walk = walk_over(&survey, survey.sources)
    cdef Py_ssize_t[12] spare
    cdef Py_ssize_t* out
    cdef Py_ssize_t down, place, rank, size, source = 0, links = 0
    found.indptr[0] = 0
    while advance(&walk):
        found.counts[source] = number_at(&survey, walk.place)
        if found.known_mines:
            found.counts[source] -= count_bits(patch(&survey, survey.mines, walk.place))
        # Neighbours in a row have consecutive ranks. Writing three whether or not there are so
        # many saves the branches, but takes room beyond the last link.
        out, size = found.indices + links if links + 12 <= found.n_links else &spare[0], 0
        for down in range(-1, 2):
            place = walk.place + down * survey.stride - 1
            rank = ranks[place >> 6] + count_bits(survey.frontier[place >> 6] << 1 << (~place & 63))
            out[size], out[size + 1], out[size + 2] = rank, rank + 1, rank + 2
            size += count_three_bits(bits_from(survey.frontier, place))
        if out == spare:
            memcpy(found.indices + links, spare, size * sizeof(Py_ssize_t))
        links += size
        source += 1
        found.indptr[source] = links


cdef inline int count_three_bits(uint64_t bits) noexcept nogil:
    """The constant is a table of the eight answers."""
    return 0x32212110 >> 4 * (bits & 7) & 3


cdef void label_components(const Equations* found) noexcept nogil:
    cdef Py_ssize_t* labels = found.component
    cdef Py_ssize_t* parents = labels
    cdef const Py_ssize_t* indptr = found.indptr
    cdef const Py_ssize_t* indices = found.indices
    cdef Py_ssize_t cell, source, link, root, other, components = 0
    for cell in range(found.n_cells):
        parents[cell] = cell
    for source in range(found.n_sources):
        if indptr[source] + 1 < indptr[source + 1]:
            root = find_root(parents, indices[indptr[source]])
            for link in range(indptr[source] + 1, indptr[source + 1]):
                other = find_root(parents, indices[link])
                parents[max(root, other)] = root = min(root, other)
    # A parent comes before its child, so it has its label by the time the child asks.
    for cell in range(found.n_cells):
        if parents[cell] == cell:
            labels[cell] = components
            components += 1
        else:
            labels[cell] = labels[parents[cell]]
