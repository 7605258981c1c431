"""Where a written line runs on a levelled page, and what the paper network makes of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines import strips
from inkpad.scan.lines.strips import COLUMN_STEP, FINE, FRAME, ROWS, X_HEIGHT
from inkpad.scan.paper.levelling import Levelled
from inkpad.text.alphabet import CHARACTERS

# Lengths are in x-heights.
OVERHANG = 2.0  # A strip runs on beyond its line.
STEADYING = 2.5  # The network's idea of where a line runs is averaged over this length.
ALPHANUMERIC = np.array([character.isalnum() for character in CHARACTERS])
NO_QUERIES = np.zeros((1, 4), np.float32)


@dataclass(frozen=True, eq=False)
class Track:
    """Where a strip lies on the page: through the middle of a line's small letters."""

    x: Array
    y: Array
    x_height: float
    slant: float

    @property
    def pixel(self) -> float:
        """Page pixels in a strip pixel."""
        return self.x_height / X_HEIGHT

    @property
    def left(self) -> float:
        return float(self.x[0] - OVERHANG * self.x_height)

    @property
    def columns(self) -> int:
        width = (self.x[-1] - self.x[0]) / self.pixel + 2 * OVERHANG * X_HEIGHT
        return int(width // COLUMN_STEP + 1) * COLUMN_STEP

    @property
    def frame_x(self) -> Array:
        return self.left + (np.arange(self.columns // FRAME) + 0.5) * FRAME * self.pixel

    def between(self, left: float, right: float) -> "Track":
        """The part of it from `left` to `right`, which must hold some."""
        inside = (self.x >= left) & (self.x <= right)
        return replace(self, x=self.x[inside], y=self.y[inside])

    def to_strip(self, xy: Array) -> Array:
        """(points, 2) column and row of page points."""
        x = xy[:, 0]
        for _ in range(3):
            below = xy[:, 1] - np.interp(x, self.x, self.y)
            x = xy[:, 0] + self.slant * below
        return np.column_stack([(x - self.left) / self.pixel, below / self.pixel + ROWS / 2])

    def strip(self, mask: Array) -> Array:
        x = self.left + (np.arange(self.columns * FINE) + 0.5) / FINE * self.pixel
        below = ((np.arange(ROWS * FINE)[:, None] + 0.5) / FINE - ROWS / 2) * self.pixel
        across, down = x - self.slant * below, np.interp(x, self.x, self.y) + below
        return strips.shrink(
            255 * cv2.remap(mask, across.astype(np.float32), down.astype(np.float32), cv2.INTER_NEAREST)
        )


@dataclass(frozen=True, eq=False)
class Reading:
    track: Track
    strip: Array
    scores: Array  # (frames, CLASSES) log probabilities
    guides: Array  # (frames, 2) as the network gives them

    @cached_property
    def sureness(self) -> Array:
        """(frames,) the probability of the likeliest letter or digit. Any speck passes for a stop."""
        halves = np.exp(self.scores[:, : strips.SPACE])
        return (halves[:, ::2] + halves[:, 1::2])[:, ALPHANUMERIC].max(1)

    @property
    def inked(self) -> Array:
        return 1 - np.exp(self.scores[:, strips.SPACE])

    def ask(self, queries: Array, models: Models) -> Array:
        """(points, POINT_OUTPUTS) for (points, 4) places in the strip with their headings."""
        return _run(self.strip, queries, models)[2]


def usual_x_height(readings: list[Reading], guess: float) -> float:
    weights = np.concatenate([[1e-3], *(reading.sureness**2 for reading in readings)])
    sizes = np.concatenate([[guess], *(reading.track.x_height * np.exp(reading.guides[:, 1]) for reading in readings)])
    return float(np.quantile(sizes, 0.5, weights=weights, method="inverted_cdf"))


def _run(strip: Array, queries: Array, models: Models) -> list[Array]:
    return [output[0] for output in models.run("paper", strip=strip[None], queries=queries[None].astype(np.float32))]


def read_track(track: Track, page: Levelled, models: Models) -> Reading:
    strip = track.strip(page.mask)
    scores, guides, _ = _run(strip, NO_QUERIES, models)
    return Reading(track, strip, scores, guides)


def refined(reading: Reading, usual: float) -> Track:
    """The line where the network said that it runs, and at the size that it said."""
    track, weight = reading.track, reading.inked * (0.1 + reading.sureness) + 1e-4
    x = track.frame_x
    y = np.interp(x, track.x, track.y) + reading.guides[:, 0] * track.x_height
    reach = STEADYING * X_HEIGHT / FRAME
    y = np.divide(*cv2.GaussianBlur(np.array([y * weight, weight]), (0, 1), reach, borderType=cv2.BORDER_REFLECT))
    # The page's usual size counts as a few letters of the line's own.
    size = np.average(np.append(reading.guides[:, 1], np.log(usual / track.x_height)), weights=np.append(weight, 12))
    return replace(track, y=np.interp(track.x, x, y), x_height=float(track.x_height * np.exp(np.clip(size, -0.7, 0.7))))
