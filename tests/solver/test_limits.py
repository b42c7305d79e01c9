"""The solver under strain: too hard a position, Ctrl-C, no memory, and a view that changes."""

import contextlib
import os
import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

import cysweeper as cs
from tests import counting, fuzz_solver
from tests.counting import lattice
from tests.memory import fail_allocation
from tests.oracles import HIDDEN
from tests.package.test_interference import together

# Too large for a workspace to be kept, so that each call allocates afresh.
SCATTERED = counting.scattered_view(cs.generate(130, 130, 3400, seed=1), 0.08)


@pytest.mark.skipif(sys.platform != "linux" or "ASAN_OPTIONS" in os.environ, reason="needs caps")
@pytest.mark.parametrize(("size", "mines"), [(81, 1400), (19, 75)])
def test_too_hard_a_position_stays_within_a_gibibyte(size, mines):
    script = f"""
import resource, numpy as np
from cysweeper import BudgetError, probabilities
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**30,) * 2)
view = np.full(({size}, {size}), 10, np.uint8)
view[1::2, 1::2] = 2
try:
    probabilities(view, {mines})
except BudgetError as error:
    print(error)
"""
    out = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert out == "the position is too hard for a budget of 1000000000\n"


ENDLESS = {
    "probabilities": lambda: cs.probabilities(lattice(81), 1400, budget=10**10),
    "a stack": lambda: cs.probabilities(np.array([lattice(13)] * 20_000), 33, threads=2),
    "number_chances": lambda: cs.number_chances(SCATTERED, 3400, budget=10**12),
    "clues": lambda: cs.probabilities(
        cs.Clues.from_numbers(np.where(lattice(41) == 2, 2, -1)), density=0.2, budget=10**10
    ),
    "suggest": lambda: cs.suggest(lattice(81), 1400, budget=10**10),
    "explain": lambda: cs.explain(lattice(81), 1400, budget=10**10),
    "grade": lambda: cs.grade(np.tile(np.bool_([[0, 0, 0], [0, 0, 1], [0, 0, 0]]), 10**5), (0, 0)),
    "simulate": lambda: cs.simulate(10**7, 16, 30, 99, threads=2),
    "no-guess": lambda: cs.generate(2000, 2000, 2 * 10**6, click=(0, 0), first_click="no_guess"),
    **{
        f"no-guess by {logic}": lambda logic=logic: cs.generate(
            2000, 2000, 2 * 10**6, click=(0, 0), first_click="no_guess", logic=logic
        )
        for logic in ("single", "pairs", "numbers")
    },
}


@pytest.mark.skipif(os.name != "posix", reason="needs an interval timer")
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_long_call(name):
    """Had the call gone on, its own error or its result would have come first."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.03)
        with pytest.raises(KeyboardInterrupt) as stopped:
            ENDLESS[name]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert stopped.value.__context__ is None
    assert cs.probabilities(lattice(3), 2)[0, 0] == 0.25


@pytest.mark.parametrize(
    "call",
    [
        "cs.simulate(10**6, 16, 30, 99, threads=2, progress=id)",
        "cs.probabilities(np.broadcast_to(view, (10**5, 9, 9)), 17, threads=2)",
        "cs.Batch(10**4, 16, 30, 170, first_click='no_guess', threads=2).step([255] * 10**4)",
    ],
)
def test_python_can_exit_while_a_daemon_thread_has_helpers(call):
    script = f"""
import threading, time, numpy as np, cysweeper as cs
view = np.full((9, 9), 10, np.uint8)
view[1::2, 1::2] = 2
class SlowExit:  # The threads look for Ctrl-C while this sleeps, and are ended.
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
time.slow_exit = SlowExit()
for _ in range(6):
    threading.Thread(target=lambda: {call}, daemon=True).start()
