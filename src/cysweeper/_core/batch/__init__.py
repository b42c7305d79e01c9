"""`Batch` and its parts. Pickles name this package, and find the class and its loader here."""

from cysweeper._core.batch.batch import Batch, _load

__all__ = ["Batch", "_load"]

_load.__module__ = __name__
