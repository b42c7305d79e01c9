"""A small program that plays, explains, saves, loads and draws, with NumPy alone.

Each wheel must run it, and so must PyInstaller's frozen copy of it.
"""

import pickle
import tempfile
from pathlib import Path

import cysweeper

game = cysweeper.Game(9, 9, 10, seed=1, first_click="no_guess")
game.reveal(4, 4)
proof = cysweeper.explain(game.view, game.n_mines)
print(proof)

with tempfile.TemporaryDirectory() as folder:
    cysweeper.save(path := Path(folder, "position.json"), game.view)
    view = cysweeper.load(path)
assert (view == game.view).all()

picture = cysweeper.render(view, cysweeper.probabilities(view, game.n_mines))
assert picture.svg.startswith("<svg")
assert picture.rgb.shape[2] == 3
print(picture)

game = pickle.loads(pickle.dumps(game))
while game.status == cysweeper.Status.PLAYING:
    game.reveal(*cysweeper.advise(game.view, game.n_mines).move)
assert game.status == cysweeper.Status.WON
print(f"The player won {cysweeper.simulate(100, 9, 9, 10, seed=1).won.sum()} of 100 games.")

for name in cysweeper.__all__:  # most of which are loaded at their first use
    getattr(cysweeper, name)
