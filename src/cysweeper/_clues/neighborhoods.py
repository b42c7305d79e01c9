"""Which cells a number counts, on each kind of grid."""

import itertools
import reprlib
from collections.abc import Callable, Iterable
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cysweeper._core.solver.clues.table import MOST_CELLS

Neighbors = (
    Literal["square", "cross", "knight", "hex"] | Callable[[Any], Iterable[Iterable[SupportsIndex]]]
)
_Indices = NDArray[np.int64]

_KNIGHT = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
_HEX = np.array(  # from an even row, and from an odd one
    [
        [(-1, -1), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 0)],
        [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, 0), (1, 1)],
    ]
)
_MOST_AXES = 10  # for "square", in which a cell then has 59,048 neighbours
_PAIRS_AT_ONCE = 1 << 16


def hidden_neighbors(
    hidden: NDArray[np.bool_], cells: NDArray[np.intp], neighbors: Neighbors, wrap: bool
) -> tuple[_Indices, _Indices]:
    """How many each of the cells has, and their flat indices, cell by cell."""
    steps = None if callable(neighbors) else _steps(neighbors, hidden.shape, wrap)
    chunk = 1 + _PAIRS_AT_ONCE // (64 if steps is None else steps.shape[1])
    blocks, entries = [np.empty(0, np.int64)], 0
    for start in range(0, len(cells), chunk):
        places = np.transpose(np.unravel_index(cells[start : start + chunk], hidden.shape))
        if steps is None:
            owners, reached = _ask(neighbors, places)
        else:
            owners = np.arange(len(places), dtype=np.int64).repeat(steps.shape[1])
            reached = (places[:, None] + steps[places[:, 0] % len(steps)]).reshape(-1, hidden.ndim)
        # A pair of an owner and a cell is one integer, so that sorting brings repeats together.
        flat, inside = np.zeros(len(owners), np.int64), np.ones(len(owners), bool)
        for axis, size in zip(reached.T, hidden.shape, strict=True):
            wrapped = axis % size
            flat = flat * size + wrapped
            inside &= wrap or wrapped == axis
        pairs = np.sort(((owners + start) * hidden.size + flat)[inside & hidden.ravel()[flat]])
        blocks += [pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]]]
        if (entries := entries + len(blocks[-1])) > MOST_CELLS:
            raise ValueError(f"the numbers have over {MOST_CELLS:,} hidden neighbours in all")
    owners, flat = np.divmod(np.concatenate(blocks), hidden.size)
    return np.bincount(owners.astype(np.intp), minlength=len(cells)), flat


def _steps(name: object, shape: tuple[int, ...], wrap: bool) -> _Indices:
    """The offsets of the neighbours, for each kind of row. A cell's own offset does no harm."""
    if not isinstance(name, str) or name not in ("square", "cross", "knight", "hex"):
        choices = "'square', 'cross', 'knight', 'hex' or a function"
        raise ValueError(f"neighbors must be {choices}, not {reprlib.repr(name)}")
    if name == "cross":
        return np.vstack([sign * np.eye(len(shape), dtype=np.int64) for sign in (-1, 1)])[None]
    if name == "square":
        if sum(size > 1 for size in shape) > _MOST_AXES:
            raise ValueError(f"'square' takes at most {_MOST_AXES} axes, and the shape is {shape}")
        return np.array([[*itertools.product(*((-1, 0, 1) if n > 1 else (0,) for n in shape))]])
    if len(shape) != 2:
        raise ValueError(f"{name!r} needs two dimensions, but the shape is {shape}")
    if name == "hex" and wrap and shape[0] % 2:
        raise ValueError(f"hexagons wrap only with an even number of rows, not {shape[0]}")
    return _HEX if name == "hex" else np.array([_KNIGHT])


def _ask(neighbors: Any, places: NDArray[np.intp]) -> tuple[_Indices, _Indices]:
    found, ndim = [], places.shape[1]
    for cell in map(tuple, places.tolist()):
        answer = [tuple(it) if np.iterable(it) else (it,) for it in neighbors(cell)]
        if not all(len(it) == ndim for it in answer):
            raise ValueError(f"neighbors({cell}) must give tuples of {ndim} integers")
        found.append(np.array(answer or np.empty((0, ndim), int)))
        if found[-1].dtype.kind not in "iu":
            raise TypeError(f"neighbors({cell}) must give integers, not {reprlib.repr(answer)}")
    owners = np.arange(len(places), dtype=np.int64).repeat([*map(len, found)])
    return owners, np.concatenate(found, dtype=np.int64)
