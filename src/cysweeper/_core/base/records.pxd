# Filling a frozen dataclass without its `__init__`, which alone would make `stats` over 1.5 times
# slower. The caller must set every field.

from cpython.object cimport PyObject_GenericSetAttr


cdef inline object new_record(type kind):
    return kind.__new__(kind)  # which Cython makes a direct call


cdef inline int set_field(object record, str name, object value) except -1:
    return PyObject_GenericSetAttr(record, name, value)
