"""Takes away the strokes that an eraser passed over."""

from collections.abc import Iterable

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array

REACH_MM = 1.0  # From the eraser's path: about half the tip of a pen's eraser end.
MOST_STEPS = 2000  # Along one pass, however long it is.


def without_erased(passes: Iterable[tuple[Array, bool]], reach_mm: float = REACH_MM) -> list[Array]:
    """The pen's strokes that no later pass of the eraser touched. Half a letter is of no use, so a stroke goes whole.

    Each pass is (points, 2 or more) with x and y first, and whether the eraser made it.
    """
    strokes: list[Array] = []
    boxes: list[Array] = []
    for points, erasing in passes:
        if not len(points):
            continue
        box = np.array([points[:, :2].min(0), points[:, :2].max(0)])
        if not erasing:
            strokes.append(points)
            boxes.append(box)
        elif strokes:
            path, (low, high) = _filled_in(points, reach_mm), np.stack(boxes, axis=1)
            near = np.flatnonzero(((low < box[1] + reach_mm) & (high > box[0] - reach_mm)).all(1))
            for index in near[::-1].tolist():
                if _distance(_filled_in(strokes[index], reach_mm), path) < reach_mm:
                    del strokes[index], boxes[index]
    return strokes


def _filled_in(points: Array, reach_mm: float) -> Array:
    """A quick pass reports points that lie far apart."""
    xy, stroke = points[:, :2], np.zeros(len(points), np.int64)
    step = max(reach_mm / 2, geometry.step_lengths(xy, stroke).sum() / MOST_STEPS)
    return geometry.resample(xy, stroke, step)[0]


def _distance(one: Array, other: Array) -> float:
    return float(np.hypot(one[:, :1] - other[:, 0], one[:, 1:] - other[:, 1]).min())
