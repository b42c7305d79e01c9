"""`Game` and its parts. Pickles name this package, and find the class and its loader here."""

from cysweeper._core.game.game import Game, _load

__all__ = ["Game", "_load"]

_load.__module__ = __name__
