"""Checking each count in the text of a proof against its steps."""

import itertools
import re
from collections import Counter

from tests.oracles import EXPLODED, HIDDEN, KNOWN_MINE, neighbors
from tests.reasoning import cells_of

WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
CELL = r"\((\d+), (\d+)\)"
NUMBER = r"[Tt]he \w+ at \(\d+, \d+\)"


def value(word):
    return int(word) if word.isdigit() else WORDS.index({"none": "no", "a": "one"}.get(word, word))


def cells_in(text):
    return [(int(row), int(col)) for row, col in re.findall(CELL, text)]


def check_wording(view, total, proof):
    """Returns how many claims of each kind there were."""
    given = dict.fromkeys(cells_of((view == KNOWN_MINE) | (view == EXPLODED)), True)
    states = [given]
    for step in proof.steps:
        states.append(
            states[-1] | dict.fromkeys(step.safe, False) | dict.fromkeys(step.mines, True)
        )
    lines, said = str(proof).splitlines(), Counter()
    if len(lines) < len(proof.steps):
        found = [mine for cell, mine in states[-2].items() if cell not in given]
        shown, *counts = (
            value(match[1]) if (match := re.search(pattern, lines[0])) else 0
            for pattern in (r"view shows (\w+)", r"time shows (\w+) (?:more )?mine", r"(\w+) safe")
        )
        assert (shown, *counts) == (len(given), sum(found), len(found) - sum(found))
        lines, said["summary"] = lines[1:], 1
    for line, known in zip(lines, states[-len(lines) - 1 : -1], strict=True):
        said.update(check_line(line, view, total, known))
    return said


def check_line(line, view, total, known):
    def hidden(cell):
        return {it for it in neighbors(view.shape, *cell) if view[it] == HIDDEN or it in known}

    def mines(cell):
        return {it for it in hidden(cell) if known.get(it)}

    def need(cells):
        return sum(int(view[cell]) - len(mines(cell)) for cell in cells)

    for shown, row, col in re.findall(rf"he (\d) at {CELL}", line):
        assert view[int(row), int(col)] == int(shown)
    if match := re.match(
        r"The board has (\w+) mines?(?: and (\w+) \w+ known, which leaves (\w+))?", line
    ):
        found = sum(known.values())
        assert [value(it) for it in match.groups() if it] == [total, found, total - found][
            : 1 + 2 * bool(found)
        ]
        yield "known"
    for number, count in re.findall(rf"({NUMBER}) has only (\w+) hidden", line):
        assert len(hidden(*cells_in(number))) == value(count)
        yield "hidden"
    for number, listed in re.findall(
        rf"({NUMBER}) (?:already touches|has (?:a mine|mines) at)(.*?), so", line
    ):
        assert mines(*cells_in(number)) == set(cells_in(listed))
    for number, count in re.findall(rf"({NUMBER})(?: has [^.]*?, so it)? needs (\w+) m", line):
        assert need(cells_in(number)) == value(count)
        yield "need"
    for count in re.findall(r"Only (\w+) \w+ \w+ left next to it", line):
        assert len(hidden(cells_in(line)[0]) - known.keys()) == value(count)
        yield "left"
    for numbers, undecided, count in re.findall(
        r"([^.]*) share no (undecided )?cell, and need (\w+)", line
    ):
        for a, b in itertools.combinations(map(hidden, cells_in(numbers)), 2):
            assert not (a & b) - (known.keys() if undecided else set())
        assert need(cells_in(numbers)) == value(count)
        yield "apart"
