# Memory that a workspace keeps from one position to the next. All zeros is an empty buffer.

from libc.stdint cimport uint64_t

from cysweeper._core.base.memory cimport PY_SSIZE_T_MAX, reallocate, release


cdef struct Buffer:
    void* data
    Py_ssize_t capacity  # in items; a buffer only ever holds items of one size


cdef inline bint reserve(Buffer* buffer, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    """Make room for `count` items in all. Those that it holds stay, but may move."""
    return count <= buffer.capacity or enlarge(buffer, count, size)


cdef inline bint enlarge(Buffer* buffer, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    if count > PY_SSIZE_T_MAX // 2:
        return False
    count = max(count, 64 + buffer.capacity + buffer.capacity // 4)
    cdef void* data = reallocate(buffer.data, count, size)
    if data:
        buffer[0] = Buffer(data, count)
    return data != NULL


cdef inline uint64_t* words_in(Buffer buffer) noexcept nogil:
    return <uint64_t*>buffer.data


cdef inline Py_ssize_t* indices_in(Buffer buffer) noexcept nogil:
    return <Py_ssize_t*>buffer.data


cdef inline void free_buffer(Buffer* buffer) noexcept nogil:
    release(buffer.data)
    buffer[0] = Buffer(NULL, 0)
