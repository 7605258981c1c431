"""Sets glyphs side by side and strings their pieces into the strokes that a pen would make."""

import string
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkpad.glyphs import codec
from inkpad.glyphs.codec import PIECE_OF_POINT, Shapes
from inkpad.glyphs.seams import find_seams
from inkpad.glyphs.tails import find_tails, without_links
from inkpad.ink.ink import Array
from inkpad.text.alphabet import LETTERS, LOWER_CASE, STOPS, token_mask

LOOSE_ENTRY, LOOSE_EXIT = 0.3, 0.6  # x-heights, as are all lengths here: what is left of a tail that joins nothing.
LEAST_FOOT = 0.45  # Left of an exit, beyond its letter's body.
MOST_SEAM_STRETCH = 1.0  # By which a join may be lengthened to keep two bodies apart.
BOXED_GAP, BOX_SHARE = 0.42, 0.62  # The least gap beside a box, and how much of a gap must lie between two boxes.
LEAST_BOX = 0.65  # A bare stroke takes this much room, or "13" would read as "B".
OPEN, OPEN_WIDTH, OPEN_GAP = token_mask("c"), 0.6, 0.14  # A letter that stood in the mouth of a c would swallow it.
ALPHANUMERIC = token_mask(string.ascii_letters + string.digits)
TOLERANCE = 0.003  # x-heights by which dropping points may move a line.
INKING_STEP = 0.25  # A change of width and tone that earns a point of its own.


class Spacing(NamedTuple):
    gaps: Array  # (letters,) the room before each that does not join.
    exact: Array  # (letters,) where that gap or join is as it was written, and needs no more room.
    join_room: float  # The least between the bodies of joined letters.
    spread: float = 0.0  # Added to every join.
    loosening: float = 0.0  # The share of that room that an exact join is given all the same.


def shorten_tails(bent: Shapes, joined_in: Array, longest_link: Array | float) -> Shapes:
    """`bent` has its templates' joins. Keep those in `joined_in`, no longer than the writer's, and draw the rest in."""
    tails, joined_out = find_tails(bent), np.roll(joined_in, -1)
    excess = 1 - longest_link / np.maximum(tails.link_length, longest_link + 1e-6)
    points, (x, y) = bent.points.copy(), np.moveaxis(bent.points, -1, 0)
    # The foot of an a may run flat from under its bowl. Cut back to there, it would leave an o.
    body = np.max(x, 1, where=(y > 0.3) & (y < 1.1) & ~tails.exit.any(2), initial=-9)
    spare = (x[np.arange(len(x)), bent.exit_point] - body - LEAST_FOOT) / (tails.exit_length + 1e-6)
    for tail, length, joined, share, most, lift in (
        (tails.entry, tails.entry_length - LOOSE_ENTRY, joined_in, excess, 1, np.inf),
        (tails.exit, tails.exit_length - LOOSE_EXIT, joined_out, np.roll(excess, -1), spare.clip(0, 1), 0),
    ):
        loose = np.minimum(np.maximum(length, 0) / (np.abs(tail[..., 0]).max(1) + 1e-6), most)
        # A join keeps its height, to meet its neighbour, and a foot stays down.
        points[..., 0] += tail[..., 0] * np.where(joined, np.minimum(share, most), loose)[:, None]
        points[..., 1] += np.minimum(tail[..., 1], lift) * (loose * ~joined)[:, None]
    return replace(bent, points=points, joined_in=joined_in, exit_piece=np.where(joined_out, bent.exit_piece, -1))


def place(letters: Shapes, spacing: Spacing, starts_word: Array) -> Shapes:
    """With each word's first letter at x = 0. Joins meet, and are stretched until the bodies beside them have room."""
    points, advance = letters.points.copy(), np.zeros(len(letters), np.float32)
    apart = np.flatnonzero(~letters.joined_in & ~starts_word)
    advance[apart] = _advance_apart(letters[apart - 1], letters[apart], spacing.gaps[apart], spacing.exact[apart])
    least = _clear_of_mouths(letters, ~spacing.exact & ~starts_word)
    advance[apart] = np.maximum(advance[apart], least[apart])
    if letters.joined_in.any():
        seams = find_seams(letters)
        stretch = np.clip(
            np.maximum(spacing.join_room - seams.room, least[seams.glyph] - seams.offset[:, 0]), 0, MOST_SEAM_STRETCH
        )
        stretch *= np.where(spacing.exact[seams.glyph], spacing.loosening, 1)
        stretch += spacing.spread
        advance[seams.glyph] = seams.offset[:, 0] + stretch
        half = np.column_stack([-stretch, seams.offset[:, 1]])[:, None] / 2
        points[seams.glyph] += seams.entering[..., None] * half
        points[seams.glyph - 1] -= seams.leaving[..., None] * half
    x = np.cumsum(advance, dtype=np.float64)
    points[..., 0] += (x - x[starts_word][np.cumsum(starts_word) - 1])[:, None].astype(np.float32)
    return replace(letters, points=points)


