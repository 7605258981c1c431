"""Sets one writer's glyphs on common guidelines, so that those from any row can be mixed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkpad.align.extraction import AlignedRow
from inkpad.align.guidelines import Guidelines, Zones, fit_guidelines, measure_slant
from inkpad.glyphs import codec
from inkpad.glyphs.codec import Glyphs
from inkpad.ink.ink import Array

SLANT_LETTERS = 10  # A row needs this many letters before its own slant counts as much as the writer's.


@dataclass(frozen=True, eq=False)
class Writing:
    """A writer's glyphs, and for each of them what was taken out to make it comparable."""

    glyphs: Glyphs
    heights: Array  # (glyphs, 2) bottom and top of the body, in x-heights
    slant: Array
    x_height_mm: Array
    drift: Array  # How far the baseline had strayed from straight, in x-heights.


def standardise(rows: Sequence[AlignedRow], zones: Zones) -> Writing:
    """Set one writer's rows upright on a straight baseline, at an x-height of 1."""
    letters = np.array([len(row.glyphs) for row in rows])
    first = [fit_guidelines(row.x, row.heights, row.glyphs.token, zones, 1.0) for row in rows]
    heights = np.concatenate([_heights(row, lines) for row, lines in zip(rows, first, strict=True)])
    zones = zones.fitted_to(np.concatenate([row.glyphs.token for row in rows]), heights)
    sizes_mm = [lines.x_height * row.unit_mm for row, lines in zip(rows, first, strict=True)]
    usual_mm = float(np.median(np.repeat(sizes_mm, letters)))
    fitted = []
    for row, lines in zip(rows, first, strict=True):
        usual = usual_mm / row.unit_mm
        # Ink from another device may be on quite another scale.
        alike = 0.5 < usual / lines.x_height < 2 or len(row.glyphs) == 1
        fitted.append(fit_guidelines(row.x, row.heights, row.glyphs.token, zones, usual if alike else lines.x_height))
    level = [lines.normalise(row.glyphs.points) for row, lines in zip(rows, fitted, strict=True)]
    own_slants = np.array([_slant(points, row.glyphs.pieces) for row, points in zip(rows, level, strict=True)])
    slants = (letters * own_slants + SLANT_LETTERS * np.average(own_slants, weights=letters)) / (
        letters + SLANT_LETTERS
    )
    upright = [_upright(row.glyphs, points, slant) for row, points, slant in zip(rows, level, slants, strict=True)]
    return Writing(
        Glyphs.join(upright),
        heights=np.concatenate([_heights(row, lines) for row, lines in zip(rows, fitted, strict=True)]),
        slant=np.repeat(slants, letters),
        x_height_mm=np.repeat([lines.x_height * row.unit_mm for row, lines in zip(rows, fitted, strict=True)], letters),
        drift=np.concatenate([_drift(row, lines) for row, lines in zip(rows, fitted, strict=True)]),
    )


def _heights(row: AlignedRow, lines: Guidelines) -> Array:
    return lines.heights(row.x[:, None], row.heights)


def _drift(row: AlignedRow, lines: Guidelines) -> Array:
    """NaN for a row too short to show any."""
    if len(lines.knots) < 4:
        return np.full(len(row.glyphs), np.nan)
    straight = np.polyval(np.polyfit(lines.knots, lines.baseline, 1), lines.knots)
    return np.interp(row.x, lines.knots, lines.baseline - straight) / lines.x_height


def _slant(points: Array, pieces: Array) -> float:
    within = np.diff(codec.piece_numbers(pieces)) == 0
    return measure_slant(np.diff(points.reshape(-1, 2), axis=0)[within])


def _upright(row: Glyphs, points: Array, slant: float) -> Glyphs:
    points = codec.upright(points, slant)
    gap = np.concatenate([[np.nan], codec.clearance(points[:-1], points[1:])]).astype(np.float32)
    return replace(row, points=codec.centred(points), gap=np.where(row.joined_in, np.nan, gap))
