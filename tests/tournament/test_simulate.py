import os
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest
from scipy.ndimage import maximum_filter
from scipy.stats import binomtest

import cysweeper as cs
from cysweeper import Game, Outcomes, Status, probabilities, simulate, suggest
from cysweeper._core.tournament import simulation
from tests.oracles import numbers

EXPERT, STRATEGIES = (16, 30, 99), ["safest", "lookahead"]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    ("games", "size", "first_click", "click", "default"),
    [
        (25, EXPERT, "safe", None, (0, 0)),
        (10, EXPERT, "opening", None, (3, 3)),
        (60, (8, 8, 14), "any", (2, 5), None),
        (40, (2, 40, 12), "safe", None, (0, 0)),
        (4, (9, 9, 35), "no_guess", None, (4, 4)),
        (2, (2, 2, 4), "any", None, (0, 0)),
    ],
)
def test_simulate_is_a_loop_over_suggest(strategy, games, size, first_click, click, default):
    rules = {"seed": 3, "first_click": first_click}
    outcomes = simulate(games, *size, **rules, click=click, strategy=strategy)
    assert np.array_equal(outcomes.seeds, cs.Batch(games, *size, **rules).seeds)
    for seed, won, guesses in zip(outcomes.seeds, outcomes.won, outcomes.guesses, strict=True):
        game, guessed = Game(*size, seed=seed, first_click=first_click), 0
        game.reveal(*click or default)
        while game.status == Status.PLAYING:
            cell = suggest(game.view, game.n_mines, strategy=strategy)
            guessed += probabilities(game.view, game.n_mines)[cell] > 0
            game.reveal(*cell)
        assert (game.status == Status.WON, guessed) == (won, guesses)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_moves_do_not_depend_on_the_layout_behind_a_view(strategy):
    """A player that peeked would survive its first guess in layouts where this one does not."""
    outcomes = simulate(1500, 3, 4, 3, seed=1, strategy=strategy)
    moves, layouts_behind = {}, defaultdict(set)
    for seed, won in zip(outcomes.seeds, outcomes.won, strict=True):
        game = Game(3, 4, 3, seed=seed)
        game.reveal(0, 0)
        while game.status == Status.PLAYING:
            view = game.view.tobytes()
            if view not in moves:  # chosen once, with other mines behind the view
                other = Game.from_layout(cs.sample(game.view, 3, seed=seed), view=game.view)
                moves[view] = suggest(other.view, 3, strategy=strategy)
            layouts_behind[view].add(game.layout.tobytes())
            game.reveal(*moves[view])
        assert (game.status == Status.WON) == won
    assert sum(len(layouts) > 1 for layouts in layouts_behind.values()) > 20


def play_roughly(layout):
    """Single numbers, and then the cell whose worst number is the least bad: (won, guesses)."""
    shown, guesses = numbers(layout), 0
    is_open, mines = np.zeros_like(layout), np.zeros_like(layout)
    is_open[0, 0] = True
    while not (is_open & layout).any() and not (is_open | layout).all():
        undecided = ~is_open & ~mines
        need, room = shown.astype(int) - numbers(mines), numbers(undecided)
        safe = undecided & (numbers(is_open & (need == 0)) > 0)
        found = undecided & (numbers(is_open & (need == room)) > 0)
        risk = maximum_filter(np.where(is_open, need / np.maximum(room, 1), 0), 3, mode="constant")
        risk[numbers(is_open) == 0] = (layout.sum() - mines.sum()) / undecided.sum()
        if not (safe | found).any():
            risk[~undecided] = 2
            safest = risk <= risk.min() * (1 + 1e-12)
            safe.flat[np.where(safest, numbers(~is_open), 99).argmin()] = True
            guesses += risk.min() > 0 or bool((undecided & (numbers(is_open) > 0)).any())
        is_open, mines = is_open | safe, mines | found
    return not (is_open & layout).any(), guesses


def test_simulate_guesses_roughly_where_it_cannot_count(monkeypatch):
    monkeypatch.setattr(simulation, "BUDGET", 300)  # too little for any frontier
    outcomes = simulate(150, 7, 7, 8, seed=2, strategy="safest")
    expected = [play_roughly(cs.generate(7, 7, 8, seed=s, click=(0, 0))) for s in outcomes.seeds]
    assert list(zip(outcomes.won, outcomes.guesses, strict=True)) == expected
    assert 0.3 < outcomes.win_rate < 0.9


def test_lookahead_wins_more_and_threads_change_nothing():
    safest, ahead = (simulate(4000, 7, 7, 13, seed=1, strategy=name) for name in STRATEGIES)
    assert (ahead.won & ~safest.won).sum() > 1.1 * (safest.won & ~ahead.won).sum()
    shared = simulate(600, 7, 7, 13, seed=1, threads=3)
    assert np.array_equal(shared.won, ahead.won[:600])
    assert np.array_equal(shared.guesses, ahead.guesses[:600])


def test_progress():
    calls = []
    simulate(50, 9, 9, 10, progress=calls.append)
    assert calls[-1] == 50

    def stop_after_three(done):
        calls.append(done)
        if len(calls) == 3:
            raise LookupError("enough")

    calls.clear()
    with pytest.raises(LookupError, match="enough"):
        simulate(10**7, *EXPERT, threads=2, progress=stop_after_three)
    assert calls == sorted(calls)
    assert len(calls) == 3


FORK_IN_PROGRESS = """
import os, signal, cysweeper

def fork(done):
    if child := os.fork():
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    signal.alarm(60)  # ends a child that hangs
    {in_child}

try:
    cysweeper.simulate(10**7, 16, 30, 99, threads=2, progress=fork)
except RuntimeError as error:
    print(error)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("in_child", ["return", "raise KeyError"])
def test_a_child_forked_in_progress_raises(in_child):
    script = FORK_IN_PROGRESS.format(in_child=in_child)
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "forked during a call with threads" in run.stdout


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (3, 10), (10, 10), (410, 1000)])
def test_the_interval_is_wilsons(wins, games):
    outcomes = Outcomes(won=np.arange(games) < wins, guesses=None, seeds=None)
    assert outcomes.win_rate == wins / games
    assert outcomes.interval == pytest.approx(binomtest(wins, games).proportion_ci(method="wilson"))


def test_no_games():
    outcomes = simulate(0, 9, 9, 10)
    assert np.isnan(outcomes.win_rate)
    assert (outcomes.won.shape, outcomes.interval) == ((0,), (0, 1))


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        ((-1, 9, 9, 10), {}, ValueError, "games must be at least 0"),
        ((10**30, 9, 9, 10), {}, ValueError, "games must be at most"),
        ((1, 9, 9, 81), {}, ValueError, "room for 80"),
        ((1, 9, 9, 10), {"click": (9, 0)}, IndexError, "outside"),
        ((1, 9, 9, 10), {"strategy": None}, ValueError, "strategy"),
        ((1, 9, 9, 10), {"threads": 0}, ValueError, "threads"),
        ((1, 9, 9, 10), {"progress": True}, TypeError, "progress"),
        ((1, 2, 6, 1), {"first_click": "no_guess", "click": (0, 0)}, cs.BudgetError, "no layout"),
    ],
)
def test_bad_input_to_simulate(arguments, keywords, error, message):
    with pytest.raises(error, match=message):
        simulate(*arguments, **keywords)
