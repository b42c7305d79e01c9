# Keeping stage 5 from being quadratic: on a large board, the tails of each product are dropped.
#
# This uses exponential tilting. Multiplying a layout's weight by a constant, the *tilt*, for each
# of its mines changes no chance, since all layouts have the same total. The tilt is chosen so that
# the parts, taken as independent, have the true total as their expected sum. A sum of n parts then
# lies within a few times sqrt(n) of its mean. Weights below 2 ** -90 of the peak are dropped, and
# a check afterwards shows that this changed no chance by as much as 1e-11.
#
# A dropped weight must not make a cell look certain. So tails are dropped only where the totals
# that the rest of the board can hold have no gaps. Its least and most then say what is possible.


cdef enum:
    LONG_SERIES = 128  # the tails of a shorter product are not worth looking for
    DROPPED_BITS = 90
    SAFE_BITS = 38  # what was dropped must lie this far below what is left
    MOST_TILT = 128
    MOST_ROUNDS = 40
    PRICE_OF_LOGARITHM = 8


cdef int plan_trimming(Counter* counter, Tilt* tilt) noexcept nogil:
    cdef Py_ssize_t i, length = 0
    for i in range(counter.n_leaves - 1):
        length += parts_of(counter)[i].ways.size - 1
    counter.trimmed = length > LONG_SERIES and totals_have_no_gaps(counter)
    if not counter.trimmed:
        return 0
    # Newton's method, kept within a bracket. A rough answer is enough.
    cdef double low = -MOST_TILT, high = MOST_TILT, error, proposal = 0
    cdef int code
    for i in range(MOST_ROUNDS):
        code = spend(counter.budget, 2 * PRICE_OF_LOGARITHM * (length + counter.n_leaves))
        if code:
            return code
        measure_tilt(counter, proposal, tilt)
        error = tilt.mean - counter.shared_mines
        if fabs(error) <= 0.25 + sqrt(tilt.variance):
            break
        low, high = (low, proposal) if error > 0 else (proposal, high)
        proposal -= error / (0.7 * tilt.variance + 1e-9)
        if not low < proposal < high:
            proposal = (low + high) / 2
    return 0


cdef bint totals_have_no_gaps(const Counter* counter) noexcept nogil:
    """For the board less any one leaf: gapless leaves add up to a range that bridges all gaps."""
    cdef Py_ssize_t i, j, gap, own_gap, widest_gap = 0, bridge = 0, longest = 0
    for i in range(counter.n_leaves):
        ways = parts_of(counter)[i].ways
        gap = own_gap = 0
        for j in range(ways.size):
            gap = 0 if weights_of(counter, ways)[j].value else gap + 1
            own_gap = max(own_gap, gap)
        widest_gap = max(widest_gap, own_gap)
        if not own_gap:
            bridge, longest = bridge + ways.size - 1, max(longest, ways.size - 1)
    return bridge - longest >= widest_gap


cdef inline double tilted_log(
    const Counter* counter, Series series, Py_ssize_t i, double per_mine
) noexcept nogil:
    cdef Wide weight = weights_of(counter, series)[i]
    return wide_log2(weight) + per_mine * (series.least + i) if weight.value else -INFINITY


cdef double tilted_peak(const Counter* counter, Series series, double per_mine) noexcept nogil:
    cdef double peak = -INFINITY
    cdef Py_ssize_t i
    for i in range(series.size):
        peak = max(peak, tilted_log(counter, series, i, per_mine))
    return peak


cdef void measure_tilt(const Counter* counter, double per_mine, Tilt* tilt) noexcept nogil:
    cdef Py_ssize_t i, j
    cdef double peak, weight, mass, first, second
    tilt[0] = Tilt(per_mine, 0, 0, 0)
    for i in range(counter.n_leaves):
        ways = parts_of(counter)[i].ways
        peak, mass, first, second = tilted_peak(counter, ways, per_mine), 0, 0, 0
        for j in range(ways.size):
            weight = exp2(max(-200.0, tilted_log(counter, ways, j, per_mine) - peak))
            mass, first, second = mass + weight, first + weight * j, second + weight * j * j
        tilt.log_mass += peak + log2(mass)
        tilt.mean += ways.least + first / mass
        tilt.variance += max(0.0, second / mass - first / mass * first / mass)


cdef void trim(const Counter* counter, const Tilt* tilt, Series* ways) noexcept nogil:
    if ways.size <= LONG_SERIES // 4:
        return
    cdef double floor = tilted_peak(counter, ways[0], tilt.per_mine) - DROPPED_BITS
    while tilted_log(counter, ways[0], ways.size - 1, tilt.per_mine) < floor:
        ways.size -= 1
    while tilted_log(counter, ways[0], 0, tilt.per_mine) < floor:
        ways[0] = Series(ways.weights + 1, ways.least + 1, ways.size - 1)


cdef bint trimming_was_harmless(const Counter* counter, const Tilt* tilt) noexcept nogil:
    """Each dropped weight stood for at most 2 ** -DROPPED_BITS of the whole mass."""
    cdef Wide kept = ways_of_root(counter)
    return kept.value > 0 and (
        wide_log2(kept) + tilt.per_mine * counter.shared_mines - SAFE_BITS
        > tilt.log_mass - DROPPED_BITS + log2(<double>counter.n_weights)
    )


cdef void restore_tails(const Counter* counter) noexcept nogil:
    """Give what is possible, but was dropped, a weight that is too small to show and not zero."""
    cdef Part whole = all_parts(counter)
    cdef Py_ssize_t i, mines
    for i in range(counter.n_leaves):
        part = parts_of(counter) + i
        possible = allowed(counter, whole, part)
        for mines in range(possible.least, possible.least + possible.size):
            weight = outside_of(counter, part) + (mines - part.ways.least)
            if not weight.value:
                weight[0] = Wide(1, -(1LL << 40))
