"""Small functions on many strokes at once. `xy` is (points, 2); `stroke` is each point's stroke, ascending."""

import numpy as np

from inkpad.ink.ink import Array


def runs(labels: Array) -> tuple[Array, Array]:
    """Start and stop indices of each run of equal labels."""
    cuts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    return np.concatenate([[0], cuts]), np.concatenate([cuts, [len(labels)]])


def positions_within(counts: Array) -> Array:
    """0 up to each count in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def step_lengths(xy: Array, stroke: Array) -> Array:
    """(points,) distance from the previous point; 0 at a stroke's start."""
    steps = xy[1:] - xy[:-1]
    return np.concatenate([[0], np.hypot(steps[:, 0], steps[:, 1]) * (stroke[1:] == stroke[:-1])])


def turns(xy: Array, stroke: Array) -> Array:
    """(points,) unsigned change of heading in radians; 0 at a stroke's ends."""
    steps = xy[1:] - xy[:-1]
    before, after = steps[:-1], steps[1:]
    cross = before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]
    dot = before[:, 0] * after[:, 0] + before[:, 1] * after[:, 1]
    angles = np.zeros(len(xy), xy.dtype)
    angles[1:-1] = np.abs(np.arctan2(cross, dot)) * (stroke[2:] == stroke[:-2])
    return angles


def spread_evenly(effort: Array, stroke: Array, counts: Array) -> Array:
    """Fractional point indices that cut each stroke into `counts` - 1 parts of equal `effort`.

    `effort` is (points,): the cost of reaching each point from the one before.
    """
    starts, stops = runs(stroke)
    along = np.cumsum(effort + 1e-6, dtype=np.float64)
    share = positions_within(counts) / np.repeat(np.maximum(counts - 1, 1), counts)
    first, last = np.repeat(along[starts], counts), np.repeat(along[stops - 1], counts)
    places = np.interp(first + share * (last - first), along, np.arange(len(along)))
    return np.clip(places, np.repeat(starts, counts), np.repeat(stops - 1, counts))


def points_at(xy: Array, places: Array) -> Array:
    """Points at fractional indices, on the straight lines between their neighbours."""
    low = places.astype(np.int64)
    return xy[low] + (places - low)[:, None] * (xy[np.minimum(low + 1, len(xy) - 1)] - xy[low])


def resample(xy: Array, stroke: Array, step: float) -> tuple[Array, Array, Array]:
    """Points at most `step` apart with both ends kept: (xy, stroke, index of the nearest original point)."""
    starts, _ = runs(stroke)
    lengths = step_lengths(xy, stroke)
    counts = np.ceil(np.add.reduceat(lengths, starts) / step).astype(np.int64) + 1
    places = spread_evenly(lengths, stroke, counts)
    return points_at(xy, places), np.repeat(stroke[starts], counts), np.rint(places).astype(np.int64)


def in_short_steps(points: Array, stroke: Array, longest: Array | float) -> tuple[Array, Array]:
    """With no point repeated, and none further than `longest` from the one before; and each stroke's end."""
    starts, ends = runs(stroke)
    parts = np.ceil(step_lengths(points, stroke) / longest - 1e-5).astype(np.int64)
    parts[starts] = 1
    point = np.repeat(np.arange(len(points)), parts)
    short = 1 - (positions_within(parts) + 1) / parts[point]
    return points[point] + short[:, None] * (points[point - 1] - points[point]), np.cumsum(parts)[ends - 1]


def smooth(xy: Array, stroke: Array, furthest: float) -> Array:
    """Average each point with its neighbours, moving it at most `furthest`, so that sparse curves keep their size."""
    pull = (0.25 * (xy[:-2] + xy[2:]) - 0.5 * xy[1:-1]) * (stroke[2:] == stroke[:-2])[:, None]
    pull *= np.minimum(1, furthest / (np.hypot(pull[:, 0], pull[:, 1]) + 1e-12))[:, None]
    smoothed = xy.copy()
    smoothed[1:-1] += pull
    return smoothed


def subdivide(xy: Array, stroke: Array) -> tuple[Array, Array, Array]:
    """Add a point on the curve between each pair: (xy, stroke, index of the original point at or before)."""
    here = np.flatnonzero(stroke[1:] == stroke[:-1])
    before, after = np.maximum(here - 1, 0), np.minimum(here + 2, len(xy) - 1)
    before = np.where(stroke[before] == stroke[here], before, here)
    after = np.where(stroke[after] == stroke[here], after, here + 1)
    bulge = (xy[here] + xy[here + 1] - xy[before] - xy[after]) / 16
    # A short step beside a long one must not be thrown off its line.
    room = 0.2 * np.hypot(*(xy[here + 1] - xy[here]).T)
    bulge *= np.minimum(1, room / (np.hypot(*bulge.T) + 1e-12))[:, None]
    source = np.insert(np.arange(len(xy)), here + 1, here)
    return np.insert(xy, here + 1, (xy[here] + xy[here + 1]) / 2 + bulge, axis=0), stroke[source], source


def boxes(xy: Array, starts: Array) -> tuple[Array, Array]:
    """(runs, 2) lowest and highest corner of each run of points."""
    return np.minimum.reduceat(xy, starts), np.maximum.reduceat(xy, starts)
