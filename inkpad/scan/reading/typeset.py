"""Knows print in any typeface by what no hand can do: make the same mark twice. Lengths are in x-heights."""

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.lines.page import ScannedPage
from inkpad.scan.paper.cleaning import blots

SIZES = (0.45, 2.0)  # Of a mark that is one letter, and more than a stroke or a dot: across and down.
CELLS = 20  # Across the picture of one mark.
SAME_SIZE, SAME_SHAPE = 0.08, 0.94  # How much twins' sizes may differ, as a share; and the least correlation.
LEAST_TWINS, TWIN_SHARE = 4, 0.4  # Among a printed line's letters.
MOST_MARKS = 3000


def printed_lines(page: ScannedPage) -> Array:
    """(lines,) whether each is surely print. A word or two has too few letters to tell."""
    labels, stats = blots(page.levelled.mask)
    sizes = stats[:, 2:4] / page.levelled.x_height
    marks = np.flatnonzero(((sizes > SIZES[0]) & (sizes < SIZES[1])).all(1))[:MOST_MARKS]
    twinned = np.zeros(len(stats), bool)
    if len(marks):
        shapes = np.array([_shape(labels, stats, mark) for mark in marks])
        alike = (shapes @ shapes.T > SAME_SHAPE) & ~np.eye(len(marks), dtype=bool)
        for side in np.log(sizes[marks].astype(np.float32)).T:
            alike &= np.abs(side - side[:, None]) < SAME_SIZE
        twinned[marks] = alike.any(1)
    printed = []
    for line in page.lines:
        xy = np.array([stretch.xy[len(stretch.xy) // 2] for stretch in line.stretches])
        x, y = np.clip(np.rint(xy), 0, np.subtract(labels.shape[::-1], 1)).astype(int).T
        own = np.unique(labels[y, x])
        own = own[(sizes[own] > SIZES[0]).all(1) & (own > 0)]
        printed.append(twinned[own].sum() >= max(LEAST_TWINS, TWIN_SHARE * len(own)))
    return np.array(printed)


def _shape(labels: Array, stats: Array, mark: int) -> Array:
    left, top, width, height, _ = stats[mark]
    own = (labels[top : top + height, left : left + width] == mark).astype(np.float32)
    shape = cv2.blur(cv2.resize(own, (CELLS, CELLS), interpolation=cv2.INTER_AREA), (2, 2)).ravel()
    shape -= shape.mean()
    return shape / (np.linalg.norm(shape) + 1e-6)
