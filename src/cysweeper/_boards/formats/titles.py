"""The lines around a grid that are skipped: titles, comments, fences and Excel's `sep=`.

Skipping a mistyped row would change the board silently, while refusing a title only asks
for a "# " before it. So a line that could be either is treated as a row.
"""

import re

from cysweeper._boards.codes import split_symbols
from cysweeper._boards.formats.source import Source, line_end
from cysweeper._boards.formats.symbols import PUNCTUATION

_LONGEST = 1000  # characters in a title
_MOST_TITLES = 20  # a file with more consecutive lines of prose is no board
_PUNCTUATION = PUNCTUATION + "\n"
_CELLS = "0123456789BEFHKMSXbefhmx*.?#"
_IN_A_VIEW = "012345678FfHh?#" + _PUNCTUATION
_AS_HIDDEN = str.maketrans("-_U", "???")  # common in prose, so they are not in _CELLS
_MARKUP = re.compile(r"[ \t\"]*(?:```|~~~|(?i:sep=)|={3,}\s*$)")
# The 9 of a size line is no sign that the grid is not a view, so such a line is passed over.
_NO_COMMENT = re.compile(r"^(?![ \t,;]*[0-9]+ +[0-9]+[ \t,;]*$)[ \t,;\"']*+[^#/\n].*", re.MULTILINE)
_RULE = re.compile(r"(?:-{3,}|_{3,})\s*")
_COMMENT = re.compile(r"^#+ +[A-Za-z]{3}", re.MULTILINE)
_FIELD = re.compile(r"[^ \t,;\"'\n]+")
_FIELD_END = re.compile(r"[\t,;]")
_WORD = re.compile(r"[^\W\d_]{2,}")


def skip_blank_lines(source: Source, at: int) -> int:
    """A spreadsheet's row of empty fields is blank too, unless a legend makes them cells."""
    text, marks = source.text, source.symbols.punctuation
    marks = " " * (" " in marks) if "" in source.symbols else marks
    end = re.compile(f"[{marks}\n]*").match(text, at).end()  # type: ignore[union-attr]
    return end if end == len(text) else max(text.rfind("\n", at, end) + 1, at)


def skip_titles(source: Source, at: int, row_above: str = "") -> int:
    """Return the start of the next line that is meant as part of a board, or the text's end."""
    text, start, first_title, titles = source.text, at, None, 0
    above = _respelled(source, row_above[:_LONGEST])
    while (at := skip_blank_lines(source, at)) < len(text):
        end = line_end(text, at)
        line = _respelled(source, text[at : min(end, at + _LONGEST)])
        after = text[end : min(line_end(text, end), end + _LONGEST)]
        below = _respelled(source, after.rstrip("\n"))
        if _MARKUP.match(line) or _is_comment(source, at, line, above, below):
            at = end
            continue
        beside = (below, above if at == start else "")
        if _RULE.fullmatch(text, at, end):
            # Dashes may underline a title or stand alone. Against a grid they may be hidden cells.
            underlines = titles and text[at] not in after and len(below) != len(line.strip())
            if not underlines and any(row and not _is_text(row) for row in beside):
                break
        elif end - at > _LONGEST or not is_prose(line) or any(map(_may_be_row, [line] * 2, beside)):
            break
        first_title = at if first_title is None else first_title
        if (titles := titles + 1) > _MOST_TITLES:
            return first_title
        at = end
    # With no board in the file, the first line is the one to complain of.
    return first_title if at == len(text) and start == 0 and first_title is not None else at


def is_prose(line: str) -> bool:
    """Whether it has words with letters that no cell has, and is not mostly single cells."""
    letters = "".join(_WORD.findall(line))
    foreign = _foreign(letters)
    if len(set(foreign)) < 2 or 4 * len(foreign) < len(letters):
        return False
    fields = _FIELD.findall(line)
    return len(fields) < 5 or 3 * sum(map(_is_cell, fields)) < 2 * len(fields)


def _is_text(line: str) -> bool:
    """Whether it is plainly a title, a comment or markup, whatever grid is near."""
    return is_prose(line) or bool(_MARKUP.match(line) or _COMMENT.match(line)) or line[:2] == "//"