time.sleep(0.2)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def test_work_goes_on_between_the_calls_of_a_slow_progress_function():
    starts = []

    def progress(_):
        starts.append(time.monotonic())
        if len(starts) == 3:
            raise TimeoutError
        time.sleep(0.06)

    with pytest.raises(TimeoutError):
        cs.simulate(10**6, 16, 30, 99, progress=progress)
    assert np.diff(starts).min() > 0.08  # A busy machine only makes the gaps longer.


GUESS = np.pad(lattice(5), (0, 125), constant_values=HIDDEN)
TWO_VIEWS, DIAGONAL = np.array([lattice(7)] * 2), np.eye(9, dtype=bool)
CORNER = np.pad(cs.encode(["B1", "12"]), (0, 128), constant_values=HIDDEN)
MESH = counting.scattered_view(cs.generate(50, 50, 750, seed=1), 0.35, seed=1)
CALLS = {
    "probabilities": lambda: cs.probabilities(SCATTERED, 3400),
    "a stack": lambda: cs.probabilities(TWO_VIEWS, 11),
    "deduce": lambda: cs.deduce(SCATTERED).safe,
    "sample": lambda: cs.sample(SCATTERED, 3400, seed=1),
    "suggest": lambda: cs.suggest(GUESS, 3000),
    "simulate": lambda: cs.simulate(6, 6, 6, 9, seed=1).guesses,
    "no-guess": lambda: cs.generate(9, 9, 35, seed=1, click=(4, 4), first_click="no_guess"),
    "solvable": lambda: cs.solvable(DIAGONAL, (0, 8)),
    "grade": lambda: cs.grade(DIAGONAL, (0, 8)),
    "explain": lambda: cs.explain(SCATTERED, 3400),
    "a counted proof": lambda: cs.explain(CORNER, cell=(2, 2)),
    "a mesh": lambda: cs.log_count(MESH, 750),
}


@pytest.mark.parametrize("name", CALLS)
def test_each_allocation_fails_in_turn(name):
    expected, failed = CALLS[name](), []
    while failed[-8:] != [False] * 8:
        _, result = fail_allocation(len(failed), CALLS[name])
        failed.append(result is None)
        assert result is None or np.array_equal(result, expected)
    assert sum(failed) > 5


def test_a_large_workspace_is_freed_whole():
    """The mesh uses every buffer of a counter, and its windows have a second counter."""
    cs.explain(CORNER, cell=(2, 2))  # Its first call imports modules, which stay.
    tracemalloc.start()
    try:
        for _ in range(20):
            cs.probabilities(MESH, 750)
            cs.explain(CORNER, cell=(2, 2))
        assert tracemalloc.get_traced_memory()[0] < 5000
    finally:
        tracemalloc.stop()


def test_a_view_that_changes_during_a_call():
    view, random = SCATTERED.copy(), np.random.default_rng(0)

    def ask():
        for function in (cs.probabilities, cs.deduce, cs.sample, cs.log_count, cs.explain):
            with contextlib.suppress(ValueError, cs.BudgetError):
                function(view, 3400, budget=10**7)

    def scribble():
        for _ in range(50):
            view[random.integers(90)] = random.integers(16)
            view[:] = SCATTERED

    together(ask, ask, scribble, rounds=20)
    assert cs.probabilities(view, 3400).sum() == pytest.approx(3400)


def test_threads_that_share_a_game_that_needs_no_guess():
    game = cs.Game(16, 30, 170, first_click="no_guess")

    def start_at(*click):
        return lambda: (game.reset(), game.reveal(*click))

    together(start_at(0, 0), start_at(8, 15), start_at(15, 29), rounds=40)
    start_at(8, 15)()
    assert cs.solvable(game.layout, (8, 15))


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_a_short_fuzz(first):
    for seed in range(first, first + 10):
        fuzz_solver.run_case(seed)


def test_chances_in_play_are_calibrated():
    _, expected, found, error = fuzz_solver.check_play(5000, seed=0)
    assert (abs(found - expected) < 4.5 * error).all()
    assert error.sum() < 0.05 * expected.sum()
