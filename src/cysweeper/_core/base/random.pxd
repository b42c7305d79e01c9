# Random numbers from a seed. Users store seeds, so no result here may ever change;
# docs/stability.md states each one.

from libc.stdint cimport uint64_t

from cysweeper._core.base.primitives cimport multiply_high


cdef inline uint64_t splitmix(uint64_t seed, uint64_t n) noexcept nogil:
    """Output number n, counting from 1, of SplitMix64 (Steele, Lea and Flood, 2014)."""
    cdef uint64_t z = seed + n * 0x9E3779B97F4A7C15ULL
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL
    return z ^ z >> 31


cdef inline Py_ssize_t draw_below(uint64_t bound, uint64_t seed, uint64_t* drawn) noexcept nogil:
    """An unbiased integer below `bound`, by Lemire's method. `drawn` counts the outputs used."""
    cdef uint64_t word
    while True:
        drawn[0] += 1
        word = splitmix(seed, drawn[0])
        if is_unbiased(word, bound):
            return <Py_ssize_t>multiply_high(word, bound)


cdef inline bint is_unbiased(uint64_t word, uint64_t bound) noexcept nogil:
    return word * bound >= bound or word * bound >= (~bound + 1) % bound