def _clear_of_mouths(letters: Shapes, free: Array) -> Array:
    """(letters,) the least advance to each from an open letter before it."""
    least = np.full(len(letters), -np.inf, np.float32)
    if len(rows := np.flatnonzero(np.roll(OPEN[letters.token], 1) & free)):
        (x, y), right = np.moveaxis(letters.points[rows - 1], -1, 0), letters[rows]
        back = np.min(x, 1, where=without_links(letters[rows - 1]), initial=9)
        lip = np.maximum(np.max(x, 1, where=y > 0.6, initial=-9), back + OPEN_WIDTH)
        body = without_links(right) & (np.abs(right.points[..., 1] - 0.5) < 0.5)
        least[rows] = (
            np.minimum(lip, x.max(1) + OPEN_GAP) + OPEN_GAP - np.min(right.points[..., 0], 1, where=body, initial=9)
        )
    return least


def _advance_apart(left: Shapes, right: Shapes, gaps: Array, exact: Array) -> Array:
    """Small letters tuck under their neighbours, as in "To"; capitals, digits and signs keep boxes of their own."""
    edge, (near, far) = left.points[..., 0].max(1), np.sort(right.points[..., 0], axis=1)[:, [0, -1]].T
    tucks = (LETTERS[left.token] & LOWER_CASE[right.token]) | exact
    narrowness = sum(np.maximum(LEAST_BOX - np.ptp(own.points[..., 0], axis=1), 0) for own in (left, right))
    bearings = narrowness / 2 * (ALPHANUMERIC[left.token] & ALPHANUMERIC[right.token])
    gaps = np.where(tucks, gaps, np.maximum(gaps, BOXED_GAP) + bearings)
    # Even a letter that tucks must reach out again, or the next one would meet the one before.
    boxed = np.where(tucks, edge - far, edge - near + BOX_SHARE * gaps)
    # A comma beneath its letter would be a tail.
    boxed = np.where(
        STOPS[right.token] & tucks, np.where(left.points[..., 1] < 1, left.points[..., 0], -9).max(1) - near, boxed
    )
    return np.maximum(gaps - codec.clearance(left.points, right.points), boxed)


def string_together(letters: Shapes, inking: Array) -> tuple[Array, Array]:
    """Indices into the flattened points in pen order, less those that add nothing; and whether each ends a stroke.

    The dots and bars of joined letters wait until the pen next lifts.
    """
    piece = PIECE_OF_POINT[letters.pieces]
    first = np.diff(piece, axis=1, prepend=-1) != 0
    final, exit_piece = np.roll(first, -1, axis=1), letters.exit_piece[:, None]
    lifts = final & (piece != exit_piece)
    kept = _needed(letters.points, inking, first, final) | first | final
    kept[:, 0] &= ~letters.joined_in
    waits = letters.joined_out[:, None] & (piece > exit_piece)
    turn = 2 * np.cumsum(~letters.joined_in)[:, None] + waits
    index = np.flatnonzero(kept)
    index = index[np.argsort(turn.ravel()[index], kind="stable")]
    return index, lifts.ravel()[index]


def _needed(points: Array, inking: Array, first: Array, final: Array) -> Array:
    """A chord of length l across a turn of a strays l * a / 8, so points are spent by the root of that."""
    x, y = (np.diff(axis, axis=1, prepend=axis[:, :1]) for axis in points.transpose(2, 0, 1))
    length, heading = np.hypot(x, y), np.arctan2(y, x)
    turn = np.abs(np.roll(heading, -1, axis=1) - heading)
    spent = np.sqrt(np.minimum(turn, 2 * np.pi - turn).clip(0) * length / (8 * TOLERANCE)) * ~(first | final)
    spent += np.abs(np.diff(inking, axis=1, prepend=inking[:, :1])).sum(2) / INKING_STEP
    return np.diff(np.floor(np.cumsum(spent + 0.1, axis=1)), axis=1, prepend=0) > 0
