"""What `review` returns. Pickles name this module, so it can never move."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from cysweeper._records.advice import percent
from cysweeper._records.moves import Move
from cysweeper._records.sentences import listed
from cysweeper.proofs import Proof
from cysweeper.results import Status

Kind = Literal["safe", "guess", "needless_guess", "blunder"]
MISTAKES = "needless_guess", "blunder"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """One reveal or chord, judged by what the player could know before it.

    >>> game = Game.from_layout(np.array([[False, False, False, True]]))
    >>> _ = game.reveal(0, 2)
    >>> review(game).verdicts[0]
    Verdict(move=Move(action='reveal', row=0, col=2), risk=0.25, least_risk=0.25, kind='guess')

    Attributes
    ----------
    move
        The `Move`.
    risk
        Its exact chance of hitting a mine, or for a chord of hitting any.
    least_risk
        The lowest risk of any hidden cell at that time, flagged or not.
    kind
        "safe" with no risk, and "blunder" if it was certain to lose. Otherwise "needless_guess"
        if some cell had no risk, and "guess" if none had.
    """

    move: Move
    risk: float
    least_risk: float
    kind: Kind


@dataclass(frozen=True, kw_only=True)
class Review:
    """How well a game was played. ``str(review)`` sums it up in plain English.

    >>> game = Game.from_layout(np.array([[False, True, False]]))
    >>> _ = game.reveal_many([(0, 0), (0, 1)])
    >>> found = review(game)
    >>> [verdict.kind for verdict in found.verdicts], found.survival, found.proof.is_mine
    (['guess', 'blunder'], 0.0, True)

    Attributes
    ----------
    verdicts
        A `Verdict` for each reveal and chord, in order.
    survival
        How likely these moves were to come through: the product of one less each risk.
    status
        How the game stood after them.
    proof
        The `Proof` that the player missed at the last blunder or needless guess, or None.
    """

    verdicts: tuple[Verdict, ...]
    survival: float
    status: Status
    proof: Proof | None

    def __str__(self) -> str:
        if not self.verdicts:
            return "There is no reveal or chord to review."
        lines, last = [self._summary()], self.verdicts[-1]
        if self.status == Status.LOST and last.kind == "guess":
            lines.append(f"The loss was bad luck, since no cell was safe. {_odds(last)}")
        if mistakes := [verdict for verdict in self.verdicts if verdict.kind in MISTAKES]:
            fatal = self.status == Status.LOST and mistakes[-1] is last
            lines.append(_mistake(mistakes[-1], "fatal" if fatal else "last"))
        return "\n".join(lines if self.proof is None else [*lines, str(self.proof)])

    def _summary(self) -> str:
        counts = Counter(verdict.kind for verdict in self.verdicts)
        parts = [f"{n} {names[n > 1]}" for kind, names in _NAMES.items() if (n := counts[kind])]
        text = f"The game {_ENDINGS[self.status]} {listed(parts)}."
        if len(self.verdicts) > counts["safe"] and not counts["blunder"]:
            chance = percent(self.survival) if self.survival >= 0.001 else "under 0.1%"
            text += f" The chance of surviving that play was {chance}."
        return text


_ENDINGS = {
    Status.PLAYING: "is still going, after",
    Status.WON: "was won, with",
    Status.LOST: "was lost, after",
}
_NAMES: dict[Kind, tuple[str, str]] = {
    "safe": ("safe move", "safe moves"),
    "guess": ("forced guess", "forced guesses"),
    "needless_guess": ("needless guess", "needless guesses"),
    "blunder": ("blunder", "blunders"),
}


def _name(move: Move) -> str:
    return f"{'opening' if move.action == 'reveal' else 'the chord on'} {move[1:]}"


def _odds(guess: Verdict) -> str:
    risk, least = percent(guess.risk), percent(guess.least_risk)
    other = "no cell had less" if risk == least else f"the safest cell had {least}"
    return f"The risk of {_name(guess.move)} was {risk}, and {other}."


def _mistake(verdict: Verdict, which: str) -> str:
    text = f"The {which} mistake was {_name(verdict.move)}, which "
    if verdict.kind == "blunder":
        return text + "was certain to hit a mine."
    return text + f"had a risk of {percent(verdict.risk)} while a cell was certain to be safe."
