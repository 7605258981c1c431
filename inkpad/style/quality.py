"""How fit each of a writer's glyphs is to be used again."""

import numpy as np

from inkpad.glyphs.appearance import ink_per_step, picture
from inkpad.glyphs.codec import BATCH, Allographs, Glyphs, Shapes
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.flaws import broken, flawed

LEGIBILITY_WEIGHT, CONFIDENCE_WEIGHT, SIZE_WEIGHT = 0.7, 0.7, 3.0  # The say of the reader, the aligner and size.
SOFTENING = 2.0  # The reader is overconfident: its log odds are divided by this.
TOLERANCES = (0.15, 0.15, 0.3)  # By how much each of `_measures` may stray at no cost.
RARE_SHARE, RARITY_WEIGHT = 0.25, 4.0  # A rare number of strokes is mostly a lost or stolen dot or bar.
FLAW_COST, BROKEN_COST = 3.0, 10.0  # Log odds: a flawed glyph is used if there is no other, a broken one never.


def judge_glyphs(glyphs: Glyphs, allographs: Allographs, models: Models) -> Array:
    """(glyphs,) 0 for a plain, well-cut letter; below that for worse."""
    legibility = np.concatenate(
        [
            models.run(
                "reader", pictures=picture(part.points, ink_per_step(part.points, part.pieces)), token=part.token
            )[0]
            for part in glyphs.batches(BATCH)
        ]
    )
    doubt = np.maximum(np.expm1(-legibility), 0)  # The odds against.
    legibility = -SOFTENING * np.log1p(doubt ** (1 / SOFTENING))
    reading = LEGIBILITY_WEIGHT * legibility + CONFIDENCE_WEIGHT * glyphs.confidence
    return reading - _oddness(glyphs, allographs) - FLAW_COST * flawed(glyphs) - BROKEN_COST * broken(glyphs)


def _oddness(glyphs: Glyphs, allographs: Allographs) -> Array:
    """How unlike each glyph is to the writer's others of its character. A bad cut often still reads well."""
    own, common = _measures(glyphs), _measures(allographs)
    oddness = np.zeros(len(glyphs))
    for token in np.intersect1d(glyphs.token, allographs.token):
        rows, forms = glyphs.token == token, allographs.token == token
        # The allographs count as one more glyph, which decides where the writer has few.
        usual = np.median(np.vstack([own[rows], np.median(common[forms], axis=0)]), axis=0)
        bottom, top, ink = np.maximum(np.abs(own[rows] - usual) - TOLERANCES, 0).T
        pieces = glyphs.pieces[rows, None]
        alike = np.bincount(pieces[:, 0])[pieces[:, 0]] + (pieces == allographs.pieces[forms]).mean(1)
        rarity = np.maximum(0, 1 - alike / (len(pieces) + 1) / RARE_SHARE)
        oddness[rows] = SIZE_WEIGHT * ((bottom + top) / max(1, usual[1] - usual[0]) + ink) + RARITY_WEIGHT * rarity
    return oddness


def _measures(shapes: Shapes) -> Array:
    """(glyphs, 3): bottom, top, and the log of the length of line."""
    y, ink = shapes.points[..., 1], ink_per_step(shapes.points, shapes.pieces).sum(1)
    return np.column_stack([y.min(1), y.max(1), np.log(ink + 1)])
