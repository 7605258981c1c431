"""Notices rows that were written in capitals, though their text was typed in small letters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkpad.align.extraction import AlignedRow
from inkpad.align.guidelines import Zones
from inkpad.glyphs.codec import Glyphs
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.quality import legibility, pictures_of
from inkpad.text.alphabet import CHARACTERS, EDGE, OTHER, token_mask, tokens

TELLING = token_mask("abdeghnrt")  # Their capitals are other shapes, not only larger.
AS_CAPITAL = np.append(tokens(CHARACTERS.upper()), [OTHER, EDGE])
LEAST_SHARE = 0.55  # Of those letters, that must read better as capitals.
HAND_COUNT, DOUBT_COUNT = 8, 3  # Letters' worth of say: for the writer's other rows, and for the text as it was typed.


def in_their_case(rows: Sequence[AlignedRow], zones: Zones, models: Models) -> list[AlignedRow]:
    """With the letters of each row of capitals labelled as capitals."""
    glyphs, row = (
        Glyphs.join([own.glyphs for own in rows]),
        np.repeat(np.arange(len(rows)), [len(own.glyphs) for own in rows]),
    )
    if not (telling := TELLING[glyphs.token]).any():
        return list(rows)
    glyphs, row = glyphs[telling], row[telling]
    small, capital = (_reading(glyphs, token, zones, models) for token in (glyphs.token, AS_CAPITAL[glyphs.token]))
    overall = (capital > small).sum() / (len(row) + DOUBT_COUNT)
    votes, counts = (np.bincount(row, weights, len(rows)) for weights in (capital > small, None))
    shares = (votes + HAND_COUNT * overall) / (counts + HAND_COUNT)
    return [
        replace(own, glyphs=_as_capitals(own.glyphs)) if share > LEAST_SHARE else own
        for own, share in zip(rows, shares, strict=True)
    ]


def _reading(glyphs: Glyphs, token: Array, zones: Zones, models: Models) -> Array:
    """(glyphs,) how plainly each reads as this token, when it is set at that character's size."""
    bottom, top = zones.height[token].T[..., None, None]
    low, height = glyphs.points.min(1, keepdims=True), np.ptp(glyphs.points[..., 1:], axis=1, keepdims=True) + 0.05
    points = (glyphs.points - low) * (top - bottom) / height + bottom
    return legibility(pictures_of(replace(glyphs, points=points.astype(np.float32))), token, models)


def _as_capitals(glyphs: Glyphs) -> Glyphs:
    return replace(
        glyphs, token=AS_CAPITAL[glyphs.token], before=AS_CAPITAL[glyphs.before], after=AS_CAPITAL[glyphs.after]
    )
