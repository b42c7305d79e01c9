"""Memory that is freed with its last reference, and that Python code can read but not change."""

from cpython.buffer cimport PyBuffer_FillInfo

from cysweeper._core.base.memory cimport reallocate, release

cnp.import_array()


cdef class Block:
    """Unlike an array that owns its data, it cannot be resized or made writable."""

    def __dealloc__(self):
        release(self.data)

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.data, self.size, True, flags)


cdef Block new_block(Py_ssize_t count, Py_ssize_t item_size):
    """Room for `count` items, not initialised."""
    cdef Block block = Block.__new__(Block)
    resize_block(block, count, item_size)
    return block


cdef int resize_block(Block block, Py_ssize_t count, Py_ssize_t item_size) except -1:
    """Its data may move, so no other code may refer to the block yet."""
    cdef uint8_t* data = <uint8_t*>reallocate(block.data, count, item_size)
    if not data:
        raise MemoryError(f"no memory for {count} x {item_size} bytes")
    block.data, block.size = data, count * item_size
    return 0


cdef cnp.ndarray read_only_array(Block block, int ndim, cnp.npy_intp* shape):
    """A new array each time, because Python code can change an array's shape, dtype and strides."""
    cdef cnp.ndarray array = array_in(block, block.data, ndim, shape, cnp.NPY_UINT8)
    cnp.PyArray_CLEARFLAGS(array, cnp.NPY_ARRAY_WRITEABLE)
    return array
