# A scanline fill within one tile: each step reaches whole runs of blank cells in one row.

from libc.stdint cimport uint64_t

from cysweeper._core.base.primitives cimport bit, highest_bit, lowest_bit, widen
from cysweeper._core.fill.runs cimport advance, whole_runs
from cysweeper._core.fill.tiles.tile cimport SIDE, Growth, Tile


cdef enum:
    REPEATS = 3  # after this many rows that are alike, a sweep tries its two shortcuts


cdef inline void grow(Tile* tile, Growth* growth) noexcept nogil:
    """Sweep down and up, starting at the pending rows, until no more can be reached."""
    cdef uint64_t pending = tile.pending_rows
    if all_blank(tile):
        reach_all(tile, growth)
    elif tile.irregular:
        while pending:
            pending = sweep(tile.blank, tile.marked, pending, 1, False, growth)
            pending = sweep(tile.blank, tile.marked, pending, -1, False, growth)
    else:
        while pending:
            pending = sweep(tile.blank, tile.marked, pending, 1, True, growth)
            pending = sweep(tile.blank, tile.marked, pending, -1, True, growth)
    tile.pending_rows = 0
    tile.reached_rows |= growth.rows


cdef inline bint all_blank(const Tile* tile) noexcept nogil:
    """Whether all the known rows are blank, so that reaching one cell reaches them all."""
    return not (tile.has_mines or tile.has_walls)


cdef inline void reach_all(Tile* tile, Growth* growth) noexcept nogil:
    cdef const uint64_t* blank = tile.blank
    cdef uint64_t* marked = tile.marked
    cdef Py_ssize_t row, height = tile.window.height
    for row in range(height):
        marked[row] |= blank[row]
    growth.rows |= tile.known_rows
    growth.cols = tile.own_cols


cdef inline uint64_t sweep(
    const uint64_t* blank, uint64_t* marked, uint64_t pending, int step, bint regular, Growth* grown
) noexcept nogil:
    """Go one way through the pending rows, and on from each for as long as rows grow.

    Returns the rows behind it in which there is now more to reach. `regular` allows the shortcuts.
    It and `step` are constants, so that the compiler makes a separate loop for each call.
    """
    cdef uint64_t row_bit, first_bit, behind, missed, unreached, seeds, found, pattern
    cdef uint64_t pattern_before = 0, turn_back = 0, cols = 0
    cdef Py_ssize_t row, start, repeats = 0
    while pending:
        row = lowest_bit(pending) if step > 0 else highest_bit(pending)
        row_bit = first_bit = bit(row)
        behind = marked[row - step]
        missed = blank[row - step] & ~behind
        while True:
            pending &= ~row_bit
            unreached = blank[row] & ~marked[row]
            seeds = widen(behind | marked[row] | marked[row + step]) & unreached
            if not seeds:
                break
            found = whole_runs(seeds, unreached)
            cols |= found
            turn_back |= row_bit & -<uint64_t>(widen(found) & missed != 0)
            missed = unreached ^ found
            behind = marked[row] = marked[row] | found
            row += step
            row_bit = advance(row_bit, step)
            if not regular:
                continue
            # Rows are alike if the same runs were found, or if nothing was missed in either.
            pattern = found if missed else 0
            repeats = (repeats + 1) & -<Py_ssize_t>(pattern == pattern_before)
            pattern_before = pattern
            if repeats >= REPEATS:
                row = follow_corridors(blank, marked, row, step, found)
                missed = blank[row - step] & ~marked[row - step]
                if not missed:
                    start, row = row, cross_open_ground(blank, marked, row, step, &cols)
                    if row != start:
                        pending &= ~bits_between(bit(start), bit_or_zero(row), step)
                behind, row_bit, repeats = marked[row - step], bit_or_zero(row), 0
        grown.rows |= bits_between(first_bit, row_bit, step)
    grown.cols |= cols
    return advance(turn_back, -step)


cdef inline Py_ssize_t follow_corridors(
    const uint64_t* blank, uint64_t* marked, Py_ssize_t row, int step, uint64_t runs
) noexcept nogil:
    """A shortcut through rows that have exactly these runs. Returns the first that does not."""
    cdef uint64_t* marks = marked + row
    cdef Py_ssize_t to_blank = blank - marked  # one pointer for both planes spares a register
    while widen(runs) & marks[to_blank] & ~marks[0] == runs:
        marks[0] |= runs
        marks += step
    return marks - marked


cdef inline Py_ssize_t cross_open_ground(
    const uint64_t* blank, uint64_t* marked, Py_ssize_t row, int step, uint64_t* cols
) noexcept nogil:
    """A shortcut through rows in which every run is reached. Returns the first other row."""
    cdef uint64_t runs, seeds, behind = marked[row - step]
    while True:
        runs = blank[row] & ~marked[row]
        seeds = widen(behind | marked[row]) & runs
        # Adding the seeds clears the last cell of each run that has one before that cell.
        if not runs or runs & ~(runs >> 1) & (runs + seeds) & ~seeds:
            return row
        cols[0] |= runs
        behind = marked[row] = marked[row] | runs
        row += step


cdef inline uint64_t bit_or_zero(Py_ssize_t row) noexcept nogil:
    return bit(row) if 0 <= row < SIDE else 0


cdef inline uint64_t bits_between(uint64_t first, uint64_t stop, int step) noexcept nogil:
    """From the bit `first` to the one before `stop`, which is zero past either end of the word."""
    return stop - first if step > 0 else 2 * (first - stop) - (stop == 0)
