import itertools
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from cysweeper import Cell, Game, Picture, Proof, Step, encode, explain, generate, render
from cysweeper._boards.pictures.looks import LOOKS, PROVED_SAFE

EVERY_CELL = ["B1234", "5678M", "EFXKS"]
SVG = "{http://www.w3.org/2000/svg}"


def hidden(rows, cols):
    return np.full((rows, cols), Cell.HIDDEN)


def written(picture):
    """The SVG's texts by their (x, y)."""
    texts = ElementTree.fromstring(picture.svg).iter(f"{SVG}text")
    return {(int(text.get("x")), int(text.get("y"))): text.text for text in texts}


def test_text_shows_every_cell():
    assert str(render(EVERY_CELL)).split("\n") == [
        "   0 1 2 3 4",
        "0|   1 2 3 4",
        "1| 5 6 7 8 *",
        "2| . F X K S",
    ]


def test_every_kind_of_grid_gives_the_same_picture():
    layout = generate(4, 6, 5, seed=1)
    board = encode(layout)
    rows = ["".join(row) for row in np.where(layout, "M", "E")]
    grids = [board, rows, list(map(list, rows)), np.asfortranarray(board)]
    assert {render(grid).svg for grid in grids} == {Picture(layout).svg}


def test_expert_fits_80_columns_with_its_numbers_written_downwards():
    tens, units, *rows = str(render(hidden(16, 30))).split("\n")
    assert {len(line) for line in [tens, units, *rows]} == {63}
    assert [int(a + b) for a, b in zip(tens[4::2], units[4::2], strict=True)] == [*range(30)]
    assert [int(row[:2]) for row in rows] == [*range(16)]


@pytest.mark.parametrize(
    ("chance", "label"),
    [
        *[(0, "0%"), (5e-324, "<1%"), (0.004, "<1%"), (0.009, "<1%"), (0.01, "1%"), (1 / 3, "33%")],
        *[(0.666, "67%"), (0.99, "99%"), (0.996, ">99%"), (1 - 2**-53, ">99%"), (1, "100%")],
    ],
)
def test_only_a_proof_reads_as_certain(chance, label):
    picture = render(["E"], [[chance]])
    assert str(picture).split()[-1] == label
    assert label in written(picture).values()
    for certain in (0, 1):
        assert np.array_equal(picture.rgb, render(["E"], [[certain]]).rgb) == (chance == certain)


def test_chances_go_on_hidden_and_flagged_cells_alone_and_nan_on_none():
    picture = render(["1FMXKSEFE"], [[*[0.5] * 6, np.nan, np.nan, 0.5]])
    assert str(picture).split("|")[1].split() == ["1", "50%", "*", "X", "K", "S", ".", "F", "50%"]


def test_svg_puts_each_cell_under_its_column_and_beside_its_row():
    texts = written(render(["B1B", "BB7"]))
    top, left = min(y for _, y in texts), min(x for x, _ in texts)
    cols = {x: text for (x, y), text in texts.items() if y == top}
    rows = {y: text for (x, y), text in texts.items() if x == left}
    cells = {
        (rows[min(rows, key=lambda at: abs(at - y))], cols[x]): text
        for (x, y), text in texts.items()
        if y != top and x != left
    }
    assert cells == {("0", "1"): "1", ("1", "2"): "7"}


def test_svg_is_ascii_and_has_nothing_that_could_clash_on_a_page():
    svg = render(EVERY_CELL, np.full((3, 5), 0.004)).svg
    assert svg.isascii()
    assert not re.search(r"\bid=|class=|<style|href", svg)


def test_every_look_has_pixels_of_its_own():
    images = [render(np.full((1, 1), code, np.uint8)).rgb for code in range(15)]
    images += [render(["E"], [[p]]).rgb for p in [*np.arange(101) / 100, 0.004, 0.996]]
    for number in range(9):
        images.append(render([[str(number)]], proof=proof_of(numbers=((0, 0),))).rgb)
    for cell, kind in itertools.product([(0, 0), (1, 1)], ["safe", "mines"]):
        images.append(render(["E"], proof=proof_of(cell, **{kind: ((0, 0),)})).rgb)
    assert len({image.tobytes() for image in images}) == len(LOOKS)


def proof_of(cell=(0, 0), numbers=(), safe=(), mines=()):
    step = Step(numbers=numbers, uses_total=False, safe=safe, mines=mines)
    return Proof(cell=cell, is_mine=bool(mines), logic="single", steps=(step,))


def test_a_proof_is_marked_over_the_chances():
    view = encode(["1E1E"])
    picture = render(["1E1EE", "EEEEE"], np.full((2, 5), 0.5), proof=explain(view))
    assert str(picture).split("\n")[1:] == ["0| [1]   m [1] (S) 50%", "1| 50% 50% 50% 50% 50%"]
    assert "[" not in picture.svg
    assert picture.svg != render(view).svg


def test_a_proof_about_another_grid():
    proof = explain(encode(["1E1E"]))
    assert str(render(["1F1B"], proof=proof)).endswith("[1]   m [1]")
    with pytest.raises(ValueError, match="row 0, col 3, which is outside the 1x3 grid"):
        render(["1E1"], proof=proof)
    with pytest.raises(ValueError, match="row 0, col 2, which is not open"):
        render(["1EEE"], proof=proof)
    with pytest.raises(TypeError, match="must be a Proof, not str"):
        render(["1E1E"], proof=str(proof))


