# Deriving new seeds from a seed. Users store seeds, so no result here may ever change;
# docs/stability.md states each one.

from libc.stdint cimport uint64_t

from cysweeper._core.base.random cimport splitmix


# Both take SplitMix64's outputs at negative positions, which laying mines never uses.

cdef inline uint64_t next_seed(uint64_t seed) noexcept nogil:
    return splitmix(seed, ~(<uint64_t>0))


cdef inline uint64_t slot_seed(uint64_t seed, Py_ssize_t slot) noexcept nogil:
    return splitmix(seed, ~(<uint64_t>slot + 1))
