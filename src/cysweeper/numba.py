"""cysweeper's C functions, for Numba's ``@njit`` code. It needs the extra ``numba``.

They take NumPy arrays, run without the GIL, and may be called in ``prange``. An array of the wrong
dtype or dimension is a ``TypingError`` when the caller is compiled. Other errors are negative
results, as in ``capi.pxd``, because an exception cannot leave a ``prange`` loop. Nothing has been
written then. The result is `INVALID` if shapes disagree, if the cells of a row are not adjacent
in memory, or if an `out` is not C-contiguous.

A layout is a bool array, or a uint8 array of 0s and 1s. The examples below assume this:

>>> import numpy as np
>>> from cysweeper import encode
>>> from cysweeper import numba as nb
>>> workspace, view = nb.new_workspace(), encode(["121", "EEE"])
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cysweeper import Cell, capi

try:
    from llvmlite.binding import add_symbol
    from numba import TypingError, njit, typeof, types
    from numba.extending import get_cython_function_address, overload, register_jitable
except ModuleNotFoundError as error:
    error.add_note("cysweeper.numba needs the extra: pip install 'cysweeper[numba]'")
    raise

__all__ = [
    "ANY_MINES",
    "BLANK",
    "CONTRADICTION",
    "EXPLODED",
    "FIRST_ANY",
    "FIRST_NO_GUESS",
    "FIRST_OPENING",
    "FIRST_SAFE",
    "FLAG",
    "HIDDEN",
    "INVALID",
    "KNOWN_MINE",
    "KNOWN_SAFE",
    "MINE",
    "NOT_PROVED",
    "NO_MEMORY",
    "NO_MOVE",
    "OUTSIDE",
    "OVER_BUDGET",
    "PROVED_MINE",
    "PROVED_SAFE",
    "STRATEGY_LOOKAHEAD",
    "STRATEGY_SAFEST",
    "USUAL_BUDGET",
    "WRONG_FLAG",
    "deduce",
    "free_workspace",
    "generate",
    "log_count",
    "new_workspace",
    "probabilities",
    "reveal",
    "reveal_view",
    "sample",
    "suggest",
]

# The constants of capi.pxd.
BLANK, MINE, HIDDEN, FLAG, EXPLODED = Cell.BLANK, Cell.MINE, Cell.HIDDEN, Cell.FLAG, Cell.EXPLODED
KNOWN_MINE, KNOWN_SAFE = Cell.KNOWN_MINE, Cell.KNOWN_SAFE
NO_MEMORY, OUTSIDE, INVALID, CONTRADICTION, OVER_BUDGET, NO_MOVE = -1, -2, -3, -4, -5, -7
FIRST_ANY, FIRST_SAFE, FIRST_OPENING, FIRST_NO_GUESS = range(4)
NOT_PROVED, PROVED_SAFE, PROVED_MINE, WRONG_FLAG = range(4)
STRATEGY_SAFEST, STRATEGY_LOOKAHEAD = range(2)
ANY_MINES = USUAL_BUDGET = -1

_Grid = NDArray[np.uint8]
_Layout = NDArray[np.bool_] | NDArray[np.uint8]
_Workspace = NDArray[np.void]

# A workspace is an array that holds its address, so that freeing it can also erase that address.
_WORKSPACE = np.dtype([("cysweeper_workspace", np.uintp)])
_NULL = np.uintp(0)


def _for_numba(choose_implementation: Any) -> Any:
    """Make a function for compiled callers, from one that checks the types of its arguments."""

    def function(*arguments: Any) -> None:
        raise RuntimeError("cysweeper.numba works only with Numba's compiler switched on")

    overload(function, strict=False)(choose_implementation)
    return function


def _c_function(name: str, result: Any, *parameters: Any) -> Any:
    """Wrap a C function. It is linked by name, not address, so callers can use ``cache=True``."""
    add_symbol(f"cysweeper_{name}", get_cython_function_address(capi.__name__, name))
    function = types.ExternalFunction(f"cysweeper_{name}", result(*parameters))

    def call(*arguments):  # type: ignore[no-untyped-def]
        for given in arguments:
            if not isinstance(given, types.Integer):  # Numba would truncate a float.
                raise TypingError(f"{name} takes integers, not {given}")
        return lambda *arguments: function(*arguments)

    return _for_numba(call)


def _address_reader(name: str, *dtypes: Any, ndims: Any = (2,), written: bool = False) -> Any:
    """Make the function that gives such an array's address, or NULL if its rows have gaps."""
    dimensions, kinds = " or ".join(f"{n}-D" for n in ndims), " or ".join(map(str, dtypes))

    def address(array):  # type: ignore[no-untyped-def]
        if not (isinstance(array, types.Array) and array.dtype in dtypes and array.ndim in ndims):
            raise TypingError(f"{name} must be a {dimensions} {kinds} array, not {array}")
        if written and not (array.mutable and array.aligned):
            raise TypingError(f"{name} must be writable and aligned, but is {array}")
        return lambda array: (
            array.ctypes.data
            if array.strides[-1] == array.itemsize or array.shape[-1] == 1
            else _NULL
        )

    return _for_numba(address)


