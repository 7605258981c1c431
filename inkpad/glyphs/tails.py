"""The flat strokes by which a glyph reaches for its neighbours.

The aligner may cut a join anywhere along it, so two glyphs from different words can bring a whole join each.
"""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS, Shapes
from inkpad.ink.ink import Array
from inkpad.text.alphabet import token_mask

STEEPEST = 1.2  # Rise over run. A steeper stroke is part of the letter.
MOST_SAG = 0.3  # Fall over run. A link may dip this much and still count as rising.
LOOPED_BELOW = token_mask("gjy")  # Their last stroke rises even when it joins nothing.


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
    points, rows, piece = shapes.points, np.arange(len(shapes)), PIECE_OF_POINT[shapes.pieces]
    step = np.diff(points, axis=1, append=points[:, -1:])
    flat = np.abs(step[..., 1]) < STEEPEST * step[..., 0]
    # A bar that joins is a tail only beyond its stem.
    stem = np.where(piece == 0, points[..., 0], 0).sum(1) * shapes.pieces / POINTS
    entering, leaving = _links(shapes, flat & ((piece == 0) | (points[..., 0] > stem[:, None])), shapes.joined_out)
    roots = (entering.sum(1), shapes.exit_point - leaving.sum(1))
    entry, exit = ((points[rows, root][:, None] - points) for root in roots)
    return Tails(entry * entering[..., None], exit * leaving[..., None])


def flourishes(shapes: Shapes) -> tuple[Array, Array]:
    """(glyphs,) twice: the length of the flat stroke that leads in to each from nowhere, and of one that leads out."""
    tails = find_tails(
        replace(shapes, joined_in=np.ones(len(shapes), bool), exit_piece=np.zeros(len(shapes), np.int64))
    )
    return tails.entry_length * ~shapes.joined_in, tails.exit_length * ~shapes.joined_out


def without_links(shapes: Shapes) -> Array:
    """(glyphs, POINTS) false in the strokes, however steep, that rise into and out of each letter."""
    step = np.diff(shapes.points, axis=1, append=shapes.points[:, -1:])
    rising = (step[..., 0] > 0) & (step[..., 1] > -MOST_SAG * step[..., 0])
    return ~np.logical_or(*_links(shapes, rising, shapes.joined_out | LOOPED_BELOW[shapes.token]))


def _links(shapes: Shapes, linking: Array, leaves: Array) -> tuple[Array, Array]:
    """(glyphs, POINTS) twice: the runs of `linking` steps with which each glyph begins and ends its joins."""
    index, last = np.arange(POINTS), shapes.exit_point[:, None]
    linking = linking & (np.diff(PIECE_OF_POINT[shapes.pieces], axis=1, append=-1) == 0)
    exit_root = np.where(~linking & (index < last), index + 1, 0).max(1)[:, None]
    entering = index < (linking.argmin(1) * shapes.joined_in)[:, None]
    return entering, (index > exit_root) & (index <= last) & leaves[:, None] & (exit_root > 0)
