import asyncio
import functools
import re
import threading

import numpy as np
import pytest

import cysweeper
from cysweeper import Cell, Game, Saved, Status, encode, reference
from cysweeper._cli import output
from cysweeper._cli.mines import resume
from cysweeper._cli.play import app as app_module
from cysweeper._cli.play.app import PlayApp
from cysweeper._cli.play.session import Session, opened_at

ROWS = ["EEEEE", "EEEEM", "EEEEE", "MEEEE"]


@pytest.fixture(autouse=True)
def wait_for_each_step(monkeypatch):
    monkeypatch.setattr(app_module, "_PATIENCE", None)


def in_event_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


def new_app(game, **options):
    return PlayApp(Session(game, **options))


def app_on(rows, **options):
    return new_app(Game.from_layout(encode(rows) == Cell.MINE), **options)


def resumed(rows):
    return resume(Saved(board=encode(rows), mines=None, click=None), "file")


def lines(app):
    """The board's lines on the screen, without its labels."""
    board = app.board
    whole = map(board.render_line, range(board.heading, board.size.height))
    return [line.crop(board.margin, line.cell_length) for line in whole]


def drawn(app):
    return [line.text[:: app.board.cell_width] for line in lines(app)]


def status_line(app):
    return str(app.status_line.render())


def hint(app):
    return str(app.note.render())


def marked(app):
    """The cells that are drawn underlined."""
    return {
        (row, col)
        for row, line in enumerate(lines(app))
        for col, segment in enumerate(line)
        if segment.style.underline
    }


async def click(pilot, row, col, button=1):
    board = pilot.app.board
    offset = board.margin + board.cell_width * col, board.heading + row
    await pilot.click("Board", offset=offset, button=button)


@in_event_loop
async def test_winning_with_the_keyboard():
    app = app_on(["EEM", "EEE", "EEE"])
    async with app.run_test() as pilot:
        await pilot.press("space", "up", "right", "right", "f")
        assert drawn(app) == ["··F", "·1·", "···"]
        assert "Mines 0" in status_line(app)
        await pilot.press("f")
        assert "Mines 1" in status_line(app)
        await pilot.press("f", "j", "h", "c")
        assert drawn(app) == [" 1F", " 11", "   "]
        assert "won" in status_line(app)


@in_event_loop
async def test_losing_with_the_mouse_shows_the_mines():
    app = app_on(ROWS)
    async with app.run_test() as pilot:
        await pilot.click("Board", offset=(0, 0))  # the labels
        await click(pilot, 2, 1)
        await click(pilot, 1, 1, button=3)
        assert drawn(app) == ["·····", "·F···", "·1···", "·····"]
        await click(pilot, 2, 1, button=2)
        assert (drawn(app)[1], drawn(app)[3]) == (" x 1*", "X1   ")
        assert "mine" in status_line(app)
        await pilot.press("n")
        assert drawn(app) == ["·····"] * 4


@in_event_loop
async def test_an_opening_spreads_in_depth_first_order():
    app = app_on(ROWS)
    async with app.run_test() as pilot:
        await pilot.press("a")
        order = reference.reveal_order(ROWS, app.session.cursor)
        app.action_reveal()
        for count in range(1, len(order) + 1):
            shown = np.argwhere(np.array(list(map(list, drawn(app)))) != "·")
            assert set(map(tuple, shown)) == set(order[:count])
            app._next_frame()


@in_event_loop
async def test_the_animation_and_the_clock_run_by_themselves():
    app = app_on(ROWS, animated=True)
    async with app.run_test() as pilot:
        await pilot.press("enter")
        async with asyncio.timeout(60):
            while app.spreading or "Time 0" in status_line(app):
                await pilot.pause(0.05)
        assert drawn(app)[0] == "   1·"


@in_event_loop
async def test_expert_fits_80x24_and_a_new_game_is_another():
    app = new_app(Game(16, 30, 99, seed=1))
    async with app.run_test(size=(80, 24)) as pilot:
        assert [len(row) for row in drawn(app)] == [30] * 16
        assert app.board.max_scroll_x == app.board.max_scroll_y == 0
        assert app.notes.size.height == 4
        for _ in range(100):  # The footer makes its keys some frames after it is mounted.
            await pilot.pause(0.05)
            if app.query("FooterKey") and app.query("FooterKey").last().region.width:
                break
        assert app.query("FooterKey").last().region.right <= 80
        await pilot.press("space", "n")
        assert app.session.game.seed != 1


