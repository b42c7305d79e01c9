# Union-find. A parent never comes after its child, so a group's root is its first member.

cdef inline Py_ssize_t find_root(Py_ssize_t* parents, Py_ssize_t member) noexcept nogil:
    while parents[member] != member:
        parents[member] = parents[parents[member]]  # halve the path for the next search
        member = parents[member]
    return member


cdef inline bint join(Py_ssize_t* parents, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    """Put two members in one group, and say whether they were in two."""
    a, b = find_root(parents, a), find_root(parents, b)
    parents[max(a, b)] = min(a, b)
    return a != b