@_for_numba
def _handle(workspace):  # type: ignore[no-untyped-def]
    if workspace != typeof(np.zeros(1, _WORKSPACE)):
        raise TypingError(f"workspace must come from new_workspace(), but is {workspace}")
    return lambda workspace: workspace[0].cysweeper_workspace if len(workspace) else _NULL


@register_jitable
def _fits(out: NDArray[Any], view: _Grid) -> bool:
    return bool(out.shape[-2:] == view.shape and out.flags.c_contiguous)


_board = _address_reader("board", types.uint8, written=True)
_view = _address_reader("view", types.uint8)
_written_view = _address_reader("view", types.uint8, written=True)
_layout = _address_reader("layout", types.bool_, types.uint8)
_written_layout = _address_reader("layout", types.bool_, types.uint8, written=True)
_chances = _address_reader("out", types.float64, written=True)
_proofs = _address_reader("out", types.uint8, written=True)
_samples = _address_reader("out", types.bool_, types.uint8, ndims=(2, 3), written=True)

_SIZE, _POINTER, _SEED, _BUDGET = types.intp, types.uintp, types.uint64, types.int64
_GRID, _CLICK = (_POINTER, _SIZE, _SIZE, _SIZE), (_SIZE, _SIZE)  # cells, rows, cols and stride
_POSITION = _POINTER, *_GRID, _SIZE  # a workspace, a grid and the total of mines
_reveal = _c_function("reveal", _SIZE, *_GRID, *_CLICK)
_reveal_view = _c_function("reveal_view", _SIZE, _POINTER, *_GRID, *_CLICK)
_new_workspace = _c_function("new_workspace", _POINTER)
_free_workspace = _c_function("free_workspace", types.void, _POINTER)
_generate = _c_function("generate", _SIZE, *_POSITION, _SEED, *_CLICK, types.intc)
_probabilities = _c_function("probabilities", _SIZE, *_POSITION, _BUDGET, _POINTER)
_deduce = _c_function("deduce", _SIZE, *_POSITION, _BUDGET, _POINTER)
_log_count = _c_function("log_count", _SIZE, *_POSITION, _BUDGET, _POINTER)
_sample = _c_function("sample", _SIZE, *_POSITION, _SIZE, _SEED, _BUDGET, _POINTER)
_suggest = _c_function("suggest", _SIZE, *_POSITION, types.intc, _BUDGET)


@register_jitable
def _position(workspace: _Workspace, view: _Grid, mines: int) -> Any:
    return _handle(workspace), _view(view), view.shape[0], view.shape[1], view.strides[0], mines


@njit(nogil=True)
def reveal(board: _Grid, row: int, col: int) -> int:
    """Click on a board, as `cysweeper.reveal` does, and return how many cells changed.

    >>> nb.reveal(encode(["EEEM"]), 0, 0)
    3
    """
    return _reveal(_board(board), board.shape[0], board.shape[1], board.strides[0], row, col)


@njit(nogil=True)
def reveal_view(view: _Grid, layout: _Layout, row: int, col: int) -> int:
    """Click on a view whose mines are in a layout with the same shape and strides.

    >>> nb.reveal_view(encode(["EEEE"]), np.array([[False, False, False, True]]), 0, 0)
    3
    """
    cells, mines, (rows, cols) = _written_view(view), _layout(layout), view.shape
    if layout.shape != view.shape or (rows > 1 and layout.strides[0] != view.strides[0]):
        return INVALID
    return _reveal_view(cells, mines, rows, cols, view.strides[0], row, col)


@njit(nogil=True)
def new_workspace() -> _Workspace:
    """Return memory for the functions below. Use it on one thread at a time, and do not copy it.

    It serves boards of any size, and lasts until `free_workspace`. If there is no memory for it,
    every call with it gives `INVALID`.

    >>> nb.free_workspace(nb.new_workspace())
    """
    workspace = np.zeros(1, _WORKSPACE)
    workspace[0].cysweeper_workspace = _new_workspace()
    return workspace


