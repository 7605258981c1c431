"""A taught character: one character written by itself to guides, which needs no aligner and may be any shape."""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.align.cutting import Letter
from inkpad.align.extraction import AlignedRow, find_origin, glyphs_of
from inkpad.align.trace import trace_ink
from inkpad.errors import InkError
from inkpad.glyphs.codec import MOST_PIECES, Strokes, sample_strokes, upright
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Sample
from inkpad.text import alphabet, spelling

MOST_STROKES = 20  # More is a drawing, not a character.
FURTHEST = 6.0  # x-heights from the baseline, or across.


@dataclass(frozen=True, eq=False)
class TaughtRow(AlignedRow):
    """One glyph, in x-heights above its baseline, with each of its strokes in full."""

    strokes: Strokes

    def upright(self, slant: float) -> "TaughtRow":
        glyph, strokes = upright(self.glyphs.points, slant), upright(self.strokes.points, slant)
        middle = np.array([(glyph[..., 0].min() + glyph[..., 0].max()) / 2, 0], np.float32)
        return replace(
            self,
            glyphs=replace(self.glyphs, points=glyph - middle),
            strokes=replace(self.strokes, points=strokes - middle),
        )


def is_taught(sample: Sample) -> bool:
    return sample.guides is not None and len(spelling.visible(sample.text).strip()) == 1


def read_taught(sample: Sample, number: int) -> TaughtRow:
    """Or an `InkError` that says why the ink cannot be one character."""
    assert sample.guides
    character, x_height_mm = spelling.visible(sample.text).strip(), sample.guides.x_height_mm
    trace, token = trace_ink(sample.ink, 1), alphabet.tokens(character)
    if trace.stroke[-1] >= (most := MOST_STROKES if token[0] == alphabet.OTHER else MOST_PIECES):
        raise InkError(f"it has more than {most} strokes")
    bottom_mm = sample.guides.baseline_mm - sample.ink.xy[trace.source, 1].max()
    xy_mm: Array = (trace.xy - trace.xy.min(0)) * trace.unit_mm + [0, bottom_mm]
    if not np.abs(xy_mm).max() < FURTHEST * x_height_mm:
        raise InkError("it is too large, or too far from its baseline")
    xy = (xy_mm / x_height_mm).astype(np.float32)
    letter = Letter(int(token[0]), [np.arange(*span) for span in zip(*geometry.runs(trace.stroke), strict=True)], [])
    edge = np.array([alphabet.EDGE])
    points = np.hstack([xy, sample.ink.inking[trace.source]], dtype=np.float32)
    glyph = glyphs_of([letter], points, edge, edge, np.zeros(1, np.float32), number)
    heights = np.array([[xy[:, 1].min(), xy[:, 1].max()]])
    origin = find_origin(letter, 0, trace, sample)
    return TaughtRow(glyph, heights, x_height_mm, [origin], sample_strokes(xy, trace.stroke, character))
