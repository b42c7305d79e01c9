"""The lines round a grid that are skipped: titles, comments, rules, fences and Excel's `sep=`.

Skipping a row would change the board silently, while refusing a title only asks for a "# " before
it. So a line that could be either is a row.
"""

import re

from cysweeper._boards.formats.rows import is_row
from cysweeper._boards.formats.source import Source, line_end
from cysweeper._boards.formats.symbols import Symbols

RULE = re.compile(r"(?=.*(?:--|:-|-:|==))[-=+|: \t]+$")

_LONGEST = 1000  # characters in a title
_PLAIN_ROW = re.compile(r"[0-9*.?EMBF][0-9*.?EMBF ,]{0,999}\n")
_MARKUP = re.compile(r"[ \t\"]*(?:```|~~~|(?i:sep=))|[ |]+\n[ |:]*--")  # or an empty heading
_COMMENT = re.compile(r"[ \t,;\"']*(?:#|//)")
_PLAIN_COMMENTS = re.compile(r"(?:[ \t]*(?:#+|//) +(?:[A-Za-z]{3}|.*?[a-z]{4}).*+\n(?:#\n)*+)++")
# These are comments or rules, or else rows of a view in which "#", "-" or "_" is hidden.
_ORNAMENTS = re.compile(r"(?m)(?:[ \t]*(#[# \t]*+(?:[0-9]\b[ \t.]*+)*+|[-_]{3,}+[ \t]*+)$\n?)++")
_WORD = re.compile(r"(?i)(?!(?:nan?|none|null|inf|true|false)\b)(?<![^\W\d_])[^\W\d_]{2,}")


def skip_blank_lines(source: Source, at: int) -> int:
    """A spreadsheet's row of empty fields is blank too, unless a legend makes them cells."""
    text, marks = source.text, source.symbols.margin + source.symbols.quotes
    end = re.compile(f"[{marks}\n]*").match(text, at).end()  # type: ignore[union-attr]
    return end if end == len(text) else max(text.rfind("\n", at, end) + 1, at)


def skip_notes(source: Source, at: int, *, after_row: bool = False, ornaments: bool = True) -> int:
    """Return the start of the next line that is meant as part of a board, or the text's end."""
    text, symbols = source.text, source.symbols
    if _PLAIN_ROW.match(text, at):
        return at
    above = _line(text, text.rfind("\n", 0, at - 1) + 1) if after_row else ""
    while (start := skip_blank_lines(source, at)) < len(text):
        line, end, above = _line(text, start), line_end(text, start), above * (start == at)
        if source.legend is None and (comments := _PLAIN_COMMENTS.match(text, start)):
            end = comments.end()
        elif not (_is_note(symbols, line) or _MARKUP.match(text, start)):
            break
        elif is_row(symbols, line):
            run = _ORNAMENTS.match(text, start) if ornaments else None
            if not run or _are_rows(symbols, run, above, _line(text, end := run.end())):
                break
        elif any(_may_be_row(symbols, line, row) for row in (above, _line(text, end))):
            break
        at, above = end, ""
    return start


def is_prose(symbols: Symbols, line: str) -> bool:
    """Whether it has words, with letters that are no cells, and no labels run together."""
    letters = "".join(_WORD.findall(line))
    foreign = _foreign(symbols, letters)
    return len(set(foreign)) > 1 and 4 * len(foreign) >= len(letters) and letters[:3] != "ABC"


def _is_note(symbols: Symbols, line: str) -> bool:
    """Whether it looks like one, taken alone."""
    has_sign = any(pattern.match(line) for pattern in (_COMMENT, _MARKUP, RULE, _ORNAMENTS))
    return has_sign or (len(line) < _LONGEST and is_prose(symbols, line))


def _is_text(symbols: Symbols, line: str) -> bool:
    return not line.strip() or (_is_note(symbols, line) and not is_row(symbols, line))


def _may_be_row(symbols: Symbols, line: str, row: str) -> bool:
    """Whether a line with an unknown symbol is like the `row` beside it."""
    if _MARKUP.match(line) or RULE.match(line) or _is_text(symbols, row) or not line.strip("#\n"):
        return False
    if _COMMENT.match(line) and " " in line.strip():
        return "#" in row and "#" in symbols and not is_prose(symbols, line)
    delimiter = next((mark for mark in ";\t|," if mark in row.strip(" \t,;\n")), None)
    fields, cells = _fields(line, delimiter), _fields(row, delimiter)
    if len(cells) > 1:  # two words, as in "Level 1", are too little to go by
        known = sum(field in symbols for field in fields) if delimiter or cells[2:] else 0
        is_alike = known > 0 or len(set(fields)) < len(fields)
        return known >= len(cells) or (len(fields) == len(cells) and is_alike)
    run = "".join(cells)  # they are run together, so compare characters
    if len(fields) == 1 and len(set(_foreign(symbols, fields[0]))) < 3 and not line.istitle():
        return True
    long = [field for field in fields if len(field) >= max(len(run) - 1, 3)]
    return any(2 * sum(each in run for each in field) >= len(field) for field in long)


def _are_rows(symbols: Symbols, run: re.Match[str], above: str, below: str) -> bool:
    """Ornaments are rows beside a row that they resemble. Several on their own are a board."""
    last, cells = run[1].split(), _fields(below.replace(",", " "), None)
    if last[0][0] in above:
        return True
    if _is_text(symbols, below):
        is_one = "\n" not in run[0].strip() and (below.strip() or run[1].strip()[-1] in "#-_")
        return not is_one and last != ["#"]
    if len(last) == 1 < len(cells):
        return False
    is_alike = [*map(len, last)] == [*map(len, cells)] or 1 < len(last) == len(cells)
    return is_alike or last[0][0] in below


def _fields(line: str, delimiter: str | None) -> list[str]:
    return [field for each in line.split(delimiter) if (field := each.strip(" \t,;|\"'\n"))]


def _foreign(symbols: Symbols, letters: str) -> list[str]:
    return [it.lower() for it in letters if it not in "BEFHKMSXbefhmx" and it not in symbols.own]


def _line(text: str, at: int) -> str:
    return text[at : min(line_end(text, at), at + _LONGEST)]
