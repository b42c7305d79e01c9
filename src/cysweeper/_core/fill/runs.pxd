# The steps of a scanline fill, which the tiles and the strips share.

from libc.stdint cimport uint64_t


cdef inline uint64_t advance(uint64_t rows, int step) noexcept nogil:
    return rows << 1 if step > 0 else rows >> 1


cdef inline uint64_t whole_runs(uint64_t seeds, uint64_t runs) noexcept nogil:
    """The runs of set bits in `runs` that hold a seed."""
    # Towards the high bits, the carry of an addition travels from a seed to the end of its run.
    cdef uint64_t found = seeds | (runs & ~(runs + seeds)) | (runs & seeds >> 1)
    cdef int doubling
    # Towards the low bits, that one shift is mostly enough. Otherwise a Kogge-Stone fill follows,
    # in which each round doubles how far the seeds have spread.
    if runs & found >> 1 & ~found:
        for doubling in range(1, 6):
            runs &= runs >> (1 << doubling - 1)
            found |= runs & found >> (1 << doubling)
    return found
