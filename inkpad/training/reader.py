"""Trains the network that judges, from its look alone, how plainly a glyph reads as its character."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.glyphs.appearance import PICTURE_FEATURES, ink_per_step, picture
from inkpad.glyphs.codec import POINTS, Shapes
from inkpad.ink.ink import Array
from inkpad.text import alphabet
from inkpad.training.harvest import Harvest
from inkpad.training.loop import fit

WIDTH, BATCH = 320, 1024
SPOILED = 160  # Glyphs a batch that are cut short or run on, to teach what a bad cut looks like.


class Reader(nn.Module):
    counts_as: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(PICTURE_FEATURES, WIDTH), nn.SiLU(), nn.Linear(WIDTH, WIDTH), nn.SiLU())
        self.exit = nn.Linear(WIDTH, alphabet.OTHER + 1)
        alike = alphabet.LOOK_ALIKES[: alphabet.OTHER + 1, : alphabet.OTHER + 1].astype(np.float32)
        self.register_buffer("counts_as", torch.from_numpy(alike))

    def logits(self, pictures: Tensor) -> Tensor:
        return self.exit(self.hidden(pictures))

    def forward(self, pictures: Tensor, token: Tensor) -> Tensor:
        """(glyphs,) log probability that each reads as its token."""
        return ((self.logits(pictures).softmax(1) * self.counts_as[token]).sum(1) + 1e-4).log()

    @torch.no_grad()
    def legibility(self, shapes: Shapes) -> Array:
        parts = shapes.batches(BATCH)
        pictures = (torch.from_numpy(picture(part.points, ink_per_step(part.points, part.pieces))) for part in parts)
        return torch.cat(
            [self(seen, torch.from_numpy(part.token)) for seen, part in zip(pictures, parts, strict=True)]
        ).numpy()


def train_reader(glyphs: Harvest, seconds: float, checkpoint: Path) -> Reader:
    weight = np.bincount(glyphs.token)[glyphs.token] ** -0.7 * np.bincount(glyphs.writer)[glyphs.writer] ** -0.4
    odds = np.cumsum(weight * np.exp(np.minimum(glyphs.confidence + 0.7, 0)))
    network = Reader()

    def loss_at(_: float, random: np.random.Generator) -> Tensor:
        batch = glyphs[np.searchsorted(odds, random.random(BATCH) * odds[-1])]
        points = batch.points @ (np.eye(2) + random.normal(0, [[0.1, 0.03], [0.1, 0.07]], (BATCH, 2, 2))).astype(
            np.float32
        )
        ink, wanted = ink_per_step(points, batch.pieces), batch.token.copy()
        spoiled = _spoil(points, ink, random)
        wanted[spoiled] = alphabet.OTHER
        return functional.cross_entropy(
            network.logits(torch.from_numpy(picture(points, ink))), torch.from_numpy(wanted)
        )

    fit(network, lambda: loss_at, seconds, checkpoint)
    return network


def _spoil(points: Array, ink: Array, random: np.random.Generator) -> Array:
    """Spoil some of the larger glyphs in place, and return their rows."""
    rows = np.flatnonzero(ink.sum(1) > 2.5)[:SPOILED]
    short, long = rows[::2], rows[1::2]
    along = np.cumsum(ink[short], axis=1) / ink[short].sum(1, keepdims=True)
    along = np.where(random.random((len(short), 1)) < 0.5, along, 1 - along)
    ink[short] *= along > random.uniform(0.3, 0.55, (len(short), 1))
    # Half as many points still draw the glyph; the other half draw part of a stranger beside it.
    half = POINTS // 2
    strangers = random.permutation(len(points))[: len(long)]
    aside = np.ptp(points[long, :, 0], axis=1) * random.choice([-1, 1], len(long)) * random.uniform(0.5, 1, len(long))
    extra = points[strangers, :half] + np.stack([aside, 0 * aside], axis=1)[:, None]
    own_ink = (ink[long, :-1:2] + ink[long, 1::2]) * (np.minimum(ink[long, :-1:2], ink[long, 1::2]) > 0)
    points[long] = np.concatenate([points[long, ::2], extra], axis=1)
    ink[long] = np.hstack([own_ink, np.zeros((len(long), 1)), ink[strangers, : half - 1]])
    return rows
