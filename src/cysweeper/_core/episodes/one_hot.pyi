from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

_Scalar = TypeVar("_Scalar", np.bool_, np.uint8, np.float32)

@overload
def one_hot(
    views: NDArray[np.uint8], dtype: None = None, *, out: None = None
) -> NDArray[np.float32]: ...
@overload
def one_hot(
    views: NDArray[np.uint8], dtype: DTypeLike | None = None, *, out: NDArray[_Scalar]
) -> NDArray[_Scalar]: ...
@overload
def one_hot(views: NDArray[np.uint8], dtype: DTypeLike, *, out: None = None) -> NDArray[Any]: ...
