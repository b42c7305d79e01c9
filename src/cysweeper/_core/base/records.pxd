from cpython.object cimport PyObject_GenericSetAttr


cdef inline object new_record(type kind, dict fields):
    """Fill a frozen dataclass directly: its `__init__` takes as long as the work it reports."""
    record = object.__new__(kind)
    for name, value in fields.items():
        PyObject_GenericSetAttr(record, name, value)
    return record
