# Stage 5: sharing the total out among the components and the interior.
#
# Each has a series that counts its layouts by their number of mines. The series of two together is
# the convolution of theirs, which is their product as polynomials. Multiplying in a binary tree
# keeps thousands of components cheap. A pass back down the tree then gives each one its *outside*:
# for each of its numbers of mines, the ways to lay the remaining mines in all the other parts.


cdef int share_total(Counter* counter, Py_ssize_t mines) noexcept nogil:
    cdef Wide fixed_ways = Wide(1, 0)
    cdef Tilt tilt
    cdef int code = add_leaves(counter, mines, &fixed_ways)
    if not code:
        code = plan_trimming(counter, &tilt)
    if not code:
        code = multiply_leaves(counter, &tilt)
    if not code and counter.trimmed and not trimming_was_harmless(counter, &tilt):
        counter.trimmed = False
        code = multiply_leaves(counter, &tilt)
    if code:
        return code
    counter.layouts = normal(times(fixed_ways, ways_of_root(counter)))
    return 0 if counter.layouts.value else wrong_total(counter)


cdef Wide ways_of_root(const Counter* counter) noexcept nogil:
    return weight_at(counter, parts_of(counter)[counter.n_parts - 1].ways, counter.shared_mines)


cdef inline int wrong_total(Counter* counter) noexcept nogil:
    counter.fault = TOTAL_AT_FAULT
    return CONTRADICTION


cdef int add_leaves(Counter* counter, Py_ssize_t mines, Wide* fixed_ways) noexcept nogil:
    if not reserve(&counter.parts, 2 * counter.n_components + 2, sizeof(Part)):
        return NO_MEMORY
    cdef Py_ssize_t i, least = 0, most = 0, fixed = counter.known_mines, n = 0
    cdef Series ways
    for i in range(counter.n_components):
        component = components_of(counter) + i
        ways = ways_of(counter, component)
        if ways.size == 1:
            fixed += ways.least
            fixed_ways[0] = normal(times(fixed_ways[0], weights_of(counter, ways)[0]))
        else:
            parts_of(counter)[n] = leaf(ways)
            least, most = least + ways.least, most + ways.least + ways.size - 1
            component.part, n = n, n + 1
    counter.least_total, counter.most_total = fixed + least, fixed + most + counter.interior
    if not counter.least_total <= mines <= counter.most_total:
        return wrong_total(counter)
    counter.shared_mines = mines = mines - fixed

    # The interior's ways are binomial coefficients, each in proportion to the first that can occur.
    counter.interior_base = max(0, mines - most)
    cdef Py_ssize_t size = min(counter.interior, mines - least) + 1 - counter.interior_base
    cdef int code = add_series(counter, &ways, counter.interior_base, size, size)
    if code:
        return code
    cdef Wide weight = Wide(1, 0)
    for i in range(ways.least, ways.least + size):
        weights_of(counter, ways)[i - ways.least] = weight
        weight = normal(scaled(weight, (counter.interior - i) / (i + 1.0)))
    parts_of(counter)[n], counter.n_leaves = leaf(ways), n + 1
    return 0


cdef inline Part leaf(Series ways) noexcept nogil:
    return Part(ways, 0, ways.least, ways.least + ways.size - 1, -1, -1, 0)


cdef Part all_parts(const Counter* counter) noexcept nogil:
    """Only `least` and `most` are set."""
    cdef Part whole = leaf(Series(0, 0, 1))
    cdef Py_ssize_t i
    for i in range(counter.n_leaves):
        whole.least += parts_of(counter)[i].least
        whole.most += parts_of(counter)[i].most
    return whole


cdef Series allowed(const Counter* counter, Part whole, const Part* part) noexcept nogil:
    """The numbers of mines in a part that leave the others neither too few nor too many."""
    cdef Py_ssize_t least = max(part.least, counter.shared_mines - (whole.most - part.most))
    cdef Py_ssize_t most = min(part.most, counter.shared_mines - (whole.least - part.least))
    return Series(0, least, most + 1 - least)


