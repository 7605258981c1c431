"""Trains the DSD encoder, the character matrices and the generator together."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.errors import ModelError
from inkpad.glyphs import codec
from inkpad.glyphs.codec import Allographs
from inkpad.ink.ink import Array
from inkpad.text import alphabet
from inkpad.training.harvest import Harvest
from inkpad.training.loop import fit
from inkpad.training.networks import DSD_SIZE, Characters, Encoder, Generator, term_scales
from inkpad.training.pairs import OWN_TEMPLATES, Pairs

WRITERS, TARGETS, DRAWS = 48, 48, 4  # Each step: writers, glyphs of each, and draws of each glyph.
REFERENCES = (5, 120)  # Glyphs that a writer vector is built from.
HIDDEN_SHARE = 0.05  # Own templates whose character is hidden, which teaches the token `OTHER`.
CHOICE_WEIGHT, IDENTITY_WEIGHT, IDENTITY_SHARPNESS = 0.025, 0.006, 12.0
# Spread of the changes that make one writer into many: width, shear, ascenders, descenders.
DISGUISE = np.array([0.13, 0.05, 0.18, 0.22])


class Writer(nn.Module):
    def __init__(self, allographs: Allographs) -> None:
        super().__init__()
        self.encoder, self.generator = Encoder(), Generator()
        self.characters = Characters(torch.from_numpy(allographs.token))


class Lessons:
    """Draws batches and scores the networks on them."""

    def __init__(self, corpus: Harvest, legibility: Array, allographs: Allographs, pairs: Pairs) -> None:
        self.corpus, self.allographs, self.pairs = corpus, allographs, pairs
        self.shapes, self.joins = codec.encode(corpus.points, corpus.pieces), corpus.joins
        self.allograph_shapes = codec.encode(allographs.points, allographs.pieces)
        # Plain letters are the ones to imitate, and rare characters need more than their share.
        self.worth = np.exp(0.7 * np.maximum(legibility, -4)) * np.bincount(corpus.token)[corpus.token] ** -0.4
        self.worth *= (pairs.template >= 0).any(1)
        groups = [np.flatnonzero((corpus.writer == writer) & ~corpus.alone) for writer in np.unique(corpus.writer)]
        self.writers = [rows for rows in groups if len(np.unique(corpus.sample[rows[self.worth[rows] > 0]])) > 1]
        if not self.writers:
            raise ModelError("training needs at least one writer with two or more legible words or lines")
        sizes = np.array([len(rows) for rows in self.writers]) ** 0.45
        self.odds = sizes / sizes.sum()
        # Direction matters as much as position, so fine terms count for more than their size.
        self.emphasis = (0.3 / term_scales()) ** 0.85

    def loss(self, network: Writer, random: np.random.Generator) -> Tensor:
        chosen = random.choice(len(self.writers), min(WRITERS, len(self.writers)), replace=False, p=self.odds)
        drawn = [self._draw(self.writers[writer], random) for writer in chosen]
        disguises = random.normal(0, DISGUISE, (len(chosen), len(DISGUISE))).astype(np.float32)
        inverses = network.characters.inverses()
        writers, identity = self._writer_vectors(network, inverses, [shown for shown, _ in drawn], disguises)
        rows = np.concatenate([targets for _, targets in drawn])
        owner = np.repeat(np.arange(len(chosen)), TARGETS)
        bending = self._bending_loss(network, inverses, writers, rows, owner, disguises[owner], random)
        return bending + CHOICE_WEIGHT * self._choice_loss(network, writers, rows, owner) + IDENTITY_WEIGHT * identity

    def _draw(self, rows: Array, random: np.random.Generator) -> tuple[Array, Array]:
        """Glyphs to show and glyphs to write, from different samples."""
        samples, sample = np.unique(self.corpus.sample[rows], return_inverse=True)
        while True:
            shown = (random.random(len(samples)) < 0.5)[sample]
            if shown.any() and (worth := self.worth[rows] * ~shown).any():
                count = int(np.exp(random.uniform(*np.log(REFERENCES))))
                return random.choice(rows[shown], count), random.choice(rows, TARGETS, p=worth / worth.sum())

    def _writer_vectors(
        self, network: Writer, inverses: Tensor, shown: list[Array], disguises: Array
    ) -> tuple[Tensor, Tensor]:
        """Each writer's vector, and a loss for telling writers apart by two halves of their glyphs."""
        rows, counts = np.concatenate(shown), np.array([len(own) for own in shown])
        owner, token, pieces = (
            np.repeat(np.arange(len(shown)), counts),
            self.corpus.token[rows],
            self.corpus.pieces[rows],
        )
        inputs = (_disguise(self.shapes[rows], pieces, disguises[owner]), token, pieces, self.joins[rows])
        vectors = network.encoder(*map(torch.from_numpy, inputs))
        cell = torch.from_numpy((owner * 2 + np.arange(len(rows)) % 2) * alphabet.TOKENS + token)
        sums = torch.zeros(2 * len(shown) * alphabet.TOKENS, DSD_SIZE).index_add(0, cell, vectors)
        halves = torch.einsum("cij,wcj->wi", inverses, sums.view(-1, alphabet.TOKENS, DSD_SIZE)).view(-1, 2, DSD_SIZE)
        first, second = functional.normalize(halves, dim=2).unbind(1)
        identity = functional.cross_entropy(IDENTITY_SHARPNESS * first @ second.T, torch.arange(len(shown)))
        return halves.sum(1) / torch.from_numpy(counts)[:, None], identity

    def _choice_loss(self, network: Writer, writers: Tensor, rows: Array, owner: Array) -> Tensor:
        rivals = torch.from_numpy(self.corpus.token[rows, None] == self.allographs.token)
        logits = network.characters.allograph_logits(writers)[owner].masked_fill(~rivals, -1e4)
        wanted = torch.from_numpy(self.pairs.template[rows, 0])
        return functional.cross_entropy(logits, wanted, ignore_index=-1, reduction="sum") / len(rows)

    def _bending_loss(
        self,
        network: Writer,
        inverses: Tensor,
        writers: Tensor,
        rows: Array,
        owner: Array,
        disguises: Array,
        random: np.random.Generator,
    ) -> Tensor:
        """The energy score: draws should come near the real glyph, yet differ as much as real glyphs do."""
        preference = random.random((len(rows), 1 + OWN_TEMPLATES)) ** np.append(
            1 / OWN_TEMPLATES, np.ones(OWN_TEMPLATES)
        )
        column = np.where(self.pairs.template[rows] >= 0, preference, -1).argmax(1)
        source, own, pieces = self.pairs.template[rows, column], column > 0, self.corpus.pieces[rows]
        form = np.where(own, 0, source)
        shape, joins = self.allograph_shapes[form], self.allographs.joins[form]
        shape[own], joins[own] = (
            _disguise(self.shapes[source[own]], pieces[own], disguises[own]),
            self.joins[source[own]],
        )
        tokens = np.column_stack([self.corpus.before[rows], self.corpus.token[rows], self.corpus.after[rows]])
        tokens[(random.random(tokens.shape) < HIDDEN_SHARE) & own[:, None] & (tokens != alphabet.EDGE)] = alphabet.OTHER
        flags = np.column_stack([joins, self.joins[rows], own]).astype(np.float32)
        by_character = torch.einsum("cij,wj->wci", torch.linalg.inv(inverses), writers)
        style = torch.cat([writers[owner], by_character[owner, tokens[:, 1]]], 1)
        noise = torch.randn(len(rows), DRAWS, codec.VARIATIONS)
        usual, varied = network.generator(*map(torch.from_numpy, (shape, tokens, pieces, flags)), style, noise)
        wanted = torch.from_numpy(_disguise(self.pairs.target[rows, column], pieces, disguises) - shape)
        errors = ((usual - wanted)[:, None] + varied) * self.emphasis[pieces][:, None]
        return _length(errors).mean() - 0.5 * _length(errors - errors.roll(1, 1)).mean()


def _length(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(-1) + 1e-6).sqrt()


def _disguise(shapes: Array, pieces: Array, changes: Array) -> Array:
    points = codec.decode(shapes, pieces)
    x, y = points[..., 0], points[..., 1]
    width, shear, up, down = changes.T[..., None]
    x = x * np.exp(width) + shear * (y - y.mean(1, keepdims=True))
    y = y + np.expm1(up) * np.maximum(y - 1, 0) + np.expm1(down) * np.minimum(y, 0)
    return codec.encode(np.stack([x, y], axis=2), pieces)


def train_writer(lessons: Lessons, seconds: float, checkpoint: Path) -> Writer:
    network = Writer(lessons.allographs)

    def loss_at(_: float, random: np.random.Generator) -> Tensor:
        return lessons.loss(network, random)

    fit(network, lambda: loss_at, seconds, checkpoint)
    return network
