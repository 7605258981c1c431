"""Sets glyphs side by side and strings their pieces into the strokes that a pen would make."""

from dataclasses import replace

import numpy as np

from inkpad.ink.ink import Array
from inkpad.style import glyphs as codec
from inkpad.style.alphabet import LETTERS, LOWER_CASE
from inkpad.style.cutting import BARRED
from inkpad.style.glyphs import PIECE_OF_POINT, POINTS, Shapes
from inkpad.style.tails import find_tails

LOOSE_ENTRY, LOOSE_EXIT = 0.3, 0.6  # What is left of a tail that joins nothing.
SEAM_REACH = 0.6  # Length of line, in x-heights, that bends to meet a neighbour.
BODY_CLEARANCE = 0.12  # Joined letters are drawn apart until their bodies have this much room.
MOST_SEAM_STRETCH = 0.6
OUT_OF_REACH = 100.0
BOXED_GAP, BOX_SHARE = 0.42, 0.62  # The least gap beside a box, and how much of a gap must lie between two boxes.
TOLERANCE = 0.003  # x-heights by which dropping points may move a line.


def shorten_tails(bent: Shapes, joined_in: Array, longest_link: float) -> Shapes:
    """`bent` has its templates' joins. Keep those in `joined_in`, no longer than the writer's, and draw the rest in."""
    tails, joined_out = find_tails(bent), np.roll(joined_in, -1)
    excess = 1 - longest_link / np.maximum(tails.link_length, longest_link + 1e-6)
    points = bent.points.copy()
    for tail, length, joined, share in (
        (tails.entry, tails.entry_length - LOOSE_ENTRY, joined_in, excess),
        (tails.exit, tails.exit_length - LOOSE_EXIT, joined_out, np.roll(excess, -1)),
    ):
        loose = np.maximum(length, 0) / (np.abs(tail[..., 0]).max(1) + 1e-6)
        # A join keeps its height, to meet its neighbour.
        points += tail * np.column_stack([np.where(joined, share, loose), loose * ~joined])[:, None]
    return replace(bent, points=points, joined_in=joined_in, exit_piece=np.where(joined_out, bent.exit_piece, -1))


def place(letters: Shapes, gaps: Array, starts_word: Array) -> Shapes:
    """With each word's first letter at x = 0. Joins meet; other letters stand `gaps` apart, or touch at a gap of 0."""
    points, rows = letters.points.copy(), np.arange(len(letters))
    advance = np.zeros(len(letters), np.float32)
    apart, joined = np.flatnonzero(~letters.joined_in & ~starts_word), np.flatnonzero(letters.joined_in)
    advance[apart] = _advance_apart(letters[apart - 1], letters[apart], gaps[apart])

    piece = PIECE_OF_POINT[letters.pieces]
    along = np.cumsum(np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2), axis=1)
    last = letters.exit_point
    entering = _fade(along, along[rows, POINTS // letters.pieces - 1], (piece == 0) & letters.joined_in[:, None])
    to_exit = along[rows, last][:, None] - along
    leaving = _fade(to_exit, to_exit[rows, last + 1 - POINTS // letters.pieces], piece == letters.exit_piece[:, None])

    seam = points[joined - 1, last[joined - 1]] - points[joined, 0]
    # Only the bodies must keep apart: tails meet, and dots, bars and descenders may overhang.
    body = (entering + leaving == 0) & (points[..., 1] > -0.1) & (piece < np.maximum(letters.exit_piece, 1)[:, None])
    body |= (leaving == 0) & (piece == letters.exit_piece[:, None]) & (piece > 0) & ~BARRED[letters.token, None]
    away = np.column_stack([np.zeros(len(rows)), (rows % 2 - 0.5) * OUT_OF_REACH]).astype(np.float32)
    bodies = np.where(body[..., None], points, away[:, None])
    stretch = np.clip(
        BODY_CLEARANCE - codec.clearance(bodies[joined - 1], bodies[joined]) - seam[:, 0], 0, MOST_SEAM_STRETCH
    )
    advance[joined] = seam[:, 0] + stretch
    seam[:, 0] = -stretch
    points[joined] += entering[joined, :, None] * seam[:, None] / 2
    points[joined - 1] -= leaving[joined - 1, :, None] * seam[:, None] / 2

    x = np.cumsum(advance, dtype=np.float64)
    points[..., 0] += (x - x[starts_word][np.cumsum(starts_word) - 1])[:, None].astype(np.float32)
    return replace(letters, points=points)


def _advance_apart(left: Shapes, right: Shapes, gaps: Array) -> Array:
    """Small letters tuck under their neighbours, as in "To"; capitals, digits and signs keep boxes of their own."""
    edge, (near, far) = left.points[..., 0].max(1), np.sort(right.points[..., 0], axis=1)[:, [0, -1]].T
    tucks = (LETTERS[left.token] & LOWER_CASE[right.token]) | (gaps == 0)
    gaps = np.where(tucks, gaps, np.maximum(gaps, BOXED_GAP))
    # Even a letter that tucks must reach out again, or the next one would meet the one before.
    boxed = np.where(tucks, edge - far, edge - near + BOX_SHARE * gaps)
    return np.maximum(gaps - codec.clearance(left.points, right.points), boxed)


def _fade(distance: Array, length: Array, within: Array) -> Array:
    """1 at a piece's joined end, easing to 0 before its middle."""
    share = np.clip(1 - distance / np.minimum(SEAM_REACH, length / 2 + 1e-6)[:, None], 0, 1) * within
    return share * share


def string_together(letters: Shapes) -> tuple[Array, Array]:
    """Indices into the flattened points in pen order, less those that add nothing; and whether each ends a stroke.

    The dots and bars of joined letters wait until the pen next lifts.
    """
    piece = PIECE_OF_POINT[letters.pieces]
    first = np.diff(piece, axis=1, prepend=-1) != 0
    final, exit_piece = np.roll(first, -1, axis=1), letters.exit_piece[:, None]
    lifts = final & (piece != exit_piece)
    kept = _needed(letters.points, first, final) | first | final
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
