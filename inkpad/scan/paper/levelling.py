"""Turns and scales a cleaned picture so that its writing is level and of a standard size."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inkpad.align.guidelines import measure_slant
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.paper.cleaning import Marks, blots, ink_level, ink_mask, pen_width
from inkpad.scan.paper.framing import turning
from inkpad.scan.paper.ruling import remove_ruling

WORKING_X_HEIGHT = 28  # Pixels: enough for a smooth centre line.
SMALLEST_X_HEIGHT = 5  # Specks are not blown up further than writing of this size would be.
MOST_WORKING_PIXELS = 14_000_000  # Bounds the memory. A larger page is worked on with smaller letters.
MOST_SKEW_POINTS = 20_000  # Of ink, that vote on the turn.
TILT_COST = 0.5  # A word or two can look level at any angle, so the picture's own is preferred.
USUAL_PITCH, MOST_PITCH = 4.2, 8.0  # x-heights from line to line: of most writing, and of that with the tallest loops.
PINHOLE = 0.2  # Of a square as wide as the pen: a smaller hole is the paper's grain, not a loop.


@dataclass(frozen=True, eq=False)
class Levelled:
    darkness: Array  # Bytes, without the ruling.
    mask: Array
    matrix: Array  # (2, 3) from the picture's pixels to these.
    pen: float
    level: float  # The darkness of the middle of an ordinary line.
    x_height: float  # A first guess.
    slant: float

    @property
    def to_picture(self) -> Array:
        return cv2.invertAffineTransform(self.matrix)

    @property
    def scale(self) -> float:
        return float(np.hypot(*self.matrix[0, :2]))

    @cached_property
    def row_height(self) -> float:
        """The x-height, or more where tall loops and widely set lines spread a line's ink further than that."""
        cell = self.x_height / 4
        size = np.maximum(np.divide(self.mask.shape[::-1], (24 * cell, cell)), 1).astype(int).tolist()
        rows = cv2.resize(255 * self.mask, size, interpolation=cv2.INTER_AREA).astype(np.float32)
        rows -= cv2.blur(rows, (1, int(8 * MOST_PITCH)))
        lags = np.arange(1, min(int(8 * MOST_PITCH), len(rows) // 2))
        alike = np.array([(rows[lag:] * rows[:-lag]).sum() for lag in lags])
        peaks = np.flatnonzero((alike[1:-1] > np.maximum(alike[:-2], alike[2:])) & (alike[1:-1] > 0)) + 1
        if not len(peaks):
            return self.x_height
        pitch = lags[peaks[(alike[peaks] > alike[peaks].max() / 2).argmax()]] / 4
        return self.x_height * float(np.clip(pitch, USUAL_PITCH, MOST_PITCH)) / USUAL_PITCH

    def to(self, marks: Marks) -> Array:
        """(2, 3) from these pixels to those of the marks."""
        return marks.matrix[:2] @ np.vstack([self.to_picture, [0, 0, 1]])


def level_page(marks: Marks, degrees: float, resize: float) -> Levelled:
    """`degrees` is the clockwise turn. The writing is taken to be `resize` times as large as it seems."""
    matrix, size = turning(marks.mask.shape, degrees)
    darkness = remove_ruling(cv2.warpAffine(marks.darkness, matrix, size, flags=cv2.INTER_CUBIC), marks.pen)
    mask = ink_mask(darkness, marks.pen, marks.floor)
    matrix = matrix @ marks.matrix
    if not mask.any():
        return Levelled(darkness, mask, matrix, marks.pen, marks.floor, WORKING_X_HEIGHT, 0)
    pen = pen_width(mask)
    guess, slant = size_and_slant(mask, pen)
    x_height = max(resize * guess, SMALLEST_X_HEIGHT)
    left, top, width, height = cv2.boundingRect(mask)
    rim = int(x_height)
    darkness = np.pad(darkness, rim)[top : top + height + 2 * rim, left : left + width + 2 * rim]
    scale = min(WORKING_X_HEIGHT / x_height, (MOST_WORKING_PIXELS / darkness.size) ** 0.5)
    darkness = cv2.resize(
        darkness, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC if scale > 0.6 else cv2.INTER_AREA
    )
    matrix[:, 2] += [rim - left + 0.5 - 0.5 / scale, rim - top + 0.5 - 0.5 / scale]
    mask = _fill_pinholes(ink_mask(darkness, pen * scale, marks.floor), pen * scale)
    return Levelled(
        darkness, mask, scale * matrix, pen * scale, ink_level(darkness, marks.floor), x_height * scale, slant
    )


def find_skew(mask: Array, around: float) -> float:
    """The clockwise turn, near `around` degrees, that gathers the ink into the fewest rows."""
    y, x = np.nonzero(mask.view(bool))
    if not len(x):
        return around
    labels, stats = blots(mask)
    say = stats[labels[y, x], cv2.CC_STAT_AREA] ** -0.5  # Or one printed border would outvote the writing.
    chosen = np.random.default_rng(0).choice(len(x), MOST_SKEW_POINTS, p=say / say.sum())
    x, y, band = x[chosen], y[chosen], max(mask.shape) / 400

    def gathering(tilt: float) -> float:
        angle = np.radians(around + tilt)
        heights = (x * np.sin(angle) + y * np.cos(angle)) / band
        rows = np.bincount((heights - heights.min()).astype(np.int64))
        return float(np.log(rows @ rows) - TILT_COST * abs(np.radians(tilt)))

    rough = max(np.arange(-45, 46, 1.5), key=gathering)
    return around + float(max(rough + np.arange(-1, 1.1, 0.25), key=gathering))


def size_and_slant(mask: Array, pen: float) -> tuple[float, float]:
    """From the outlines: their usual rise from a low point to the next high one is about an x-height."""
    outlines = [outline[:, 0] for outline in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]]
    if not outlines:
        return 4 * pen, 0.0
    lag = int(2 * pen) + 1
    steps = np.concatenate([np.roll(outline, -lag, axis=0) - outline for outline in outlines])
    moving = steps[steps[:, 1] != 0, 1]
    rises = np.abs(np.add.reduceat(moving, geometry.runs(moving > 0)[0])) / lag if len(moving) else moving
    rises = rises[rises > 1.5 * pen]
    size = float(np.quantile(rises, 0.5, weights=np.sqrt(rises), method="inverted_cdf")) if len(rises) else 4 * pen
    return size, measure_slant(steps * [1.0, -1.0])


def _fill_pinholes(mask: Array, pen: float) -> Array:
    labels, stats = blots(1 - mask, connectivity=4)
    return mask | (stats[:, cv2.CC_STAT_AREA] < PINHOLE * pen**2)[labels]
