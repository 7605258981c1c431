"""Finds the written lines of a levelled page, and has the paper network read along each."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan import strips
from inkpad.scan.cleaning import blots
from inkpad.scan.levelling import Levelled
from inkpad.scan.strips import COLUMN_STEP, FINE, FRAME, ROWS, X_HEIGHT
from inkpad.text.alphabet import CHARACTERS

# Lengths are in x-heights.
CELL = 0.25  # The grid on which lines are looked for.
SMEAR = (0.5, 2.0)  # Down and across: enough to run words together, and not lines.
LEAST_PITCH = 1.3  # Ridges that are nearer are one line.
FAINTEST_RIDGE = 0.22  # Of the usual density of ink along a line.
OVERHANG, MOST_OVERLAP = 2.0, 3.0  # A strip runs on beyond its line; two pieces of a line may overlap.
STEADYING = 2.5  # The network's idea of where a line runs is averaged over this length.
MOST_TRACKS = 150  # Bounds the time spent on a picture of something else.
LEAST_SURENESS = 0.13  # Averaged over `STEADYING`, along writing.
LEAST_NEAR = 0.15  # Of a mark's ink must lie near writing, or it is clutter.
LONGEST_DASH, RULE_SPREAD = 2.6, 0.11  # A longer mark that keeps this close to one curve is not writing.
WRITING_REACH = (2.5, 3.0)  # From a line's legible middle, across and down, to the furthest of its dots and stops.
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


def read_lines(page: Levelled, models: Models) -> list[Reading]:
    """The page's lines from the top, roughly placed."""
    return [_read(track, page, models) for track in _find_tracks(page)]


def read_again(readings: list[Reading], page: Levelled, models: Models) -> list[Reading]:
    """With each line where the network said that it runs, and at the size that it said."""
    usual = usual_x_height(readings, page.x_height)
    tracks = _distinct([_refined(reading, usual) for reading in readings if reading.sureness.sum() > 1])
    return [_read(track, page, models) for track in tracks]


def without_clutter(page: Levelled, readings: list[Reading]) -> Levelled:
    """With only the marks that lie near something legible: not the table, the binding or the artwork."""
    near = np.zeros_like(page.mask)
    for reading in readings:
        track = reading.track
        legible = cv2.blur(reading.sureness, (1, int(STEADYING * X_HEIGHT / FRAME))).ravel() > LEAST_SURENESS
        middles = np.column_stack([track.frame_x, np.interp(track.frame_x, track.x, track.y)])[legible][::4]
        for middle in middles:
            reach = np.multiply(WRITING_REACH, track.x_height)
            cv2.rectangle(near, (middle - reach).astype(int).tolist(), (middle + reach).astype(int).tolist(), 1, -1)
    labels, stats = blots(page.mask)
    ink = page.mask.view(bool)
    kept = np.bincount(labels[ink], near[ink] - LEAST_NEAR, len(stats)) > 0
    for mark in np.flatnonzero(kept & (stats[:, cv2.CC_STAT_WIDTH] > LONGEST_DASH * page.x_height)):
        # Where a page curls, its ruling is too short and bent to have been taken out.
        left, top, width, height, _ = stats[mark]
        y, x = np.nonzero(labels[top : top + height, left : left + width] == mark)
        kept[mark] = np.std(y - np.polyval(np.polyfit(x, y, 2), x)) > RULE_SPREAD * page.x_height
    return replace(page, mask=kept.view(np.uint8)[labels])


def usual_x_height(readings: list[Reading], guess: float) -> float:
    weights = np.concatenate([[1e-3], *(reading.sureness**2 for reading in readings)])
    sizes = np.concatenate([[guess], *(reading.track.x_height * np.exp(reading.guides[:, 1]) for reading in readings)])
    return float(np.quantile(sizes, 0.5, weights=weights, method="inverted_cdf"))


def _run(strip: Array, queries: Array, models: Models) -> list[Array]:
    return [output[0] for output in models.run("paper", strip=strip[None], queries=queries[None].astype(np.float32))]