cdef int multiply_leaves(Counter* counter, const Tilt* tilt) noexcept nogil:
    """Pair the parts first in, first out. The interior is the longest series, so it joins last,
    when only one weight of the product is wanted.
    """
    cdef Part whole = all_parts(counter)
    cdef Py_ssize_t i, left, right, waiting = 0, interior = counter.n_leaves - 1
    cdef int code
    counter.n_parts = counter.n_leaves
    for i in range(interior):
        left = waiting + (waiting >= interior)
        right = waiting + 1 + (waiting + 1 >= interior) if i + 1 < interior else interior
        waiting += 2
        code = multiply(counter, whole, left, right)
        if code:
            return code
        if counter.trimmed:
            trim(counter, tilt, &parts_of(counter)[counter.n_parts - 1].ways)
    return 0


cdef int multiply(Counter* counter, Part whole, Py_ssize_t left, Py_ssize_t right) noexcept nogil:
    cdef Part* parts = parts_of(counter)
    cdef Part* part = parts + counter.n_parts
    cdef Series a = parts[left].ways, b = parts[right].ways
    part.least = parts[left].least + parts[right].least
    part.most = parts[left].most + parts[right].most
    part.left, part.right = left, right
    counter.n_parts += 1
    cdef Series wanted = allowed(counter, whole, part)
    cdef Py_ssize_t least = max(wanted.least, a.least + b.least)
    cdef Py_ssize_t stop = min(wanted.least + wanted.size, a.least + a.size + b.least + b.size - 1)
    cdef int code = add_series(counter, &part.ways, least, max(0, stop - least), 0)
    cdef Py_ssize_t i, j, offset = least - a.least - b.least
    cdef const Wide* of_a = weights_of(counter, a)
    cdef const Wide* of_b = weights_of(counter, b)
    cdef Wide total
    for i in range(offset, offset + stop - least):
        code = code if code else spend(counter.budget, PRICE_OF_PRODUCT * min(a.size, b.size))
        if code:
            break
        total = Wide(0, 0)
        for j in range(max(0, i + 1 - b.size), min(a.size, i + 1)):
            total = plus(total, times(of_a[j], of_b[i - j]))
        weights_of(counter, part.ways)[i - offset] = normal(total)
    return code


cdef int weigh_outsides(Counter* counter) noexcept nogil:
    """From the root down: a part's outside is its parent's, together with its sibling."""
    cdef Part* parts = parts_of(counter)
    cdef Series outside
    cdef Py_ssize_t i
    cdef int code = add_series(counter, &outside, 0, 1, 0)
    if code:
        return code
    weights_of(counter, outside)[0] = Wide(1, 0)
    parts[counter.n_parts - 1].outside = outside.weights
    for i in range(counter.n_parts - 1, counter.n_leaves - 1, -1):
        outside = Series(parts[i].outside, parts[i].ways.least, parts[i].ways.size)
        left, right = parts + parts[i].left, parts + parts[i].right
        code = weigh_outside(counter, left, right.ways, outside)
        code = code or weigh_outside(counter, right, left.ways, outside)
        if code:
            return code
    if counter.trimmed:
        restore_tails(counter)
    return 0


cdef int weigh_outside(Counter* counter, Part* part, Series sibling, Series parent) noexcept nogil:
    cdef Series outside
    cdef int code = add_series(counter, &outside, part.ways.least, part.ways.size, 0)
    if code:
        return code
    part.outside = outside.weights
    cdef Py_ssize_t i, j, offset
    cdef const Wide* of_sibling = weights_of(counter, sibling)
    cdef const Wide* of_parent = weights_of(counter, parent)
    cdef Wide total
    for i in range(outside.size):
        code = spend(counter.budget, PRICE_OF_PRODUCT * min(sibling.size, parent.size))
        if code:
            return code
        offset, total = outside.least + i + sibling.least - parent.least, Wide(0, 0)
        for j in range(max(0, -offset), min(sibling.size, parent.size - offset)):
            total = plus(total, times(of_sibling[j], of_parent[offset + j]))
        weights_of(counter, outside)[i] = normal(total)
    return 0
