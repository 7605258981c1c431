"""What each glyph tells of who wrote it, and of how far they lean."""

from dataclasses import dataclass

import numpy as np

from inkpad.glyphs import codec
from inkpad.glyphs.codec import BATCH, PIECE_OF_POINT, Shapes, Table
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models

HARMONICS = 6  # Of the line's direction, as the network was trained.
TEXTURES = 2 * HARMONICS + 4


@dataclass(frozen=True, eq=False)
class Portraits(Table):
    identity: Array  # (glyphs, size) points the same way for one writer's glyphs; longer where the glyph tells more
    lean: Array  # The slant that is still in the glyph.
    lean_weight: Array


def portray(glyphs: Shapes, models: Models) -> Portraits:
    return Portraits.join(
        [Portraits(*models.run("portrait", **portrait_inputs(part))) for part in glyphs.batches(BATCH)]
    )


def portrait_inputs(glyphs: Shapes) -> dict[str, Array]:
    shape = codec.encode(glyphs.points, glyphs.pieces)
    texture = _texture(glyphs.points, glyphs.pieces, glyphs.points - codec.decode(shape, glyphs.pieces))
    return {"shape": shape, "token": glyphs.token, "pieces": glyphs.pieces, "joins": glyphs.joins, "texture": texture}


def _texture(points: Array, pieces: Array, detail: Array) -> Array:
    """(glyphs, TEXTURES) what cosine terms hide: which ways the line runs, how long it is, and how it wavers."""
    steps = np.diff(points[..., 0] + 1j * points[..., 1], axis=1) * (np.diff(PIECE_OF_POINT[pieces], axis=1) == 0)
    lengths = np.abs(steps)
    heading, total = steps / (lengths + 1e-6), lengths.sum(1) + 0.1
    powers = np.cumprod(np.broadcast_to(heading, (HARMONICS, *heading.shape)), axis=0)
    moments = 4 * (powers * lengths).sum(2) / total
    turning = (heading[:, 1:] * heading[:, :-1].conj()).imag
    wavering = np.log(np.abs(np.diff(turning, axis=1)).mean(1) + 0.01) + 2.5
    fine = np.log(np.abs(detail).mean((1, 2)) + 1e-3) + 5
    columns = [*moments.real, *moments.imag, np.log(total) - 1, 3 * wavering, 2 * fine, turning.sum(1) / 4]
    return np.column_stack(columns).astype(np.float32)
