"""What the environments add to the batch under them, and what they save over a loop."""

import numpy as np

from benchmarks.batches import COLS, ID, ROWS, on_gymnasium, random_actions
from benchmarks.boards import EXPERT
from benchmarks.report import duration, figure
from benchmarks.timing import Rival, race
from cysweeper import Batch, Cell, one_hot

PLANES = np.array([*range(9), Cell.HIDDEN], np.uint8)[:, None, None]
SB3_BOARDS, SB3_STEPS = 64, 50


def vector_step(n, steps):
    """The bare batch replays the environment's games, with its passes and resets known ahead."""
    import gymnasium

    actions, envs, batch = random_actions(n, steps), gymnasium.make_vec(ID, n), Batch(n, *EXPERT)
    envs.reset(seed=0)
    script, ended = [], np.zeros(n, bool)
    for step in actions:
        script.append((np.where(ended, -1, step), ended))
        ended = np.logical_or(*envs.step(step)[2:4])

    def replay(_):
        for step, mask in script:
            batch.step(step)
            batch.reset(mask)
        return batch.views

    return {
        "ours": on_gymnasium(n, "vector_entry_point", steps),
        "baseline": Rival(lambda: batch.reset(seeds=np.arange(n)), replay, np.copy, actions.size),
    }


def planes(dtype):
    batch = Batch(256, *EXPERT, seed=0, first_click="opening")
    batch.step(np.full(256, ROWS // 2 * COLS + COLS // 2))
    views, out = batch.views, np.empty((256, len(PLANES), ROWS, COLS), dtype)

    def writing(write, answer=np.copy):
        return Rival(lambda: None, lambda _: write(), answer)

    return {
        "ours": writing(lambda: one_hot(views, dtype, out=out)),
        "baseline": writing(lambda: out.fill(1), None),
        "NumPy": writing(lambda: np.equal(views[:, None], PLANES, out=out, casting="unsafe")),
    }


def on_sb3(envs, get_action_masks):
    """Steps as MaskablePPO takes them: ask for the masks, then click hidden cells."""

    def start():
        envs.seed(0)
        envs.reset()

    def play(_):
        for step in actions:
            masks = get_action_masks(envs)
            observations, rewards, dones, _ = envs.step(step)
        return masks, observations, rewards, dones

    start()
    random, actions = np.random.default_rng(0), []
    for _ in range(SB3_STEPS):
        masks = get_action_masks(envs)
        actions.append((masks * random.random(masks.shape)).argmax(axis=1))
        envs.step(actions[-1])
    return Rival(start, play, lambda last: np.concatenate(last, axis=None), SB3_STEPS)


def sb3_step(rows, cols, mines):
    import gymnasium
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import DummyVecEnv

    from cysweeper.env.sb3 import VecEnv

    keywords = {"rows": rows, "cols": cols, "mines": mines, "observation": "one_hot"}
    # Without the Monitor that `make_vec_env` would add to each, since ours has none.
    loop = DummyVecEnv([lambda: gymnasium.make(ID, **keywords)] * SB3_BOARDS)
    ours = VecEnv(SB3_BOARDS, **keywords)
    return {
        "ours": on_sb3(ours, get_action_masks),  # which stacks a list of a mask for each board
        "baseline": on_sb3(loop, get_action_masks),
        "with VecEnv.action_masks()": on_sb3(ours, VecEnv.action_masks),
    }


def ratio(time, baseline):
    if time < baseline:
        return f"{figure(baseline / time)}x as fast"
    return f"{figure(time / baseline)}x the time"


def environments(report):
    report.section("Environments")

    def add(work, baseline, rivals, each=1):
        seconds = {name: time * each for name, time in race(rivals).items()}
        theirs = seconds["baseline"]
        others = [
            f"{name}: {ratio(time, theirs)}"
            for name, time in seconds.items()
            if name not in ("ours", "baseline")
        ]
        columns = {
            "cysweeper": duration(seconds["ours"]),
            "Against": f"{baseline}: {duration(theirs)}",
            "Ratio": ratio(seconds["ours"], theirs),
            "Other ways": ", ".join(others),
        }
        report.add(work, seconds, **columns)

    if report.has("gymnasium"):
        batch = "Batch.step and reset"
        add("A vector step's fixed cost: 1 expert board", batch, vector_step(1, 2000))
        add("A vector step of 4096 expert boards", batch, vector_step(4096, 20), 4096)
    for dtype in ("float32", "uint8"):
        add(f"one_hot of 256 expert views into out, {dtype}", "filling out", planes(dtype))
    if report.has("stable_baselines3") and report.has("sb3_contrib"):
        for rows, cols, mines in ((6, 6, 4), (9, 9, 10), EXPERT):
            work = f"VecEnv: {SB3_BOARDS} {rows}x{cols} boards, with one-hot and masks"
            add(work, "DummyVecEnv", sb3_step(rows, cols, mines))
