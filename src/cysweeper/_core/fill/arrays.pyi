from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Buffer

def reveal(board: NDArray[np.uint8] | Buffer, row: SupportsIndex, col: SupportsIndex) -> int: ...
def reveal_changed(
    board: NDArray[np.uint8] | Buffer, row: SupportsIndex, col: SupportsIndex
) -> NDArray[np.intp]: ...
