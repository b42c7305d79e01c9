# 64 bits at any place in a string of words. Each shift is in two steps, as one by 64 is undefined.

from libc.stdint cimport uint64_t


cdef inline uint64_t bits_from(const uint64_t* words, Py_ssize_t place) noexcept nogil:
    """The place may be negative."""
    return words[place >> 6] >> (place & 63) | words[(place >> 6) + 1] << 1 << (~place & 63)


cdef inline void add_bits(uint64_t* words, Py_ssize_t place, uint64_t bits) noexcept nogil:
    words[place >> 6] |= bits << (place & 63)
    words[(place >> 6) + 1] |= bits >> 1 >> (~place & 63)
