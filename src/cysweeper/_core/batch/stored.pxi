# A batch as the plain values of a pickle, and back. docs/stability.md describes them.

import numpy as np

from cysweeper._core import pickles


cdef tuple stored_form(Batch batch):
    cdef Setup setup = batch.slots.rules.setup
    return _load, (
        pickles.BATCH_VERSION,
        batch.n,
        setup.rows,
        setup.cols,
        setup.mines,
        first_click_name(setup.first_click),
        batch.slots.rules.cascade,
        batch.threads,
        batch.all_seeds().astype("<u8").tobytes(),
        bytes(batch.view_memory),
        batch.layouts.tobytes(),
        batch.n_mines.astype("<i8").tobytes(),
        bytes(batch.origin_memory),
        np.frombuffer(batch.own_total_memory, np.intp).astype("<i8").tobytes(),
        batch.slots.has_settings,
    )


def _load(version, *state):
    """Pickles name this function, so it can never move."""
    return pickles.load(_restore, pickles.BATCH_MIGRATIONS, version, state)


def _restore(
    n, rows, cols, mines, first_click, cascade, threads, seeds, bytes views not None,
    bytes layouts not None, totals, bytes origins not None, own_totals, bint has_settings
):
    cdef Setup setup = read_setup(rows, cols, mines, first_click)
    cdef list present_totals = np.frombuffer(totals, "<i8").tolist()
    size = <object>len(origins) * setup.cells
    if not (n == len(origins) == len(present_totals) and size == len(views) == len(layouts)):
        raise ValueError(f"there must be {n} views, layouts, totals and origins")
    cdef Batch batch = Batch(
        len(origins), setup.rows, setup.cols, mines, first_click=first_click, cascade=cascade,
        threads=threads
    )
    batch.reset(seeds=np.frombuffer(seeds, "<u8"), mines=np.frombuffer(own_totals, "<i8"))
    batch.slots.has_settings = has_settings
    memcpy(batch.slots.origins, <const uint8_t*>origins, batch.n)
    memcpy(batch.slots.layouts, <const uint8_t*>layouts, size)
    for i in range(batch.n):
        if not restore_slot(&batch.slots, i, present_totals[i], views):
            raise ValueError(f"in game {i}, the view, the layout and the mines do not agree")
    return batch
