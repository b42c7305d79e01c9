import copy
import functools
import pickle

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import cysweeper
from cysweeper import Cell, Game, Status, decode, encode, generate
from tests.oracles import PlainGame, game_state, neighbors

SEEDS = st.integers(0, 2**64 - 1)
PLACES = st.integers(0, 10**6)


def game_on(*rows, **options):
    return Game.from_layout(encode(rows) == Cell.MINE, **options)


class AgainstPlainPython(RuleBasedStateMachine):
    @initialize(
        rows=st.integers(1, 7),
        cols=st.sampled_from([1, 3, 9, 70]),
        density=st.sampled_from([0, 0.05, 0.2, 0.5, 1]),
        seed=SEEDS,
        first_click=st.sampled_from(["any", "safe", "opening"]),
        cascade=st.booleans(),
    )
    def start(self, rows, cols, density, seed, first_click, cascade):
        spared = {"any": 0, "safe": 1, "opening": min(rows, 3) * min(cols, 3)}[first_click]
        size = rows, cols, int(density * (rows * cols - spared))
        self.generate = functools.partial(generate, *size, first_click=first_click)
        self.game = Game(*size, seed=seed, first_click=first_click, cascade=cascade)
        self.cascade, self.left_behind = cascade, []
        self.new_model(seed)

    def new_model(self, seed):
        def lay(click):
            return self.generate(seed=seed, click=click)

        self.model = PlainGame(self.game.shape, self.game.n_mines, lay, self.cascade)

    def cell(self, place, among=None):
        if among is None or not among.any():
            among = np.ones(self.game.shape, bool)
        cells = np.argwhere(among)
        return tuple(cells[place % len(cells)].tolist())

    def move(self, name, *arguments):
        assert getattr(self.game, name)(*arguments) == self.model.move(name, *arguments)

    @rule(place=PLACES, carefully=st.sampled_from([True, True, False]))
    def reveal(self, place, carefully):
        laid = self.model.layout is not None
        self.move("reveal", *self.cell(place, ~self.model.layout if carefully and laid else None))

    @rule(places=st.lists(PLACES, max_size=4))
    def reveal_many(self, places):
        self.move("reveal_many", list(map(self.cell, places)))

    @rule(place=PLACES, on=st.booleans())
    def flag(self, place, on):
        self.move("flag", *self.cell(place, None if on else self.model.view == Cell.FLAG), on)

    @rule(places=st.lists(PLACES, max_size=50), on=st.booleans(), as_array=st.booleans())
    def flag_many(self, places, on, as_array):
        cells, before = list(map(self.cell, places)), self.model.view.copy()
        for cell in cells:
            self.model.move("flag", *cell, on)
        self.model.changed = np.argwhere(self.model.view != before).tolist()
        changed = self.game.flag_many(np.array(cells) if as_array else cells, on)
        assert changed == len(self.model.changed)

    @rule()
    def resume_elsewhere(self):
        if self.model.layout is not None:
            other = Game.from_layout(self.model.layout, view=self.model.view)
            changed, self.model.changed = self.model.changed, []
            self.model.check(other)
            self.model.changed = changed

    @rule(place=PLACES, flags=st.sampled_from(["none", "right", "careless"]))
    def chord(self, place, flags):
        cell = self.cell(place, self.model.view < Cell.MINE)
        if flags != "none" and self.model.view[cell] < Cell.MINE:
            around = [c for c in neighbors(self.game.shape, *cell) if self.model.view[c] > 9]
            if flags == "right":
                around.sort(key=lambda near: not self.model.layout[near])
            for near in around[: self.model.view[cell]]:
                self.move("flag", *near, True)
        self.move("chord", *cell)

    @rule(seed=st.none() | SEEDS)
    def reset(self, seed):
        view = self.game.view
        self.game.reset(seed=seed)
        assert seed in (None, self.game.seed)
        assert np.shares_memory(view, self.game.view)
        self.new_model(self.game.seed)

    @rule(how=st.sampled_from([Game.copy, copy.copy, copy.deepcopy, "pickle"]))
    def carry_on_with_a_copy(self, how):
        self.left_behind.append((self.game, game_state(self.game)))
        self.game = pickle.loads(pickle.dumps(self.game)) if how == "pickle" else how(self.game)
        assert game_state(self.game) == self.left_behind[-1][1]

    @invariant()
    def agrees(self):
        self.model.check(self.game)
        assert all(game_state(game) == state for game, state in self.left_behind)


TestAgainstPlainPython = AgainstPlainPython.TestCase
TestAgainstPlainPython.settings = settings(max_examples=100, stateful_step_count=30)


def test_a_wrong_chord_opens_everything_and_explodes_each_mine():
    game = game_on("EEM", "EEM", "EEE")
    game.reveal(1, 1), game.flag(0, 0), game.flag(1, 0)
    assert game.chord(1, 1) == 6
    assert decode(game.view) == [list("F2X"), list("F2X"), list("B11")]
    assert game.status is Status.LOST


