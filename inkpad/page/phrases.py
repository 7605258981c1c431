"""Kept signatures and phrases, placed among written words just as the person made them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Clipping, Guides, Ink, Sample
from inkpad.ink.word import Word
from inkpad.text.mentions import name_key

SPACE_BEFORE = 1.4  # x-heights


@dataclass(frozen=True, eq=False)
class Phrase(Word):
    """Its clipping is placed in x-heights, like its ink."""

    name: str
    clipping: Clipping | None

    def scaled(self, factor: float) -> "Phrase":
        return replace(
            self,
            ink=replace(self.ink, xy=self.ink.xy * factor),
            width=self.width * factor,
            right=self.right * factor,
            clipping=self.clipping and moved(self.clipping, factor, 0, 0),
        )


def moved(clipping: Clipping, scale: float, x: float, y: float) -> Clipping:
    """Scaled about the origin, then shifted."""
    return replace(
        clipping,
        left_mm=clipping.left_mm * scale + x,
        top_mm=clipping.top_mm * scale + y,
        width_mm=clipping.width_mm * scale,
        height_mm=clipping.height_mm * scale,
    )


def phrases_of(samples: Sequence[Sample]) -> Mapping[str, Phrase]:
    """By `name_key`."""
    return {name_key(sample.text): _phrase(sample) for sample in samples}


def _phrase(sample: Sample) -> Phrase:
    ink, guides = sample.ink, guides_of(sample)
    scale, origin = 1 / guides.x_height_mm, np.array([ink.xy[:, 0].min(), guides.baseline_mm])
    xy, (x, y) = ((ink.xy - origin) * scale).astype(np.float32), (-origin * scale).tolist()
    width, clipping = float(xy[:, 0].max()), sample.clipping and moved(sample.clipping, scale, x, y)
    return Phrase(Ink(xy, ink.ends), width, 0.0, width, SPACE_BEFORE, sample.text, clipping)


def guides_of(sample: Sample) -> Guides:
    """Its own, or a guess. A signature need not be legible, so that is the band that holds most of its line."""
    if sample.guides:
        return sample.guides
    ink = sample.ink
    along = np.cumsum(geometry.step_lengths(ink.xy, ink.stroke_of_point) + 1e-9)
    top, bottom = np.percentile(np.interp(np.linspace(0, along[-1], 500), along, ink.xy[:, 1]), [18, 88])
    return Guides(float(bottom), max(float(bottom - top), float(np.ptp(ink.xy, axis=0).max()) / 60, 1e-6))
