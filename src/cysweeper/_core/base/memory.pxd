# Every allocation of the core. Python's raw allocator needs no GIL, and lets tracemalloc and
# the tests' failing allocator see it all.

from libc.stdint cimport uint8_t


cdef extern from "Python.h" nogil:
    const Py_ssize_t PY_SSIZE_T_MAX
    void* PyMem_RawRealloc(void* memory, size_t size)
    void* allocate_zeros "PyMem_RawCalloc"(size_t count, size_t size)
    void release "PyMem_RawFree"(void* memory)


cdef inline void* reallocate(void* memory, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    """Room for `count` items, or NULL if there is none or the product overflows."""
    if count < 0 or count > PY_SSIZE_T_MAX // size:
        return NULL
    return PyMem_RawRealloc(memory, count * size)


cdef inline void* allocate(Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    return reallocate(NULL, count, size)


# An arena allocator: many small allocations are cut from large chunks, and freed together.
cdef struct Arena:
    void** chunk  # its first word points to the chunk before it
    uint8_t* next
    Py_ssize_t unused  # bytes from `next` to the end of the chunk


cdef inline bint arena_add_chunk(Arena* arena, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    """Make room for `count` more items. Their size is a multiple of a word."""
    cdef void** chunk = <void**>allocate(count + 1, size)
    if not chunk:
        return False
    chunk[0] = arena.chunk
    arena[0] = Arena(chunk, <uint8_t*>chunk + size, count * size)
    return True


cdef inline void* arena_take(Arena* arena, Py_ssize_t size) noexcept nogil:
    arena.next += size
    arena.unused -= size
    return arena.next - size


cdef inline void arena_free(Arena* arena) noexcept nogil:
    cdef void** chunk
    while arena.chunk:
        chunk, arena.chunk = arena.chunk, <void**>arena.chunk[0]
        release(chunk)