@njit(nogil=True)
def free_workspace(workspace: _Workspace) -> None:
    """Free a workspace. Later calls with it give `INVALID`, and freeing it again does nothing.

    >>> nb.free_workspace(other := nb.new_workspace())
    >>> nb.suggest(other, view, 2) == nb.INVALID
    True
    """
    if _handle(workspace):
        _free_workspace(_handle(workspace))
        workspace[0].cysweeper_workspace = _NULL


@njit(nogil=True)
def generate(
    workspace: _Workspace,
    layout: _Layout,
    mines: int,
    seed: int,
    row: int,
    col: int,
    first_click: int = FIRST_SAFE,
) -> int:
    """Fill `layout` as `cysweeper.generate` does for a click at (row, col), and return 0.

    >>> layout = np.empty((9, 9), bool)
    >>> nb.generate(workspace, layout, 10, 1, 4, 4, nb.FIRST_OPENING), int(layout.sum())
    (0, 10)
    """
    cells, (rows, cols), stride = _written_layout(layout), layout.shape, layout.strides[0]
    work = _handle(workspace)
    return _generate(work, cells, rows, cols, stride, mines, seed, row, col, first_click)


@njit(nogil=True)
def probabilities(
    workspace: _Workspace,
    view: _Grid,
    mines: int,
    out: NDArray[np.float64],
    budget: int = USUAL_BUDGET,
) -> int:
    """Write each cell's chance of a mine to `out`, which has the view's shape, and return 0.

    >>> nb.probabilities(workspace, view, 2, chances := np.empty((2, 3))), chances[1].tolist()
    (0, [1.0, 0.0, 1.0])
    """
    arguments = (*_position(workspace, view, mines), budget, _chances(out))
    return _probabilities(*arguments) if _fits(out, view) else INVALID


@njit(nogil=True)
def deduce(
    workspace: _Workspace, view: _Grid, mines: int, out: _Grid, budget: int = USUAL_BUDGET
) -> int:
    """Write `PROVED_SAFE`, `PROVED_MINE` or `NOT_PROVED` to `out`, and count the safe cells.

    The first two are for hidden cells with no flag. A flagged cell that is proved safe gets
    `WRONG_FLAG`, and is not counted. `mines` may be `ANY_MINES`.

    >>> nb.deduce(workspace, view, 2, proofs := np.empty_like(view)), proofs[1].tolist()
    (1, [2, 1, 2])
    """
    arguments = (*_position(workspace, view, mines), budget, _proofs(out))
    return _deduce(*arguments) if _fits(out, view) else INVALID


@njit(nogil=True)
def log_count(workspace: _Workspace, view: _Grid, mines: int, budget: int = USUAL_BUDGET) -> float:
    """Return the natural logarithm of how many layouts fit, or ``-inf``, or an error code.

    >>> nb.log_count(workspace, view, 2), nb.log_count(workspace, view, 3)
    (0.0, -inf)
    """
    out = np.empty(1)
    arguments = (*_position(workspace, view, mines), budget, out.ctypes.data)
    code = _log_count(*arguments)
    return float(code) if code else out[0]


@njit(nogil=True)
def sample(
    workspace: _Workspace,
    view: _Grid,
    mines: int,
    seed: int,
    out: _Layout,
    budget: int = USUAL_BUDGET,
) -> int:
    """Fill a layout, or an ``(n, rows, cols)`` stack, as `cysweeper.sample` does. Return 0.

    >>> nb.sample(workspace, view, 2, 7, layout := np.empty((2, 3), bool)), layout[1].tolist()
    (0, [True, False, True])
    """
    n = len(out) if out.ndim == 3 else 1
    arguments = (*_position(workspace, view, mines), n, seed, budget, _samples(out))
    return _sample(*arguments) if _fits(out, view) else INVALID


@njit(nogil=True)
def suggest(
    workspace: _Workspace,
    view: _Grid,
    mines: int,
    strategy: int = STRATEGY_LOOKAHEAD,
    budget: int = USUAL_BUDGET,
) -> int:
    """Return the move of `cysweeper.suggest` as ``row * cols + col``, or `NO_MOVE`.

    >>> divmod(nb.suggest(workspace, view, 2), 3)
    (1, 1)
    """
    arguments = (*_position(workspace, view, mines), strategy, budget)
    return _suggest(*arguments)
