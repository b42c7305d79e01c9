# The games of a batch, and the work on them that needs no GIL. Each function whose name ends in
# `_slots` is a `Work` of threads.pxd, and does its job for a range of slots.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.primitives cimport prefetch
from cysweeper._core.base.threads cimport Worker
from cysweeper._core.layouts.generation cimport mine_layer_for
from cysweeper._core.rules.moves cimport (
    GameState,
    Progress,
    Resumed,
    Rules,
    copy_game,
    copy_layout,
    is_consistent,
    restart,
    resume,
    reveal_move,
    rule_after_layout,
)
from cysweeper._core.rules.seeds cimport next_seed, slot_seed
from cysweeper._core.rules.setup cimport Setup, most_mines


cdef enum:  # Where a slot's game came from. Pickles store these values.
    SEEDED = 0  # It is random, with the batch's rule for the first click.
    FROM_LAYOUT = 1  # Its mines were given. Its seed is used only to derive the next game's.
    AFTER_LAYOUT = 2  # It is random, with a layout's total and the rule from `rule_after_layout`.
    REDRAWN = 3  # It was SEEDED, but its seed no longer gives its mines.

cdef enum:
    LOOK_AHEAD = 8  # A step prefetches the cell that it will click this many slots later.

# The arrays have an entry, or a grid, for each slot.
cdef struct Slots:
    Rules rules  # A slot may have another total and first click: see `use_rules_of_slot`.
    bint has_settings  # False after `from_layouts`, where a layout's total outlasts its game
    uint8_t* views
    uint8_t* layouts
    Progress* progress
    uint8_t* status  # a contiguous copy of each progress.status, for Python to read
    Py_ssize_t* totals  # of the present games
    Py_ssize_t* own_totals  # of the SEEDED games to come
    uint8_t* origins

cdef struct Step:
    const Slots* slots
    Py_ssize_t* moves  # actions on the way in, counts on the way out
    bint laid_ahead  # `lay_slots` has laid the mines for every first click

cdef struct Lay:
    const Slots* slots
    const Py_ssize_t* moves
    const Py_ssize_t* waiting  # the slots that need mines: one for each item of the job

# Any pointer but the first may be NULL. Without a mask all slots are reset.
cdef struct Reset:
    const Slots* slots
    const uint8_t* mask
    const uint64_t* seeds
    const uint8_t* seeded  # the slots that have one of those
    const uint64_t* batch_seed  # With neither kind of seed, each slot derives one from its last.
    const Py_ssize_t* totals
    const uint8_t* layouts

cdef struct Take:
    const Slots* source
    const Slots* target
    const Py_ssize_t* indices  # NULL for all, in order


cdef inline GameState slot(const Slots* slots, Py_ssize_t i, const Rules* rules) noexcept nogil:
    cdef Py_ssize_t offset = i * slots.rules.setup.cells
    return GameState(rules, slots.views + offset, slots.layouts + offset, slots.progress + i)


cdef inline GameState slot_with_total(
    const Slots* slots, Py_ssize_t i, Rules* rules
) noexcept nogil:
    """`rules` is a copy of the batch's, and takes the slot's total."""
    rules.setup.mines = slots.totals[i]
    return slot(slots, i, rules)


cdef inline bint has_own_rule(const Slots* slots, Py_ssize_t i) noexcept nogil:
    return slots.origins[i] == SEEDED or slots.origins[i] == REDRAWN


cdef inline void use_rules_of_slot(Rules* rules, const Slots* slots, Py_ssize_t i) noexcept nogil:
    """Adjust a copy of the batch's rules to one slot. Moves need this only to lay the mines."""
    rules.setup.mines = slots.totals[i]
    # If threads reset a batch at once, a total may not suit the origin. The mines must still fit.
    if has_own_rule(slots, i) and rules.setup.mines <= most_mines(&slots.rules.setup):
        rules.setup.first_click, rules.lay = slots.rules.setup.first_click, slots.rules.lay
    else:
        rules.setup.first_click = rule_after_layout(rules.setup.mines, rules.setup.cells)
        rules.lay = mine_layer_for(rules.setup.first_click)


