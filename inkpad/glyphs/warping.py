"""Finds which points of two glyphs correspond, so that averaging them keeps loops open and corners sharp."""

import numpy as np

from inkpad.glyphs import codec
from inkpad.glyphs.codec import POINTS, Shapes
from inkpad.ink.ink import Array

HEADING_WEIGHT = 0.25  # Of a point's direction, beside its place in the box. More matches loops, less matches corners.
STEP_COSTS = np.array([0.02, 0.0, 0.02, 0.06], np.float32)  # For advancing 0 to 3 points at a time.
CHUNK = 2048  # Glyphs warped at once, to bound the memory.


def outline(shapes: Shapes) -> Array:
    """(glyphs, features) in which near means formed alike, whatever the size and place."""
    points = shapes.points - shapes.points.mean(1, keepdims=True)
    points /= np.ptp(points, axis=1, keepdims=True) + 0.5
    broad = codec.decode(codec.encode(points, shapes.pieces), shapes.pieces)[:, 1::2]
    steps = np.diff(broad, axis=1)
    headings = steps / (np.linalg.norm(steps, axis=2, keepdims=True) + 0.02)
    return np.concatenate([broad, 0.2 * headings], axis=1).reshape(len(points), -1)


def squared_distances(left: Array, right: Array) -> Array:
    return (left**2).sum(1)[:, None] + (right**2).sum(1) - 2 * left @ right.T


def warp_onto(templates: Array, targets: Array, pieces: Array) -> Array:
    """Each (glyphs, POINTS, 2) target, sampled at the places that match its template's points."""
    warped = np.empty_like(targets)
    for count in np.unique(pieces):
        chosen = np.flatnonzero(pieces == count)
        for rows in np.array_split(chosen, -(-len(chosen) // CHUNK)):
            shape = (len(rows) * count, POINTS // count, -1)
            places = _match(_describe(templates[rows]).reshape(shape), _describe(targets[rows]).reshape(shape))
            strokes, low = targets[rows].reshape(shape), np.minimum(places.astype(np.int64), POINTS // count - 2)
            before, after = (np.take_along_axis(strokes, index[..., None], 1) for index in (low, low + 1))
            warped[rows] = (before + (places - low)[..., None] * (after - before)).reshape(-1, POINTS, 2)
    return warped


def _describe(points: Array) -> Array:
    """(glyphs, POINTS, 4): place within the glyph's box, and heading."""
    place = (points - points.mean(1, keepdims=True)) / (np.ptp(points, axis=1, keepdims=True) + 0.3)
    step = np.gradient(place, axis=1)
    heading = step / (np.linalg.norm(step, axis=2, keepdims=True) + 1e-3)
    return np.concatenate([place, HEADING_WEIGHT * heading], axis=2).astype(np.float32)


def _match(template: Array, target: Array) -> Array:
    """Dynamic time warping of (strokes, points, 4) pairs with both ends held: (strokes, points) places in `target`."""
    strokes, points, _ = template.shape
    distance = (target**2).sum(2)[:, None] - 2 * template @ target.transpose(0, 2, 1)
    reach = len(STEP_COSTS) - 1
    total = np.full((points, points + reach, strokes), 1e6, np.float32)
    total[0, reach] = 0
    for i, costs in enumerate(np.ascontiguousarray(distance.transpose(1, 2, 0))[1:], 1):
        ways = [total[i - 1, reach - step : reach - step + points] + cost for step, cost in enumerate(STEP_COSTS)]
        total[i, reach:] = np.minimum.reduce(ways) + costs
    path, steps = np.full((points, strokes), points - 1), np.arange(reach + 1)[:, None]
    for i in range(points - 1, 0, -1):
        path[i - 1] = path[i] - (
            total[i - 1, path[i] + reach - steps, np.arange(strokes)] + STEP_COSTS[:, None]
        ).argmin(0)
    places = path.T.astype(np.float32)
    for _ in range(2):
        places[:, 1:-1] = (places[:, :-2] + 2 * places[:, 1:-1] + places[:, 2:]) / 4
    return places
