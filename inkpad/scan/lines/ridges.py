"""Finds where the ink of a levelled page runs in rows, without reading it. Lengths are in its `row_height`."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from inkpad.scan.lines.tracks import Track
from inkpad.scan.paper.cleaning import blots
from inkpad.scan.paper.levelling import Levelled

CELL = 0.25  # The grid on which lines are looked for.
SMEAR = (0.5, 2.0)  # Down and across: enough to run words together, and not lines.
LEAST_PITCH = 1.3  # Ridges that are nearer are one line.
FAINTEST_RIDGE = 0.2  # Of the usual density of ink along a line.
SHORTEST, MOST_OVERLAP, MOST_GAP = 1.0, 3.0, 2.0  # Of a ridge; of two that are one piece of a line, and between them.
STEP_COST = 6.0  # A step up or down counts so many times a gap's length against joining two pieces.
MOST_TRACKS = 200  # Bounds the time spent on a picture of something else.


def find_ridges(page: Levelled) -> list[Track]:
    """Pieces of lines, and of whatever else lies in rows, the longest first."""
    cell = CELL * page.row_height
    if not page.mask.any():
        return []
    # Weighed by darkness, so that what shows through from the back does not draw a line aside.
    ink = np.minimum(page.darkness, min(int(page.level), 255)) * page.mask
    density = cv2.resize(ink, None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)
    down, across = np.divide(SMEAR, CELL)
    density = cv2.GaussianBlur(density.astype(np.float32), (0, 0), across, None, down, cv2.BORDER_CONSTANT)
    ridge = (density == cv2.dilate(density, np.ones((2 * round(LEAST_PITCH / CELL) + 1, 1)))) & (density > 0)
    if not ridge.any():
        return []
    ridge &= density > FAINTEST_RIDGE * np.quantile(density[ridge], 0.5, weights=density[ridge], method="inverted_cdf")
    pieces, (labels, stats) = [], blots(ridge.view(np.uint8))
    for label, (left, top, width, height, _) in enumerate(stats[1:], 1):
        if width * CELL > SHORTEST:
            rows, place = np.nonzero(labels[top : top + height, left : left + width] == label)
            x, y = left + np.arange(width), top + np.bincount(place, rows) / np.bincount(place)
            pieces.append(Track((x + 0.5) * cell, (y + 0.5) * cell, page.x_height, page.slant))
    longest = sorted(pieces, key=lambda piece: -len(piece.x))[: 4 * MOST_TRACKS]
    return sorted(linked(longest, page.row_height, MOST_GAP), key=lambda track: -len(track.x))[:MOST_TRACKS]


def linked(pieces: Sequence[Track], row_height: float, most_gap: float = np.inf) -> list[Track]:
    """With those that carry on from each other made one. The nearest ends are joined first."""
    if not pieces:
        return []
    ends = np.array(
        [
            [(piece.x[end], np.median(piece.y[near])) for end, near in ((0, slice(12)), (-1, slice(-12, None)))]
            for piece in pieces
        ]
    )
    gap, step = ((ends[None, :, 0] - ends[:, None, 1]) / row_height).transpose(2, 0, 1)
    onward = (ends[None, :, :, 0] > ends[:, None, :, 0]).all(2)
    near = onward & (gap > -MOST_OVERLAP) & (gap < most_gap) & (np.abs(step) < LEAST_PITCH)
    cost = np.where(near, np.abs(gap) + STEP_COST * np.abs(step), np.inf)
    following: dict[int, int] = {}
    while np.isfinite(cost.min()):
        first, second = divmod(int(cost.argmin()), len(pieces))
        following[first] = second
        cost[first] = cost[:, second] = np.inf
    tracks = []
    for index in sorted(set(range(len(pieces))) - set(following.values())):
        track = pieces[index]
        while index in following:
            track = _joined(track, pieces[index := following[index]])
        tracks.append(track)
    return tracks


def _joined(first: Track, second: Track) -> Track:
    beyond = second.x > first.x[-1]
    x_height = float(np.average([first.x_height, second.x_height], weights=[len(first.x), len(second.x)]))
    x, y = np.append(first.x, second.x[beyond]), np.append(first.y, second.y[beyond])
    return replace(first, x=x, y=y, x_height=x_height)
