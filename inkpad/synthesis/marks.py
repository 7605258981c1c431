"""Makes accented letters and signs from the plain letters that the generator wrote."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from inkpad.ink.ink import Array
from inkpad.style.alphabet import OTHER, token_mask
from inkpad.style.drawings import MARKS, Mark, draw
from inkpad.style.glyphs import PIECE_OF_POINT, Shapes, sample_pieces
from inkpad.style.spelling import Part

# The ink within this height of a mark's level decides where it goes. Legs are uneven, so marks below look further.
BAND, BAND_BELOW = 0.3, 0.7
LOOPED_BELOW = token_mask("gjy")  # Their last stroke rises even when it joins nothing.
STACK_OVERLAP = 0.14
# How much a mark varies: in x and y, as a stretch and as a shift.
STRETCH_SPREAD, SHIFT_SPREAD = 0.07, np.array([0.04, 0.025])


def reshape(letters: Shapes, parts: Mapping[int, Part]) -> None:
    """Scale, raise and undot letters in place."""
    for index, part in parts.items():
        points, pieces = letters.points[index], letters.pieces[index : index + 1]
        piece = PIECE_OF_POINT[pieces[0]]
        dot = piece == piece[-1]
        if part.dotless and not dot.all() and points[dot, 1].min() > points[~dot, 1].max() - 0.1:
            pieces -= 1
            points[:] = sample_pieces(points[~dot], piece[~dot], pieces)[0]
        if part.moved:
            points[:], letters.token[index] = points * part.scale + [0, part.rise], OTHER


def add_marks(letters: Shapes, word: Array, parts: Mapping[int, Part], noise: Array) -> tuple[Shapes, Array]:
    """The placed letters with their marks as further glyphs at the end of each word, and the word of each glyph.

    `noise` is (letters, 4).
    """
    glyphs, owners = [letters], [word]
    for index, part in parts.items():
        body = _body(letters, index)
        edges = [float(body[:, 1].min()), float(body[:, 1].max())]
        for mark in map(MARKS.__getitem__, part.marks):
            shape = draw(mark.path)
            points = (
                shape.points * (1 + STRETCH_SPREAD * noise[index, :2]) + SHIFT_SPREAD * noise[index, 2:4] * mark.stacks
            )
            if mark.spans:
                points = points * np.maximum(np.ptp(body, axis=0), 0.7) + (body.min(0) + body.max(0)) / 2
            elif mark.stacks:
                above = int(mark.height)
                points += [_anchor(body, mark)[0], edges[above]]
                edges[above] = points[..., 1].max() - STACK_OVERLAP if above else points[..., 1].min() + STACK_OVERLAP
            else:
                points += _anchor(body, mark)
            glyphs.append(replace(shape, points=points.astype(np.float32)))
            owners.append(word[index : index + 1])
    order = np.argsort(word := np.concatenate(owners), kind="stable")
    return Shapes.join(glyphs)[order], word[order]


def _body(letters: Shapes, index: int) -> Array:
    """A letter's points without the rising strokes that lead into and out of it."""
    points = letters.points[index]
    steps = np.diff(points, axis=0)
    linking = (steps[:, 0] > 0) & (steps[:, 1] > -0.3 * steps[:, 0])
    kept, last = np.ones(len(points), bool), letters.exit_point[index]
    if letters.joined_in[index]:
        kept[: np.argmin(linking)] = False
    if letters.joined_out[index] or LOOPED_BELOW[letters.token[index]]:
        kept[last + 1 - np.argmin(linking[:last][::-1]) : last + 1] = False
    return points[kept] if kept.any() else points


def _anchor(body: Array, mark: Mark) -> Array:
    level = body[:, 1].min() + mark.height * np.ptp(body[:, 1])
    distance = np.abs(body[:, 1] - level)
    near = body[distance <= distance.min() + (BAND_BELOW if mark.stacks and not mark.height else BAND), 0]
    return np.array([near.min() + mark.side * np.ptp(near), level])
