"""Trains the network that separates tremor from writing, on corpus ink with a simulated tremor added."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkpad.align.tremor import FEATURES, FRAMES_PER_CYCLE, frame_ink
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.training.corpus import Record
from inkpad.training.loop import fit

WIDTH, DILATIONS = 56, (1, 2, 4, 1, 2, 4, 8, 1)
SITTINGS, FRAMES = 12, 384  # Each step.
STEADY_SHARE = 0.15
MISHEARD_SHARE = 0.25  # Sittings framed for the wrong frequency, as they are before it has been measured.
# Ranges, drawn from evenly in the logarithm.
CYCLES_PER_LETTER, AMPLITUDE_X_HEIGHTS = (1.1, 6.0), (0.04, 0.32)
MOST_SWELL, MOST_WANDER = 0.45, 0.12  # Changes of amplitude and frequency within a stroke, as shares.


class Layer(nn.Module):
    """Gated by the mean over all frames too: one sitting's tremor keeps its direction, size and frequency."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.hidden_near = nn.Conv1d(WIDTH, 2 * WIDTH, 3, padding=dilation, dilation=dilation)
        self.hidden_exit, self.overall = nn.Conv1d(WIDTH, WIDTH, 1), nn.Conv1d(WIDTH, 2 * WIDTH, 1)

    def forward(self, x: Tensor) -> Tensor:
        normal = x * torch.rsqrt(x.square().mean(1, keepdim=True) + 1)
        gate, value = (self.hidden_near(normal) + self.overall(normal.mean(2, keepdim=True))).chunk(2, 1)
        return x + self.hidden_exit(functional.silu(gate) * value)


class Steadier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.entry, self.exit = nn.Conv1d(FEATURES, WIDTH, 5, padding=2), nn.Conv1d(WIDTH, 2, 3, padding=1)
        self.layers = nn.Sequential(*map(Layer, DILATIONS))

    def shakes(self, features: Tensor) -> Tensor:
        """(sittings, frames, FEATURES) to (sittings, frames, 2)."""
        return 0.3 * self.exit(self.layers(self.entry(features.transpose(1, 2)))).transpose(1, 2)

    def forward(self, features: Tensor) -> Tensor:
        return self.shakes(features[None])[0]


def train_steadier(records: Sequence[Record], seconds: float, checkpoint: Path) -> Steadier:
    samples: dict[str, list[Sample]] = defaultdict(list)
    for record in records:
        samples[record.writer].append(record.sample)
    writers, network = list(samples.values()), Steadier()
    odds = np.array([sum(len(sample.text) for sample in own) for own in writers]) ** 0.5

    def loss_at(_: float, random: np.random.Generator) -> Tensor:
        chosen = random.choice(len(writers), SITTINGS, p=odds / odds.sum())
        batch = torch.from_numpy(np.stack([_sitting(writers[writer], random) for writer in chosen]))
        error = network.shakes(batch[..., :FEATURES]) - batch[..., FEATURES:]
        # A line's direction shows more than its place.
        place, direction = ((own.square().sum(2).mean(1) + 1e-3).sqrt().mean() for own in (error, error.diff(dim=1)))
        return place + direction

    fit(network, lambda: loss_at, seconds, checkpoint)
    return network


def _sitting(samples: Sequence[Sample], random: np.random.Generator) -> Array:
    """(FRAMES, FEATURES + 2): one writer with one tremor, then the tremor alone. Time is counted in its cycles."""
    pace, amplitude = (np.exp(random.uniform(*np.log(span))) for span in (CYCLES_PER_LETTER, AMPLITUDE_X_HEIGHTS))
    amplitude *= random.random() > STEADY_SHARE
    heard = np.exp(random.uniform(-0.55, 0.55) if random.random() < MISHEARD_SHARE else random.normal(0, 0.04))
    angle, roundness = random.uniform(0, np.pi), random.uniform(-0.9, 0.9)
    axes = np.array([[np.cos(angle), np.sin(angle)], [-roundness * np.sin(angle), roundness * np.cos(angle)]])
    swell, wander = MOST_SWELL * random.random() ** 2, MOST_WANDER * random.random()
    parts: list[Array] = []
    while sum(map(len, parts)) < FRAMES:
        sample = samples[int(random.integers(len(samples)))]
        tick = 1000 * pace * np.exp(random.normal(0, 0.1)) * len("".join(sample.text.split())) / len(sample.ink.xy)
        frames = frame_ink(Ink(sample.ink.xy, sample.ink.ends, {"T": tick * np.arange(len(sample.ink.xy))}), heard)
        count, strokes = len(frames.xy), len(sample.ink.ends)
        rate = 1 + random.normal(0, wander, strokes)[frames.stroke] + wander * _drift(count, random)
        phase = 2 * np.pi * (np.cumsum(rate) / (heard * FRAMES_PER_CYCLE) + random.random(strokes)[frames.stroke])
        size = amplitude * 2 * sample.ink.xy[:, 1].std() * np.exp(swell * _drift(count, random))
        shake = size[:, None] * np.column_stack([np.cos(phase), np.sin(phase)]) @ axes
        shaken = replace(frames, xy=frames.xy + shake)
        start = random.integers(max(1, count - FRAMES // 2))
        parts.append(np.hstack([shaken.features(), shake / shaken.unit])[start : start + FRAMES // 2])
    return np.concatenate(parts)[:FRAMES].astype(np.float32)


def _drift(count: int, random: np.random.Generator) -> Array:
    """Noise of about unit size that changes over two cycles."""
    knots = random.normal(size=count // (2 * FRAMES_PER_CYCLE) + 2)
    return np.interp(np.arange(count) / (2 * FRAMES_PER_CYCLE), np.arange(len(knots)), knots)
