"""Nothing done to an array that a game or batch handed out reaches it, or another caller."""

import contextlib
import warnings

import numpy as np
import pytest

from cysweeper import Batch, Game

DAMAGE = {
    "shape": lambda array: setattr(array, "shape", (1, -1, 1, 1)),
    "dtype": lambda array: setattr(array, "dtype", np.int8),
    "strides": lambda array: setattr(array, "strides", (0,) * array.ndim),
    "aligned": lambda array: array.setflags(align=False),
    "writeable": lambda array: array.setflags(write=not array.flags.writeable),
    "resize": lambda array: array.resize((1, 1, 1, array.size), refcheck=False),
    "state": lambda array: array.__setstate__(np.ones(3).__reduce__()[2]),
    "values": lambda array: array.fill(1),
}


def new_game():
    game = Game(4, 6, 5, seed=1)
    game.reveal(0, 0)
    return game


def new_batch():
    batch = Batch(4, 4, 6, 5, seed=1)
    batch.step([0, 1, 2, -1])
    return batch


def look(array):
    return array.shape, array.dtype, array.strides, str(array.flags), array.tobytes()


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    ("make", "name"),
    [(new_game, name) for name in ("view", "layout", "changed")]
    + [(new_batch, name) for name in ("views", "status", "seeds", "layouts", "n_mines")],
)
def test_damage_stays_with_the_caller(make, name, damage):
    owner = make()
    held = getattr(owner, name)
    with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
        DAMAGE[damage](getattr(owner, name))
    assert look(getattr(owner, name)) == look(held) == look(getattr(make(), name))


def test_a_reshaped_view_is_still_live():
    game = Game(2, 2, 0)
    flat = game.view
    with warnings.catch_warnings(action="ignore"):
        flat.shape = (4,)
    game.reveal(0, 0)
    assert (flat.tolist(), game.view.tolist()) == ([0] * 4, [[0, 0], [0, 0]])
