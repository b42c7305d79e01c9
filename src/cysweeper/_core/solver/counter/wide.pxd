# Non-negative numbers with a double's precision, and a range that no count of layouts leaves.
#
# Nothing underflows and nothing is subtracted, so a sum of products is zero only if each product
# has a zero in it. That is why a weight of zero is a proof, however unlikely the alternatives.

from libc.math cimport log2
from libc.stdint cimport int64_t


# Literals, because Cython turns `2.0 ** 128` into a call of `pow`.
cdef extern from *:
    const double LARGEST "3.402823669209385e+38"  # 2 ** 128
    const double SMALLEST "2.938735877055719e-39"  # 2 ** -128
    const double SCALE_UP "1.157920892373162e+77"  # 2 ** 256
    const double SCALE_DOWN "8.636168555094445e-78"  # 2 ** -256

# value * 2 ** (256 * scale). It is *normal* if the value is 0, or from 2 ** -128 to 2 ** 128.
# On a standard board nearly every scale is 0, and the arithmetic is that of plain doubles.
cdef struct Wide:
    double value
    int64_t scale


cdef inline Wide normal(Wide x) noexcept nogil:
    while x.value > LARGEST:
        x = Wide(x.value * SCALE_DOWN, x.scale + 1)
    while x.value < SMALLEST and x.value:
        x = Wide(x.value * SCALE_UP, x.scale - 1)
    return x


cdef inline Wide times(Wide a, Wide b) noexcept nogil:
    """Of two normal numbers. The product can be added or divided as it is."""
    return Wide(a.value * b.value, a.scale + b.scale)


cdef inline Wide scaled(Wide a, double factor) noexcept nogil:
    return Wide(a.value * factor, a.scale)


cdef inline Wide plus(Wide a, Wide b) noexcept nogil:
    if a.scale == b.scale or not b.value:
        return Wide(a.value + b.value, a.scale)
    if not a.value:
        return b
    if a.scale < b.scale:
        a, b = b, a
    return Wide(a.value + lowered(b.value, a.scale - b.scale), a.scale)


cdef inline double lowered(double value, int64_t scales) noexcept nogil:
    """Three scales down, even a sum of products is below the last digit of any other."""
    return value * (SCALE_DOWN if scales == 1 else SCALE_DOWN * SCALE_DOWN if scales == 2 else 0.0)


cdef inline double share(Wide part, Wide whole) noexcept nogil:
    """part / whole, where that is at most 1. It may underflow."""
    if part.scale != whole.scale:
        part, whole = normal(part), normal(whole)
    if part.scale == whole.scale or not part.value:
        return part.value / whole.value
    if part.scale > whole.scale:
        return part.value / whole.value * SCALE_UP
    return lowered(part.value / whole.value, whole.scale - part.scale)


cdef inline double wide_log2(Wide x) noexcept nogil:
    return log2(x.value) + 256.0 * x.scale
