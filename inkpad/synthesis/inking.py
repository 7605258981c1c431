"""Gives each letter the width and tone that the person's pen had along it."""

import numpy as np

from inkpad import seeding
from inkpad.glyphs.codec import PIECE_OF_POINT, POINTS, Shapes
from inkpad.ink.ink import Array
from inkpad.style.style import Style

DRAW = 28  # Which of a letter's random numbers picks its lender.
BORROWED = 0.7  # The share of another letter's unevenness that is not due to that letter's own turns.
SEAM_POINTS = 6  # On each side of a join, over which two letters' inks meet.


def ink_letters(style: Style, chosen: Array, letters: Shapes, keys: Array) -> Array:
    """(letters, POINTS, 2) as `Templates.inking`. A letter with none borrows another's, so it is no more even."""
    inked = np.asarray(style.templates.inking.any((1, 2)))
    if not inked.any():
        return np.zeros((len(chosen), POINTS, 2), np.float32)
    lenders = np.flatnonzero(inked)
    lender = lenders[(seeding.uniform(seeding.derive(keys, DRAW), 1)[:, 0] * len(lenders)).astype(int) % len(lenders)]
    inking = style.templates.inking[np.where(inked[chosen], chosen, lender)].astype(np.float32)
    inking[~inked[chosen]] *= BORROWED
    joined, index = np.flatnonzero(letters.joined_in), np.arange(POINTS)
    last, piece = letters.exit_point[joined - 1], PIECE_OF_POINT[letters.pieces]
    half_step = (inking[joined - 1, last] - inking[joined, 0])[:, None] / 2
    leaving = np.exp(-np.abs(index - last[:, None]) / SEAM_POINTS) * (piece == letters.exit_piece[:, None])[joined - 1]
    inking[joined - 1] -= leaving[..., None] * half_step
    inking[joined] += (np.exp(-index / SEAM_POINTS) * (piece == 0)[joined])[..., None] * half_step
    return inking
