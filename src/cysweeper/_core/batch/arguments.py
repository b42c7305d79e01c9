"""Checks on the arguments of `Batch.reset` that have an entry for each slot.

Only the entries under the mask are looked at, and an error names the first slot at fault.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper._core.rules.setup import as_layout, read_seed, read_total

Mask = NDArray[np.bool_]


def read_seeds(seeds: Any, mask: Mask) -> tuple[NDArray[np.uint64], Mask]:
    """The seeds, and which slots have one."""
    seeds = _entries(seeds, "seeds", len(mask))
    if not _is_integer_array(seeds):
        mask = mask & np.array([seed is not None for seed in seeds], bool)
    return _integers(seeds, mask, read_seed, np.uint64), mask


def read_totals(mines: Any, mask: Mask, rows: int, cols: int, first_click: str) -> NDArray[np.intp]:
    read = partial(read_total, rows, cols, first_click)
    if not isinstance(mines, Sequence) and np.ndim(mines) == 0:
        return np.full(len(mask), read(mines), np.intp)
    return _integers(_entries(mines, "mines", len(mask)), mask, read, np.intp)


def read_layouts(layouts: Any, mask: Mask, rows: int, cols: int) -> NDArray[np.bool_]:
    """The result may be the caller's own array, since any content is valid."""
    shape = len(mask), rows, cols
    if not isinstance(layouts, Sequence):
        stack = _as_stack(layouts)
        if stack.shape != shape:
            raise ValueError(f"layouts must have shape {shape}, not {stack.shape}")
        return np.ascontiguousarray(stack)

    def of_right_shape(layout: object) -> object:
        if (checked := as_layout(layout)).shape != (rows, cols):
            raise ValueError(f"layout must be {(rows, cols)}, not {checked.shape}")
        return checked

    layouts = _entries(layouts, "layouts", len(mask))
    return _read_each(layouts, mask, of_right_shape, np.zeros(shape, bool))


def shape_of_layouts(layouts: Any) -> tuple[int, ...]:
    """The (n, rows, cols) of a stack, or of a list by its first layout."""
    if isinstance(layouts, Sequence):
        if not layouts:
            raise ValueError("layouts is empty, and so has no size: pass a (0, rows, cols) array")
        return len(layouts), *_read_entry(layouts, 0, as_layout).shape
    if (stack := _as_stack(layouts)).ndim != 3:
        raise ValueError(f"layouts must have shape (n, rows, cols), not {stack.shape}")
    return stack.shape


def in_slot(error: Exception, i: int) -> Exception:
    error.args = (f"slot {i}: {error}",)
    return error


def _as_stack(layouts: Any) -> NDArray[np.bool_]:
    stack = np.asarray(layouts)
    if stack.dtype != bool:
        found = stack.dtype if stack.ndim else type(layouts).__name__
        raise TypeError(f"layouts must be an array with dtype bool, not {found}")
    return stack


def _entries(values: Any, name: str, n: int) -> Any:
    """A sequence, or a private 1-D array."""
    given = values if isinstance(values, Sequence) else np.array(values)
    shape = (len(given),) if isinstance(given, Sequence) else given.shape
    if not shape:
        raise TypeError(f"{name} must have an entry for each slot, not be {type(values).__name__}")
    if shape != (n,):
        raise ValueError(f"{name} must have shape ({n},), not {shape}")
    if n and isinstance(given, np.ndarray) and given.dtype == bool:  # integers, to NumPy 1
        raise in_slot(TypeError(f"{name} must be integers, not bool"), 0)
    return given


def _is_integer_array(values: Any) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in "iu"


def _integers(values: Any, mask: Mask, read: Callable[[Any], int], dtype: type) -> NDArray[Any]:
    """`read` accepts a range of integers, so an array is right if its extremes are."""
    if _is_integer_array(values) and mask.any():
        try:
            read(values[mask].min()), read(values[mask].max())
            return np.asarray(values.astype(dtype))
        except ValueError:
            pass
    return _read_each(values, mask, read, np.zeros(len(mask), dtype))


def _read_each(values: Any, mask: Mask, read: Callable[[Any], Any], out: Any) -> NDArray[Any]:
    for i in np.flatnonzero(mask).tolist():
        out[i] = _read_entry(values, i, read)
    return np.asarray(out)


def _read_entry(values: Any, i: int, read: Callable[[Any], Any]) -> Any:
    try:
        return read(values[i])
    except (TypeError, ValueError) as error:
        raise in_slot(error, i) from None
