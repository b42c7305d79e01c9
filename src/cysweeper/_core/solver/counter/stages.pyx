"""The counter, stage by stage. counter.pxd describes its data."""

include "order.pxi"
include "trees.pxi"
include "states.pxi"
include "forks.pxi"
include "weights.pxi"
include "totals.pxi"
include "tails.pxi"
include "chances.pxi"
include "sampling.pxi"
include "listing.pxi"


cdef enum:
    PRICE_OF_RECORD = 128  # of a number or a group, with the owner's records of it


cdef void free_buffers(Counter* counter) noexcept nogil:
    cdef Buffer* buffers[15]
    buffers[:] = [
        &counter.numbers, &counter.groups, &counter.steps, &counter.components, &counter.states,
        &counter.edges, &counter.weights, &counter.parts, &counter.changes, &counter.binomials,
        &counter.keys, &counter.next_keys, &counter.waiting_keys, &counter.table, &counter.scratch,
    ]
    for i in range(15):
        free_buffer(buffers[i])


cdef int begin_position(
    Counter* counter, Budget* budget, Py_ssize_t numbers, Py_ssize_t groups
) noexcept nogil:
    counter.budget = budget
    counter.n_numbers = counter.n_groups = counter.n_components = 0
    counter.n_states = counter.n_edges = counter.n_weights = counter.n_binomials = 0
    cdef int code = spend(budget, PRICE_OF_RECORD * (<int64_t>numbers + groups))
    if code:
        return code
    return 0 if (
        max(numbers, groups) < INT_MAX
        and reserve(&counter.numbers, numbers, sizeof(Number))
        and reserve(&counter.groups, groups, sizeof(Group))
        and reserve(&counter.steps, groups, sizeof(Step))
        and reserve(&counter.components, numbers, sizeof(Component))
        and reserve(&counter.scratch, numbers + 1, sizeof(Py_ssize_t))
    ) else NO_MEMORY


cdef int count_layouts(Counter* counter, Py_ssize_t mines) noexcept nogil:
    cdef Py_ssize_t i
    cdef int code = 0
    counter.has_total, counter.has_density = mines >= 0, mines == BY_DENSITY
    counter.layouts = Wide(1, 0)
    for i in range(counter.n_components):
        component = components_of(counter) + i
        if component.costly and not code:
            code = order_as_tree(counter, component)
        code = code or find_states(counter, component) or backward_pass(counter, component)
        if counter.has_density and not code:
            ways = weights_of(counter, ways_of(counter, component))[0]
            counter.layouts = normal(times(counter.layouts, ways))
    return share_total(counter, mines) if counter.has_total and not code else code


cdef double log_of_count(const Counter* counter) noexcept nogil:
    cdef double interior = log_binomial(counter.interior, counter.interior_base)
    return max(0.0, M_LN2 * wide_log2(counter.layouts) + interior)


cdef double chance_given(const Counter* narrow, const Counter* wide) noexcept nogil:
    """Only what differs is multiplied out, so that no digits are lost on a large position."""
    cdef Wide a = narrow.layouts, b = wide.layouts
    cdef Py_ssize_t n = narrow.interior, k = narrow.interior_base
    cdef double log_share = M_LN2 * wide_log2(Wide(a.value / b.value, a.scale - b.scale))
    if wide.has_density:
        log_safe = log1p(-wide.density)
        log_share += (narrow.known_mines - wide.known_mines) * (log(wide.density) - log_safe)
        return exp(log_share + (wide.interior - n) * log_safe)
    log_share += log_of_factorials(n, wide.interior) + log_of_factorials(wide.interior_base, k)
    return exp(log_share + log_of_factorials(wide.interior - wide.interior_base, n - k))


cdef double log_of_factorials(Py_ssize_t above, Py_ssize_t below) noexcept nogil:
    """log(above! / below!)"""
    cdef Wide product = Wide(1, 0)
    cdef Py_ssize_t i
    for i in range(min(above, below), max(above, below)):
        product = normal(scaled(product, i + 1))
    return wide_log2(product) * (M_LN2 if above > below else -M_LN2)


cdef double log_binomial(double n, double k) noexcept nogil:
    """The two largest logarithms nearly cancel. For a large n, Stirling's series gives their
    difference without that loss of digits.
    """
    if n < 2000:
        return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
    k = min(k, n - k)
    return k * (log(n) - 1) - (n - k + 0.5) * log1p(-k / n) - k / (12 * n * (n - k)) - lgamma(k + 1)
