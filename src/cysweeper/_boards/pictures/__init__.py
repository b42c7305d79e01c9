"""Grids as text, SVG and pixels."""

from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cysweeper._boards.characters import encode
from cysweeper._boards.codes import Cell
from cysweeper._boards.pictures.looks import cell_looks, with_proof
from cysweeper._boards.pictures.pixels import drawn_cells, to_pixels
from cysweeper._boards.pictures.svg import to_svg
from cysweeper._boards.pictures.text import to_text
from cysweeper._core.base.checks import checked_board
from cysweeper.proofs import Proof

_Grid = Sequence[Sequence[str]] | NDArray[Any]

_MOST_SHOWN = 100  # rows or columns, in text and SVG


@final
class Picture:
    """A grid as it was when `render` drew it. A notebook shows it, and ``str`` gives text.

    Parameters
    ----------
    grid, probabilities, proof
        As for `render`, which also lists the errors.

    Attributes
    ----------
    svg : str
        A whole SVG document.
    rgb : ndarray
        A new uint8 array of shape ``(height, width, 3)``.

    Examples
    --------
    >>> picture = render(["1E", "EE"])
    >>> picture.svg[:4], picture.rgb.shape
    ('<svg', (74, 68, 3))
    """

    def __init__(
        self, grid: _Grid, probabilities: ArrayLike | None = None, *, proof: Proof | None = None
    ) -> None:
        is_coded = isinstance(grid, np.ndarray) and grid.dtype == np.uint8
        board = checked_board(grid) if is_coded else encode(grid)
        chances = None if probabilities is None else _checked_chances(probabilities, board.shape)
        if proof is not None:
            board = with_proof(board, proof)
        self._shape = board.shape
        # Only what will be drawn is copied, so a picture of a huge grid stays small.
        self._corner, self._overview = (
            cell_looks(board[part], None if chances is None else chances[part])
            for part in (np.s_[:_MOST_SHOWN, :_MOST_SHOWN], drawn_cells(board.shape))
        )
        self._note = ""
        if self._corner.shape != board.shape:
            sizes = (*self._corner.shape, *board.shape)
            self._note = "cut to the top left {}x{} of {}x{}".format(*sizes)

    @property
    def svg(self) -> str:
        """A whole SVG document, in ASCII. Past 100 rows or columns the grid is cut."""
        return to_svg(self._corner, self._note)

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """A new ``(height, width, 3)`` array. Its sides are even, and follow from the grid's."""
        return to_pixels(self._overview, self._shape)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"version": 2}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if vars(self).pop("version", 1) == 1:  # it had no looks for the two known cells
            for looks in (self._corner, self._overview):
                looks[looks > Cell.EXPLODED] += 2

    def __repr__(self) -> str:
        return to_text(self._corner, self._note)

    def _for_terminal(self, *, colour: bool, width: int | None) -> str:
        return to_text(self._corner, self._note, colour=colour, width=width)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"image/svg+xml": self.svg, "text/plain": str(self)}


def render(
    grid: _Grid, probabilities: ArrayLike | None = None, *, proof: Proof | None = None
) -> Picture:
    """Draw a board, a view or a layout, with its rows and columns numbered.

    Parameters
    ----------
    grid
        Anything that `encode` takes.
    probabilities
        Each cell's chance of a mine, in the grid's shape. It colours the hidden and the flagged
        cells, but for those where it is NaN. Only exactly 0 and 1 are written as 0% and 100%.
    proof
        A `Proof` about this grid. The numbers that it uses and the cells that it decides are
        marked. In text those are ``[1]``, ``s`` for safe and ``m`` for a mine, with ``(S)`` or
        ``(M)`` on the cell that it is about.

    Returns
    -------
    Picture
        Text by ``str``, and ``svg`` and ``rgb``. Later changes to the grid do not show in it.

    Raises
    ------
    TypeError
        If the grid is no grid, the probabilities are not real numbers, or the proof is no `Proof`.
    ValueError
        If the grid is empty or ragged or has an unknown cell; if the probabilities have
        another shape or one lies outside 0 to 1; or if the proof does not fit the grid.

    Examples
    --------
    >>> print(render(["B1E", "B1M"]))
       0 1 2
    0|   1 .
    1|   1 *
    >>> print(render(["1EE", "EEF"], [[0, 0.004, 0], [0.5, 0.496, 1]]))
          0    1    2
    0|    1  <1%   0%
    1|  50%  50% 100%
    >>> print(render(["1E1E"], proof=explain(encode(["1E1E"]))))
         0   1   2   3
    0| [1]   m [1] (S)
    """
    return Picture(grid, probabilities, proof=proof)


def _checked_chances(values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.floating]:
    try:
        chances = np.asarray(values)
    except ValueError:
        raise ValueError("probabilities is ragged") from None
    if chances.dtype.kind not in "biuf":
        raise TypeError(f"probabilities must be real numbers, not {chances.dtype}")
    if chances.shape != shape:
        raise ValueError(f"probabilities has shape {chances.shape}, and the grid has {shape}")
    if (outside := (chances < 0) | (chances > 1)).any():
        row, col = np.unravel_index(outside.argmax(), shape)
        raise ValueError(
            f"probabilities must be from 0 to 1, but row {row}, col {col} has {chances[row, col]}"
        )
    return chances
