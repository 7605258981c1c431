"""The writer of Latin script: a style, the models and a neatness, as one object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkpad.ink.ink import Array
from inkpad.ink.word import Word
from inkpad.page.frame import RAGGED_MARGIN
from inkpad.page.settings import check_range
from inkpad.page.stacking import OVERREACH
from inkpad.page.writer import Ruling
from inkpad.runtime.models import Models
from inkpad.style.style import Style
from inkpad.synthesis.words import check_writable, unevenness, write_words
from inkpad.text.spelling import bases

LETTER_ROOM = 0.3  # x-heights between most people's letters, of which the letter spacing is a multiple.


@dataclass(frozen=True, eq=False)
class StyleWriter:
    style: Style
    models: Models
    neatness: float
    letter_spacing: float = 1.0

    def __post_init__(self) -> None:
        check_range("the neatness", self.neatness, 0, 1)

    @cached_property
    def ruling(self) -> Ruling:
        habits, uneven = self.style.habits, unevenness(self.neatness)
        drift = habits.drift * uneven
        late, headroom = RAGGED_MARGIN * uneven, OVERREACH + 2 * drift
        return Ruling(*self.style.reach, habits.letter_gap, drift, late, headroom, self.style.page.tidied(uneven))

    def check(self, text: str) -> None:
        check_writable(text, self.style)

    def write(self, words: Sequence[str], keys: Array) -> list[Word]:
        spread = LETTER_ROOM * (self.letter_spacing - 1)
        return write_words(words, keys, self.style, self.neatness, self.models, spread)

    def widths(self, word: str) -> Array:
        rows = self.style.candidates("".join(bases(character, self.style.taught)[0] for character in word))[:, 0]
        return np.ptp(self.style.templates.points[rows, :, 0], axis=1) + self.style.habits.letter_gap
