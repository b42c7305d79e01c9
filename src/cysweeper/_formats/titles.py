"""The lines round a grid that are skipped: titles, comments, fences and Excel's `sep=`.

Skipping a mistyped row would change the board in silence, and refusing a title would not, so a
line in doubt is a row.
"""

import re

from cysweeper._formats.source import line_end
from cysweeper._formats.spellings import CELLS, SPELLINGS

_LONGEST = 1000  # bytes in a title
_MOST_TITLES = 20  # in a row; more are no title, but a file of something else
_PUNCTUATION = " \t,;\"'\n"
_CELLS = CELLS.decode()
_IN_A_VIEW = SPELLINGS["view"].characters.decode() + _PUNCTUATION
_BLANK = re.compile(rb"[ \t,;\"'\n]*")
_MARKUP = re.compile(rb"[ \t\"]*(?:```|~~~|//|(?i:sep=)|={3,}\s*$)", re.MULTILINE)
_NO_HASH = re.compile(rb"^[ \t,;\"']*[^# \t,;\"'\n].*", re.MULTILINE)
_FIELD = re.compile(r"[^ \t,;\"'\n]+")
_WORD = re.compile(r"[^\W\d_]{2,}")


def skip_blank_lines(text: bytes, at: int) -> int:
    """A spreadsheet's row of empty fields is blank too."""
    end = _BLANK.match(text, at).end()  # type: ignore[union-attr]
    return end if end == len(text) else max(text.rfind(b"\n", at, end) + 1, at)


def skip_titles(text: bytes, at: int, row_above: bytes = b"") -> int:
    """Return the start of the next line that is meant as part of a board, or the text's end."""
    start, first_title, titles = at, None, 0
    above = _decoded(row_above)
    while (at := skip_blank_lines(text, at)) < len(text):
        end = line_end(text, at)
        line = _decoded(text[at : min(end, at + _LONGEST)])
        if _MARKUP.match(text, at) or _is_comment(line, above or _next_row(text, at, line)):
            at = end
            continue
        if end - at > _LONGEST or not is_prose(line):
            break
        below = _decoded(text[end : end + _LONGEST].partition(b"\n")[0])
        if _is_like(line, below) or (at == start and _is_like(line, above)):
            break
        first_title = at if first_title is None else first_title
        if (titles := titles + 1) > _MOST_TITLES:
            return first_title
        at = end
    # With no board in the file, the first line is the one to complain of.
    return first_title if at == len(text) and start == 0 and first_title is not None else at


def is_prose(line: str) -> bool:
    """It has words, with letters that no cell has, and is not mostly separate cells."""
    letters = "".join(_WORD.findall(line))
    foreign = _foreign(letters)
    if len(set(foreign)) < 2 or 4 * len(foreign) < len(letters):
        return False
    fields = _FIELD.findall(line)
    return len(fields) < 5 or 3 * sum(map(_is_cell, fields)) < 2 * len(fields)


def _is_like(line: str, row: str) -> bool:
    """Whether prose may be a row after all, beside this row."""
    fields, row_fields = _FIELD.findall(line), _FIELD.findall(row)
    cells, row_cells = "".join(fields), "".join(row_fields)
    if not row_cells or _foreign(row_cells.replace("-1", "9")) or row_cells[0] == "#" == cells[0]:
        return False
    if 2 * sum(cell in row_cells for cell in cells) >= len(cells):
        return True
    if len(cells) == len(row_cells) and len(set(_foreign(cells))) < 3:
        return True
    if len(row_fields) > 1:  # a word in place of a cell, or after the last
        separated = len(row_fields) > 2 or " " not in row.strip()
        return separated and (
            (len(fields) == len(row_fields) and any(map(_is_cell, fields)))
            or sum(map(_is_cell, fields)) >= len(row_fields)
        )
    return len(row_cells) > 1 and any(  # a row with a label or a remark
        len(field) == len(row_cells)
        and not _foreign(field)
        and set(field) & set(row_cells)
        and not re.fullmatch(r"\d+x\d+", field)
        for field in fields
    )


def _is_comment(line: str, row: str) -> bool:
    """In a view, # is a hidden cell."""
    line = line.lstrip(_PUNCTUATION)
    if not line.startswith("#"):
        return False
    if re.match(r"#+ +[^# ]{2}", line) and any(each not in _IN_A_VIEW for each in line):
        return True
    widths, row_widths = (list(map(len, _FIELD.findall(each))) for each in (line, row))
    if widths == row_widths or not row_widths or _foreign("".join(_FIELD.findall(row))):
        return False
    return widths == [1] or any(each not in _IN_A_VIEW for each in row)


def _next_row(text: bytes, at: int, line: str) -> str:
    found = "#" in line and _NO_HASH.search(text, at, at + 4 * _LONGEST)
    return _decoded(found[0]) if found else ""


def _is_cell(field: str) -> bool:
    return field == "-1" or (len(field) == 1 and field in _CELLS)


def _foreign(characters: str) -> list[str]:
    return [each.lower() for each in characters if each not in _CELLS]


def _decoded(line: bytes) -> str:
    return line[:_LONGEST].decode(errors="replace")
