"""Random clicks on many expert boards, with finished games reset."""

import tracemalloc

import numpy as np

from benchmarks import baselines
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Batch, Status, deduce

ROWS, COLS, MINES = EXPERT
ID = "cysweeper.env:cysweeper/Minesweeper-v0"
STEPS = 20
TOOLLIB_WON, TOOLLIB_LOST = 3, 4  # the last two values of its `game_board_state`


def random_actions(n, steps=STEPS):
    return np.random.default_rng(0).integers(ROWS * COLS, size=(steps, n))


def on_batch(n, threads=1):
    actions = random_actions(n)
    batch = Batch(n, *EXPERT, threads=threads)

    def play(_):
        for step in actions:
            batch.step(step)
            batch.reset(batch.status.astype(bool))
        return batch.views

    return Rival(lambda: batch.reset(seed=0), play, np.copy, actions.size)


def on_toollib(n):
    import ms_toollib

    steps = [[divmod(action, COLS) for action in step] for step in random_actions(n).tolist()]

    def play(games):
        for step in steps:
            for i, click in enumerate(step):
                game = games[i]
                if game is None:
                    numbers = ms_toollib.laymine(ROWS, COLS, MINES, *click)
                    game = games[i] = ms_toollib.MinesweeperBoard(numbers)
                game.step("lc", click)
                game.step("lr", click)
                if game.game_board_state >= TOOLLIB_WON:
                    games[i] = None

    return Rival(lambda: [None] * n, play, count=STEPS * n)


def check_against_toollib():
    """It lays mines of its own when timed, so compare the play on the batch's layouts here."""
    import ms_toollib

    actions = random_actions(256)[:4]
    batch = Batch(256, *EXPERT, seed=0)
    for step in actions:
        batch.step(step)
    for i, layout in enumerate(batch.layouts):
        game = ms_toollib.MinesweeperBoard(baselines.toollib_numbers(layout))
        for action in actions[:, i].tolist():
            baselines.toollib_click(game, divmod(action, COLS))
        same_end = (game.game_board_state == TOOLLIB_LOST) == (batch.status[i] == Status.LOST)
        if not same_end or (batch.views[i] != game.game_board)[~layout].any():
            raise AssertionError(f"ms_toollib plays game {i} differently")


def on_gymnasium(n, mode, steps=STEPS):
    import gymnasium

    actions = random_actions(n, steps)
    envs = gymnasium.make_vec(ID, n, mode)

    def play(_):
        for step in actions:
            results = envs.step(step)  # all kept until the next, as a learner keeps them
        return results[0]

    return Rival(lambda: envs.reset(seed=0), play, np.copy, actions.size)


def revealing_safe_cells(n=1024):
    """From an opening in the middle, to the first guess or the win."""
    start = Batch(n, *EXPERT, seed=0, first_click="opening")
    start.step(np.full(n, ROWS // 2 * COLS + COLS // 2))

    def in_batch(batch):
        batch.reveal_safe()
        return batch.views

    def in_loop(games):
        for game in games:
            while not game.status and game.reveal_many(deduce(game.view, MINES).safe):
                pass
        return games

    return {
        "Batch.reveal_safe": Rival(start.copy, in_batch, np.copy, n),
        "loop": Rival(
            lambda: [start.game(i) for i in range(n)],
            in_loop,
            lambda games: [game.view for game in games],
            n,
        ),
    }


def batches(report):
    report.section("Batches of expert boards")

    def add(rivals):
        seconds = race(rivals)
        first = next(iter(seconds.values()))
        for work, time in seconds.items():
            columns = {"A game's step": duration(time), "Steps a second": figure(1 / time)}
            ratio = "" if time is first else f"{figure(time / first)}x the time of the row above"
            report.add(work, {"step": time}, **columns, Ratio=ratio)

    rivals = {"4096 boards": on_batch(4096)}
    if report.has("ms_toollib"):
        check_against_toollib()
        rivals["4096 boards, Python loop over ms_toollib"] = on_toollib(4096)
    add(rivals)
    if report.has("gymnasium"):
        add(
            {
                "4096 boards, gymnasium.make_vec": on_gymnasium(4096, "vector_entry_point"),
                "4096 boards, SyncVectorEnv": on_gymnasium(4096, "sync"),
            }
        )
    for n in (16384, 64):
        add({f"{n} boards, two threads": on_batch(n, 2), f"{n} boards, one thread": on_batch(n)})
    small, large = on_batch(4096), on_batch(40960)
    large.answer = None
    add({"4096 boards, again": small, "40960 boards": large})

    report.section("Opening every cell that is proved safe")
    seconds = race(revealing_safe_cells())
    ours, loop = seconds.values()
    columns = {"Batch.reveal_safe": duration(ours), "deduce and reveal_many": duration(loop)}
    report.add(
        "An expert game, from its opening", seconds, **columns, Ratio=f"{figure(loop / ours)}x"
    )

    report.section("Memory of a batch")
    tracemalloc.start()
    batch = Batch(4096, *EXPERT)
    batch.step(np.zeros(4096, int))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report.add("4096 expert boards", **{"Bytes a cell": figure(peak / batch.views.size)})
