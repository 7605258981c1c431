"""Where joined glyphs meet, and how much room that leaves between their bodies."""

from dataclasses import dataclass

import numpy as np

from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS, Shapes, clearance
from inkpad.ink.ink import Array
from inkpad.text.alphabet import BARRED

SEAM_REACH = 0.6  # Length of line, in x-heights, that bends to meet a neighbour.
TAIL_FADE = 0.05  # Points that bend less than this are part of the body.
KINK_POINTS, KINK_PASSES = 4, 4  # On each side of a join, and how often they are smoothed.
OUT_OF_REACH = 100.0  # x-heights: where a point is put so that it meets nothing.


@dataclass(frozen=True, eq=False)
class Seams:
    """One for each glyph that joins the one before."""

    glyph: Array
    offset: Array  # (seams, 2) from the glyph's first point to the exit of the one before.
    leaving: Array  # (seams, POINTS) how far each point of the one before bends with its exit, from 0 to 1.
    entering: Array
    room: Array  # Between the two bodies, when the ends meet.


def find_seams(shapes: Shapes) -> Seams:
    points, rows, piece = shapes.points, np.arange(len(shapes)), PIECE_OF_POINT[shapes.pieces]
    joined, last = np.flatnonzero(shapes.joined_in), shapes.exit_point
    along = np.cumsum(np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2), axis=1)
    entering = _fade(along, along[rows, POINTS // shapes.pieces - 1], piece == 0)[joined]
    to_exit, exits = along[rows, last][:, None] - along, piece == shapes.exit_piece[:, None]
    leaving = _fade(to_exit, to_exit[rows, last + 1 - POINTS // shapes.pieces], exits)[joined - 1]
    # Only the bodies must keep apart: tails meet, and dots, bars and descenders may overhang.
    body = (points[..., 1] > -0.1) & (piece < np.maximum(shapes.exit_piece, 1)[:, None])
    body |= exits & (piece > 0) & ~BARRED[shapes.token, None]
    left, right = (
        np.where((body[own] & (fade < TAIL_FADE))[..., None], points[own], np.float32(away))
        for own, fade, away in ((joined - 1, leaving, -OUT_OF_REACH), (joined, entering, OUT_OF_REACH))
    )
    offset = points[joined - 1, last[joined - 1]] - points[joined, 0]
    return Seams(joined, offset, leaving, entering, clearance(left, right) + offset[:, 0])


def _fade(distance: Array, length: Array, within: Array) -> Array:
    """1 at a piece's joined end, easing to 0 before its middle."""
    share = np.clip(1 - distance / np.minimum(SEAM_REACH, length / 2 + 1e-6)[:, None], 0, 1) * within
    return share * share


def round_seams(placed: Shapes, glyphs: Array) -> None:
    """Take the kink out of the join before each of these glyphs, in place. Their ends meet, but may head apart."""
    reach = np.arange(1, KINK_POINTS + 1)
    before = (glyphs[:, None] - 1, placed.exit_point[glyphs - 1, None] + reach - KINK_POINTS)
    path = np.concatenate([placed.points[before], placed.points[glyphs[:, None], reach[:-1]]], axis=1)
    for _ in range(KINK_PASSES):
        path[:, 1:-1] += np.diff(path, 2, axis=1) / 4
    placed.points[before], placed.points[glyphs[:, None], reach - 1] = path[:, :KINK_POINTS], path[:, KINK_POINTS - 1 :]
