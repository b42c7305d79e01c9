"""What a layout holds: its numbers, openings, islands and 3BV."""

from cysweeper.results import Stats

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.memory cimport allocate, release
from cysweeper._core.base.primitives cimport count_bits
from cysweeper._core.base.records cimport new_record, set_field
from cysweeper._core.codes cimport MINE
from cysweeper._core.rules.setup cimport as_layout
from cysweeper._core.solver.grid.bit_strings cimport bits_from
from cysweeper._core.solver.grid.survey cimport Survey, near, read_layout, size_of

cnp.import_array()

cdef enum:
    STRETCH = 2048  # cells that are counted at once, in the first-level cache
    WORD_RUNS = 32  # the most runs that can start in one word

# Contiguous rows, in which any byte but zero is a mine, as it is True for NumPy.
cdef struct Layout:
    const uint8_t* cells
    Py_ssize_t rows
    Py_ssize_t cols

cdef struct Measures:
    Py_ssize_t openings
    Py_ssize_t islands
    Py_ssize_t island_cells


def mine_counts(layout):
    """Return each safe cell's number.

    Parameters
    ----------
    layout : 2-D bool array
        Where the mines are.

    Returns
    -------
    2-D uint8 array
        How many mines lie round each safe cell, with `Cell.MINE` on the mines.

    Raises
    ------
    TypeError
        If `layout` is not a bool array.
    ValueError
        If it is empty, is not 2-D, or is over the limit on cells.

    Examples
    --------
    >>> mine_counts(np.array([[True, False, False]])).tolist()
    [[9, 1, 0]]
    """
    cdef cnp.ndarray array = as_layout(layout)
    cdef cnp.ndarray numbers = cnp.PyArray_EMPTY(2, array.shape, cnp.NPY_UINT8, False)
    cdef uint8_t* out = <uint8_t*>cnp.PyArray_DATA(numbers)
    cdef Layout mines = layout_of(array)
    gil = release_gil_if(mines.rows * mines.cols >= MANY_CELLS)
    count_mines(mines, out)
    restore_gil(gil)
    return numbers


def stats(layout):
    """Return how much work a layout takes to clear.

    Parameters
    ----------
    layout : 2-D bool array
        Where the mines are.

    Returns
    -------
    Stats
        Its 3BV, openings and islands.

    Raises
    ------
    TypeError
        If `layout` is not a bool array.
    ValueError
        If it is empty, is not 2-D, or is over the limit on cells.

    Examples
    --------
    >>> stats(np.array([[False, True, False, False]]))
    Stats(bbbv=2, openings=1, islands=1)
    """
    cdef cnp.ndarray array = as_layout(layout)
    cdef Layout mines = layout_of(array)
    cdef Measures found
    gil = release_gil_if(mines.rows * mines.cols >= MANY_CELLS)
    cdef bint had_memory = measure(mines, &found)
    restore_gil(gil)
    if not had_memory:
        raise MemoryError("no memory for the layout's groups")
    record = new_record(Stats)
    set_field(record, "bbbv", found.openings + found.island_cells)
    set_field(record, "openings", found.openings)
    set_field(record, "islands", found.islands)
    return record


cdef inline Layout layout_of(cnp.ndarray array) noexcept:
    """A single column is read as a row: the bytes and the neighbours are the same."""
    cdef const uint8_t* cells = <uint8_t*>cnp.PyArray_DATA(array)
    if array.shape[1] == 1:
        return Layout(cells, 1, array.shape[0])
    return Layout(cells, array.shape[0], array.shape[1])


cdef void count_mines(Layout layout, uint8_t* numbers) noexcept nogil:
    """Sum columns of three cells, and then three of those, in stretches that ignore row ends."""
    cdef uint8_t[STRETCH + 2] column_memory
    cdef uint8_t[STRETCH] sums
    cdef uint8_t* columns = &column_memory[1]
    cdef const uint8_t* cells
    cdef Py_ssize_t i, n, side, down, start = 0, cols = layout.cols, size = layout.rows * cols
    while start < size:
        n, cells = min(STRETCH, size - start), layout.cells + start
        memset(column_memory, 0, n + 2)
        for side in range(-1, 2):
            down = side * cols
            for i in range(max(-1, -start - down), min(n + 1, size - start - down)):
                columns[i] += cells[i + down] != 0
        for i in range(n):
            sums[i] = columns[i - 1] + columns[i] + columns[i + 1]
        # Take back what came from the other end of the board. A row starts at each `i`.
        i = (cols - start % cols) % cols
        while i <= n:
            if i < n:
                sums[i] -= columns[i - 1]
            if i > 0:
                sums[i - 1] -= columns[i]
            i += cols
        for i in range(n):
            numbers[start + i] = <uint8_t>MINE if cells[i] else sums[i]
        start += n


