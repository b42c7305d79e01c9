# A game's moves, with the cells that each opened, so that taking one back costs what making it did.
#
# They are the entries of a `Changes` log. Each move has a *marker*, a span whose start is MARKER
# and whose cells are its *code*, 4 * (row * cols + col) + action. The spans of the cells that it
# opened follow. Most moves change only their own cell, and have no spans.

from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from cysweeper._core.base.checks cimport Position
from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.codes cimport FLAG, HIDDEN, MINE, NO_MEMORY
from cysweeper._core.fill.changes cimport (
    Changes, Span, by_start, changes_add, changes_free, changes_move, changes_reserve, changes_spans
)
from cysweeper._core.rules.moves cimport PLAYING, GameState, chord_move, flag_move, reveal_move


cdef enum:  # in the order of `action_names`; pickles store these values
    REVEAL, CHORD, PUT_FLAG, LIFT_FLAG

cdef enum:
    MARKER = -1

# The entries from `last_call` on are what `changed` lists. After `undo` they are the moves that
# were taken back, which stay in the log until the next call.
cdef struct History:
    Changes log
    Py_ssize_t standing  # how many entries belong to moves that have not been taken back
    Py_ssize_t last_call

cdef struct Entries:
    const Span* first
    Py_ssize_t size


cdef inline Entries entries_of(Changes* log, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    return Entries(changes_spans(log) + start, stop - start)


cdef inline Py_ssize_t make_move(
    GameState state, int action, Position at, Changes* made, Py_ssize_t* flags
) noexcept nogil:
    """Log a move if it changes anything. A chord that fails may have opened some of its cells."""
    cdef Py_ssize_t changed, first = made.size, index = at.row * state.rules.setup.cols + at.col
    if not changes_reserve(made, 1):
        return NO_MEMORY
    changes_add(made, MARKER, 4 * <uint64_t>index + action)
    if action == REVEAL:
        changed = reveal_move(state, at.row, at.col, made)
    elif action == CHORD:
        changed = chord_move(state, at.row, at.col, made)
    else:
        changed = flag_move(state, index, action == PUT_FLAG)
        flags[0] += changed if action == PUT_FLAG else -changed
    if changed == 1 and action == REVEAL:
        made.size = first + 1
    elif changed <= 0 and made.size == first + 1:
        made.size = first
    return changed


cdef inline bint add_moves(History* history, Changes* made) noexcept nogil:
    """Take over the entries of a call, and free them. If there is no memory, nothing changes."""
    cdef Py_ssize_t size = made.size
    if made.heap and not history.standing:
        changes_move(&history.log, made)
    elif changes_reserve(&history.log, size):
        if size == 1:  # the usual case, in which a call of memcpy would show
            changes_spans(&history.log)[history.standing] = changes_spans(made)[0]
        else:
            memcpy(
                changes_spans(&history.log) + history.standing, changes_spans(made),
                size * sizeof(Span)
            )
        changes_free(made)
    else:
        return False
    history.last_call = history.standing
    history.log.size = history.standing = history.last_call + size
    return True


cdef inline Py_ssize_t start_of_last_moves(History* history, Py_ssize_t n) noexcept nogil:
    """The entry at which the last n moves begin, or -1 if there are fewer."""
    cdef Py_ssize_t i = history.standing
    while n and i:
        i -= 1
        n -= changes_spans(&history.log)[i].start == MARKER
    return -1 if n else i


cdef inline void take_back(GameState state, Entries entries, Py_ssize_t* flags) noexcept nogil:
    """Restore the view and the counts. Moves are made only in a game that is being played."""
    cdef Py_ssize_t i, index
    cdef Span span
    for i in range(entries.size - 1, -1, -1):
        span, state.progress.status = opened_by(entries, i), PLAYING
        while span.cells:
            index = span.start + lowest_bit(span.cells)
            state.progress.safe_left += state.view[index] < MINE
            state.view[index], span.cells = HIDDEN, span.cells & (span.cells - 1)
        span = entries.first[i]
        if is_about_flag(span):
            state.view[span.cells >> 2] = HIDDEN if span.cells & 3 == PUT_FLAG else FLAG
            flags[0] += -1 if span.cells & 3 == PUT_FLAG else 1


cdef inline bint log_changed_cells(Entries entries, Changes* empty) noexcept nogil:
    """Log the cells that differ before and after some entries. False if there is no memory."""
    if not changes_reserve(empty, entries.size):
        return False
    cdef Span* spans = changes_spans(empty)
    cdef Py_ssize_t i
    for i in range(entries.size):
        if is_about_flag(entries.first[i]):
            changes_add(empty, <Py_ssize_t>(entries.first[i].cells >> 2), 1)
    # A flag that is put and lifted again leaves no trace, so pairs on one cell cancel.
    qsort(spans, empty.size, sizeof(Span), by_start)
    for i in range(1, empty.size):
        if spans[i].start == spans[i - 1].start and spans[i - 1].cells:
            spans[i].cells = spans[i - 1].cells = 0
    for i in range(entries.size):
        span = opened_by(entries, i)
        if span.cells:
            changes_add(empty, span.start, span.cells)
    return True


cdef inline Span opened_by(Entries entries, Py_ssize_t i) noexcept nogil:
    """The cells that one entry opened, which may be none."""
    cdef Span entry = entries.first[i]
    if entry.start != MARKER:
        return entry
    cdef bint alone = i + 1 == entries.size or entries.first[i + 1].start == MARKER
    return Span(<Py_ssize_t>(entry.cells >> 2), alone and entry.cells & 3 == REVEAL)


cdef inline bint is_about_flag(Span entry) noexcept nogil:
    return entry.start == MARKER and entry.cells & 3 >= PUT_FLAG