@in_event_loop
async def test_a_large_board_scrolls_to_the_cursor():
    app = new_app(Game(100, 100, 2000, seed=1))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("f")
        (row,) = [y for y in range(24) if "F" in app.board.render_line(y).text]
        x = app.board.render_line(row).text.index("F")
        await pilot.click("Board", offset=(x, row), button=3)
        assert app.session.game.n_flags == 0
        assert app.board.render_line(row).text.startswith("50 ")
        assert app.board.render_line(0).text[x:].startswith("50 ")
        await pilot.press(*["up"] * 17, "f")
        assert any(line.text.count("F") for line in lines(app))


@in_event_loop
async def test_rows_and_columns_are_labelled():
    app = new_app(Game(11, 12, 1))
    async with app.run_test():
        assert [app.board.render_line(y).text.rstrip() for y in (0, 1, 2, 12)] == [
            "   0   2   4   6   8   10",
            "     1   3   5   7   9   11",
            " 0 · · · · · · · · · · · ·",
            "10 · · · · · · · · · · · ·",
        ]


@in_event_loop
async def test_a_hint_moves_to_a_safe_cell_whatever_the_flags_say():
    app = new_app(resumed(["1M1FEM"]))
    async with app.run_test() as pilot:
        await pilot.press("left", "question_mark")
        assert app.session.cursor == (0, 3)
        assert "safe: the flag is wrong" in status_line(app)
        await pilot.press("f", "question_mark")
        assert status_line(app).endswith("This cell is safe")
        assert drawn(app) == ["1·1···"]
        assert hint(app).split() == str(cysweeper.explain(encode(["1E1EEE"]), 2)).split()
        assert marked(app) == {(0, 0), (0, 1), (0, 2), (0, 3)}
        await pilot.press("space")
        assert (hint(app), marked(app)) == ("The game was won, with 1 safe move.", set())


@in_event_loop
async def test_a_hint_owns_up_to_a_guess():
    app = new_app(resumed(["1M", "EE"]))
    async with app.run_test() as pilot:
        await pilot.press("question_mark")
        assert "Best guess: 33% chance of a mine" in status_line(app)
        advice = cysweeper.advise(encode(["1E", "EE"]), 1)
        assert hint(app).startswith(str(advice))
        assert marked(app) == {candidate.cell for candidate in advice.candidates}


@in_event_loop
async def test_a_game_ends_with_its_review_and_a_loss_can_be_undone():
    app = new_app(resumed(["1M1EEM"]), start=(0, 1))
    async with app.run_test() as pilot:
        await pilot.press("u")
        assert "no move to undo" in status_line(app)
        await pilot.press("space")
        assert "You hit a mine" in status_line(app)
        assert hint(app).split() == str(cysweeper.review(app.session.game)).split()
        assert marked(app)
        await pilot.press("right", "u")
        assert (drawn(app), hint(app), marked(app)) == (["1·1···"], "", set())
        await pilot.press("right", "right", "space")
        assert "You won" in status_line(app)
        assert hint(app).split() == str(cysweeper.review(app.session.game)).split() != []


def test_a_guess_on_a_flagged_cell_doubts_the_flag():
    session = Session(resumed(["1M", "EE"]))
    session.game.flag_many([(0, 1), (1, 0), (1, 1)])
    session.hint()
    assert "flag may be wrong" in session.message


@pytest.mark.parametrize("seed", range(5))
def test_in_a_fair_game_the_hints_always_win(seed):
    session = Session(Game(6, 6, 14, seed=seed), fair=True)
    for _ in range(2):
        while session.game.status == Status.PLAYING:
            session.hint(), session.reveal(session.cursor)
        assert session.game.status == Status.WON
        while session.game.layout is not None:
            session.undo()


@pytest.mark.parametrize("fair", [False, True])
@pytest.mark.parametrize(
    ("rows", "flags", "click", "is_forced"),
    [
        (["1M", "EE"], [], (0, 1), True),
        (["1M", "EE"], [(1, 0)], (0, 0), True),  # a chord
        (["1M1EEM"], [], (0, 5), False),
        (["1M1EEM"], [(0, 3)], (0, 5), False),  # the safe cell is flagged
        (["1MEM"], [], (0, 1), False),  # certain to be a mine
    ],
)
def test_a_fair_game_spares_only_a_forced_guess(fair, rows, flags, click, is_forced):
    session = Session(resumed(rows), fair=fair)
    session.game.flag_many(flags), session.reveal(click)
    assert (session.game.status != Status.LOST) == (fair and is_forced)


def test_a_start_that_is_given_is_no_guess_and_a_first_click_can_be_undone():
    assert not opened_at(resumed(["EM", "EE"]), (0, 0)).moves
    session = Session(Game(9, 9, 20, seed=1, first_click="no_guess"), logic="single")
    session.flag((0, 0)), session.reveal((4, 4))
    assert cysweeper.review(session.game).survival == 1
    session.undo()
    assert (session.game.layout, session.game.n_flags) == (None, 1)