cdef bint measure(Layout layout, Measures* found) noexcept nogil:
    """False if there is no memory. It needs only the shape of a survey, and three sets."""
    cdef Survey survey
    survey.rows, survey.cols, survey.stride = layout.rows, layout.cols, layout.cols + 1
    survey.words, survey.margin = (layout.rows * survey.stride + 63) // 64, survey.stride // 64 + 2
    cdef Py_ssize_t word, ring = 4 * WORD_RUNS, spacing = survey.words + survey.margin
    while layout.rows > 1 and ring < survey.stride // 2 + 3 * WORD_RUNS:
        ring *= 2
    cdef Py_ssize_t size = 3 * spacing + survey.margin
    cdef uint64_t* memory = <uint64_t*>allocate(size + ring // 2, sizeof(uint64_t))
    if not memory:
        return False
    memset(memory, 0, size * sizeof(uint64_t))
    cdef uint64_t* mines = memory + survey.margin
    zeros, islands = mines + spacing, mines + 2 * spacing
    read_layout(&survey, layout.cells, mines, True)
    read_layout(&survey, layout.cells, islands, False)  # all the safe cells, to begin with
    for word in range(survey.words):
        zeros[word] = islands[word] & ~near(&survey, mines, word)
    for word in range(survey.words):
        islands[word] &= ~near(&survey, zeros, word)
    found.openings = count_groups(&survey, zeros, <uint32_t*>(memory + size), ring)
    found.islands = count_groups(&survey, islands, <uint32_t*>(memory + size), ring)
    found.island_cells = size_of(&survey, islands)
    release(memory)
    return True


cdef Py_ssize_t count_groups(
    const Survey* survey, const uint64_t* plane, uint32_t* links, Py_ssize_t ring
) noexcept nogil:
    """How many 8-connected groups of ones there are: a union-find over runs, numbered in order.

    A link says how many runs later its group goes on, and is zero at the root. Links only lead
    forwards, so a run that is more than a row old is never visited again, and a ring holds them.
    """
    cdef uint64_t here = 0, above = 0, left, above_left, starts, above_starts, contacts, up_to
    cdef Py_ssize_t i, run, root, runs = 0, runs_above = 0, joins = 0, mask = ring - 1
    memset(links, 0, WORD_RUNS * sizeof(uint32_t))
    for i in range(survey.words):
        left, above_left = here >> 63, above >> 63
        here, above = plane[i], bits_from(plane + i, -survey.stride)
        left, above_left = left | here << 1, above_left | above << 1
        starts, above_starts = here & ~left, above & ~above_left
        memset(links + ((runs + WORD_RUNS) & mask & -WORD_RUNS), 0, WORD_RUNS * sizeof(uint32_t))
        # Two runs that touch show as one bit, where the second of them starts.
        contacts = (starts & (above | above_left)) | (above_starts & left)
        while contacts:
            up_to = contacts ^ (contacts - 1)
            contacts &= contacts - 1
            run = runs + count_bits(starts & up_to) - 1
            root = last_of_group(links, mask, runs_above + count_bits(above_starts & up_to) - 1)
            links[root & mask] = <uint32_t>(run - root)
            joins += root != run
        runs += count_bits(starts)
        runs_above += count_bits(above_starts)
    return runs - joins


cdef inline Py_ssize_t last_of_group(
    uint32_t* links, Py_ssize_t mask, Py_ssize_t run
) noexcept nogil:
    while links[run & mask]:
        links[run & mask] += links[(run + links[run & mask]) & mask]  # halve the path
        run += links[run & mask]
    return run
