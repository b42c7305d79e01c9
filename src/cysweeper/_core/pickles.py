"""The versions of the stored forms of Game and Batch. docs/stability.md describes them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

_Loaded = TypeVar("_Loaded")
_State = tuple[Any, ...]
_Migration = Callable[[_State], _State]


def _pack_changed_cells(state: _State) -> _State:
    """Game, from 1 to 2: a bit for each cell, in place of an integer for each that changed."""
    *settings, view, layout, changed = state
    indices, cells = np.frombuffer(changed, "<i8"), np.zeros(len(view), bool)
    if len(indices) and not 0 <= indices.min() <= indices.max() < len(cells):
        raise ValueError("a changed cell is outside the board")
    cells[indices] = True
    return *settings, view, layout, np.packbits(cells, bitorder="little").tobytes()


def _start_history(state: _State) -> _State:
    """Game, from 2 to 3: it has no moves since the stored view, and was never redrawn."""
    return *state, b"", False


def _give_slots_their_totals(state: _State) -> _State:
    """Batch, from 1 to 2: every slot has the batch's total, and was started from its seed."""
    _, _, _, mines, _, _, _, seeds, _, _ = state
    n = len(seeds) // 8
    return *state, np.full(n, mines, "<i8").tobytes(), bytes(n)


def _give_slots_totals_of_their_own(state: _State) -> _State:
    """Batch, from 2 to 3: where a layout's total had replaced a slot's own, it is the batch's.

    `from_layouts` made a batch of no mines and a safe first click, and then gave it the layouts.
    """
    _, _, _, mines, first_click, *_, totals, origins = state
    own = np.frombuffer(totals, "<i8").copy()
    np.putmask(own, np.frombuffer(origins, np.uint8), mines)
    return *state, own.tobytes(), (mines, first_click) != (0, "safe")


# Each takes the state of one version to the next, starting from version 1.
GAME_MIGRATIONS = (_pack_changed_cells, _start_history)
BATCH_MIGRATIONS = (_give_slots_their_totals, _give_slots_totals_of_their_own)
GAME_VERSION = len(GAME_MIGRATIONS) + 1
BATCH_VERSION = len(BATCH_MIGRATIONS) + 1


def load(
    restore: Callable[..., _Loaded],
    migrations: Sequence[_Migration],
    version: object,
    state: _State,
) -> _Loaded:
    newest = len(migrations) + 1
    if not isinstance(version, int) or not 1 <= version <= newest:
        raise ValueError(
            f"this pickle has format version {version!r}, and this cysweeper reads 1 to {newest}: "
            "it is damaged, or a later release wrote it"
        )
    try:
        for migrate in migrations[version - 1 :]:
            state = migrate(state)
        return restore(*state)
    except (IndexError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"damaged pickle: {error}") from None