def _read(track: Track, page: Levelled, models: Models) -> Reading:
    strip = track.strip(page.mask)
    scores, guides, _ = _run(strip, NO_QUERIES, models)
    return Reading(track, strip, scores, guides)


def _refined(reading: Reading, usual: float) -> Track:
    track, weight = reading.track, reading.inked * (0.1 + reading.sureness) + 1e-4
    x = track.frame_x
    y = np.interp(x, track.x, track.y) + reading.guides[:, 0] * track.x_height
    reach = STEADYING * X_HEIGHT / FRAME
    y = np.divide(*cv2.GaussianBlur(np.array([y * weight, weight]), (0, 1), reach, borderType=cv2.BORDER_REFLECT))
    # The page's usual size counts as a few letters of the line's own.
    size = np.average(np.append(reading.guides[:, 1], np.log(usual / track.x_height)), weights=np.append(weight, 12))
    return replace(track, y=np.interp(track.x, x, y), x_height=float(track.x_height * np.exp(np.clip(size, -0.7, 0.7))))


def _find_tracks(page: Levelled) -> list[Track]:
    cell = CELL * page.x_height
    if not page.mask.any():
        return []
    density = cv2.resize(255 * page.mask, None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)
    down, across = np.divide(SMEAR, CELL)
    density = cv2.GaussianBlur(density.astype(np.float32), (0, 0), across, None, down, cv2.BORDER_CONSTANT)
    ridge = (density == cv2.dilate(density, np.ones((2 * round(LEAST_PITCH / CELL) + 1, 1)))) & (density > 0)
    ridge &= density > FAINTEST_RIDGE * np.quantile(density[ridge], 0.5, weights=density[ridge], method="inverted_cdf")
    pieces, (labels, stats) = [], blots(ridge.view(np.uint8))
    for label, (left, top, width, height, _) in enumerate(stats[1:], 1):
        rows, place = np.nonzero(labels[top : top + height, left : left + width] == label)
        x = left + np.arange(width)
        if len(x) * CELL > 1.5:
            y = top + np.bincount(place, rows) / np.bincount(place)
            pieces.append(Track((x + 0.5) * cell, (y + 0.5) * cell, page.x_height, page.slant))
    return _distinct(_linked(pieces))


def _linked(pieces: list[Track]) -> list[Track]:
    """Ridges break at wide gaps and at steps. The nearest ends are joined first."""
    if not pieces:
        return []
    ends = np.array(
        [
            [(piece.x[end], np.median(piece.y[near])) for end, near in ((0, slice(12)), (-1, slice(-12, None)))]
            for piece in pieces
        ]
    )
    gap, step = ((ends[None, :, 0] - ends[:, None, 1]) / pieces[0].x_height).transpose(2, 0, 1)
    onward = (ends[None, :, :, 0] > ends[:, None, :, 0]).all(2)
    cost = np.where(
        onward & (gap > -MOST_OVERLAP) & (np.abs(step) < LEAST_PITCH), np.abs(gap) + 6 * np.abs(step), np.inf
    )
    following: dict[int, int] = {}
    while np.isfinite(cost.min()):
        first, second = divmod(int(cost.argmin()), len(pieces))
        following[first] = second
        cost[first] = cost[:, second] = np.inf
    tracks = []
    for index in sorted(set(range(len(pieces))) - set(following.values())):
        track = pieces[index]
        while index in following:
            piece = pieces[index := following[index]]
            beyond = piece.x > track.x[-1]
            track = replace(track, x=np.append(track.x, piece.x[beyond]), y=np.append(track.y, piece.y[beyond]))
        tracks.append(track)
    return tracks


def _distinct(tracks: list[Track]) -> list[Track]:
    """From the top, without those that mostly run along a longer one."""
    kept: list[Track] = []
    for track in sorted(tracks, key=lambda track: -len(track.x))[:MOST_TRACKS]:
        distances = (np.abs(np.interp(track.x, other.x, other.y, np.inf, np.inf) - track.y) for other in kept)
        if not any((distance < LEAST_PITCH * track.x_height).mean() > 0.5 for distance in distances):
            kept.append(track)
    return sorted(kept, key=lambda track: float(track.y.mean()))