def _may_be_row(line: str, row: str) -> bool:
    """Whether a line of prose is so like the `row` beside it that it may be a mistyped row."""
    fields, row_fields = _FIELD.findall(line), _FIELD.findall(row)
    cells, row_cells = "".join(fields), "".join(row_fields)
    if not row_cells or _foreign(row_cells.replace("-1", "9")):
        return False
    if 2 * sum(cell in row_cells for cell in cells) >= len(cells):
        return True
    few_typos = len(set(_foreign(cells))) < 3
    is_word = re.fullmatch(r"[A-Za-z][a-z]+|[A-Z][a-z]{3,}[0-9]*:?", cells)
    if few_typos and (len(cells) == len(row_cells) or (len(fields) == 1 and not is_word)):
        return True
    if len(row_fields) == 1:  # a row with a label or a remark
        return len(row_cells) > 1 and any(
            len(field) == len(row_cells)
            and not _foreign(field)
            and set(field) & set(row_cells)
            and not re.fullmatch(r"\d+x\d+", field)
            for field in fields
        )
    # Look for a word in place of a cell, or after the last. "Level 3" above "E E" is a title.
    alone = sum(map(_is_cell, fields))
    comparable = bool(_FIELD_END.search(line)) if _FIELD_END.search(row) else len(row_fields) > 2
    return comparable and (
        alone >= len(row_fields) or (len(fields) == len(row_fields) and alone > 0)
    )


def _is_comment(source: Source, at: int, line: str, row: str, below: str) -> bool:
    """In a view # is a hidden cell, so the nearest row of the grid may have to decide."""
    if source.format in ("mask", "numbers", "minesweepr") and re.match(r"#+(?: |$)", line):
        return True  # no cell is a # in these spellings
    text, line = source.text, line.lstrip(_PUNCTUATION)
    if not line.startswith(("#", "//")):
        return False
    others = sum(each not in _IN_A_VIEW for each in line)  # characters that no view has
    if any(_is_row_with_typo(line, others, neighbor) for neighbor in (row, below)):
        return False
    if line.startswith("// ") or (re.match(r"#+ +[^# ]{2}", line) and others):
        return True
    # Hidden cells around an open one make a view, and a line like the row below belongs to it.
    in_view = below if len(below) == len(line.strip()) and not below.strip(_IN_A_VIEW) else ""
    if not others and any(re.search(r"[^# \t,;\"'].*#", it) for it in (line, in_view)):
        return False
    if not row and (found := _NO_COMMENT.search(text, at, at + 4 * _LONGEST)):
        row = _respelled(source, found[0])
    fields, row_fields = _FIELD.findall(line), _FIELD.findall(row)
    if list(map(len, fields)) == list(map(len, row_fields)):
        return False
    if any(each not in _IN_A_VIEW for each in row):
        return fields in (["#"], ["//"]) or not _foreign("".join(row_fields).replace("-1", "9"))
    if fields == ["#"]:  # an empty line among comments
        return _COMMENT.search(text, max(at - 100, 0), at + 100) is not None
    return "#" not in row and bool(row) and others > 1


def _is_row_with_typo(line: str, others: int, row: str) -> bool:
    """Whether a line that starts with # matches `row`, but for a typo or a spreadsheet's #N/A."""
    fields, row_fields = _FIELD.findall(line), _FIELD.findall(row)
    if len(row_fields) < 2 or not all(map(_is_cell, row_fields)):
        return False
    as_many = len(fields) == len(row_fields)
    if fields[0].strip("#/"):
        return as_many and all(_is_cell(field) or field[0] == "#" for field in fields[1:])
    if fields[0] != "#" or others > 1 or any(each not in _IN_A_VIEW for each in row):
        return False
    if "#" in line[1:] + row:  # surely a view, so the typo may be in place of a space
        return as_many or abs(len(line.strip()) - len(row.strip())) < 2
    return as_many and len(fields) > 2  # two numbers may be a size line, as under "# 5x2"


def _is_cell(field: str) -> bool:
    return field == "-1" or (len(field) == 1 and field in _CELLS)


def _foreign(characters: str) -> list[str]:
    """The characters that are no cell in any spelling."""
    return [each.lower() for each in characters if each not in _CELLS]


def _respelled(source: Source, line: str) -> str:
    """The line with a legend's symbols, and rare ones for a hidden cell, written as usual ones."""
    if own := source.symbols.own:
        return "".join(own.get(symbol, symbol) for symbol in split_symbols(line, own))
    is_row = not line.strip(_IN_A_VIEW.replace("#", "-_U"))
    return line.translate(_AS_HIDDEN) if is_row and "-1" not in line else line
