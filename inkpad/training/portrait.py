"""Trains the network that tells writers apart, and finds their slant, from a few glyphs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Shapes
from inkpad.style.portrait import TEXTURES, portrait_inputs
from inkpad.training.harvest import Harvest
from inkpad.training.loop import fit
from inkpad.training.networks import WIDTH, Block, ShapeInput

IDENTITY_SIZE = 96
WORDS, LETTERS = 320, 4  # Each step: runs of neighbouring glyphs, and their length.
SHARPNESS, GLYPH_SHARPNESS, GLYPH_WEIGHT, LEAN_WEIGHT = 18.0, 9.0, 0.4, 14.0
# How wrongly the guidelines and slant of one word are found, as standard deviations.
LEAN_SPREAD, SIZE_SPREAD, RISE_SPREAD = 0.16, 0.07, 0.04
WIDTHS = (0.78, 1.0, 1.28)  # Each makes another writer of every writer.


class Portrait(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry, self.texture = ShapeInput(), nn.Linear(TEXTURES, WIDTH)
        self.blocks = nn.Sequential(Block(WIDTH), Block(WIDTH))
        self.exit = nn.Linear(WIDTH, IDENTITY_SIZE + 3)

    def forward(
        self, shape: Tensor, token: Tensor, pieces: Tensor, joins: Tensor, texture: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        x = self.blocks(self.entry(shape, token, pieces, joins) + self.texture(texture))
        x = self.exit(functional.layer_norm(x, (WIDTH,)))
        return functional.normalize(x[:, 3:]) * x[:, :1].sigmoid(), 0.15 * x[:, 1], x[:, 2].sigmoid()


def train_portrait(corpus: Harvest, seconds: float, checkpoint: Path) -> Portrait:
    """Each writer has a direction, learned with the network, that their words should point in."""
    network, writers = Portrait(), nn.Linear(IDENTITY_SIZE, len(WIDTHS) * (corpus.writer.max() + 1), bias=False)
    starts = np.flatnonzero(corpus.writer[: 1 - LETTERS] == corpus.writer[LETTERS - 1 :])
    writer = corpus.writer[starts]
    odds = np.cumsum(np.bincount(writer)[writer] ** -0.7 * np.where(corpus.alone[starts], 0.15, 1))
    everything = Shapes.join([corpus])

    def loss_at(_: float, random: np.random.Generator) -> Tensor:
        first = starts[np.searchsorted(odds, random.random(WORDS) * odds[-1])]
        glyphs, width = (
            everything[(first[:, None] + np.arange(LETTERS)).ravel()],
            random.integers(len(WIDTHS), size=WORDS),
        )
        lean, size, rise = random.normal(0, [LEAN_SPREAD, SIZE_SPREAD, RISE_SPREAD], (WORDS, 3)).T[..., None]
        x, y = glyphs.points.reshape(WORDS, -1, 2).transpose(2, 0, 1) * np.exp(size)
        points = np.stack([x * np.take(WIDTHS, width)[:, None] + lean * y, y + rise], axis=2).astype(np.float32)
        inputs = portrait_inputs(replace(glyphs, points=codec.centred(points.reshape(glyphs.points.shape))))
        identity, found, weight = (
            own.unflatten(0, (WORDS, LETTERS)) for own in network(*map(torch.from_numpy, inputs.values()))
        )
        wanted = torch.from_numpy(corpus.writer[first] * len(WIDTHS) + width)
        directions = functional.normalize(writers.weight).T
        by_word, by_glyph = (functional.normalize(own) @ directions for own in (identity.sum(1), identity[:, 0]))
        error = (found * weight).sum(1) / weight.sum(1) - torch.from_numpy(lean[:, 0]).float()
        return (
            functional.cross_entropy(SHARPNESS * by_word, wanted)
            + GLYPH_WEIGHT * functional.cross_entropy(GLYPH_SHARPNESS * by_glyph, wanted)
            + LEAN_WEIGHT * error.abs().mean()
        )

    fit(nn.ModuleDict({"network": network, "writers": writers}), lambda: loss_at, seconds, checkpoint)
    return network
