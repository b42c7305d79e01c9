"""What `Game.moves` holds. Pickles name this module, so it can never move."""

from typing import Literal, NamedTuple

Action = Literal["reveal", "chord", "flag", "unflag"]


class Move(NamedTuple):
    """One move of a game. It is a tuple, so `json.dumps` takes it, and `Game.play` any such triple.

    >>> game = Game(9, 9, 10)
    >>> game.flag(2, 3), game.moves
    (1, (Move(action='flag', row=2, col=3),))
    """

    action: Action
    row: int
    col: int
