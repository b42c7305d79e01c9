# Cutting a costly component apart before it is counted.
#
# Where cells were opened at random and not by play, the numbers form a mesh with too many states.
# Much of such a mesh is decided by a few numbers at a time. So the numbers of each small square, a
# *window*, are counted on their own first. What they decide makes the mesh thinner.


cdef enum:
    WORK_OF_WINDOW = 1 << 20  # a window that needs more is passed over
    UNWANTED = 0
    UNSEEN = -1


cdef int decide_in_windows(ViewCounter* counter, int side, bint* decided) noexcept nogil:
    """Go over the costly components in windows that overlap by half, until none decides more."""
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t i, step, half = side // 2, across = survey.cols // half + 1
    cdef Py_ssize_t windows = (survey.rows // half + 1) * across
    cdef int code = spend(&counter.budget, sizeof(int16_t) * windows)
    if code:
        return code
    if not counter.window:
        counter.window = <ViewCounter*>allocate_zeros(1, sizeof(ViewCounter))
        if not counter.window:
            return NO_MEMORY
        counter.window.is_window = True
    cdef Py_ssize_t size = windows * sizeof(int16_t)
    if not reserve(&counter.scratch, size // sizeof(Py_ssize_t) + 1, sizeof(Py_ssize_t)):
        return NO_MEMORY
    # For each window, how many undecided cells it had when it was last counted.
    cdef int16_t* seen = <int16_t*>memset(counter.scratch.data, UNWANTED, size)
    for i in range(counter.core.n_components):
        component = components_of(&counter.core) + i
        for step in range(component.first_step, component.stop_step if component.costly else 0):
            group = group_at(&counter.core, step)
            at = position_of(survey, anchor_of(counter, group))
            seen[at.row // half * across + at.col // half] = UNSEEN
    cdef bint progress = True
    while progress and not code:
        progress, code = False, spend(&counter.budget, windows)
        for i in range(windows):
            if seen[i] != UNWANTED and not code:
                corner = Position(i // across * half - half // 2, i % across * half - half // 2)
                code = decide_in_window(counter, corner, side, seen + i, &progress)
        decided[0] |= progress
    return code


cdef int decide_in_window(
    ViewCounter* counter, Position corner, int side, int16_t* seen, bint* progress
) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t[LARGEST_WINDOW * LARGEST_WINDOW] numbers
    cdef Py_ssize_t row, start, n = 0, cells = 0, left = max(corner.col, 0)
    cdef Py_ssize_t width = min(corner.col + side, survey.cols) - left
    cdef uint64_t sources, unknown
    for row in range(max(corner.row, 0) - 1, min(corner.row + side, survey.rows) + 1):
        start = row * survey.stride + left
        unknown = bits_from(survey.maybe, start - 1) & ~bits_from(survey.mines, start - 1)
        cells += count_bits(unknown & low_bits(width + 2))
        sources = bits_from(survey.sources, start) & low_bits(width + 1) >> 1
        while sources and corner.row <= row < corner.row + side:
            numbers[n], sources = start + lowest_bit(sources), sources & (sources - 1)
            n += 1
    if cells == seen[0] or n < 2:
        return spend(&counter.budget, 4 * side)
    seen[0] = <int16_t>cells

    cdef ViewCounter* window = counter.window
    window.budget = new_budget(WORK_OF_WINDOW, NULL)
    cdef int code = count_subset(window, survey, numbers, n, ANY_TOTAL)
    if code == CONTRADICTION:
        counter.core.fault = place_in_whole(window, survey, window.survey.fault)
    if code and code != OVER_BUDGET:
        return code
    cdef Walk walk = walk_over(&window.survey, window.survey.hidden)
    while not code and advance(&walk):
        start = place_in_whole(window, survey, walk.place)
        decide(survey, start, has(window.survey.mines, walk.place))
        progress[0] = True
    settle(survey, True)
    return spend(&counter.budget, window.budget.spent)
