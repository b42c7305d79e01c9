"""What the stored forms of Game and Batch have in common. docs/formats.md describes them."""

from collections.abc import Callable
from typing import TypeVar

_Loaded = TypeVar("_Loaded")

VERSION = 1


def load(restore: Callable[..., _Loaded], version: object, state: tuple[object, ...]) -> _Loaded:
    if version != VERSION:
        raise ValueError(
            f"this pickle has format version {version!r}, and this cysweeper reads {VERSION}: "
            "it is damaged, or a later release wrote it"
        )
    try:
        return restore(*state)
    except (TypeError, ValueError) as error:
        raise ValueError(f"damaged pickle: {error}") from None
