"""What a glyph looks like, whatever order and direction it was drawn in: the reader's input."""

import numpy as np

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS
from inkpad.ink.ink import Array

CELLS, ORIENTATIONS = 9, 4  # Along each side of the grid, and in each cell: as the reader was trained.
BOX_FEATURES, BOX_WEIGHT = 4, 0.03  # The second is their say in a likeness.
PICTURE_FEATURES = CELLS * CELLS * ORIENTATIONS + BOX_FEATURES
DOT_INK = 0.25  # Even a piece with no length leaves this much ink.
NARROWEST = 0.6  # A thin glyph is not stretched wider than this share of its height.


def ink_per_step(points: Array, pieces: Array) -> Array:
    """(glyphs, POINTS - 1) length of line between each point and the next; 0 across a pen lift."""
    steps = np.diff(points, axis=1)
    lengths = np.maximum(np.hypot(steps[..., 0], steps[..., 1]), (DOT_INK * pieces / POINTS)[:, None])
    return (lengths * (np.diff(PIECE_OF_POINT[pieces], axis=1) == 0)).astype(np.float32)


def picture(points: Array, ink: Array) -> Array:
    """(glyphs, PICTURE_FEATURES): line of each orientation on a grid over the glyph's box, then the box."""
    axes = np.ascontiguousarray(points.transpose(2, 0, 1))
    middles, steps = (axes[..., 1:] + axes[..., :-1]) / 2, np.diff(axes, axis=2)
    low, high = np.where(ink > 0, middles, 99).min(2), np.where(ink > 0, middles, -99).max(2)
    size = np.maximum(np.maximum(high - low, NARROWEST * (high - low)[::-1]), 0.5)
    cell = ((middles - (low + high)[..., None] / 2) / size[..., None] + 0.5) * (CELLS - 1)
    across, up = np.maximum(0, 1 - np.abs(cell[:, :, None] - np.arange(CELLS, dtype=np.float32)[:, None]) / 1.4)
    angle = np.arctan2(steps[1], steps[0])[:, None] - np.arange(ORIENTATIONS, dtype=np.float32)[:, None] * np.pi / 4
    oriented = np.maximum(0, np.cos(2 * angle)) ** 2 * (ink / size.mean(0)[:, None])[:, None]
    rows = (up[:, None] * oriented[:, :, None]).reshape(len(points), ORIENTATIONS * CELLS, -1)
    grid = np.sqrt(8 * rows @ across.transpose(0, 2, 1)).reshape(len(points), -1)
    box = np.column_stack([low[1], high[1] - 1, high[0] - low[0] - 1, high[1] - low[1] - 1])
    return np.hstack([grid, 3 * np.clip(box, -3, 3)]).astype(np.float32)


def likeness(left: Array, right: Array) -> Array:
    """(left, right) of two sets of pictures: 1 for the same look and size, and about 0.5 for any two letters."""
    (left_grid, left_box), (right_grid, right_box) = (np.split(own, [-BOX_FEATURES], axis=1) for own in (left, right))
    left_grid, right_grid = (own / np.linalg.norm(own, axis=1, keepdims=True) for own in (left_grid, right_grid))
    apart = (left_box**2).sum(1)[:, None] + (right_box**2).sum(1) - 2 * left_box @ right_box.T
    return left_grid @ right_grid.T - BOX_WEIGHT * np.sqrt(np.maximum(apart, 0))
