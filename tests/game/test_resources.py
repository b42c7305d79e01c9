"""Memory, failed allocations and threads, for the calls that take or copy many values."""

import contextlib
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cysweeper import Batch, Game, generate, one_hot
from tests.memory import fail_allocation, peak_memory
from tests.oracles import batch_state, game_state

LAYOUT = generate(30, 70, 20, seed=1, click=(0, 0), first_click="opening")
MINES = np.argwhere(np.roll(LAYOUT, 1) | LAYOUT | np.roll(LAYOUT, 2))


@pytest.mark.parametrize(
    ("method", "dtype"),
    [(Game.reveal_many, np.intp), (Game.flag_many, np.uint64), (Game.reveal_many, object)],
)
def test_many_positions_cost_a_few_times_their_array(method, dtype):
    game = Game.from_layout(np.zeros((200, 300), bool), cascade=False)
    cells = np.argwhere(game.view).astype(dtype)
    assert peak_memory(lambda: method(game, cells)) < 4 * cells.nbytes
    assert len(game.changed) == len(cells)


def test_a_large_opening_is_stored_and_loaded_in_a_few_bytes_a_cell():
    game, cells = Game(1000, 1000, 10, seed=1, first_click="opening"), 10**6
    assert game.reveal(0, 0) > 0.99 * cells
    data = pickle.dumps(game)
    assert len(data) < 2.2 * cells
    assert peak_memory(lambda: pickle.dumps(game)) < 6 * cells
    assert peak_memory(lambda: pickle.loads(data)) < 5 * cells


def test_one_hot_into_out_allocates_no_array():
    views, out = Batch(100, 9, 9, 10).views, np.empty((100, 10, 9, 9), np.float32)
    assert peak_memory(lambda: one_hot(views, out=out)) < 1000


def new_game():
    game = Game.from_layout(LAYOUT)
    game.reveal(0, 0)
    return game


def new_batch():
    batch = Batch(3, 30, 70, 20, seed=1)
    batch.step([0, 1, -1])
    return batch


def game_with_moves():
    """Its log of moves is full, and its last call was an undo."""
    game = Game(80, 3, 0, seed=1)
    game.flag_many([(row, 2) for row in range(32)]), game.undo()
    return game


MOVES = [("unflag", 0, 2), ("reveal", 0, 0), ("unflag", 1, 2)]
CALLS = {
    "reveal, after other moves": (game_with_moves, lambda game: game.reveal(0, 0)),
    "play": (game_with_moves, lambda game: game.play(MOVES)),
    "moves": (game_with_moves, lambda game: game.moves),
    "storing a game": (game_with_moves, Game.__reduce__),
    "redraw": (new_game, lambda game: game.redraw(seed=1)),
    "redraw of a batch": (new_batch, Batch.redraw),
    "flag_many": (lambda: Game.from_layout(LAYOUT), lambda game: game.flag_many(MINES)),
    "reveal_safe": (new_game, Game.reveal_safe),
    "reveal_safe of a batch": (new_batch, Batch.reveal_safe),
    "from_layout": (new_game, lambda game: Game.from_layout(LAYOUT, view=game.view)),
    "loading a game": (new_game, lambda game: (call := game.__reduce__())[0](*call[1])),
    "from_layouts": (new_batch, lambda _: Batch.from_layouts(LAYOUT[None])),
    "reset, mines": (new_batch, lambda batch: batch.reset(seeds=[1, 2, 3], mines=[4, 5, 6])),
    "reset, layouts": (new_batch, lambda batch: batch.reset(layouts=[LAYOUT] * 3)),
    "take": (new_batch, lambda batch: batch.take([2, 2, 0])),
    "game": (new_batch, lambda batch: batch.game(1)),
    "one_hot": (new_batch, lambda batch: one_hot(batch.views)),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_failed_allocation_changes_nothing(name):
    make, call = CALLS[name]
    read_state = game_state if isinstance(make(), Game) else batch_state
    before, failed = read_state(make()), []
    call(make())
    while failed[-8:] != [False] * 8:
        raised, _ = fail_allocation(len(failed), call, subject := make())
        assert not raised or read_state(subject) == before
        failed.append(raised)
    assert any(failed)


def test_a_batch_shared_between_threads_stays_sound():
    batch = Batch(300, 16, 30, 99, first_click="opening")
    full, actions = np.ones((300, 16, 30), bool), np.full(300, 250)

    def reveal_safe():
        with contextlib.suppress(RuntimeError):  # It may notice the other threads.
            batch.reveal_safe(np.arange(300) < 20)

    tasks = [
        lambda: batch.step(actions),
        lambda: (batch.reset(layouts=full), batch.reset()),
        lambda: batch.reset(mines=471),
        reveal_safe,
        lambda: (batch.copy().step(actions), batch.game(299).reveal(8, 8), one_hot(batch.views)),
    ]
    with ThreadPoolExecutor(len(tasks)) as pool:
        list(pool.map(lambda task: [task() for _ in range(30)], tasks))
    batch.reset(seed=1, mines=99)
    fresh = Batch(300, 16, 30, 99, seed=1, first_click="opening")
    assert np.array_equal(batch.step(actions), fresh.step(actions))
    assert batch_state(batch) == batch_state(fresh)


def test_one_hot_lets_other_threads_run():
    views, out = Batch(2000, 16, 30, 99).views, np.zeros((2000, 10, 16, 30), bool)
    started, ran = threading.Event(), []
    other = threading.Thread(target=lambda: (started.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that it runs only if the GIL is let go
    try:
        other.start()
        started.set()
        for _ in range(2000):
            if not ran:
                one_hot(views, out=out)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
