"""The win rates of both strategies at the standard sizes, as a Markdown table."""

import argparse
import os
import sys

from cysweeper import simulate

LEVELS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}
SEED = 20261231  # the player is tuned on seeds below 100,000
HEADLINE = ("expert", "safe", "lookahead")  # it gets 20 times the games


def win_rate(games, **arguments):
    def show(done):
        print(f"\r{done:,} of {games:,} games", end="", file=sys.stderr, flush=True)

    progress = show if sys.stderr.isatty() else None
    outcomes = simulate(games, *arguments.pop("size"), progress=progress, **arguments)
    if progress:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return "{:.2%} ({:.2%} to {:.2%})".format(outcomes.win_rate, *outcomes.interval)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = vars(parser.parse_args())
    games = arguments.pop("games")
    print('| Size | Start | `"safest"` | `"lookahead"` |\n|---|---|---|---|')
    for level, size in LEVELS.items():
        for start in ("safe", "opening"):
            rates = [
                win_rate(
                    20 * games if (level, start, strategy) == HEADLINE else games,
                    **arguments,
                    size=size,
                    first_click=start,
                    strategy=strategy,
                )
                for strategy in ("safest", "lookahead")
            ]
            print(f"| {level} | {start} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
