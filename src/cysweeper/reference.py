"""The reveal rule in plain Python, short enough to read as its definition.

It checks only the click, and the engine never falls back to it.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import SupportsIndex, TypeVar

__all__ = ["depth_first", "reveal_order", "update_board"]

_Node = TypeVar("_Node", bound=Hashable)
_Board = TypeVar("_Board", bound=Sequence[list[str]])
_Position = tuple[int, int]

_CLOCKWISE = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def depth_first(start: _Node, neighbors: Callable[[_Node], Iterable[_Node]]) -> Iterator[_Node]:
    """Yield the nodes that ``start`` reaches, in the preorder of a recursive search.

    The stack is explicit, so the depth has no limit.

    >>> graph = {"a": "bd", "b": "ca", "c": "d", "d": ""}
    >>> list(depth_first("a", graph.get))
    ['a', 'b', 'c', 'd']
    """
    seen = set()
    stack = [iter([start])]
    while stack:
        for node in stack[-1]:
            if node not in seen:
                seen.add(node)
                yield node
                stack.append(iter(neighbors(node)))
                break
        else:
            stack.pop()


def reveal_order(board: Sequence[Sequence[str]], click: Iterable[SupportsIndex]) -> list[_Position]:
    """List the cells that a click changes, in the order a recursive search opens them.

    Neighbours are tried clockwise from the one above. The board is left alone.

    >>> reveal_order(["EE", "EE"], (0, 0))
    [(0, 0), (0, 1), (1, 1), (1, 0)]
    """
    row, col = map(operator.index, click)
    if not (0 <= row < len(board) and 0 <= col < len(board[row])):
        raise IndexError(f"click ({row}, {col}) is outside the board")
    if board[row][col] != "E":
        return [(row, col)] if board[row][col] == "M" else []

    def opened_by(cell: _Position) -> list[_Position]:
        return [] if _neighbors(board, cell, "M") else _neighbors(board, cell, "E")

    return list(depth_first((row, col), opened_by))


def update_board(board: _Board, click: Iterable[SupportsIndex]) -> _Board:
    """Apply one click in place, and return the board.

    >>> update_board([["E", "E", "M"]], (0, 0))
    [['B', '1', 'M']]
    """
    for row, col in reveal_order(board, click):
        if board[row][col] == "M":
            board[row][col] = "X"
        else:
            board[row][col] = str(len(_neighbors(board, (row, col), "M")) or "B")
    return board


def _neighbors(board: Sequence[Sequence[str]], cell: _Position, holding: str) -> list[_Position]:
    around = ((cell[0] + down, cell[1] + right) for down, right in _CLOCKWISE)
    return [
        (row, col)
        for row, col in around
        if 0 <= row < len(board) and 0 <= col < len(board[row]) and board[row][col] == holding
    ]