def test_a_cell_changes_only_its_own_pixels():
    board = hidden(3, 5)
    before, corners = render(board).rgb, {}
    for cell in np.ndindex(board.shape):
        changed = board.copy()
        changed[cell] = Cell.FLAG
        pixels = np.argwhere((render(changed).rgb != before).any(axis=2))
        assert np.ptp(pixels, axis=0).max() < 24
        corners[cell] = pixels.min(axis=0)
    assert all((at == corners[0, 0] + 24 * np.array(cell)).all() for cell, at in corners.items())


@pytest.mark.parametrize(
    "shape", [(1, 1), (9, 9), (16, 30), (3, 65), (101, 7), (2, 768), (769, 1), (1, 100_001)]
)
def test_pixels_have_even_sides_that_follow_from_the_shape(shape):
    codes = np.random.default_rng(1).integers(13, size=shape, dtype=np.uint8)
    first, second = render(hidden(*shape)).rgb, render(codes, np.full(shape, 0.3)).rgb
    height, width, channels = first.shape
    assert (second.shape, first.dtype, channels) == (first.shape, np.uint8, 3)
    assert height % 2 == width % 2 == 0
    assert max(height, width) < 1650
    assert first.flags.c_contiguous


def test_a_large_grid_is_cut_or_shrunk_and_says_so():
    board = hidden(2, 5000)
    picture = render(board)
    note = "cut to the top left 2x100 of 2x5000"
    assert str(picture).split("\n")[-1] == note
    assert note in written(picture).values()
    assert "cut" not in str(render(board[:, :100]))
    board[:, -10:] = Cell.EXPLODED
    assert not np.array_equal(render(board).rgb, picture.rgb)
    for cols, says_so in [(64, False), (65, True)]:
        below = render(hidden(1, cols)).rgb[44:]
        assert (below != below[-1, -1]).any() == says_so


def test_a_picture_keeps_its_moment_and_hands_out_copies():
    game = Game(9, 9, 10, seed=1)
    picture = render(game.view)
    text, image = str(picture), picture.rgb.copy()
    game.reveal(4, 4)
    picture.rgb[...] = 0
    assert str(picture) == text != str(render(game.view))
    assert np.array_equal(picture.rgb, image)


def test_pickles_of_every_version_draw_the_same():
    stored = (Path(__file__).parents[2] / "fixtures" / "picture-v1.pickle").read_bytes()
    chances = [[0.5] * 5, [np.nan, *[0.5] * 4]]
    picture = render(["1E1EE", "FXMEE"], chances, proof=explain(encode(["1E1E"])))
    for found in map(pickle.loads, (stored, pickle.dumps(picture))):
        assert (str(found), found.svg) == (str(picture), picture.svg)
        assert np.array_equal(found.rgb, picture.rgb)


def test_a_notebook_gets_svg_and_text():
    picture = render(EVERY_CELL)
    bundle = picture._repr_mimebundle_(include=None, exclude=None)
    assert bundle == {"image/svg+xml": picture.svg, "text/plain": str(picture)}


@pytest.mark.parametrize(
    ("grid", "chances", "error", "message"),
    [
        (None, None, TypeError, "None"),
        (np.zeros((2, 2)), None, TypeError, "float64"),
        (np.zeros((2, 2, 2), np.uint8), None, ValueError, "2-D"),
        (np.zeros((0, 2), bool), None, ValueError, "empty"),
        (np.array([[0, 15]], np.uint8), None, ValueError, "row 0, col 1"),
        (["EE"], [0.5, 0.5], ValueError, r"shape \(2,\), and the grid has \(1, 2\)"),
        (["EE"], [[0.5], [0.5, 0.5]], ValueError, "ragged"),
        (["EE"], [["a", "b"]], TypeError, "real numbers"),
        (["EE"], [[0.5, 50]], ValueError, "row 0, col 1 has 50"),
        (["EE"], [[-np.inf, 0]], ValueError, "row 0, col 0 has -inf"),
    ],
)
def test_bad_input(grid, chances, error, message):
    with pytest.raises(error, match=message):
        render(grid, chances)


def linear(colour):
    channels = np.array(colour) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def test_the_scale_darkens_in_every_channel_mix_that_an_eye_may_have():
    # Luminance, and roughly what is left of it without red cones, and without green ones.
    for weights in [(0.2126, 0.7152, 0.0722), (0.11, 0.8, 0.09), (0.29, 0.68, 0.03)]:
        light = [linear(look.paper) @ weights for look in LOOKS[PROVED_SAFE + 1 :]]
        assert all(a > b for a, b in itertools.pairwise(light[::3]))


def test_all_writing_has_the_contrast_that_wcag_asks_for():
    for look in LOOKS:
        if look.glyph != "nothing":
            dark, light = sorted(linear([look.ink, look.paper]) @ (0.2126, 0.7152, 0.0722))
            assert (light + 0.05) / (dark + 0.05) >= 4.5, look
