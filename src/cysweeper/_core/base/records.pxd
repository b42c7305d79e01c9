# Filling a frozen dataclass directly: its `__init__` takes as long as the work that it reports.

from cpython.object cimport PyObject_GenericSetAttr


cdef inline object new_record(type kind):
    return kind.__new__(kind)  # which Cython makes a direct call


cdef inline int set_field(object record, str name, object value) except -1:
    return PyObject_GenericSetAttr(record, name, value)
