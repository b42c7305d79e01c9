"""What `advise` returns, and its sentences.

The sentences come from the fields alone. A new field needs a default, which older pickles then get.
"""

from dataclasses import dataclass

from cysweeper._records.sentences import listed

_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A move that the player weighed.

    >>> best = advise(encode(["1EE", "EEE"]), 2, strategy="safest").candidates[0]
    >>> best.cell, round(best.safety, 2), best.score
    ((1, 0), 0.67, 1.0)

    Attributes
    ----------
    cell
        Its ``(row, col)``.
    safety
        Its chance of being safe.
    score
        From 0 to 1: how often it wins, as a share of how often the advised move does. That is
        exact where the advice has a `win_chance`, and otherwise the player's estimate.
    progress, opening
        If it is safe, the exact chances that another cell is then proved safe, and that it is blank
        and opens an area. They are None for a cell that is proved safe, or if the budget ran out.
    """

    cell: tuple[int, int]
    safety: float
    score: float
    progress: float | None = None
    opening: float | None = None


@dataclass(frozen=True, kw_only=True)
class Advice:
    """A move, and why the player chose it. ``str(advice)`` says that in plain English.

    >>> print(advise(encode(["121", "EEE"]), 2))
    Open (1, 1), which is certain to be safe.

    Attributes
    ----------
    move
        The ``(row, col)`` that `suggest` gives.
    reason
        "safe", "first_click", "endgame", "fifty_fifty", "lookahead" or "safest". A later release
        may add others.
    candidates
        The best few moves in order, with `move` first. The safest cell is always among them.
    win_chance
        The exact chance of winning with perfect play, or None if the player did not search every
        line of play to the end of the game.
    flagged
        Whether the move has a flag on it, which must be lifted first.
    fifty_fifty, fifty_fifty_chance
        Cells that the move settles, and the chance that they have two arrangements which no number
        could tell apart. There are none unless that weighed in the choice.
    """

    move: tuple[int, int]
    reason: str
    candidates: tuple[Candidate, ...]
    win_chance: float | None
    flagged: bool = False
    fifty_fifty: tuple[tuple[int, int], ...] = ()
    fifty_fifty_chance: float = 0.0

    def __str__(self) -> str:
        best = self.candidates[0]
        if self.reason == "safe":
            lift = "The flag on it is wrong, so lift that first."
            sentences = [f"Open {self.move}, which is certain to be safe.", lift * self.flagged]
        elif self.reason == "first_click":
            sentences = [
                f"Open {self.move}, since the first click is always safe.",
                "Lift the flag on it first." * self.flagged,
                f"It {_how_often('opens an area', best.opening)}." if best.opening else "",
            ]
        else:
            sentences = [
                "No cell is certain to be safe.",
                f"Guess {self.move}, which is safe with a chance of {percent(best.safety)}.",
                "Lift the flag on it first." * self.flagged,
                self._what_it_achieves(),
                self._what_it_settles(),
                self._why_not_safer(),
            ]
        return " ".join(filter(None, sentences))

    def _what_it_achieves(self) -> str:
        best = self.candidates[0]
        if self.win_chance is not None:
            return f"With perfect play it wins {percent(self.win_chance)}, and no move wins more."
        if best.progress is None or (self.reason == "fifty_fifty" and not best.progress):
            return ""
        opens = f", and {_how_often('opens an area', best.opening)}" if best.opening else ""
        return f"If it is safe, it {_how_often('makes another cell safe', best.progress)}{opens}."

    def _what_it_settles(self) -> str:
        if not self.fifty_fifty:
            return "All of its risk lies in a 50/50." * (self.reason == "fifty_fifty")
        trap = f"{listed(self.fifty_fifty)} form a 50/50 that no number can settle"
        if self.fifty_fifty_chance == 1:
            return f"{trap}, so that guess has to be made sooner or later."
        if self.reason == "fifty_fifty":
            return f"It is a mine only if {trap}, so waiting would not help."
        chance = percent(self.fifty_fifty_chance)
        return f"Surviving it also ends the danger, now {chance}, that {trap}."

    def _why_not_safer(self) -> str:
        best = safest = self.candidates[0]
        for candidate in self.candidates:
            if candidate.safety > safest.safety + _ROUNDING:
                safest = candidate
        if safest is best:
            # Advice from 0.3 has no `progress`, and its candidates may lack the safest cell.
            return "No cell is safer." * (self.reason == "safest" or best.progress is not None)
        safety = percent(safest.safety)
        by = "slightly safer" if safety == percent(best.safety) else f"safer, at {safety}"
        return f"{safest.cell} is {by}, but {self._drawback(safest)}."

    def _drawback(self, safer: Candidate) -> str:
        best = self.candidates[0]
        share = safer.score / best.score
        if self.win_chance is not None:
            wins = percent(share * self.win_chance)
            return "wins no more" if wins == percent(self.win_chance) else f"wins only {wins}"
        if self.reason == "fifty_fifty":
            order = "may spare that guess" if best.progress else "costs nothing"
            return f"the 50/50 would still be left, and taking it first {order}"
        for action, ours, theirs in (
            ("makes another cell safe", best.progress, safer.progress),
            ("opens an area", best.opening, safer.opening),
        ):
            if ours is not None and theirs is not None and theirs < ours - 0.02:
                return _how_often(action, theirs, "only ")
        if share == 1:
            return "by the player's estimate wins no more often"
        return f"leads to harder positions, and wins an estimated {percent(share)} as often"


def _how_often(action: str, chance: float, only: str = "") -> str:
    if chance in (0, 1):
        return f"{'always' if chance else 'never'} {action}"
    return f"{action} {only}{min(max(chance, 0.01), 0.99):.0%} of the time"


def percent(chance: float) -> str:
    """Rounding never makes a guess look certain."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.001), 0.999):.1%}"
