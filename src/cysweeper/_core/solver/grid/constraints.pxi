# `constraints`: the counter's numbers and components, as sparse equations for other solvers.

from cysweeper.results import Constraints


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
    cdef View cells
    view = read_view(view, &cells)
    cdef Workspace work = view_workspace()
    cdef ViewCounter* counter = work.counter
    with nogil:
        code = find_equations(counter, cells)
    if code:
        raise_failure(counter, code, 0)
    cdef Py_ssize_t i, n_sources = counter.core.n_numbers, n_links = 0
    for i in range(n_sources):
        n_links += numbers_of(&counter.core)[i].room
    record = new_record(Constraints)
    set_field(record, "cells", positions(&counter.survey, counter.survey.frontier))
    set_field(record, "sources", positions(&counter.survey, counter.survey.sources))
    set_field(record, "interior", counter.core.interior)
    set_field(record, "known_mines", counter.core.known_mines)
    counts = new_field(record, "counts", n_sources)
    indptr = new_field(record, "indptr", n_sources + 1)
    write_equations(counter, counts, indptr, new_field(record, "indices", n_links))
    cdef Py_ssize_t n_cells = counter.n_undecided - counter.core.interior
    label_components(counter, new_field(record, "component", n_cells), n_cells)
    put_back(work)
    return record


cdef Py_ssize_t* new_field(object record, str name, cnp.npy_intp size) except NULL:
    cdef cnp.ndarray array = cnp.PyArray_SimpleNew(1, &size, cnp.NPY_INTP)
    set_field(record, name, array)
    return <Py_ssize_t*>cnp.PyArray_DATA(array)


cdef int find_equations(ViewCounter* counter, View view) noexcept nogil:
    """It leaves the index of each frontier cell in the scratch, by place."""
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t word, index = 0
    cdef int code = survey_view(survey, view)
    if code or not reserve(&counter.scratch, 64 * survey.words, sizeof(Py_ssize_t)):
        return code or NO_MEMORY
    for word in range(survey.words):
        survey.mines[word] |= flagged(survey, word)
    settle(survey, False)
    counter.budget = new_budget(INT64_MAX, NULL)
    code = find_groups(counter)
    if not code:
        find_components(&counter.core)
    cdef Walk walk = walk_over(survey, survey.frontier)
    while advance(&walk):
        indices_in(counter.scratch)[walk.place], index = index, index + 1
    return code


cdef void write_equations(
    const ViewCounter* counter, Py_ssize_t* counts, Py_ssize_t* indptr, Py_ssize_t* indices
) noexcept nogil:
    cdef Py_ssize_t i, n = 0
    cdef uint32_t cells
    indptr[0] = 0
    for i in range(counter.core.n_numbers):
        number = numbers_of(&counter.core) + i
        cells = vicinity(&counter.survey, counter.survey.frontier, number.label)
        while cells:
            place = take_place(&counter.survey, number.label, &cells)
            indices[n], n = indices_in(counter.scratch)[place], n + 1
        counts[i], indptr[i + 1] = number.need, n


cdef int label_components(const ViewCounter* counter, Py_ssize_t* labels, Py_ssize_t n) except -1:
    """Each cell is first given the index of its component's first cell."""
    cdef Block memory = new_block(n, sizeof(Py_ssize_t))
    cdef Py_ssize_t* places = <Py_ssize_t*>memory.data
    cdef Py_ssize_t i, j, size, first, n_labels = 0
    for i in range(counter.core.n_components):
        size, first = list_component(counter, i, places), n
        for j in range(size):
            first = min(first, indices_in(counter.scratch)[places[j]])
        for j in range(size):
            labels[indices_in(counter.scratch)[places[j]]] = first
    for i in range(n):
        first = labels[i]
        labels[i] = n_labels if first == i else labels[first]
        n_labels += first == i
    return 0