@in_event_loop
async def test_a_slow_search_leaves_the_screen_alive(monkeypatch):
    monkeypatch.setattr(app_module, "_PATIENCE", 0)
    app, go_on, real = new_app(Game(9, 9, 10), logic="pairs"), threading.Event(), cysweeper.generate
    monkeypatch.setattr(cysweeper, "generate", lambda *a, **k: go_on.wait() and real(*a, **k))
    async with app.run_test() as pilot:
        await pilot.press("space", "left", "f")
        assert "(4, 3)   Working" in status_line(app)
        go_on.set()
        async with asyncio.timeout(60):
            while "Working" in status_line(app):
                await pilot.pause(0.02)
        assert (drawn(app)[4][4], app.session.game.n_flags) == (" ", 0)


@pytest.mark.parametrize(("key", "status"), [("q", 0), ("ctrl+c", 130), ("question_mark", 1)])
def test_the_exit_status_tells_how_the_game_ended(run, monkeypatch, key, status):
    async def press(pilot):
        await pilot.press(key)

    monkeypatch.setattr(output, "is_terminal", lambda _: True)
    monkeypatch.setattr(Session, "hint", lambda _: 1 / 0)
    headless = functools.partialmethod(PlayApp.run, headless=True, auto_pilot=press)
    monkeypatch.setattr(PlayApp, "run", headless)
    assert run("play")[0] == status


@in_event_loop
async def test_a_level_of_logic_decides_the_layout_from_the_first_click():
    app = new_app(Game(9, 9, 20, seed=1, first_click="no_guess"), logic="single")
    async with app.run_test() as pilot:
        await pilot.press("f", "left", "left", "left", "space")
        expected = cysweeper.generate(
            9, 9, 20, seed=1, click=(4, 1), first_click="no_guess", logic="single"
        )
        assert np.array_equal(app.session.game.layout, expected)
        assert app.session.game.view[4, 4] == Cell.FLAG
        await pilot.press("n", "space")
        assert cysweeper.solvable(app.session.game.layout, (4, 4), logic="single")


@in_event_loop
async def test_chances_never_run_together_and_expert_still_fits():
    game = Game(16, 30, 99, seed=1, first_click="opening")
    game.reveal(8, 15)
    app = new_app(game)
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("p")
        for columns, a_chance in ((80, "[₀-₉]"), (93, "[0-9]{2}")):
            await pilot.resize_terminal(columns, 24)
            await pilot.pause()
            text = "\n".join(line.text for line in lines(app))
            assert re.search(a_chance, text)
            assert not re.search(r"\S{3}" if columns == 93 else r"\S{2}", text)
            assert app.board.max_scroll_x == app.board.max_scroll_y == 0


@in_event_loop
async def test_chances_follow_the_game_and_trust_no_flag():
    app = new_app(resumed(["1M1EEMEF"]), start=(0, 3))
    async with app.run_test() as pilot:
        assert "Start at the cursor" in status_line(app)
        await pilot.press("p")
        assert lines(app)[0].text == " 1 !!  1 ok  ·  ·  ·  F "
        assert "0% chance of a mine here" in status_line(app)
        await pilot.press("left")
        assert "25% chance of a mine away from the numbers" in status_line(app)
        await click(pilot, 0, 3)
        assert lines(app)[0].text == " 1 !!  1     1 !! ok  F "
        await pilot.press("p")
        assert drawn(app) == ["1·1 1··F"]


@in_event_loop
async def test_chances_wait_for_the_first_click():
    app = new_app(Game(1, 3, 1, seed=1))
    async with app.run_test() as pilot:
        await pilot.press("p", "question_mark")
        assert "first click is safe" in status_line(app)
        assert drawn(app) == ["···"]
        await pilot.press("space")
        assert lines(app)[0].text == "50  1 50 "


@in_event_loop
async def test_a_no_guess_layout_that_cannot_be_found_leaves_the_game_running():
    app = new_app(Game(2, 5, 3, seed=1, first_click="no_guess"))
    async with app.run_test() as pilot:
        await pilot.press("space")
        assert "guess" in hint(app)
        assert (drawn(app), app.started) == (["·····"] * 2, None)


def test_a_file_with_progress_is_continued_or_refused():
    game = resumed(["B1ME", "B1EF"])
    assert (game.n_safe_left, game.n_flags, game.status) == (3, 1, Status.PLAYING)
    assert resumed(["B1XE"]).status == Status.LOST
    assert resumed(["FE"]).n_flags == 1
    assert cysweeper.decode(resumed(["KSME"]).view) == [list("FEEE")]
    with pytest.raises(ValueError, match=r"^file: .*row 0, col 1"):
        resumed(["B2M"])
