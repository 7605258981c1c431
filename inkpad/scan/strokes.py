"""From a route over centre lines to the smooth strokes of a pen, each point with its letter."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.skeleton import degrees, smoothed
from inkpad.scan.stretches import SAID, Stretch
from inkpad.scan.strips import FRAME, TO_MIDDLE, X_HEIGHT

# Lengths are in x-heights.
STEP, SMOOTHING = 0.07, 0.06
FORK_REACH = 1.3  # Half widths of the ink, within which a fork drags the centre line off the pen's path.
CUSP = -0.5  # Cosine of a turn so sharp that it is not smoothed away.
FURTHEST_MISS = 0.4  # A point costs no more than this for lying outside a letter.
NEXT_LETTER, OTHER_LETTER = 0.5, 2.0  # Costs of a stroke's passing into the next letter, and into any other.


def draw_strokes(chains: Sequence[Sequence[Stretch]], x_height: float, pen: float) -> list[Array]:
    """Each chain as evenly spaced points, with all of a stretch's columns."""
    passes = Counter(_identity(stretch) for chain in chains for stretch in chain)
    forks = degrees(list({_identity(stretch): stretch for chain in chains for stretch in chain}.values()))
    strokes = []
    for chain in chains:
        sections: list[list[Array]] = [[]]
        cusps = [
            False,
            *(_heading(a.xy[::-1]) @ _heading(b.xy) > -CUSP and _turns_back(a, b) for a, b in pairwise(chain)),
            False,
        ]
        for index, stretch in enumerate(chain):
            points = _own_side(chain, index, pen) if passes[_identity(stretch)] > 1 else stretch.points
            through = (index > 0 and not cusps[index], index < len(chain) - 1 and not cusps[index + 1])
            head, tail = (
                min(round(FORK_REACH * points[end, 2]), len(points) // 2) * (passing and forks[node] > 2)
                for end, node, passing in zip((0, -1), (stretch.first, stretch.last), through, strict=True)
            )
            sections[-1].append(points[head : len(points) - tail])
            if cusps[index + 1]:
                sections.append([])
        parts = [_evened(np.concatenate(section), x_height) for section in sections]
        strokes.append(np.concatenate([parts[0], *(part[1:] for part in parts[1:])]))
    return strokes


def label_points(stroke: Array, spans: Array) -> Array:
    """(points,) which of the (letters, 2) spans of frames each point belongs to. A stroke seldom changes letter."""
    middle = stroke[:, SAID + TO_MIDDLE, None] / FRAME
    (left, right), letters = spans.T, np.arange(len(spans))
    outside = np.maximum(np.maximum(left - middle, middle - right), 0) + 0.15 * np.abs(middle - (left + right) / 2)
    costs = np.minimum(outside * FRAME / X_HEIGHT, FURTHEST_MISS + 0.01 * outside)
    if len(np.unique(nearest := costs.argmin(1))) == 1:
        return nearest
    change = np.where(letters[:, None] == letters + 1, NEXT_LETTER, OTHER_LETTER) * (letters[:, None] != letters)
    for index in range(1, len(costs)):
        costs[index] += (costs[index - 1] + change).min(1)
    labels = [int(costs[-1].argmin())]
    for earlier in costs[-2::-1]:
        labels.append(int((earlier + change[labels[-1]]).argmin()))
    return np.array(labels[::-1])


def _identity(stretch: Stretch) -> bytes:
    return min(stretch.xy.tobytes(), stretch.xy[::-1].tobytes())


def _turns_back(before: Stretch, after: Stretch) -> bool:
    return before.last == after.first


def _heading(xy: Array) -> Array:
    step = xy[min(8, len(xy) - 1)] - xy[0]
    return step / (np.hypot(*step) + 1e-9)


def _own_side(chain: Sequence[Stretch], index: int, pen: float) -> Array:
    """Two passes that ran together are parted again by the ink's extra width, each to the side that it came from."""
    stretch = chain[index]
    points, side = stretch.points.copy(), 0.0
    if len(points) < 3:
        return points
    along = np.gradient(smoothed(stretch.xy, 2), axis=0)
    normal = along[:, ::-1] * [-1, 1] / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
    taper = np.ones(len(points))
    for end, other in ((0, index - 1), (-1, index + 1)):
        if 0 <= other < len(chain) and _identity(chain[other]) != _identity(stretch):
            side += normal[end] @ _heading(chain[other].xy[:: 1 if end else -1])
        else:
            taper *= np.minimum(np.arange(len(points)) / pen, 1)[:: -1 if end else 1]
    points[:, :2] += normal * (np.clip(3 * side, -1, 1) * taper * np.clip(points[:, 2] - pen / 2, 0, pen))[:, None]
    return points


def _evened(points: Array, x_height: float) -> Array:
    stroke = np.zeros(len(points), np.int64)
    lengths = geometry.step_lengths(points[:, :2], stroke)
    count = np.array([int(lengths.sum() / (STEP * x_height)) + 2])
    return smoothed(geometry.points_at(points, geometry.spread_evenly(lengths, stroke, count)), SMOOTHING / STEP)
