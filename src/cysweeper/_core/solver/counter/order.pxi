# Stage 2: find each component, and choose the order in which to take its groups.
#
# A number is *begun* from its first group to its last. The states multiply with the numbers that
# are begun at once, the *width*, so the order decides the cost. Breadth-first order comes free with
# finding the component, and suits the thin ones that play meets. For a wide one, other orders are
# tried too. One that is still *costly* goes on to trees.pxi, unless the owner can thin it out.

from libc.stdlib cimport qsort


cdef enum:
    THIN = 9  # at this width or less, looking for a better order costs more than it saves
    COSTLY = 1 << 12  # a component with a higher estimate for each group is costly
    LONG = 128  # groups beyond these are not counted, as they give each state more weights
    PRICE_OF_TRYING = 256  # for each group
    PRICE_OF_CANDIDATE = 16
    USUAL_LINKS = 64  # the prices allow for so many, from a number's groups to their numbers

cdef enum:
    GREEDY, BY_LABEL, BY_REMAINDER, ORDERS


cdef void find_components(Counter* counter) noexcept nogil:
    cdef Number* numbers = numbers_of(counter)
    cdef Py_ssize_t* queue = indices_in(counter.scratch)
    cdef Py_ssize_t start, head, tail, first, width, n_steps = 0
    cdef int needs = 0
    for start in range(counter.n_numbers):
        numbers[start].room_left, needs = numbers[start].room, needs | numbers[start].need
        if numbers[start].seen:
            continue
        queue[0], numbers[start].seen = start, True
        head, tail, first, width = 0, 1, n_steps, 0
        while head < tail:
            take_groups(counter, numbers + queue[head], steps_of(counter), &n_steps, queue, &tail)
            width = max(width, tail - head)
            head += 1
        components_of(counter)[counter.n_components] = Component(
            first, n_steps, width, <int>queue[tail - 1], False, 0, -1
        )
        counter.n_components += 1
    counter.n_steps = n_steps
    counter.slot_bits = 4 if needs < 16 else 8 if needs < 256 else 16 if needs < 65536 else 32


cdef int choose_orders(Counter* counter, bint* any_costly) noexcept nogil:
    cdef Py_ssize_t i
    cdef int code = 0
    any_costly[0] = False
    for i in range(counter.n_components):
        component = components_of(counter) + i
        if component.width > THIN and not code:
            code = try_other_orders(counter, component)
            any_costly[0] |= component.costly
    return code


cdef inline void take_groups(
    Counter* counter,
    const Number* number,
    Step* steps,
    Py_ssize_t* size,
    Py_ssize_t* begun,
    Py_ssize_t* n_begun,
) noexcept nogil:
    """Finish a number: add its other groups to the steps, and their new numbers to `begun`."""
    cdef Number* numbers = numbers_of(counter)
    cdef int i, j
    for i in range(number.n_groups):
        group = groups_of(counter) + number.groups[i]
        if not group.taken:
            group.taken = True
            steps[size[0]].group = number.groups[i]
            size[0] += 1
            for j in range(group.n_numbers):
                begun[n_begun[0]] = group.numbers[j]
                n_begun[0] += not numbers[group.numbers[j]].seen
                numbers[group.numbers[j]].seen = True


