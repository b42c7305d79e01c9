import numpy as np
from numpy.typing import NDArray

from cysweeper.results import Stats

def mine_counts(layout: NDArray[np.bool_]) -> NDArray[np.uint8]: ...
def stats(layout: NDArray[np.bool_]) -> Stats: ...
