"""Counting a view, and turning the counter's answers back into cells."""

include "groups.pxi"
include "subsets.pxi"
include "windows.pxi"


cdef void free_counter(void* memory) noexcept nogil:
    cdef ViewCounter* counter = <ViewCounter*>memory
    free_buffers(&counter.core)
    free_buffer(&counter.footprints)
    free_buffer(&counter.links)
    free_buffer(&counter.number_at)
    free_buffer(&counter.scratch)
    free_buffer(&counter.survey.memory)
    if counter.window:
        free_counter(counter.window)
        release(counter.window)


cdef int count(ViewCounter* counter, Py_ssize_t mines) noexcept nogil:
    cdef Counter* core = &counter.core
    cdef bint decided, costly = False
    cdef int side = SMALLEST_WINDOW, code = state_position(counter, &costly)
    counter.decided_in_windows = False
    while not code and costly and side <= LARGEST_WINDOW and not counter.is_window:
        decided = False
        code = decide_in_windows(counter, side, &decided)
        counter.decided_in_windows |= decided
        if decided and not code:
            code = state_position(counter, &costly)
        side += SMALLEST_WINDOW
    code = code or count_layouts(core, mines)
    counter.survey.fault = core.fault
    return code


cdef int state_position(ViewCounter* counter, bint* any_costly) noexcept nogil:
    """Settle the survey, and run stages 1 and 2 on what is left."""
    settle(&counter.survey, True)
    cdef int code = find_groups(counter)
    if code:
        return code
    cdef const Number* numbers = numbers_of(&counter.core)
    cdef Py_ssize_t i
    for i in range(counter.core.n_numbers):
        # Settling leaves no number with a need of 0 or of all its room, so this one is broken.
        if not 0 < numbers[i].need < numbers[i].room:
            counter.core.fault = numbers[i].label
            return CONTRADICTION
    find_components(&counter.core)
    return choose_orders(&counter.core, any_costly)


cdef double log_layouts(const ViewCounter* counter) noexcept nogil:
    return log_of_count(&counter.core)


cdef int find_chances(ViewCounter* counter) noexcept nogil:
    return find_group_chances(&counter.core)


cdef void write_chances(const ViewCounter* counter, double* out, Py_ssize_t stride) noexcept nogil:
    """`stride` counts doubles."""
    cdef const Survey* survey = &counter.survey
    cdef double[4] by_knowledge = [0, counter.core.interior_chance, 0, 1]
    cdef double[16][2] pairs  # by two bits of `maybe` and two of `mines`
    cdef Py_ssize_t row, col, i, place
    cdef uint64_t maybe, mines
    cdef uint32_t cells
    cdef double* line
    for i in range(16):
        pairs[i][0] = by_knowledge[i & 1 | i >> 1 & 2]
        pairs[i][1] = by_knowledge[i >> 1 & 1 | i >> 2 & 2]
    for row in range(survey.rows):
        for col in range(0, survey.cols, 64):
            line, place = out + row * stride + col, row * survey.stride + col
            maybe, mines = bits_from(survey.maybe, place), bits_from(survey.mines, place)
            for _ in range(min(64, survey.cols - col) // 2):
                memcpy(line, pairs[maybe & 3 | (mines & 3) << 2], sizeof(pairs[0]))
                line, maybe, mines = line + 2, maybe >> 2, mines >> 2
            if survey.cols - col < 64 and survey.cols & 1:
                line[0] = by_knowledge[maybe & 1 | (mines & 1) << 1]
    for i in range(counter.core.n_groups):
        group = groups_of(&counter.core) + i
        cells, place = footprints_of(counter)[i].cells, anchor_of(counter, group)
        line = out + place + place // survey.stride * (stride - survey.stride)
        while cells:
            line[take_offset(stride, &cells)] = group.chance


cdef bint apply_proofs(ViewCounter* counter) noexcept nogil:
    cdef Survey* survey = &counter.survey
    cdef Py_ssize_t i
    cdef uint32_t cells
    cdef uint64_t interior
    cdef bint proved = counter.core.interior and counter.core.interior_chance in (0, 1)
    if proved:
        for i in range(survey.words):
            interior = undecided(survey, i) & ~survey.frontier[i]
            if counter.core.interior_chance:
                survey.mines[i] |= interior
            else:
                survey.maybe[i] &= ~interior
    for i in range(counter.core.n_groups):
        group = groups_of(&counter.core) + i
        cells = group_cells(counter, group) if group.chance in (0, 1) else 0
        proved |= cells != 0
        while cells:
            decide(survey, take_place(survey, anchor_of(counter, group), &cells), group.chance == 1)
    return proved or counter.decided_in_windows


cdef Py_ssize_t list_component(
    const ViewCounter* counter, Py_ssize_t index, Py_ssize_t* places
) noexcept nogil:
    cdef const Component* component = components_of(&counter.core) + index
    cdef Py_ssize_t step, n = 0
    for step in range(component.first_step, component.stop_step):
        group = group_at(&counter.core, step)
        cells = group_cells(counter, group)
        while cells:
            places[n], n = take_place(&counter.survey, anchor_of(counter, group), &cells), n + 1
    return n


cdef void list_undecided(const ViewCounter* counter, Py_ssize_t* places) noexcept nogil:
    """In the order in which the counter draws and lists them."""
    cdef const Survey* survey = &counter.survey
    cdef Py_ssize_t i, n = 0
    cdef uint64_t interior
    for i in range(counter.core.n_components):
        n += list_component(counter, i, places + n)
    for i in range(survey.words):
        interior = undecided(survey, i) & ~survey.frontier[i]
        while interior:
            places[n], n = 64 * i + lowest_bit(interior), n + 1
            interior &= interior - 1


cdef int draw_layouts(
    ViewCounter* counter, uint64_t seed, Py_ssize_t n, uint8_t* out
) noexcept nogil:
    cdef const Survey* survey = &counter.survey
    cdef Py_ssize_t i, listed = counter.n_undecided, stride = survey.stride
    cdef uint64_t reciprocal = reciprocal_of(stride)
    if not reserve(&counter.scratch, listed + counter.core.known_mines, sizeof(Py_ssize_t)):
        return NO_MEMORY
    cdef Py_ssize_t* cells = indices_in(counter.scratch)
    list_undecided(counter, cells)
    cdef Walk walk = walk_over(survey, survey.mines)
    while advance(&walk):
        cells[listed], listed = walk.place, listed + 1
    for i in range(listed):
        cells[i] -= row_of(cells[i], stride, reciprocal)
    return draw_mines(&counter.core, cells, seed, n, out, survey.rows * survey.cols)


cdef void list_layouts(
    const ViewCounter* counter, Py_ssize_t* places, uint8_t* rows, Py_ssize_t width, Py_ssize_t room
) noexcept nogil:
    list_undecided(counter, places)
    list_mines(&counter.core, rows, width, room)
