"""What a layout holds: its numbers, openings, islands and 3BV."""

from cysweeper.results import Stats

cimport numpy as cnp
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from cysweeper._core.analysis.padded cimport Frame, box_sums, copy_in, frame_of, new_planes, total
from cysweeper._core.analysis.union_find cimport join
from cysweeper._core.base.block cimport Block
from cysweeper._core.base.checks cimport as_grid
from cysweeper._core.base.gil cimport MANY_CELLS, release_gil_if, restore_gil
from cysweeper._core.base.memory cimport allocate, release
from cysweeper._core.base.primitives cimport count_bits, lowest_bit, match_bytes
from cysweeper._core.base.records cimport new_record
from cysweeper._core.codes cimport MINE

cnp.import_array()


def mine_counts(layout):
    """Return a uint8 array with each safe cell's number, and `Cell.MINE` on the mines.

    >>> mine_counts(np.array([[True, False, False]])).tolist()
    [[9, 1, 0]]
    """
    cdef cnp.ndarray mines = cnp.PyArray_GETCONTIGUOUS(as_grid(layout, "layout", cnp.NPY_BOOL))
    cdef Frame frame = frame_of(mines)
    cdef Block planes = new_planes(frame, 3)
    cdef cnp.npy_intp[2] shape = [frame.rows, frame.cols]
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_UINT8, False)
    cdef uint8_t* out = <uint8_t*>cnp.PyArray_DATA(result)
    cdef uint8_t* numbers = planes.data
    cdef Py_ssize_t row
    gil = release_gil_if(frame.size >= MANY_CELLS)
    count_mines(frame, <uint8_t*>cnp.PyArray_DATA(mines), planes.data)
    for row in range(frame.rows):
        memcpy(out + row * frame.cols, numbers + frame.start + row * frame.stride, frame.cols)
    restore_gil(gil)
    return result


def stats(layout):
    """Return the `Stats` of a layout.

    >>> stats(np.array([[False, True, False, False]]))
    Stats(bbbv=2, openings=1, islands=1)
    """
    cdef cnp.ndarray mines = cnp.PyArray_GETCONTIGUOUS(as_grid(layout, "layout", cnp.NPY_BOOL))
    cdef Frame frame = frame_of(mines)
    cdef Block planes = new_planes(frame, 3)
    cdef uint8_t* numbers = planes.data
    cdef uint8_t* zeros = numbers + frame.size
    cdef uint8_t* near_zero = zeros + frame.size
    cdef Py_ssize_t i
    gil = release_gil_if(frame.size >= MANY_CELLS)
    count_mines(frame, <uint8_t*>cnp.PyArray_DATA(mines), planes.data)
    for i in range(frame.start, frame.stop):
        zeros[i] = numbers[i] == 0
    box_sums(frame, zeros, near_zero)
    cdef uint8_t* isolated = near_zero
    for i in range(frame.start, frame.stop):
        isolated[i] = (near_zero[i] == 0) & (numbers[i] != MINE)
    cdef Py_ssize_t openings = count_groups(frame, zeros), islands = count_groups(frame, isolated)
    cdef Py_ssize_t bbbv = openings + total(frame, isolated)
    restore_gil(gil)
    if openings < 0 or islands < 0:
        raise MemoryError("no memory for the layout's groups")
    return new_record(Stats, dict(bbbv=bbbv, openings=openings, islands=islands))


cdef void count_mines(Frame frame, const uint8_t* layout, uint8_t* planes) noexcept nogil:
    """Leave the numbers in the first of three planes, with MINE on mines and on the border."""
    cdef uint8_t* numbers = planes
    cdef uint8_t* mines = numbers + frame.size
    cdef uint8_t* on_board = mines + frame.size
    cdef Py_ssize_t i
    copy_in(frame, layout, mines, on_board)
    for i in range(frame.start, frame.stop):
        mines[i] = mines[i] != 0  # NumPy takes any byte but zero for True
    box_sums(frame, mines, numbers)
    for i in range(frame.start, frame.stop):
        numbers[i] = numbers[i] if on_board[i] > mines[i] else MINE


cdef Py_ssize_t count_groups(Frame frame, const uint8_t* plane) noexcept nogil:
    """How many 8-connected groups of ones there are, or -1 if memory runs out.

    It joins whole runs of ones, which the border keeps within a row.
    """
    cdef Py_ssize_t i, runs = 0
    for i in range(frame.start, frame.stop, 64):
        runs += count_bits(run_edges(plane + i))
    runs //= 2
    cdef Py_ssize_t* edges = <Py_ssize_t*>allocate(runs, 3 * sizeof(Py_ssize_t))
    if not edges:
        return -1

    cdef Py_ssize_t* edge = edges  # each run's start, then its stop
    cdef uint64_t word
    for i in range(frame.start, frame.stop, 64):
        word = run_edges(plane + i)
        while word:
            edge[0] = i + lowest_bit(word)
            edge += 1
            word &= word - 1

    cdef Py_ssize_t* parents = edges + 2 * runs
    cdef Py_ssize_t run, other, first_above = 0, groups = runs
    for run in range(runs):
        parents[run] = run
        while edges[2 * first_above + 1] < edges[2 * run] - frame.stride:
            first_above += 1
        other = first_above
        while edges[2 * other] <= edges[2 * run + 1] - frame.stride:
            groups -= join(parents, run, other)
            other += 1
    release(edges)
    return groups


cdef inline uint64_t run_edges(const uint8_t* cells) noexcept nogil:
    """Of 64 cells, those that differ from the one before."""
    return match_bytes(cells, 64, 1) ^ match_bytes(cells - 1, 64, 1)
