cimport numpy as cnp
from libc.stdint cimport uint8_t


cdef class Block:
    cdef uint8_t* data
    cdef Py_ssize_t size


cdef Block new_block(Py_ssize_t count, Py_ssize_t item_size)
cdef int resize_block(Block block, Py_ssize_t count, Py_ssize_t item_size) except -1
cdef cnp.ndarray read_only_array(Block block, int ndim, cnp.npy_intp* shape)


cdef inline cnp.ndarray array_in(
    object owner, void* start, int ndim, cnp.npy_intp* shape, int dtype
):
    """An array over memory that belongs to `owner`, which it keeps alive."""
    cdef cnp.ndarray array = cnp.PyArray_SimpleNewFromData(ndim, shape, dtype, start)
    cnp.set_array_base(array, owner)
    return array
