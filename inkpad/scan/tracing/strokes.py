"""From a route over centre lines to the smooth strokes of a pen, each point with its letter."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.skeleton import smoothed
from inkpad.scan.lines.stretches import SAID, Stretch
from inkpad.scan.lines.strips import FRAME, TO_MIDDLE, X_HEIGHT

# Lengths are in x-heights.
STEP, SMOOTHING = 0.07, 0.045  # Between points; the reach of the blur along a stroke.
FORK_REACH = 0.7  # Half widths of the ink, within which a fork drags the centre line off the pen's path.
CUSP = 0.5  # Cosine of a corner so sharp that it is not smoothed away.
HEADING_POINTS = 8  # Pixels over which the heading into a corner is taken.
FURTHEST_MISS = 0.4  # A point costs no more than this for lying outside a letter.
NEXT_LETTER, OTHER_LETTER = 0.5, 2.0  # Costs of a stroke's passing into the next letter, and into any other.


def draw_stroke(chain: Sequence[Stretch], x_height: float) -> Array:
    """Evenly spaced points, with all of a stretch's columns."""
    cusps = [_heading(before.xy[::-1]) @ _heading(after.xy) > CUSP for before, after in pairwise(chain)]
    sections: list[list[Array]] = [[]]
    for stretch, starts, stops in zip(chain, [True, *cusps], [*cusps, True], strict=True):
        points = stretch.points
        head, tail = np.minimum(np.rint(FORK_REACH * points[[0, -1], 2]), (len(points) - 1) // 2).astype(int)
        sections[-1].append(points[0 if starts else head : len(points) - (0 if stops else tail)])
        sections += [[]] if stops else []
    parts = [_evened(np.concatenate(section), x_height) for section in sections[:-1]]
    return np.concatenate([parts[0], *(part[1:] for part in parts[1:])])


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


def _heading(xy: Array) -> Array:
    step = xy[min(HEADING_POINTS, len(xy) - 1)] - xy[0]
    return step / (np.hypot(*step) + 1e-9)


def _evened(points: Array, x_height: float) -> Array:
    stroke = np.zeros(len(points), np.int64)
    lengths = geometry.step_lengths(points[:, :2], stroke)
    count = np.array([int(lengths.sum() / (STEP * x_height)) + 2])
    return smoothed(geometry.points_at(points, geometry.spread_evenly(lengths, stroke, count)), SMOOTHING / STEP)
