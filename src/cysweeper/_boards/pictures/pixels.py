"""Pictures as pixels. Each look is drawn once, as a tile, so a frame of video is only copying."""

import functools
import itertools
import re

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.pictures import glyphs
from cysweeper._boards.pictures.looks import CAPTION, GROUND, LOOKS, PROVED_SAFE, Colour, Looks

_Image = NDArray[np.uint8]
_Cover = NDArray[np.float64]  # how much of each pixel the ink covers, from 0 to 1

# Every length is even, since video encoders want even sides.
_CELL, _LEAST_CELL, _LONGEST_SIDE = 24, 2, 1536
_LEAST_FOR_CHANCES, _LEAST_FOR_GAPS = 16, 6  # in smaller cells these would be a blur
_LINE, _DIGIT, _BORDER = 20, 8, 6  # the height of a caption, and the width of its characters
_ADVANCE = 8.6  # from one character to the next, in the units of a glyph
_SHRUNK = "shrunk"


def drawn_cells(shape: tuple[int, ...]) -> tuple[slice, ...]:
    """All the cells, or every so many where even the smallest tiles would not fit."""
    return tuple(slice(None, None, 1 + (n - 1) * _LEAST_CELL // _LONGEST_SIDE) for n in shape)


def to_pixels(looks: Looks, shape: tuple[int, ...]) -> _Image:
    """`looks` are those of the `drawn_cells` of a grid of that shape."""
    rows, cols = looks.shape
    cell = max(min(_LONGEST_SIDE // max(shape), _CELL) // 2 * 2, _LEAST_CELL)
    frame, left = _frame(shape, cell)
    image = frame.copy()
    tiles = _tiles(cell, PROVED_SAFE if looks.max() < PROVED_SAFE else len(LOOKS))
    inside = image[_LINE : _LINE + rows * cell, left : left + cols * cell]
    # Splitting axes never copies, so this writes to the image.
    inside.reshape(rows, cell, cols, cell, 3)[...] = tiles[looks].swapaxes(1, 2)
    return image


@functools.lru_cache(maxsize=2)
def _frame(shape: tuple[int, ...], cell: int) -> tuple[_Image, int]:
    """The ground with its captions, and the x at which the cells begin."""
    rows, cols = (range(n)[drawn] for n, drawn in zip(shape, drawn_cells(shape), strict=True))
    left, label_width = (len(str(numbers[-1])) * _DIGIT + _BORDER for numbers in (rows, cols))
    shrunk = cell < _CELL
    height = _LINE + len(rows) * cell + (_LINE if shrunk else _BORDER)
    width = left + max(len(cols) * cell, shrunk * len(_SHRUNK) * _DIGIT) + _BORDER
    cover = np.zeros((height, width))

    def write(text: str, x: int, y: int) -> None:
        """Centred on that point. What would cross the edge is left out."""
        line = np.hstack([_caption_character(character) for character in text])
        top, start = y - _LINE // 2, x - line.shape[1] // 2
        if start >= 0 and start + line.shape[1] <= width:
            cover[top : top + _LINE, start : start + line.shape[1]] += line[: height - top]

    for at in range(0, len(rows), _label_step(_LINE, cell)):
        write(str(rows[at]), left // 2, _LINE + at * cell + cell // 2)
    for at in range(0, len(cols), _label_step(label_width, cell)):
        write(str(cols[at]), left + at * cell + cell // 2, _LINE // 2)
    if shrunk:
        write(_SHRUNK, left + len(_SHRUNK) * _DIGIT // 2, height - _LINE // 2)
    return _mix(GROUND, CAPTION, cover), left


def _label_step(room: int, cell: int) -> int:
    return next(step for step in (1, 2, 5, 10, 20, 50, 100) if step * cell >= room)


@functools.cache
def _caption_character(character: str) -> _Cover:
    return _cover(((1.3, glyphs.FONT[character]),), 0.85, (_LINE, _DIGIT))


@functools.lru_cache(maxsize=8)
def _tiles(cell: int, count: int) -> _Image:
    """The first `count` looks, as an array of shape (count, cell, cell, 3)."""
    tiles = np.empty((count, cell, cell, 3), np.uint8)
    for index, look in enumerate(LOOKS[:count]):
        cover = np.zeros((cell, cell))
        if index < PROVED_SAFE:
            digit = look.text.strip("[]")
            glyph = glyphs.SYMBOLS[look.glyph] if look.glyph else ((2, glyphs.FONT[digit]),)
            cover = _cover(glyph, cell / 21, cover.shape)
        elif cell >= _LEAST_FOR_CHANCES:
            digits = look.text.removesuffix("%")
            scale = cell / (27 if len(digits) < 3 else 31)
            for place, digit in enumerate(digits):
                glyph = ((1.9 if look.bold else 1.4, glyphs.FONT[digit]),)
                shift = (place - (len(digits) - 1) / 2) * _ADVANCE
                cover += _cover(glyph, scale, cover.shape, shift)
        tiles[index] = _mix(look.paper, look.ink, cover)
    if cell >= _LEAST_FOR_GAPS:
        tiles[:, -1] = tiles[:, :, -1] = GROUND
    return tiles


def _mix(paper: Colour, ink: Colour, cover: _Cover) -> _Image:
    shades = np.linspace(paper, ink, 256).round().astype(np.uint8)
    return shades[(np.minimum(cover, 1) * 255).astype(np.uint8)]


def _cover(glyph: glyphs.Glyph, scale: float, shape: tuple[int, ...], shift: float = 0) -> _Cover:
    """A glyph in the middle of that many pixels, smoothed by each one's distance from the pen.

    Points are complex numbers, x + yi. `scale` is in pixels a unit, and `shift` in units.
    """
    y, x = (np.arange(n) - (n - 1) / 2 for n in shape)
    middle = complex(glyphs.WIDTH / 2 - shift, glyphs.HEIGHT / 2)
    points = (x + 1j * y[:, None])[..., None] / scale + middle
    cover = np.zeros(shape)
    for pen, path in glyph:
        starts, ends = _segments(path).T
        spans = ends - starts
        along = ((points - starts) * spans.conj()).real / np.maximum(abs(spans) ** 2, 1e-9)
        distance = abs(points - starts - along.clip(0, 1) * spans).min(axis=-1)
        cover = np.maximum(cover, ((pen / 2 - distance) * scale + 0.5).clip(0, 1))
    return cover


@functools.cache
def _segments(path: str) -> NDArray[np.complex128]:
    """The path as straight pieces: a start and an end in each row."""
    lines: list[list[complex]] = []
    t = np.linspace(0, 1, 6)[1:]
    for command, numbers in re.findall(r"([MLQ])([^MLQ]+)", path):
        points = np.array(numbers.split(), float).view(complex)
        if command == "M":
            lines.append([])
        elif command == "Q":
            points = (1 - t) ** 2 * lines[-1][-1] + 2 * t * (1 - t) * points[0] + t**2 * points[1]
        lines[-1].extend(points)
    return np.array([pair for line in lines for pair in itertools.pairwise(line)])
