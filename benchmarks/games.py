"""What a solver calls, on expert boards, beside ms_toollib."""

import numpy as np

import cysweeper
from benchmarks import baselines, boards
from benchmarks.boards import EXPERT
from benchmarks.report import duration
from benchmarks.timing import Rival, race
from cysweeper import Game

COUNT = 200


def each(function, inputs, answer):
    def run(_):
        return [function(item) for item in inputs]

    return Rival(tuple, run, lambda results: list(map(answer, results)), len(inputs))


def clicks(ms_toollib, layouts, moves):
    """Make each layout's first moves untimed, and time its last."""

    def our_games():
        games = [Game.from_layout(layout) for layout in layouts]
        for game, (*before, _) in zip(games, moves, strict=True):
            game.reveal_many(before)
        return games, [(game, *cells[-1]) for game, cells in zip(games, moves, strict=True)]

    def ours(prepared):
        for game, row, col in prepared[1]:
            game.reveal(row, col)
        return prepared[0]

    numbers = [baselines.toollib_numbers(layout) for layout in layouts]

    def their_games():
        games = list(map(ms_toollib.MinesweeperBoard, numbers))
        for game, (*before, _) in zip(games, moves, strict=True):
            for click in before:
                baselines.toollib_click(game, click)
        return games, [(game, cells[-1]) for game, cells in zip(games, moves, strict=True)]

    def theirs(prepared):
        for game, click in prepared[1]:
            game.step("lc", click)
            game.step("lr", click)
        return prepared[0]

    return (
        Rival(our_games, ours, lambda games: [game.view for game in games], COUNT),
        Rival(their_games, theirs, lambda games: [game.game_board for game in games], COUNT),
    )


def hidden_number(layout, click):
    game = Game.from_layout(layout)
    game.reveal(*click)
    numbers = ~layout & (cysweeper.mine_counts(layout) > 0)
    cells = np.argwhere(numbers & (game.view == cysweeper.Cell.HIDDEN))
    return tuple(cells[len(cells) // 2].tolist())


def half_played(layout):
    """The view once the safe cells of the left half are open."""
    game = Game.from_layout(layout)
    game.reveal_many(np.argwhere(~layout[:, : EXPERT[1] // 2]))
    return game.view


def games(report):
    report.section("Games, on expert boards")
    if not report.has("ms_toollib"):
        return
    import ms_toollib

    def compare(work, call, ours, theirs):
        seconds = race({"cysweeper": ours, "ms_toollib": theirs})
        report.compare(work, seconds, {"Its call": call})

    cases = boards.expert_openings(COUNT)
    layouts = [layout for layout, _ in cases]
    openings = [[click] for _, click in cases]
    numbers = [[click, hidden_number(layout, click)] for layout, click in cases]
    compare("Game.reveal, an opening", "step, twice", *clicks(ms_toollib, layouts, openings))
    compare("Game.reveal, a number", "step, twice", *clicks(ms_toollib, layouts, numbers))

    # The generators differ, so they can agree only on the number of mines and the safe cell.
    def summary(mines):
        return mines.sum(), mines[8, 15]

    rows, cols, mines = EXPERT
    for work, seeds in (("generate", range(COUNT)), ("generate, with no seed", [None] * COUNT)):
        compare(
            work,
            "laymine",
            each(
                lambda s: cysweeper.generate(rows, cols, mines, seed=s, click=(8, 15)),
                seeds,
                summary,
            ),
            each(
                lambda _: ms_toollib.laymine(rows, cols, mines, 8, 15),
                seeds,
                lambda numbers: summary(np.array(numbers) < 0),
            ),
        )
    compare(
        "stats",
        "cal_bbbv",
        each(cysweeper.stats, layouts, lambda stats: stats.bbbv),
        each(ms_toollib.cal_bbbv, list(map(baselines.toollib_numbers, layouts)), int),
    )

    views = list(map(half_played, layouts))
    compare(
        "constraints, half-played",
        "refresh_matrixs",
        each(
            cysweeper.constraints,
            views,
            lambda found: (found.cells.sum(), found.counts.sum(), len(found.indices)),
        ),
        each(
            ms_toollib.refresh_matrixs,
            [view.tolist() for view in views],
            lambda found: [sum(np.sum(block) for block in found[part]) for part in (1, 2, 0)],
        ),
    )


def history(report):
    report.section("A game's history, on expert boards")
    cases = boards.expert_openings(COUNT)
    played, views = [], []
    for layout, click in cases:
        played.append(game := Game.from_layout(layout))
        while game.status == cysweeper.Status.PLAYING:
            views.append(game.view.copy())
            game.reveal(*(cysweeper.suggest(game.view, EXPERT[2]) if game.moves else click))
    rivals = {
        "reveal of an opening": Rival(
            lambda: [(Game.from_layout(layout), *click) for layout, click in cases],
            lambda fresh: [game.reveal(row, col) for game, row, col in fresh],
        ),
        "undo at the end": Rival(
            lambda: [game.copy() for game in played], lambda games: [it.undo() for it in games]
        ),
        "copy at the end": Rival(tuple, lambda _: [game.copy() for game in played]),
        "probabilities of a game's positions": Rival(
            tuple, lambda _: all(cysweeper.probabilities(view, EXPERT[2]).size for view in views)
        ),
        "review": Rival(tuple, lambda _: [*map(cysweeper.review, played)]),
    }
    for work, time in race(rivals).items():
        report.add(work, {"cysweeper": time / COUNT}, Time=duration(time / COUNT))


def analysis(report):
    report.section("Reading a position as the board grows, 20% mines, time a cell")
    layouts = {n: cysweeper.generate(n, n, n * n // 5, seed=0) for n in (400, 4000)}
    views = {}
    for size, layout in layouts.items():
        shown = ~layout & (np.random.default_rng(0).random(layout.shape) < 0.5)
        views[size] = np.where(shown, cysweeper.mine_counts(layout), cysweeper.Cell.HIDDEN)
    results = {n: vars(cysweeper.constraints(view)).values() for n, view in views.items()}
    lengths = {view.shape: sum(map(np.size, results[n])) for n, view in views.items()}
    del results
    for work, function, inputs in (
        ("mine_counts", cysweeper.mine_counts, layouts),
        ("stats", cysweeper.stats, layouts),
        ("constraints", cysweeper.constraints, views),
        ("np.ones, as large as its result", lambda x: np.ones(lengths[x.shape], np.intp), views),
    ):
        seconds = race(
            {f"{n}x{n}": Rival(x.view, function, count=x.size) for n, x in inputs.items()}
        )
        report.add(work, seconds, **{n: duration(t) for n, t in seconds.items()})
