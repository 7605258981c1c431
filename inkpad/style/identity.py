"""How like one writer's glyphs are to another's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.align.extraction import AlignedRow
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.learning import study
from inkpad.style.portrait import portray
from inkpad.style.style import Style
from inkpad.text.alphabet import OTHER

SLANT_WEIGHT, SLANT_SPREAD = 0.09, 0.15  # The likeness lost to another slant, and the difference at which it tells.


@dataclass(frozen=True, eq=False)
class Identity:
    token: Array  # (glyphs,)
    vectors: Array  # (glyphs, size) writer-character vectors, trained to tell writers apart
    slant: float

    @classmethod
    def of_rows(cls, rows: Sequence[AlignedRow], models: Models) -> "Identity":
        writing, _, sure = study(rows, models)
        glyphs = writing.glyphs[sure]
        return cls(glyphs.token, portray(glyphs, models).identity, float(writing.slant.mean()))

    @classmethod
    def of_style(cls, style: Style, models: Models) -> "Identity":
        known = style.templates[style.templates.token != OTHER]
        known = known[known.own] if known.own.any() else known
        return cls(known.token, portray(known, models).identity, style.habits.slant)

    def likeness(self, hand: "Identity") -> float:
        """1 at most. It compares the writer vectors, each glyph with the hand's nearest of its character, and slant."""
        glyphs, writer, same = _unit(self.vectors), _unit(hand.vectors.sum(0)), self.token[:, None] == hand.token
        nearest = np.where(same.any(1), np.where(same, glyphs @ _unit(hand.vectors).T, -1).max(1), glyphs @ writer)
        lean = SLANT_WEIGHT * np.log1p(((self.slant - hand.slant) / SLANT_SPREAD) ** 2)
        return float((_unit(self.vectors.sum(0)) @ writer + nearest.mean()) / 2 - lean)


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
