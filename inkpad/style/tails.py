"""The flat strokes by which a glyph reaches for its neighbours.

The aligner may cut a join anywhere along it, so two glyphs from different words can bring a whole join each.
"""

from dataclasses import dataclass

import numpy as np

from inkpad.ink.ink import Array
from inkpad.style.glyphs import PIECE_OF_POINT, POINTS, Shapes

STEEPEST = 1.2  # Rise over run. A steeper stroke is part of the letter.


@dataclass(frozen=True, eq=False)
class Tails:
    """(glyphs, POINTS, 2) from each point of a tail to the tail's root; zero elsewhere and for a glyph with no join."""

    entry: Array
    exit: Array

    @property
    def entry_length(self) -> Array:
        return self.entry[:, 0, 0]

    @property
    def exit_length(self) -> Array:
        return -self.exit[..., 0].min(1)

    @property
    def link_length(self) -> Array:
        """Of each glyph's entry and the exit of the glyph before it."""
        return self.entry_length + np.roll(self.exit_length, 1)


def find_tails(shapes: Shapes) -> Tails:
    points, index, rows = shapes.points, np.arange(POINTS), np.arange(len(shapes))
    piece, last = PIECE_OF_POINT[shapes.pieces], shapes.exit_point[:, None]
    step = np.diff(points, axis=1, append=points[:, -1:])
    flat = (np.abs(step[..., 1]) < STEEPEST * step[..., 0]) & (np.diff(piece, axis=1, append=-1) == 0)
    entry_root = flat.argmin(1) * shapes.joined_in
    # A bar that joins is a tail only beyond its stem.
    stem = np.where(piece == 0, points[..., 0], 0).sum(1) * shapes.pieces / POINTS
    flat &= (piece == 0) | (points[..., 0] > stem[:, None])
    exit_root = np.where(~flat & (index < last), index + 1, 0).max(1)
    leaving = (index > exit_root[:, None]) & (index <= last) & shapes.joined_out[:, None] & (exit_root > 0)[:, None]
    return Tails(
        (points[rows, entry_root][:, None] - points) * (index < entry_root[:, None])[..., None],
        (points[rows, exit_root][:, None] - points) * leaving[..., None],
    )
