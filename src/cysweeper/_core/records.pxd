cdef inline object new_record(type kind, dict fields):
    """Fill a frozen dataclass directly: its `__init__` takes as long as the work it reports."""
    record = object.__new__(kind)
    (<dict>record.__dict__).update(fields)
    return record
