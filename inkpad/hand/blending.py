"""Makes a new hand that lies between others."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from inkpad.errors import SettingError
from inkpad.hand.enrolment import add_samples
from inkpad.hand.hand import Hand
from inkpad.hand.record import Record
from inkpad.hand.store import Store
from inkpad.hand.teaching import lessons_of
from inkpad.ink.ink import Ink, Sample
from inkpad.page.composing import compose
from inkpad.page.settings import Page
from inkpad.runtime.models import Models
from inkpad.style.mixing import Mixer
from inkpad.style.style import Style
from inkpad.synthesis.writer import StyleWriter
from inkpad.text.alphabet import CHARACTERS

MOST_HANDS = 6
# Every small letter in several places, every capital and every digit.
SOURCE_TEXT = """Seven jovial walkers quietly fixed the big camp stove,
then dozed by the river while evening fell over the hills.
A brisk squall just woke my lazy dog, so he pawed five boxes.
We hope your journey brings quiet mornings and amazing friends;
write back next week with every joke, question and puzzle.
Apples Bread Cheese Dates Eggs Figs Grapes Honey Ice
Jam Kale Lemons Milk Nuts Oats Pears Quince Rice
Salt Tea Udon Vanilla Walnuts Xmas Yams Zest
30 pears, 147 plums and 2,589 cherries in 6 crates!"""
SOURCE_NEATNESS = 0.3

By = Literal["character", "writer"]


class Blend:
    """Hands that are ready to be mixed in any shares. `shares` has a number for each, and need not add up to 1."""

    def __init__(self, hands: Sequence[Hand]) -> None:
        if not 2 <= len(hands) <= MOST_HANDS:
            raise SettingError(f"a blend needs 2 to {MOST_HANDS} hands")
        self.hands, self._models = hands, hands[0].models
        self._mixer = Mixer([hand.style for hand in hands], self._models)

    def style(self, shares: Sequence[float], by: By = "character", only: str = "") -> Style:
        """`only` names the characters to mix; all else then stays as the first hand writes it."""
        weights = np.array(shares, float)
        if len(weights) != len(self.hands) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise SettingError("each hand of a blend needs a share of 0 or more, and at least one above 0")
        only = "".join(only.split())
        if only and (by == "writer" or not set(only) <= set(CHARACTERS)):
            raise SettingError("single characters can be mixed only by character, and only those of plain ASCII")
        weights /= weights.sum()
        return self._mixer.by_writer(weights) if by == "writer" else self._mixer.by_character(weights, only)

    def preview(self, shares: Sequence[float], by: By = "character", only: str = "") -> Hand:
        """The blend as a hand that can write, but is not stored."""
        return Hand("blend", Record(style=self.style(shares, by, only)), Store(), self._models)

    def save(
        self, name: str, shares: Sequence[float], by: By = "character", only: str = "", *, store: Store | None = None
    ) -> Hand:
        """Store the blend as a new hand. Its ink is what it writes, so later models can learn it again."""
        store = store or Store()
        samples = source_ink(self.style(shares, by, only), SOURCE_NEATNESS, self._models) + lessons_of(self.hands[0])
        record = add_samples(Record(), samples, self._models)[0]
        return Hand(store.add(name, record), record, store, self._models)


def source_ink(style: Style, neatness: float, models: Models) -> list[Sample]:
    """Ink from which a style can be learned again, with each accent that the style has of its own."""
    accented = " ".join(f"a{mark}ne{mark}" for mark in style.accents)
    page = Page("none", size_mm=style.page.size_mm)
    [sheet] = compose(f"{SOURCE_TEXT}\n{accented}".strip(), StyleWriter(style, models, neatness), page, 0)
    return [Sample(line.text, Ink(line.ink.xy.astype(float).round(2), line.ink.ends)) for line in sheet.lines]
