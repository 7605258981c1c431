"""Sets glyphs side by side and strings their pieces into the strokes that a pen would make."""

import numpy as np

from inkpad.ink.ink import Array
from inkpad.style import glyphs as codec
from inkpad.style.glyphs import PIECE_OF_POINT, POINTS, Shapes

SEAM_REACH = 0.6  # Length of line, in x-heights, that bends to meet a neighbour.
BODY_CLEARANCE = 0.05  # Joined letters are drawn apart until their bodies have this much room.
MOST_SEAM_STRETCH = 0.5
TOLERANCE = 0.003  # x-heights by which dropping points may move a line.


def place(letters: Shapes, gaps: Array, starts_word: Array) -> Array:
    """(letters, POINTS, 2) with each word's first letter at x = 0. Joins meet; other letters stand `gaps` apart."""
    points, rows = letters.points.copy(), np.arange(len(letters))
    advance = np.zeros(len(letters), np.float32)
    apart, joined = np.flatnonzero(~letters.joined_in & ~starts_word), np.flatnonzero(letters.joined_in)
    advance[apart] = gaps[apart] - codec.clearance(points[apart - 1], points[apart])

    piece = PIECE_OF_POINT[letters.pieces]
    along = np.cumsum(np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2), axis=1)
    last = letters.exit_point
    entering = _fade(along, along[rows, POINTS // letters.pieces - 1], (piece == 0) & letters.joined_in[:, None])
    to_exit = along[rows, last][:, None] - along
    leaving = _fade(to_exit, to_exit[rows, last + 1 - POINTS // letters.pieces], piece == letters.exit_piece[:, None])

    seam = points[joined - 1, last[joined - 1]] - points[joined, 0]
    # Only the bodies must keep apart: tails meet, and dots, bars and loops may overhang.
    body = (
        (entering + leaving == 0)
        & (np.abs(points[..., 1] - 0.5) < 0.6)
        & (piece <= np.maximum(letters.exit_piece, 0)[:, None])
    )
    bodies = np.where(body[..., None], points, np.float32([0, 50]))
    bodies[1::2, :, 1][~body[1::2]] = -50
    stretch = np.clip(
        BODY_CLEARANCE - codec.clearance(bodies[joined - 1], bodies[joined]) - seam[:, 0], 0, MOST_SEAM_STRETCH
    )
    advance[joined] = seam[:, 0] + stretch
    seam[:, 0] = -stretch
    points[joined] += entering[joined, :, None] * seam[:, None] / 2
    points[joined - 1] -= leaving[joined - 1, :, None] * seam[:, None] / 2

    x = np.cumsum(advance, dtype=np.float64)
    points[..., 0] += (x - x[starts_word][np.cumsum(starts_word) - 1])[:, None].astype(np.float32)
    return points


def _fade(distance: Array, length: Array, within: Array) -> Array:
    """1 at a piece's joined end, easing to 0 before its middle."""
    share = np.clip(1 - distance / np.minimum(SEAM_REACH, length / 2 + 1e-6)[:, None], 0, 1) * within
    return share * share


def string_together(letters: Shapes, points: Array) -> tuple[Array, Array]:
    """Indices into the flattened points in pen order, less those that add nothing; and whether each ends a stroke.

    The dots and bars of joined letters wait until the pen next lifts.
    """
    piece = PIECE_OF_POINT[letters.pieces]
    first = np.diff(piece, axis=1, prepend=-1) != 0
    final, exit_piece = np.roll(first, -1, axis=1), letters.exit_piece[:, None]
    lifts = final & (piece != exit_piece)
    kept = _needed(points, first, final) | first | final
    kept[:, 0] &= ~letters.joined_in
    waits = letters.joined_out[:, None] & (piece > exit_piece)
    turn = 2 * np.cumsum(~letters.joined_in)[:, None] + waits
    index = np.flatnonzero(kept)
    index = index[np.argsort(turn.ravel()[index], kind="stable")]
    return index, lifts.ravel()[index]


def _needed(points: Array, first: Array, final: Array) -> Array:
    """A chord of length l across a turn of a strays l * a / 8, so points are spent by the root of that."""
    x, y = (np.diff(axis, axis=1, prepend=axis[:, :1]) for axis in points.transpose(2, 0, 1))
    length, heading = np.hypot(x, y), np.arctan2(y, x)
    turn = np.abs(np.roll(heading, -1, axis=1) - heading)
    spent = np.sqrt(np.minimum(turn, 2 * np.pi - turn).clip(0) * length / (8 * TOLERANCE)) * ~(first | final)
    return np.diff(np.floor(np.cumsum(spent + 0.1, axis=1)), axis=1, prepend=0) > 0
