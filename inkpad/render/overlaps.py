"""Where a pen went over its own line. Pixels show that as they are drawn; outlines must be told."""

from dataclasses import replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.render.tracks import Track

POOLING = 0.55  # How much a second pass of the pen adds, compared with the first.
ONE_PASS = 1.15  # The inside of any curve gets a little more than one.
STEP = 0.9  # Pen widths between the points that are compared.
DETOUR = 1.5  # Points this many times further apart along the line than across the paper are on different passes.
MOST_NEIGHBOURS = 48  # Keeps a dense scribble quick.


def pooled(density: Array, passes: Array) -> Array:
    """Ink is darker where the pen went over it again."""
    return 1 - (1 - density.clip(0, 1)) ** (1 + POOLING * np.maximum(passes - ONE_PASS, 0))


def with_overlaps(track: Track) -> Track:
    """With its retraces and crossings in its density."""
    reach = 2 * float(track.radius.mean())
    points = np.column_stack([track.xy, track.radius, track.density])
    points, ends = geometry.in_short_steps(points, Ink(track.xy, track.ends).stroke_of_point, STEP * reach)
    xy, (radius, density) = points[:, :2], points[:, 2:].T
    stroke = Ink(xy, ends).stroke_of_point
    steps = geometry.step_lengths(xy, stroke)
    along, length = np.cumsum(steps) + stroke * DETOUR * reach * 2, (steps + np.roll(steps, -1)) / 2
    one, other = _neighbours(xy[:, np.ptp(xy, axis=0).argmax()], reach)
    apart = np.hypot(*(xy[one] - xy[other]).T)
    near = np.flatnonzero((apart < reach) & (np.abs(along[one] - along[other]) > DETOUR * apart))
    one, other, weight = one[near], other[near], (1 - apart[near] / reach) / reach
    passes = 1 + sum(np.bincount(a, weight * length[b], len(xy)) for a, b in ((one, other), (other, one)))
    return replace(track, xy=xy, ends=ends, radius=radius, density=pooled(density, np.asarray(passes)))


def _neighbours(values: Array, reach: float) -> tuple[Array, Array]:
    """The indices of each pair that is within `reach`."""
    order = np.argsort(values, kind="stable")
    index = np.arange(len(values))
    counts = np.minimum(np.searchsorted(values[order], values[order] + reach, "right") - index - 1, MOST_NEIGHBOURS)
    first = np.repeat(index, counts)
    return order[first], order[first + 1 + geometry.positions_within(counts)]
