import numpy as np
from numpy.typing import NDArray

from cysweeper.results import Constraints

def constraints(view: NDArray[np.uint8]) -> Constraints: ...
