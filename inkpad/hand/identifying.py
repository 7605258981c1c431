"""Whose ink is this?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.errors import InkError, InkpadError
from inkpad.hand.enrolment import Learner
from inkpad.hand.hand import Hand
from inkpad.ink.ink import Array, Sample
from inkpad.runtime.models import Models
from inkpad.style.alphabet import OTHER
from inkpad.style.learning import MOST_PORTRAYED, study
from inkpad.style.portrait import portray
from inkpad.style.style import Style

SLANT_WEIGHT, SLANT_SPREAD = 0.09, 0.15
LEAST_LETTERS = 15  # On either side. Fewer are no ground for doubting anyone.
STRANGER_BELOW = 0.4


@dataclass(frozen=True)
class Match:
    hand: Hand
    likeness: float  # 1 at most. A person's own ink usually scores over 0.6, and another's under 0.4.


class _Evidence:
    """What some ink shows of its writer."""

    def __init__(self, samples: Sequence[Sample], models: Models) -> None:
        letters = np.cumsum([0, *(len(sample.text) for sample in samples[:-1])])
        read = Learner(models).read_sitting(samples[: int((letters < 2 * MOST_PORTRAYED).sum())])
        if not (rows := [row for own in read if not isinstance(own, str) for row in own]):
            raise InkError(f"the ink cannot be identified: {read[0] if read else 'there is none'}")
        writing, _, sure = study(rows, models)
        self.models, self.token, self.slant = models, writing.glyphs.token[sure], float(writing.slant.mean())
        self.identity = portray(writing.glyphs[sure], models).identity

    def likeness(self, style: Style) -> float:
        """Of the whole to the whole, and of each glyph to the hand's nearest of that character."""
        known = style.templates[style.templates.own & (style.templates.token != OTHER)]
        known = known if len(known) else style.templates[style.templates.token != OTHER]
        identity, glyphs = portray(known, self.models).identity, _unit(self.identity)
        whole, same = _unit(identity.sum(0)), self.token[:, None] == known.token
        nearest = np.where(same.any(1), np.where(same, glyphs @ _unit(identity).T, -1).max(1), glyphs @ whole)
        lean = SLANT_WEIGHT * np.log1p(((self.slant - style.habits.slant) / SLANT_SPREAD) ** 2)
        return float((_unit(self.identity.sum(0)) @ whole + nearest.mean()) / 2 - lean)


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def rank_hands(samples: Sequence[Sample], hands: Iterable[Hand]) -> list[Match]:
    """The hands, from the most like this labelled ink to the least."""
    matches, evidence = [], None
    for hand in hands:
        evidence = evidence or _Evidence(samples, hand.models)
        matches.append(Match(hand, evidence.likeness(hand.style)))
    return sorted(matches, key=lambda match: -match.likeness)


def looks_like_someone_else(samples: Sequence[Sample], hand: Hand) -> bool:
    """Whether to ask before adding this ink. False where either has too little to tell, or the ink cannot be read."""
    try:
        evidence = _Evidence(samples, hand.models)
    except InkpadError:
        return False  # Enrolment will say what is wrong with it.
    enough = min(len(evidence.token), hand.style.templates.own.sum()) >= LEAST_LETTERS
    return bool(enough and evidence.likeness(hand.style) < STRANGER_BELOW)
