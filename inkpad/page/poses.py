"""How each word of a row lies on the paper."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inkpad.ink.ink import COLOUR, Array, Ink
from inkpad.page.frame import Frame
from inkpad.page.pens import colour_code
from inkpad.page.phrases import Phrase
from inkpad.page.rows import Row
from inkpad.page.settings import rgb_of
from inkpad.page.sway import Sway

ALIGN_SHARE = {"left": 0.0, "centre": 0.5, "center": 0.5, "right": 1.0}


class Pose(NamedTuple):
    x_mm: float  # Of the word's origin.
    y_mm: float
    wide_mm: float  # An x-height across,
    tall_mm: float  # and up.
    slope: float


def poses_of(row: Row, sway: Sway, frame: Frame, width: float) -> list[Pose]:
    """In a line `width` x-heights long, with the row's place at y = 0. No word's shape depends on a later word."""
    page, size, slack = frame.page, frame.page.size_mm, max(0, width - row.width)
    aligned = ALIGN_SHARE[page.align] * slack
    late = 0 if page.align != "left" else frame.ruling.raggedness * sway.late
    left, poses = page.margins_mm[3] + page.pen_width_mm / 2, []
    for (_, word), (start, wide, tall) in zip(row.words, row.seats, strict=True):
        length = word.width * wide
        y, slope = frame.lie(sway, start + late, length, aligned)
        if isinstance(word, Phrase):  # It is kept just as it was written, so it only moves.
            y, slope = y + frame.habits.following * slope * length / 2, 0.0
        poses.append(Pose(left + (start + late + aligned) * size, y * size, wide * size, tall * size, slope))
    return poses


def posed(xy: Array, pose: ArrayLike) -> Array:
    """(points, 2) in x-heights to mm, by one pose or by one for each point."""
    x, y, wide, tall, slope = np.transpose(pose)
    across = xy[:, 0] * wide
    return np.column_stack([x + across, y + xy[:, 1] * tall + slope * across])


def coloured(ink: Ink, colour: str) -> Ink:
    """In a second ink, unless `colour` is empty."""
    if not colour:
        return ink
    return replace(
        ink, channels={**ink.channels, COLOUR: np.full(len(ink.xy), colour_code(rgb_of(colour)), np.float32)}
    )
