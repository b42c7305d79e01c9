"""What each of the player's ideas adds on expert boards, as a Markdown table."""

import argparse
import os

from benchmarks.boards import EXPERT
from cysweeper import compare
from cysweeper._core.player.player import IDEAS, Without

SEED = 20261230  # used for no tuning


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ideas", nargs="*", default=IDEAS, help=", ".join(IDEAS))
    parser.add_argument("--games", type=int, default=40_000)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    arguments = vars(parser.parse_args())
    games, ideas = arguments.pop("games"), arguments.pop("ideas")
    if unknown := set(ideas) - set(IDEAS):
        parser.error(f"no such idea: {', '.join(unknown)}")
    print("| Left out | Points lost |\n|---|---|")
    for idea in ideas:
        result = compare("lookahead", Without(idea), games, *EXPERT, **arguments)
        spread = result.interval[1] - result.difference
        print(f"| `{idea}` | {100 * result.difference:.3f} ± {100 * spread:.3f} |", flush=True)


if __name__ == "__main__":
    main()
