"""Timing rivals in turns, so that a slow spell of the machine falls on them all."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

SECONDS_EACH = 1.0
MOST_ROUNDS = 200
BRIEF = 1e-4  # a run this short is repeated, or it would measure caches that a rival emptied


@dataclass
class Rival:
    """`run(prepare())` is timed without the preparation, and does the work `count` times."""

    prepare: Callable[[], Any]
    run: Callable[[Any], Any]
    answer: Callable[[Any], Any] | None = None  # from what `run` returned
    count: int = 1


def race(rivals, most_rounds=MOST_ROUNDS, least_rounds=2, seconds_each=SECONDS_EACH):
    """Check that the rivals' answers agree, and return the best seconds for one piece of work."""
    times = {name: [] for name in rivals}
    expected = None
    for name, rival in rivals.items():
        seconds, result = _time(rival)
        if seconds > seconds_each:
            times[name].append(seconds)  # too slow to need a warm-up
        if rival.answer:
            answer = rival.answer(result)
            expected = answer if expected is None else expected
            if not np.array_equal(answer, expected):
                raise AssertionError(f"{name} gives a different answer")
        del result  # so that later runs reuse its memory, since fresh pages are slow
    for _ in range(most_rounds):
        for name, rival in rivals.items():
            if len(times[name]) < least_rounds or sum(times[name]) < seconds_each:
                times[name].append(_time(rival)[0])
                if times[name][-1] < BRIEF:
                    times[name] += [_time(rival)[0] for _ in range(3)]
    return {name: min(times[name]) / rival.count for name, rival in rivals.items()}


def _time(rival):
    state = rival.prepare()
    gc.disable()
    start = time.perf_counter()
    result = rival.run(state)
    seconds = time.perf_counter() - start
    gc.enable()
    return seconds, result
