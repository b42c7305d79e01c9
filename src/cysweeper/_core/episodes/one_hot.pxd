from libc.stdint cimport uint8_t


cdef enum:
    PLANES = 10  # the numbers 0 to 8, then HIDDEN


# The planes of n views of `cells` cells each. Both arrays are contiguous.
cdef void write_float_planes(
    const uint8_t* views, Py_ssize_t n, Py_ssize_t cells, float* planes
) noexcept nogil