def test_a_flagged_mine_still_counts_and_a_flag_stops_a_cascade():
    game = game_on("EEEEM")
    game.flag(0, 1), game.flag(0, 4)
    assert game.reveal_many(iter([(0, 0), (0, 3)])) == 2
    assert decode(game.view) == [list("BFE1F")]


def test_a_click_on_a_flag_does_not_lay_the_mines():
    game = Game(3, 3, 1)
    game.flag(0, 0)
    assert game.reveal(0, 0) == 0
    assert game.layout is None


@pytest.mark.usefixtures("each_path")
def test_the_changes_of_many_large_openings_are_in_order():
    layout = generate(200, 300, 6500, seed=1)
    game = Game.from_layout(layout)
    cells = np.random.default_rng(0).permutation(np.argwhere(~layout))[:300]
    model = PlainGame(layout.shape, 6500, lambda _: layout, True)
    assert game.reveal_many(cells) == model.move("reveal_many", cells)
    model.check(game)
    model.check(game.copy())


def test_the_view_is_live_read_only_and_tells_nothing():
    game, other = game_on("MEEEE"), game_on("EEEEM")
    view = game.view
    assert bytes(view.base) == bytes(other.view.base)
    assert repr(game) == repr(other)
    for tamper in (
        lambda: view.fill(0),
        lambda: view.setflags(write=True),
        lambda: view.resize(99, refcheck=False),
    ):
        with pytest.raises(ValueError, match="read-only|WRITEABLE|own its data"):
            tamper()
    game.reveal(0, 1)
    del game
    assert view.tolist() == [[10, 1, 10, 10, 10]]


def test_from_layout_copies_it_and_can_be_reset():
    layout = np.eye(3, dtype=bool)
    game = Game.from_layout(layout)
    layout[:] = game.layout[:] = False
    assert (game.seed, game.layout.sum()) == (None, 3)
    game.reset()
    game.reveal(1, 1)
    assert np.array_equal(game.layout, generate(3, 3, 3, seed=game.seed, click=(1, 1)))


def test_a_game_with_no_safe_cell_is_won_already():
    assert game_on("MM").status is Status.WON


def test_resuming_does_not_cascade():
    view = encode(["BEEEE"])
    game = game_on("EEEEM", view=view)
    view[:] = Cell.FLAG
    assert (decode(game.view), game.status) == ([list("BEEEE")], Status.PLAYING)
    assert (game.reveal(0, 1), game.status) == (3, Status.WON)


@pytest.mark.parametrize("name", ["KNOWN_MINE", "KNOWN_SAFE"])
def test_a_game_holds_no_known_cells(name):
    view = np.full((1, 2), getattr(Cell, name))
    with pytest.raises(ValueError, match=f"{name} at row 0, col 0"):
        game_on("ME" if name == "KNOWN_MINE" else "EM", view=view)


def test_resuming_takes_any_memory_order_and_keeps_cascade():
    layout, view = encode(["EEM", "EEE", "EEE"]) == Cell.MINE, encode(["E1F", "EE1", "EEE"])
    game = Game.from_layout(layout.T, view=view.T, cascade=False)
    assert np.array_equal(game.view, view.T)
    assert (game.n_flags, game.reveal(0, 0)) == (1, 1)


@pytest.mark.parametrize("cols", [223, 224, 225, 256, 1000])
def test_a_full_layout_is_counted(cols):
    assert Game.from_layout(np.ones((1, cols), bool)).n_mines == cols


def test_a_true_byte_of_any_value_is_one_mine():
    game = Game.from_layout(np.array([[0, 7, 255]], np.uint8).view(bool))
    game.reveal(0, 0)
    assert (game.n_mines, game.view[0, 0], game.layout.tobytes()) == (2, 1, b"\0\1\1")


@pytest.mark.parametrize(
    "convert",
    [
        iter,
        np.array,
        np.asfortranarray,
        np.ma.array,
        lambda cells: np.array(cells, np.uint8),
        lambda cells: np.array(cells, ">i8"),
        lambda cells: np.array(cells, ">u8"),
        lambda cells: np.array(cells, object),
        lambda cells: np.array(cells, "i4, i2"),
    ],
)
def test_many_positions_in_any_form(convert):
    chosen = np.random.default_rng(0).random((90, 100)) < 0.95
    cells = convert(list(map(tuple, np.argwhere(chosen).tolist())))
    game = Game(90, 100, 5)
    assert game.flag_many(cells) == chosen.sum() > 2 * 4096
    assert np.array_equal(game.view == Cell.FLAG, chosen)


def test_a_game_shows_the_picture_of_its_view():
    game = game_on("EEM", "EEE")
    game.reveal(0, 0)
    picture = cysweeper.render(game.view)
    assert str(game) == str(picture)
    assert game._repr_mimebundle_(include=None, exclude=None) == picture._repr_mimebundle_()
    assert repr(game) == "<Game 2x3 with 1 mines, playing>"
