"""The names of cell codes."""

from typing import Final, final

import numpy as np

CHARACTERS: Final = "B12345678MEFX"  # indexed by code


@final
class Cell:
    """The codes in a board or a view. A number is its own code.

    They are ``np.uint8`` values and not an enum, which would make NumPy widen the array
    they are compared with.

    >>> np.full((1, 3), Cell.HIDDEN)
    array([[10, 10, 10]], dtype=uint8)
    """

    BLANK: Final = np.uint8(0)
    ONE: Final = np.uint8(1)
    TWO: Final = np.uint8(2)
    THREE: Final = np.uint8(3)
    FOUR: Final = np.uint8(4)
    FIVE: Final = np.uint8(5)
    SIX: Final = np.uint8(6)
    SEVEN: Final = np.uint8(7)
    EIGHT: Final = np.uint8(8)
    MINE: Final = np.uint8(9)
    HIDDEN: Final = np.uint8(10)
    FLAG: Final = np.uint8(11)
    EXPLODED: Final = np.uint8(12)
