"""Positions in general form. Pickles name this module, so it can never move."""

import operator
import reprlib
from collections.abc import Iterable
from itertools import accumulate, chain, pairwise
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from cysweeper._clues.neighborhoods import Neighbors, hidden_neighbors
from cysweeper._core import pickles
from cysweeper._core.solver.clues.table import ClueTable
from cysweeper.results import ContradictionError

_LARGEST = 2**62


class Clues(ClueTable):
    """A position on any grid, or under any rules: each group of cells holds so many mines.

    `probabilities`, `deduce`, `log_count` and `sample` take it in place of a view.

    Parameters
    ----------
    shape : int or tuple of int
        Of the array of cells.
    groups : iterable of iterables of int
        The flat indices of each clue's cells. A cell may be in any number of groups.
    counts : iterable of int
        How many mines each group holds.

    Raises
    ------
    IndexError, TypeError, ValueError
        An index is outside the shape, is no integer, or is twice in a group; or a count is no
        integer; or there are not as many counts as groups.

    Examples
    --------
    >>> clues = Clues(4, [[0, 1], [0, 1, 2]], [1, 2])
    >>> probabilities(clues, density=0.1).round(2).tolist()
    [0.5, 0.5, 1.0, 0.1]
    """

    __slots__ = ("_groups",)
    _groups: tuple[tuple[int, ...], ...]

    def __new__(
        cls,
        shape: SupportsIndex | Iterable[SupportsIndex],
        groups: Iterable[Iterable[SupportsIndex]],
        counts: Iterable[SupportsIndex],
    ) -> Self:
        sizes = tuple(_integers(shape if np.iterable(shape) else [shape], "shape"))
        if not np.iterable(groups):
            raise TypeError(f"groups must be lists of indices, not {reprlib.repr(groups)}")
        cells = [_integers(group, f"groups[{i}]") for i, group in enumerate(groups)]
        needs = _integers(counts, "counts")
        if len(cells) != len(needs):
            clue, lacks = min(len(cells), len(needs)), "count" if cells[len(needs) :] else "group"
            raise ValueError(
                f"there are {len(cells)} groups and {len(needs)} counts: clue {clue} has no {lacks}"
            )
        starts = np.array([0, *accumulate(map(len, cells))])
        indices = np.fromiter(chain.from_iterable(cells), np.int64)
        return super().__new__(cls, sizes, starts, indices, np.array(needs), False)

    @classmethod
    def from_numbers(
        cls, numbers: ArrayLike, neighbors: Neighbors = "square", *, wrap: bool = False
    ) -> Self:
        """Make the clues of a board on which each open cell counts the mines among its neighbours.

        There is a clue for each open cell in row-major order, with its hidden neighbours. A last
        one says that the open cells hold no mine, and `deduce` leaves those cells out.

        Parameters
        ----------
        numbers : integer array of any number of dimensions
            -1 is a hidden cell.
        neighbors : {"square", "cross", "knight", "hex"} or function
            "square" is every cell within one step on each axis, and "cross" one step along one.
            With "hex", each odd row is shifted half a cell to the right. A function takes a cell's
            index tuple, and gives those of its neighbours.
        wrap : bool
            Whether opposite edges meet.

        Examples
        --------
        >>> clues = Clues.from_numbers([[2, -1], [-1, -1]], "cross")
        >>> deduce(clues).mines.tolist()
        [[0, 1], [1, 0]]
        """
        numbers = np.array(numbers, order="C")
        if not numbers.size or not numbers.ndim:
            raise ValueError(f"numbers must have an axis and a cell, not the shape {numbers.shape}")
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"numbers must be integers, not {numbers.dtype}")
        if numbers.min() < -1:
            cell = tuple(map(int, np.unravel_index(numbers.argmin(), numbers.shape)))
            raise ValueError(f"numbers has {numbers[cell]} at {cell}, but only -1 is a hidden cell")
        hidden = numbers < 0
        opened = np.flatnonzero(~hidden)
        sizes, cells = hidden_neighbors(hidden, opened, neighbors, wrap)
        starts = np.concatenate([[0], sizes, [len(opened)]]).cumsum()
        counts = np.append(numbers.ravel()[opened].astype(np.int64), 0)
        return super().__new__(cls, hidden.shape, starts, np.append(cells, opened), counts, True)

    @property
    def groups(self) -> tuple[tuple[int, ...], ...]:
        """The flat indices of each clue's cells."""
        if not hasattr(self, "_groups"):
            cells = self._indices.tolist()
            self._groups = tuple(tuple(cells[a:b]) for a, b in pairwise(self._starts.tolist()))
        return self._groups

    @property
    def counts(self) -> tuple[int, ...]:
        """How many mines each group holds."""
        return tuple(self._counts.tolist())

    def __repr__(self) -> str:
        return f"<Clues: {len(self._counts)} on cells of shape {self.shape}>"

    def __eq__(self, other: object) -> bool:
        return self._state() == other._state() if isinstance(other, Clues) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state())

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (1, *self._state())

    def _state(self) -> tuple[Any, ...]:
        arrays = (it.astype("<i8").tobytes() for it in (self._starts, self._indices, self._counts))
        return self.shape, *arrays, self._ends_with_open_cells

    def _contradiction(self, clue: int) -> ContradictionError:
        """The solver calls this with a clue to blame."""
        if not self._ends_with_open_cells or clue + 1 == len(self._counts):
            return ContradictionError(f"no layout fits the clues: clue {clue} cannot be met")
        index = self._indices[self._starts[-2] + clue]
        cell = tuple(map(int, np.unravel_index(index, self.shape)))
        cause = f"they contradict one another round {cell}"
        error = ContradictionError(f"no layout fits the numbers: {cause}")
        error.cell = cell
        return error


def _integers(values: Any, name: str) -> list[int]:
    """A bool is refused, since a mask would be taken for the indices 0 and 1."""
    if not np.iterable(values):
        raise TypeError(f"{name} must hold integers, and is {reprlib.repr(values)}")
    items = values.tolist() if isinstance(values, np.ndarray) else list(values)
    for i, item in enumerate(items):
        if type(item) is not int:
            if isinstance(item, bool | np.bool_ | np.ndarray) or not hasattr(item, "__index__"):
                raise TypeError(f"{name}[{i}] must be an integer, not {reprlib.repr(item)}")
            items[i] = item = operator.index(item)
        if not -_LARGEST <= item <= _LARGEST:  # it is as wrong after it is made to fit 64 bits
            items[i] = _LARGEST if item > 0 else -_LARGEST
    return items


def _load(version: object, *state: Any) -> Clues:
    return pickles.load(_restore, (), version, state)


def _restore(
    shape: tuple[int, ...], starts: bytes, cells: bytes, counts: bytes, flag: bool
) -> Clues:
    a, b, c = (np.frombuffer(each, "<i8") for each in (starts, cells, counts))
    return ClueTable.__new__(Clues, shape, a, b, c, flag)
