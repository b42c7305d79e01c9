"""Pictures as SVG. It has no ids or style sheets, which would clash with others on one page."""

from collections.abc import Iterator
from html import escape

import numpy as np

from cysweeper._boards.pictures import glyphs
from cysweeper._boards.pictures.looks import CAPTION, GROUND, LOOKS, PROVED_SAFE, Look, Looks, css

_CELL = 30
_MARGIN, _BORDER = 26, 8  # the margin, at the top and the left, holds the numbers
_LINE = 20  # the height of the note
_GLYPH_SCALE = 1.4
_FONTS = "system-ui,'Segoe UI',Helvetica,Arial,sans-serif"

_Centres = list[tuple[int, int]]


def to_svg(looks: Looks, note: str) -> str:
    rows, cols = looks.shape
    note_width = 7 * len(note)
    width = max(_MARGIN + cols * _CELL, _BORDER + note_width) + _BORDER
    height = _MARGIN + rows * _CELL + _LINE * bool(note) + _BORDER
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="A Minesweeper grid" '
        f'font-family="{_FONTS}" text-anchor="middle" '
        'stroke-linecap="round" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" rx="6" fill="{css(GROUND)}"/>',
        f'<g fill="{css(CAPTION)}" font-size="11">',
        *(_text(_MARGIN // 2, _centre(row) + 4, str(row)) for row in range(rows)),
        *(_text(_centre(col), _MARGIN - 8, str(col)) for col in range(cols)),
        _text(_BORDER + note_width // 2, height - _BORDER - 3, note) if note else "",
        "</g>",
    ]
    for index in np.unique(looks).tolist():
        centres = [
            (_centre(col), _centre(row)) for row, col in np.argwhere(looks == index).tolist()
        ]
        parts += ["\n", *_cells(LOOKS[index], centres, small=index >= PROVED_SAFE)]
    return "".join(parts) + "\n</svg>\n"


def _centre(index: int) -> int:
    return _MARGIN + _CELL // 2 + _CELL * index


def _cells(look: Look, centres: _Centres, *, small: bool) -> Iterator[str]:
    """All the cells of one look. The stroke round each square gives it round corners."""
    side, paper, ink = _CELL - 6, css(look.paper), css(look.ink)
    squares = "".join(
        f"M{x - side // 2} {y - side // 2}h{side}v{side}h-{side}z" for x, y in centres
    )
    yield f'<path fill="{paper}" stroke="{paper}" stroke-width="4.5" d="{squares}"/>'
    if not look.glyph:
        size, drop = (17, 6) if not small else (11, 4) if len(look.text) < 4 else (9, 3)
        yield f'<g fill="{ink}" font-size="{size}" font-weight="{700 if look.bold else 400}">'
        yield from (_text(x, y + drop, look.text.strip("[]")) for x, y in centres)
        yield "</g>"
    elif glyph := glyphs.SYMBOLS[look.glyph]:
        strokes = "".join(f'<path stroke-width="{pen}" d="{path}"/>' for pen, path in glyph)
        left, up = glyphs.WIDTH * _GLYPH_SCALE / 2, glyphs.HEIGHT * _GLYPH_SCALE / 2
        yield f'<g fill="none" stroke="{ink}">'
        for x, y in centres:
            place = f"translate({x - left:g} {y - up:g})scale({_GLYPH_SCALE})"
            yield f'<g transform="{place}">{strokes}</g>'
        yield "</g>"


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'
