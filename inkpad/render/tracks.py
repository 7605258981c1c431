"""The line that a pen leaves along a path. The window and every format draw the same `Track`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.dynamics import Dynamics, traits
from inkpad.ink.ink import Array, Ink
from inkpad.page.pens import PENS
from inkpad.page.printed import Block
from inkpad.page.settings import Page

LONGEST_STEP = 0.4  # In x-heights. Longer segments are cut, so that the width can change along them.
LARGE_MM = 4.0  # An x-height.
USUAL_TRAITS = np.array([0.25, 0.1, 0.2, 0.08, 0.08])  # Their means over ordinary writing.
WIDTH_RANGE = (0.35, 1.55)  # Times the pen's width.
LEAST_DENSITY = 0.3
DOT_PRESSURE, DOT_LENGTH = 0.8, 0.25  # A full stop is pressed in, or it would hardly show.
NIB_EDGE = (0.77, -0.64)  # A right hand holds a nib's edge at about 40 degrees.
WAVER, WAVER_LENGTHS = 0.1, (3.1, 7.7)  # No hand presses evenly: a share of the pressure, and wavelengths in x-heights.


@dataclass(frozen=True, eq=False)
class Track:
    """The line that a pen left: round dabs along strokes, with straight sides between them."""

    xy: Array  # (points, 2) in mm
    ends: Array
    radius: Array  # (points,) in mm
    density: Array  # (points,) 0 to 1
    large: bool  # It will be seen large enough for corners and steps of tone to show.


def pen_track(ink: Ink, page: Page, dynamics: Dynamics | None) -> Track:
    """A stroke's line depends on its own shape alone, not on where it lies or on its neighbours."""
    pen, size_mm, dynamics = PENS[page.pen], page.size_mm, dynamics or Dynamics()
    if large := size_mm > LARGE_MM:
        curved, stroke, _ = geometry.subdivide(ink.xy, ink.stroke_of_point)
        ink = Ink(curved, geometry.runs(stroke)[1])
    xy, ends = _in_short_steps(ink, LONGEST_STEP * size_mm)
    shown, along = traits(xy / size_mm, ends)
    counts = np.diff(ends, prepend=0)
    phase = np.repeat(shown[ends - counts, :2] @ [5.0, 8.0], counts)  # Any continuous function of its shape would do.
    logs = (shown - USUAL_TRAITS) @ np.array([dynamics.pressure, dynamics.speed]).T
    for length in WAVER_LENGTHS:
        logs[:, 0] += WAVER * np.sin((along + phase) * (2 * np.pi / length))
    logs[:, 0] += DOT_PRESSURE * np.repeat(np.exp(-along[ends - 1] / DOT_LENGTH), counts)
    across_nib = 1 + pen.nib * (0.45 - (shown[:, :2] @ NIB_EDGE) ** 2)
    width = np.clip(np.exp(logs @ pen.widening) * across_nib, *WIDTH_RANGE)
    density = np.clip(pen.density + logs @ pen.darkening, LEAST_DENSITY, 1)
    return Track(xy, ends, width * (page.pen_width_mm / 2), density, large)


def block_tracks(block: Block, dynamics: Dynamics | None) -> Iterator[Track]:
    """Each line on the sheet, less the strokes that the block's clippings stand for."""
    for line in block.lines:
        ink = line.ink
        if line.pasted:
            hidden = {stroke for pasted in line.pasted for stroke in pasted.strokes}
            ink = Ink.from_strokes([xy for stroke, xy in enumerate(ink.strokes) if stroke not in hidden])
        if len(ink.xy):
            upright = pen_track(ink, block.page, dynamics)
            yield replace(upright, xy=block.place.apply(upright.xy))


def _in_short_steps(ink: Ink, longest: float) -> tuple[Array, Array]:
    """With no point repeated, and none further than `longest` from the one before."""
    xy = ink.xy.astype(np.float64)
    parts = np.ceil(geometry.step_lengths(xy, ink.stroke_of_point) / longest - 1e-5).astype(np.int64)
    parts[0] = parts[ink.ends[:-1]] = 1
    point = np.repeat(np.arange(len(xy)), parts)
    short = 1 - (geometry.positions_within(parts) + 1) / parts[point]
    return xy[point] + short[:, None] * (xy[point - 1] - xy[point]), np.cumsum(parts)[ink.ends - 1]
