"""MaskablePPO learns 6x6 with 4 mines from rewards alone. It needs sb3-contrib and tqdm."""

import argparse
import time

import numpy as np
import torch
from fixed_games import compare, hidden
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn
from tqdm import tqdm

from cysweeper import one_hot
from cysweeper.env.sb3 import VecEnv

ROWS, COLS, MINES = 6, 6, 4
CHANNELS = 32


class Convolutions(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, CHANNELS * ROWS * COLS)
        layers = []
        for inputs in space.shape[0], CHANNELS, CHANNELS, CHANNELS:
            layers += [nn.Conv2d(inputs, CHANNELS, 3, padding=1), nn.ReLU()]
        self.layers = nn.Sequential(*layers, nn.Flatten())

    def forward(self, planes):
        return self.layers(planes)


class Policy(MaskableActorCriticPolicy):
    """Scores every cell with the same weights, so that what it learns in one place holds in all."""

    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords, features_extractor_class=Convolutions, net_arch=[])
        self.action_net = nn.Sequential(
            nn.Unflatten(1, (CHANNELS, ROWS, COLS)), nn.Conv2d(CHANNELS, 1, 1), nn.Flatten()
        )
        self.optimizer = torch.optim.Adam(self.parameters(), eps=1e-5)


class Progress(BaseCallback):
    """Shows a bar, and keeps the share of games won in each round of training."""

    def __init__(self, bar):
        super().__init__()
        self.bar, self.won, self.curve = bar, [], []

    def _on_step(self):
        ends = zip(self.locals["infos"], self.locals["dones"], strict=True)
        self.won += [info["is_success"] for info, done in ends if done]
        return True

    def _on_rollout_end(self):
        self.curve.append((self.num_timesteps, np.mean(self.won)))
        self.bar.set_postfix(wins=f"{np.mean(self.won):.0%}", refresh=False)
        self.bar.update(min(self.num_timesteps, self.bar.total) - self.bar.n)
        self.won = []


def train(steps, seed):
    envs = VecEnv(256, rows=ROWS, cols=COLS, mines=MINES, observation="one_hot")
    # A mine ends the game at once, so credit need not travel far: hence the short horizons.
    model = MaskablePPO(
        Policy,
        envs,
        n_steps=8,
        batch_size=256,
        n_epochs=2,
        gamma=0.9,
        gae_lambda=0.7,
        learning_rate=lambda left: 3e-3 * max(left, 0),
        seed=seed,
    )
    with tqdm(total=steps, unit="step", unit_scale=True) as bar:
        model.learn(steps, progress := Progress(bar))
    return model, progress.curve


def player(model):
    def choose(views):
        return model.predict(one_hot(views), action_masks=hidden(views), deterministic=True)[0]

    return choose


def draw(curve, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3), layout="constrained")
    steps, won = np.transpose(curve)
    axes = figure.subplots()
    axes.plot(steps / 1000, 100 * won)
    axes.set(xlabel="Thousands of steps", ylabel="Training games won, %", ylim=(0, 100))
    axes.set_title(f"MaskablePPO on {ROWS}x{COLS} with {MINES} mines")
    axes.grid(alpha=0.3)
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300_000)
    parser.add_argument("--games", type=int, default=5000, help="to play at the end")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", metavar="PNG", help="draw the learning curve, with matplotlib")
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.games) < 1:
        parser.error("--steps and --games must be at least 1")

    torch.set_num_threads(1)
    start = time.process_time()
    model, curve = train(arguments.steps, arguments.seed)
    print(f"Trained for {time.process_time() - start:.0f} s of CPU time")
    compare(player(model), ROWS, COLS, MINES, arguments.games)
    if arguments.curve:
        draw(curve, arguments.curve)


if __name__ == "__main__":
    main()
