import numpy as np
from numpy.typing import NDArray

def checked_board(board: object) -> NDArray[np.uint8]: ...