cdef inline int lay_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    """Lay mines ahead of the clicks. A slot is marked as laid only by its click."""
    cdef Lay lay = (<Lay*>task)[0]
    cdef Rules rules = lay.slots.rules
    cdef Py_ssize_t item, i
    cdef Position click
    cdef GameState state
    cdef int code
    for item in range(start, stop):
        worker.item, i = item, lay.waiting[item]
        use_rules_of_slot(&rules, lay.slots, i)
        state = slot(lay.slots, i, &rules)
        click = Position(lay.moves[i] // rules.setup.cols, lay.moves[i] % rules.setup.cols)
        code = rules.lay(&rules.setup, state.progress.seed, click, state.layout, worker)
        if code:
            return code
    return 0


cdef inline int keep_layout(
    const Setup* setup, uint64_t seed, Position click, uint8_t* layout, Worker* worker
) noexcept nogil:
    """A `LayMines` for slots whose mines `lay_slots` has laid already."""
    return 0


cdef inline int step_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef const Slots* slots = (<Step*>task).slots
    cdef Py_ssize_t* moves = (<Step*>task).moves
    cdef Rules rules = slots.rules
    cdef Py_ssize_t i, action, cols = rules.setup.cols
    cdef GameState upcoming
    for i in range(start, stop):
        if i + LOOK_AHEAD < stop:
            upcoming, action = slot(slots, i + LOOK_AHEAD, NULL), max(0, moves[i + LOOK_AHEAD])
            prefetch(upcoming.view + action)
            prefetch(upcoming.layout + action)
        action = moves[i]
        if action < 0:
            moves[i] = 0
            continue
        if not slots.progress[i].laid:
            use_rules_of_slot(&rules, slots, i)
            if (<Step*>task).laid_ahead:
                rules.lay = keep_layout
        moves[i] = reveal_move(slot(slots, i, &rules), action // cols, action % cols, NULL)
        if moves[i] < 0:
            worker.item = i
            return <int>moves[i]
        slots.status[i] = slots.progress[i].status
    return 0


cdef inline int reset_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef Reset reset = (<Reset*>task)[0]
    cdef const Slots* slots = reset.slots
    cdef Rules rules = slots.rules
    cdef Py_ssize_t i, cells = rules.setup.cells
    cdef uint64_t seed
    cdef GameState state
    for i in range(start, stop):
        if reset.mask and not reset.mask[i]:
            continue
        if reset.seeds and reset.seeded[i]:
            seed = reset.seeds[i]
        elif reset.batch_seed:
            seed = slot_seed(reset.batch_seed[0], i)
        else:
            seed = next_seed(slots.progress[i].seed)
        state = slot(slots, i, &rules)
        if reset.totals:
            slots.own_totals[i] = reset.totals[i]
        if reset.layouts:
            slots.totals[i] = copy_layout(state.layout, reset.layouts + i * cells, cells)
            slots.origins[i] = FROM_LAYOUT
        elif reset.totals or slots.has_settings or has_own_rule(slots, i):
            slots.totals[i], slots.origins[i] = slots.own_totals[i], SEEDED
        else:
            slots.origins[i] = AFTER_LAYOUT
        rules.setup.mines = slots.totals[i]
        restart(state, seed)
        state.progress.laid = reset.layouts != NULL
        slots.status[i] = slots.progress[i].status
    return 0


cdef inline int take_slots(
    void* task, Worker* worker, Py_ssize_t start, Py_ssize_t stop
) noexcept nogil:
    cdef Take take = (<Take*>task)[0]
    cdef const Slots* source = take.source
    cdef const Slots* target = take.target
    cdef Py_ssize_t i, taken
    for i in range(start, stop):
        taken = take.indices[i] if take.indices else i
        copy_game(slot(target, i, &target.rules), slot(source, taken, &source.rules))
        target.totals[i], target.origins[i] = source.totals[taken], source.origins[taken]
        target.own_totals[i], target.status[i] = source.own_totals[taken], target.progress[i].status
    return 0


cdef inline bint restore_slot(
    const Slots* slots, Py_ssize_t i, Py_ssize_t total, const uint8_t* views
) noexcept nogil:
    """Resume a new slot whose origin and layout came from a pickle too, if they all agree."""
    cdef Rules rules = slots.rules
    cdef Py_ssize_t cells = rules.setup.cells
    cdef bint fits = total == slots.totals[i] if has_own_rule(slots, i) else 0 <= total <= cells
    if slots.origins[i] > REDRAWN or not fits:
        return False
    slots.totals[i] = rules.setup.mines = total
    cdef GameState state = slot(slots, i, &rules)
    restart(state, state.progress.seed)
    state.progress.laid = slots.origins[i] == FROM_LAYOUT
    memcpy(state.view, views + i * cells, cells)
    cdef Resumed resumed = resume(state)
    slots.status[i] = state.progress.status
    return is_consistent(state, resumed) and not resumed.flags  # A batch has no flags.
