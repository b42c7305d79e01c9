# Growing the reached cells within one tile, a row at a time.

cdef struct Growth:
    uint64_t rows
    uint64_t cols


cdef inline void grow(Tile* tile, Growth* growth) noexcept nogil:
    """Sweep down and up, starting at the pending rows, until no more can be reached."""
    cdef uint64_t pending = tile.pending_rows
    if tile.all_blank:
        reach_all(tile, growth)
    else:
        while pending:
            pending = sweep(tile.blank, tile.marked, pending, 1, growth)
            pending = sweep(tile.blank, tile.marked, pending, -1, growth)
    tile.pending_rows, tile.all_blank = 0, False
    tile.reached_rows |= growth.rows


cdef inline void reach_all(Tile* tile, Growth* growth) noexcept nogil:
    cdef const uint64_t* blank = tile.blank
    cdef uint64_t* marked = tile.marked
    cdef Py_ssize_t row, height = tile.window.height
    for row in range(height):
        marked[row] |= blank[row]
    growth.rows |= tile.known_rows
    growth.cols = tile.own_cols


cdef inline uint64_t sweep(
    const uint64_t* blank, uint64_t* marked, uint64_t pending, int step, Growth* growth
) noexcept nogil:
    """Go one way through the pending rows, and on from each for as long as rows grow.

    Returns the rows left behind in which there is now more to reach.
    """
    cdef uint64_t row_bit, first_bit, behind, unreached, seeds, found, around
    cdef uint64_t found_before = 0, turn_back = 0, rows = 0, cols = 0
    cdef Py_ssize_t row, repeats = 0
    while pending:
        row = lowest_bit(pending) if step > 0 else highest_bit(pending)
        row_bit = first_bit = bit(row)
        behind = marked[row - step]
        while True:
            pending &= ~row_bit
            unreached = blank[row] & ~marked[row]
            seeds = widen(behind | marked[row] | marked[row + step]) & unreached
            if not seeds:
                break
            found = whole_runs(seeds, unreached)
            around = widen(found)
            cols |= found
            turn_back |= row_bit * (around & blank[row - step] & ~behind != 0)
            behind = marked[row] = marked[row] | found
            row += step
            row_bit = advance(row_bit, step)
            repeats = (repeats + 1) * (found == found_before)
            if repeats >= 3:
                # Likely a straight corridor, where the same runs repeat row after row.
                while around & blank[row] & ~marked[row] == found:
                    marked[row] |= found
                    row += step
                behind = marked[row - step]
                row_bit = bit(row) if 0 <= row < SIDE else 0
            found_before = found
        rows |= bits_between(first_bit, row_bit, step)
    growth.rows |= rows
    growth.cols |= cols
    return advance(turn_back, -step)


cdef inline uint64_t advance(uint64_t rows, int step) noexcept nogil:
    return rows << 1 if step > 0 else rows >> 1


cdef inline uint64_t bits_between(uint64_t first, uint64_t stop, int step) noexcept nogil:
    """From the bit `first` to the one before `stop`, which is zero past either end of the word."""
    return stop - first if step > 0 else 2 * (first - stop) - (stop == 0)


cdef inline uint64_t whole_runs(uint64_t seeds, uint64_t runs) noexcept nogil:
    """The runs of set bits in `runs` that hold a seed."""
    # Upwards, an addition: its carry travels from a seed to the end of the run.
    cdef uint64_t found = seeds | (runs & ~(runs + seeds)) | (runs & seeds >> 1)
    cdef int doubling
    # Downwards, that one shift is mostly enough. If not, a Kogge-Stone fill: each round
    # doubles how far the seeds have spread.
    if runs & found >> 1 & ~found:
        for doubling in range(6):
            found |= runs & found >> (1 << doubling)
            runs &= runs >> (1 << doubling)
    return found
