cdef extern from "Python.h":
    int PyObject_GenericSetDict(object record, object fields, void* unused) except -1


cdef inline object new_record(type kind, dict fields):
    """Fill a frozen dataclass directly: its `__init__` takes as long as the work it reports."""
    record = object.__new__(kind)
    PyObject_GenericSetDict(record, fields, NULL)
    return record