cdef int try_other_orders(Counter* counter, Component* component) noexcept nogil:
    cdef Step* steps = steps_of(counter) + component.first_step
    cdef Py_ssize_t size = component.stop_step - component.first_step
    cdef int64_t scale = crowding(counter, steps, size)
    cdef int kind, code = spend(counter.budget, PRICE_OF_TRYING * scale * size)
    if code:
        return code
    if not reserve(&counter.scratch, 2 * size + counter.n_numbers + 1, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Step* trial = <Step*>counter.scratch.data
    cdef Py_ssize_t* begun = indices_in(counter.scratch) + 2 * size
    cdef Py_ssize_t trial_width = 0
    cdef double cost, least_cost = estimate_states(counter, steps, size, &component.width)
    for kind in range(ORDERS):
        memcpy(trial, steps, size * sizeof(Step))
        if kind == GREEDY:
            code = order_greedily(counter, trial, size, component.far_end, begun, scale)
            if code:
                return code
        else:
            order_by_labels(counter, trial, size, counter.period if kind == BY_REMAINDER else 1)
        cost = estimate_states(counter, trial, size, &trial_width)
        if cost < least_cost:
            least_cost, component.width = cost, trial_width
            memcpy(steps, trial, size * sizeof(Step))
    component.costly = least_cost > <double>COSTLY * min(size, LONG)
    return 0


cdef int64_t crowding(const Counter* counter, const Step* steps, Py_ssize_t size) noexcept nogil:
    """How many times its usual price a look at the surroundings of a number may cost."""
    cdef Py_ssize_t i, j, k, links, most = 1
    for i in range(size):
        group = groups_of(counter) + steps[i].group
        for j in range(group.n_numbers):
            number, links = numbers_of(counter) + group.numbers[j], 0
            for k in range(number.n_groups if number.groups[0] == steps[i].group else 0):
                links += groups_of(counter)[number.groups[k]].n_numbers
            most = max(most, links)
    return (most + USUAL_LINKS - 1) // USUAL_LINKS


cdef int order_greedily(
    Counter* counter, Step* steps, Py_ssize_t size, Py_ssize_t start, Py_ssize_t* begun,
    int64_t scale,
) noexcept nogil:
    """Always finish the number that begins the fewest others. This suits branching frontiers."""
    cdef Number* numbers = numbers_of(counter)
    cdef Py_ssize_t i, j, best, taken = 0, n_begun = 1
    cdef int64_t cost, least_cost
    cdef int code
    for i in range(size):
        group = groups_of(counter) + steps[i].group
        group.taken = False
        for j in range(group.n_numbers):
            numbers[group.numbers[j]].seen = False
    begun[0], numbers[start].seen = start, True
    while n_begun:
        code = spend(counter.budget, PRICE_OF_CANDIDATE * scale * n_begun)
        if code:
            return code
        best, least_cost = 0, cost_of_finishing(counter, numbers + begun[0], begun + n_begun)
        for i in range(1, n_begun):
            cost = cost_of_finishing(counter, numbers + begun[i], begun + n_begun)
            if cost < least_cost:
                best, least_cost = i, cost
        take_groups(counter, numbers + begun[best], steps, &taken, begun, &n_begun)
        n_begun -= 1
        for i in range(best, n_begun):  # the oldest stays first, and wins a tie
            begun[i] = begun[i + 1]
    return 0


cdef int64_t cost_of_finishing(
    const Counter* counter, const Number* number, Py_ssize_t* new
) noexcept nogil:
    """How many numbers it begins, and among equals how many groups it takes. `new` is scratch."""
    cdef Number* numbers = numbers_of(counter)
    cdef int i, j, n_new = 0, n_groups = 0
    for i in range(number.n_groups):
        group = groups_of(counter) + number.groups[i]
        n_groups += not group.taken
        for j in range(group.n_numbers):
            if not numbers[group.numbers[j]].seen:
                numbers[group.numbers[j]].seen = True
                new[n_new] = group.numbers[j]
                n_new += 1
    for i in range(n_new):
        numbers[new[i]].seen = False
    return <int64_t>n_new << 32 | n_groups


cdef void order_by_labels(
    const Counter* counter, Step* steps, Py_ssize_t size, Py_ssize_t period
) noexcept nogil:
    """By the remainder of each label, and then by the label. One of these sweeps suits a mesh of
    numbers. `first_state` is not in use yet, so it holds the sort key.
    """
    cdef Py_ssize_t i, label, periods = 0
    for i in range(size):
        periods = max(periods, groups_of(counter)[steps[i].group].label // period + 1)
    for i in range(size):
        label = groups_of(counter)[steps[i].group].label
        steps[i].first_state = label % period * periods + label // period
    qsort(steps, size, sizeof(Step), by_key)


cdef int by_key(const void* first, const void* second) noexcept nogil:
    cdef Py_ssize_t a = (<const Step*>first).first_state, b = (<const Step*>second).first_state
    return (a > b) - (a < b)


cdef double estimate_states(
    const Counter* counter, const Step* steps, Py_ssize_t size, Py_ssize_t* width
) noexcept nogil:
    """The states of all steps, if the needs of the begun numbers were independent.

    The logarithms are integers, so that no rounding can choose the order, and with it the work.
    """
    cdef Py_ssize_t i, j, begun = 0, eighths = 0
    cdef double total = 0
    width[0] = 0
    for i in range(size):
        if steps[i].group in (FORK, RESUME):
            continue
        group = groups_of(counter) + steps[i].group
        width[0] = max(width[0], begun + group.n_numbers)
        for j in range(group.n_numbers):
            number = numbers_of(counter) + group.numbers[j]
            eighths -= log_of_needs(number)
            begun += number.room_left == number.room
            number.room_left -= group.size
            eighths += log_of_needs(number)
            if not number.room_left:
                begun -= 1
                number.room_left = number.room
        total += power_of_two(eighths)
    return total


cdef double power_of_two(Py_ssize_t eighths) noexcept nogil:
    """Roughly 8 * 2 ** (eighths / 8)."""
    return ldexp(8 + eighths % 8, <int>min(eighths // 8, 900))


cdef int[9] EIGHTHS_OF_LOG2 = [0, 0, 8, 13, 16, 19, 21, 22, 24]


cdef int log_of_needs(const Number* number) noexcept nogil:
    """8 * log2 of how many different needs the groups taken so far can leave a number with."""
    cdef int least = max(0, number.need - (number.room - number.room_left))
    cdef int needs = min(number.need, number.room_left) - least + 1
    cdef int halvings = highest_bit(needs) - 2 if needs > 8 else 0
    return 8 * halvings + EIGHTHS_OF_LOG2[needs >> halvings]
