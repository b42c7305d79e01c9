"""What `advise` returns. Pickles name this module, so it can never move."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A move that the player weighed.

    >>> best = advise(encode(["1EE", "EEE"]), 2, strategy="safest").candidates[0]
    >>> best.cell, round(best.safety, 2)
    ((1, 0), 0.67)

    Attributes
    ----------
    cell
        Its ``(row, col)``.
    safety
        Its chance of being safe.
    score
        What the player ranked it by; higher is better. Only scores of one `Advice` can be compared.
    """

    cell: tuple[int, int]
    safety: float
    score: float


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
        "safe", "endgame", "fifty_fifty", "lookahead" or "safest". A later release may add others.
    candidates
        The best few moves in order, with `move` first.
    win_chance
        The exact chance of winning with perfect play, or None if the player did not search every
        line of play to the end of the game.
    """

    move: tuple[int, int]
    reason: str
    candidates: tuple[Candidate, ...]
    win_chance: float | None

    def __str__(self) -> str:
        if self.reason == "safe":
            return f"Open {self.move}, which is certain to be safe."
        best = self.candidates[0]
        text = f"No cell is certain to be safe. Guess {self.move}, which is safe with a chance of "
        text += f"{_percent(best.safety)}. {self._why()}"
        safest = max(self.candidates, key=lambda candidate: candidate.safety)
        if _percent(safest.safety) != _percent(best.safety) and safest.score < best.score:
            text += f" {safest.cell} is safer, at {_percent(safest.safety)}, but promises less."
        return text

    def _why(self) -> str:
        if self.win_chance is not None:
            return f"With perfect play it wins {_percent(self.win_chance)}, and no move wins more."
        return _REASONS[self.reason]


_REASONS = {
    "endgame": "It came out best in a search of the lines of play around it.",
    "fifty_fifty": "All of its risk lies in a 50/50 that no later number can settle, so nothing "
    "is gained by waiting, and what it shows may spare another guess.",
    "lookahead": "Given the numbers that it may show and what they lead to, it promises most.",
    "safest": "No cell is safer.",
}


def _percent(chance: float) -> str:
    """Rounding never makes a guess look certain."""
    return f"{chance if chance in (0, 1) else min(max(chance, 0.001), 0.999):.1%}"
