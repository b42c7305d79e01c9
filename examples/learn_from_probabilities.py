"""A small network learns the exact chances of a mine on 9x9 with 10. It needs torch and tqdm."""

import argparse
import time

import numpy as np
import torch
from fixed_games import compare, hidden
from torch import nn
from tqdm import trange

from cysweeper import Batch, Status, one_hot, probabilities

ROWS, COLS, MINES = 9, 9, 10
CHANNELS, BOARDS = 32, 64
# Each update takes the next group, so that it does not see the games of the one before.
GROUPS = 16


class Residual(nn.Sequential):
    def forward(self, features):
        return features + super().forward(features)


def new_network():
    """From one-hot planes to each cell's log-odds of a mine."""

    def convolution():
        return nn.ReLU(), nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1)

    blocks = [Residual(*convolution(), *convolution()) for _ in range(3)]
    first, last = nn.Conv2d(10, CHANNELS, 3, padding=1), nn.Conv2d(CHANNELS, 1, 1)
    return nn.Sequential(first, *blocks, nn.ReLU(), last, nn.Flatten())


def safest(log_odds, views):
    return np.where(hidden(views), log_odds.detach().numpy(), np.inf).argmin(axis=1)


def train(updates, seed):
    """The network plays, and the engine labels every position that it gets into."""
    torch.manual_seed(seed)
    network = new_network()
    optimizer = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=updates)
    batches = [Batch(BOARDS, ROWS, COLS, MINES, seed=GROUPS * seed + i) for i in range(GROUPS)]
    for update in (bar := trange(updates, unit="update")):
        batch = batches[update % GROUPS]
        exact = torch.from_numpy(probabilities(batch.views, MINES)).float().flatten(1)
        log_odds = network(torch.from_numpy(one_hot(batch.views)))
        unknown = torch.from_numpy(hidden(batch.views))
        loss = nn.functional.binary_cross_entropy_with_logits(log_odds[unknown], exact[unknown])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        error = (log_odds.detach().sigmoid() - exact)[unknown].abs().mean()
        bar.set_postfix(error=f"{error:.3f}", refresh=False)

        batch.step(safest(log_odds, batch.views))
        batch.reset(batch.status != Status.PLAYING)
    return network


def player(network):
    @torch.no_grad()
    def choose(views):
        return safest(network(torch.from_numpy(one_hot(views))), views)

    return choose


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=3000)
    parser.add_argument("--games", type=int, default=5000, help="to play at the end")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.updates, arguments.games) < 1:
        parser.error("--updates and --games must be at least 1")

    torch.set_num_threads(1)
    start = time.process_time()
    network = train(arguments.updates, arguments.seed)
    print(f"Trained for {time.process_time() - start:.0f} s of CPU time")
    compare(player(network), ROWS, COLS, MINES, arguments.games)


if __name__ == "__main__":
    main()
