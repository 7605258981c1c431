"""Finds the width and darkness along traced strokes, by drawing them until they look like their picture."""

import io
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from inkpad.ink import geometry
from inkpad.ink.ink import LUMA, Array, Clipping, Ink
from inkpad.page.pens import OWN, PENS, Pen
from inkpad.render.dabs import cover
from inkpad.render.tracks import Track

ROUNDS = 3
PROBES, PROBE_REACH = 15, 1.25  # Across the line, and how many pen widths they reach to each side.
WIDTHS, TONES = (0.4, 1.8), (0.3, 1.6)  # Times the line's usual. Beyond these is a gap or a blot.
USUAL_DENSITY = 0.62  # Of an ordinary stroke, which leaves room for a retrace to be darker.
GRAINS, SOFTNESSES = (0.03, 1.2), (0.1, 0.7)  # More is a poor photo, and would spoil the writing.
SOFTNESS_PER_PEAK = 5.0  # How much softer an edge must be for each unit by which its profile is too flat.
GRAIN_PIXELS = (2.5, 4.0)  # The speckle of a line narrower than the first is its pixels'; from the second, its ink's.
STREAKS = 0.006  # Streaks along a real line add this much to its peak, though its edges are no softer.
LEAST_PEN_PIXELS, MOST_PEN_PIXELS = 1.5, 40.0


@dataclass(frozen=True, eq=False)
class Measured:
    """One sample's line."""

    width_mm: Array  # (points,)
    darkness: Array  # (points,) the share of the paper's light that one pass of the pen takes.
    tint: Array  # (3,) how much red, green and blue the ink takes for each unit of darkness.
    grain: float
    softness: float


def measure(ink: Ink, clipping: Clipping) -> Measured | None:
    """None where the picture does not show the strokes."""
    try:
        with Image.open(io.BytesIO(clipping.png), formats=["PNG"]) as image:
            alpha = np.asarray(image.getchannel("A"), np.float32) / 255
        absorbed = 1 - np.array(list(bytes.fromhex(clipping.colour[1:]))) / 255
        full, scale = float(absorbed @ LUMA), alpha.shape[1] / clipping.width_mm
    except (OSError, ValueError, SyntaxError, ZeroDivisionError, Image.DecompressionBombError):
        return None
    xy, pen_pixels = (ink.xy - [clipping.left_mm, clipping.top_mm]) * scale, clipping.pen_mm * scale
    inside = len(xy) > 2 and ((xy >= 0) & (xy <= alpha.shape[::-1])).all()
    if not (inside and full > 0 and 0 < pen_pixels < MOST_PEN_PIXELS):
        return None
    stroke, pen_pixels = ink.stroke_of_point, max(pen_pixels, LEAST_PEN_PIXELS)
    probes = _probes(xy, stroke, PROBE_REACH * pen_pixels)
    real = _Profiles.of(_sample(alpha, probes) * full, stroke)
    if (usual := float(np.median(real.tone))) < 0.02:
        return None
    ceiling, pen = min(usual / USUAL_DENSITY * 1.2, 1), PENS[OWN]
    width, darkness = np.full(len(xy), pen_pixels), np.full(len(xy), 1.2 * usual)
    for _ in range(ROUNDS):
        track = Track(xy / scale, ink.ends, width / (2 * scale), np.minimum(darkness / ceiling, 1), pen)
        mask, corner = cover(track, scale)
        drawn = _Profiles.of(_sample(np.asarray(mask), probes - corner) * (ceiling / 255), stroke)
        width = _within(width * _smoothed(real.width / drawn.width, stroke).clip(0.5, 2), WIDTHS)
        darkness = _within(darkness * _smoothed(real.tone / drawn.tone, stroke).clip(0.3, 2), TONES).clip(0.01, 1)
        pen = _retextured(pen, real, drawn)
    grain = np.interp(np.median(width), GRAIN_PIXELS, (min(pen.grain, PENS[OWN].grain), pen.grain))
    return Measured(width / scale, darkness, absorbed / full, float(grain), pen.softness)


@dataclass(frozen=True, eq=False)
class _Profiles:
    """What cuts across a line show. None of it depends on where in a cut the line lies."""

    width: Array
    tone: Array
    peak: float  # 1 for a line that is even from edge to edge, and more as its edges are softer.
    speckle: float  # How much the tone changes from one point to the next, as a share.

    @classmethod
    def of(cls, cuts: Array, stroke: Array) -> "_Profiles":
        window = np.minimum(1, 2.5 * (1.1 - np.abs(np.linspace(-1, 1, PROBES))))
        mass, square, cube = ((cuts + 1e-3) ** power @ window for power in (1, 2, 3))
        tone = square / mass
        speckle = np.median(np.abs(np.log(tone / _smoothed(tone, stroke))))
        return cls(mass / tone, tone, float(np.median(cube * mass / square**2)), float(speckle) + 1e-4)


def _retextured(pen: Pen, real: _Profiles, drawn: _Profiles) -> Pen:
    grain = np.clip(pen.grain * real.speckle / drawn.speckle, *GRAINS)
    softness = np.clip(pen.softness + SOFTNESS_PER_PEAK * (real.peak - STREAKS - drawn.peak), *SOFTNESSES)
    return replace(pen, grain=float(grain), softness=float(softness))


def _probes(xy: Array, stroke: Array, reach: float) -> Array:
    """(points, PROBES, 2) along each point's normal."""
    steps = np.diff(xy @ [1, 1j]) * (np.diff(stroke) == 0)
    before, after = np.append(0, steps), np.append(steps, 0)
    # Squared, so that the two sides of a cusp agree.
    normals = 1j * np.exp(0.5j * np.angle(before**2 + after**2))[:, None] * np.linspace(-reach, reach, PROBES)
    return xy[:, None] + np.stack([normals.real, normals.imag], axis=2)


def _sample(image: Array, at: Array) -> Array:
    """Between pixels. Outside the image is bare paper."""
    image = np.pad(image, 2)
    at = np.clip(at + 1.5, 0, np.subtract(image.shape[::-1], 1.001))
    (x, y), (across, down) = np.moveaxis(at.astype(np.int64), -1, 0), np.moveaxis(at % 1, -1, 0)
    upper, lower = (image[row, x] * (1 - across) + image[row, x + 1] * across for row in (y, y + 1))
    return upper * (1 - down) + lower * down


def _smoothed(values: Array, stroke: Array) -> Array:
    return geometry.smooth(np.column_stack([values, 0 * values]), stroke, np.inf)[:, 0]


def _within(values: Array, shares: tuple[float, float]) -> Array:
    return np.clip(values, *np.multiply(shares, np.median(values)))
