"""A proof in plain English, with a line for each step."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cysweeper._boards.codes import Cell

Position = tuple[int, int]
Cells = tuple[Position, ...]

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MOST_STEPS_BEFORE_TOTAL = 6  # more are summed up in one sentence
_MOST_CELLS_LISTED = 5


class _Step(Protocol):
    @property
    def numbers(self) -> Cells: ...
    @property
    def uses_total(self) -> bool: ...
    @property
    def safe(self) -> Cells: ...
    @property
    def mines(self) -> Cells: ...


class _Number(NamedTuple):
    """An open cell, as it stands before a step."""

    cell: Position
    value: int
    mines: list[Position]  # the known ones round it
    undecided: set[Position]
    hidden: set[Position]

    @property
    def need(self) -> int:
        return self.value - len(self.mines)

    def __str__(self) -> str:
        return f"the {self.value or 'blank'} at {self.cell}"


def proof_text(
    goal: Position, steps: Sequence[_Step], view: NDArray[np.uint8], total: int | None
) -> str:
    """Each line names only those of its step's cells that the rest of the proof uses. In the view,
    a cell is open, `HIDDEN`, `KNOWN_SAFE`, or else a mine.
    """
    known: dict[Position, bool] = {}  # whether each decided cell is a mine
    last_use = {
        cell: index
        for index, step in enumerate(steps)
        for number in step.numbers
        for cell in _neighbours(view, number)
    }
    lines = []
    for index, step in enumerate(steps):
        decided = dict.fromkeys(step.safe, False) | dict.fromkeys(step.mines, True)
        if index == len(steps) - 1:
            shown = {goal: decided[goal]}
        else:
            shown = {
                cell: mine
                for cell, mine in decided.items()
                if steps[-1].uses_total or last_use.get(cell, -1) > index
            }
        numbers = [_number(view, known, cell) for cell in step.numbers]
        if step.uses_total and total is not None:
            if index > _MOST_STEPS_BEFORE_TOTAL:
                lines = [_summary(known, int(np.count_nonzero(_are_mines(view))))]
            line = _by_total(numbers, shown, view, known, total)
        elif len(numbers) == 1:
            line = _by_one_number(numbers[0], shown)
        else:
            line = _by_comparing(numbers, shown) or _by_trying(numbers, shown)
        lines.append(line)
        known |= decided
    return "\n".join(lines)


def _are_mines(cells: Any) -> Any:
    return (cells > Cell.HIDDEN) & (cells != Cell.KNOWN_SAFE)


def _neighbours(view: NDArray[np.uint8], cell: Position) -> Iterable[Position]:
    spans = (range(max(at - 1, 0), min(at + 2, n)) for at, n in zip(cell, view.shape, strict=True))
    return itertools.product(*spans)  # type: ignore[return-value]


def _number(view: NDArray[np.uint8], known: dict[Position, bool], cell: Position) -> _Number:
    around = list(_neighbours(view, cell))
    mines = [other for other in around if known.get(other) or _are_mines(view[other])]
    hidden = {other for other in around if view[other] == Cell.HIDDEN}
    return _Number(cell, int(view[cell]), mines, {c for c in hidden if c not in known}, hidden)


def _by_one_number(number: _Number, shown: dict[Position, bool]) -> str:
    if not number.value:
        reason = "touches no mine"
    elif not number.need:
        mines = "a mine" if number.value == 1 else _count(number.value, "mine")
        reason = f"already touches {mines}, at {listed(number.mines)}"
    elif number.hidden == number.undecided.union(number.mines):
        reason = f"has only {_count(number.value, 'hidden neighbour')}"
        return _sentence(f"{number} {reason}, so {_conclusion(shown, among=number.value)}")
    else:
        reason = f"{_needs([number])}. Only {_are(number.need, 'cell')} left next to it"
    return _sentence(f"{number} {reason}, so {_conclusion(shown, among=number.need)}")


def _by_comparing(numbers: list[_Number], shown: dict[Position, bool]) -> str | None:
    """One side needs more mines than the other, by as many as it has cells of its own. Then those
    are mines, and the other side's own cells are safe. The sides of a pair are its two numbers.
    """
    for more, fewer in itertools.permutations(_two_sides(numbers)):
        shared = _cells(more) & _cells(fewer)
        own, others = _cells(more) - shared, _cells(fewer) - shared
        limit, noun = _need(fewer), f"other {_noun(numbers)}"
        if _need(more) - limit != len(own) or not shown.keys() <= own | others:
            continue
        first, second = _short_name(more, fewer, "first"), _short_name(fewer, more, "second")
        has = "has" if len(more) == 1 else "have"
        s = "s" * (len(fewer) == 1)  # the ending of a verb after `second`
        said = [f"{listed(side)} {_needs(side)}" for side in (more, fewer)]
        if len(numbers) == 2 and not any(number.mines for number in numbers):
            said = [", and ".join(said)]
        where = listed(sorted(shared))
        where = where if len(shared) <= _MOST_CELLS_LISTED else _count(len(shared), "cell")
        if len(numbers) == 2:
            said.append(f"they share {where}")
        else:
            said.append(f"{first} share{'s' * (len(more) == 1)} {where} with {second}")
        there = "the shared cell" if len(shared) == 1 else "the shared cells"
        if mines := {cell: True for cell in shown if cell in own}:
            said.append(
                f"{second} allow{s} {'at most ' * bool(limit)}{_count(limit, 'mine')} in {there}. "
                f"That leaves {_count(len(own), 'mine')} for the {_only(len(own), noun)} "
                f"next to {first}, so {_conclusion(mines, among=len(own))}"
            )
        else:
            said.append(
                f"{first} {has} {'only ' * bool(own)}{_count(len(own), noun)}, "
                f"so {there} must hold {'at least ' * bool(own)}{_count(limit, 'mine')}"
            )
        if safe := {cell: False for cell in shown if cell in others}:
            held = f"{there} then hold{'s' * (len(shared) == 1)}" if mines else "that is"
            said.append(f"{held} all that {second} need{s}, so {_conclusion(safe)}")
        return " ".join(map(_sentence, said))
    return None


def _two_sides(numbers: list[_Number]) -> list[list[_Number]]:
    """Two groups, in each of which no two numbers share a cell; or none. This is 2-colouring."""
    side_of = {0: 0}
    reached = [0]
    for index in reached:
        for other, number in enumerate(numbers):
            if other != index and number.undecided & numbers[index].undecided:
                if other not in side_of:
                    reached.append(other)
                if side_of.setdefault(other, 1 - side_of[index]) == side_of[index]:
                    return [[], []]
    return [[numbers[i] for i in sorted(side_of) if side_of[i] == side] for side in (0, 1)]


def _by_trying(numbers: list[_Number], shown: dict[Position, bool], task: str = "satisfy") -> str:
    """Where there is no shorter reason, the reader has to try the cases."""
    return " ".join(
        f"If {cell} were {'safe' if mine else 'a mine'}, there would be no way to {task} "
        f"{listed(numbers)}. So {_conclusion({cell: mine})}."
        for cell, mine in shown.items()
    )


def _by_total(
    numbers: list[_Number],
    shown: dict[Position, bool],
    view: NDArray[np.uint8],
    known: dict[Position, bool],
    total: int,
) -> str:
    found = int(np.count_nonzero(_are_mines(view))) + sum(known.values())
    left, cells = total - found, int(np.count_nonzero(view == Cell.HIDDEN)) - len(known)
    is_mine = any(shown.values())
    start = f"the board has {_count(total, 'mine')}"
    if found:
        start += f" and {_are(found)} known, which leaves {_word(left) if left else 'none'}"
    if not numbers:
        room = f". Only {_are(cells, 'cell')} left that can hold a mine" if is_mine else ""
        return _sentence(f"{start}{room}, so {_conclusion(shown)}")
    covered = _cells(numbers)
    rest = cells - len(covered)
    apart = len(covered) == sum(len(number.undecided) for number in numbers)
    if not apart or shown.keys() & covered or left - _need(numbers) != rest * is_mine:
        task = f"place exactly {_count(left, 'mine')} and satisfy"
        return f"{_sentence(start)} {_by_trying(numbers, shown, task)}"
    outcome = "that is all of them" if left > 1 else "that is the last one"
    conclusion = _conclusion(shown, among=rest * is_mine)
    noun = "other undecided cell" if known or found else "other cell"
    if is_mine:
        outcome = f"that leaves {_count(rest, 'mine')} for the {_only(rest, noun)}"
    elif rest > 1:
        conclusion = f"every {noun} is safe, including {listed(list(shown))}"
    said = start, f"{listed(numbers)} {_needs(numbers)}", f"{outcome}, so {conclusion}"
    return " ".join(map(_sentence, said))


def _summary(known: dict[Position, bool], given: int) -> str:
    mines = sum(known.values())
    counts = [_count(mines, "more mine" if given else "mine")] * bool(mines)
    counts += [_count(len(known) - mines, "safe cell")] * (mines < len(known))
    start = f"The view shows {_count(given, 'mine')}. " * bool(given)
    return f"{start}Taking the numbers one or two at a time shows {listed(counts)}."


def _noun(numbers: list[_Number]) -> str:
    """What to call the cells that are still in question, where others lie round the numbers."""
    return (
        "undecided cell" if any(it.mines or it.hidden - it.undecided for it in numbers) else "cell"
    )


def _cells(numbers: list[_Number]) -> set[Position]:
    return set().union(*(number.undecided for number in numbers))


def _need(numbers: list[_Number]) -> int:
    return sum(number.need for number in numbers)


def _needs(numbers: list[_Number]) -> str:
    """As in "needs two mines". No two of the numbers share an undecided cell."""
    need, mines = _need(numbers), numbers[0].mines
    if len(numbers) > 1:
        more = "more mine" if any(number.mines for number in numbers) else "mine"
        return f"share no {_noun(numbers)}, and need {_count(need, more)} between them"
    if not mines:
        return f"needs {_count(need, 'mine')}"
    has = f"a mine at {mines[0]}" if len(mines) == 1 else f"mines at {listed(mines)}"
    return f"has {has}, so it needs {_word(need)} more"


def _short_name(side: list[_Number], other: list[_Number], ordinal: str) -> str:
    if len(side) > 1:
        which = "first" if ordinal == "first" else "other" if len(other) == 1 else "last"
        return f"the {which} {_word(len(side))}"
    if side[0].value and all(number.value != side[0].value for number in other):
        return f"the {side[0].value}"
    return str(side[0]) if len(other) > 1 else f"the {ordinal}"


def _conclusion(shown: dict[Position, bool], among: int = 0) -> str:
    """`among` is how many mines the sentence has just spoken of, where it names only some."""
    if among > len(shown):
        every = "both" if among == 2 else f"all {_word(among)}"
        return f"{every} are mines, including {listed(sorted(shown))}"
    parts = []
    for mine, one, many in ((True, "is a mine", "are mines"), (False, "is safe", "are safe")):
        if cells := sorted(cell for cell in shown if shown[cell] == mine):
            parts.append(f"{listed(cells)} {one if len(cells) == 1 else many}")
    return ", and ".join(parts)


def _word(n: int) -> str:
    return _SMALL_NUMBERS[n] if n < len(_SMALL_NUMBERS) else f"{n:,}"


def _count(n: int, noun: str) -> str:
    return f"{_word(n)} {noun}{'s' * (n != 1)}"


def _are(n: int, noun: str = "") -> str:
    return f"{_count(n, noun) if noun else _word(n)} {'is' if n == 1 else 'are'}"


def _only(n: int, noun: str) -> str:
    return f"only {noun}" if n == 1 else _count(n, noun)


def listed(items: Sequence[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
