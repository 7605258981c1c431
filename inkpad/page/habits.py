"""How a person sets their writing on a page."""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink.ink import Array

USUAL_LINE = 60.0  # x-heights: about the width of a letter's page. Bow, growth and crowding are for a line this long.
CALM_GAP = 1.3  # x-heights. Neatness draws the word gap towards this.
ODDEST_GAP = 1.7  # Standard deviations. Beyond this, a gap looks like a missing word or like none.
_UNEVEN = (
    "size_spread growth pitch_spread slope slope_spread bow bow_spread word_tilt "
    "margin_wander margin_creep gap_spread crowding short run_on"
)


@dataclass(frozen=True)
class PageHabits:
    """Lengths are in x-heights, with y down. A spread is a standard deviation. The defaults are a machine's."""

    size_mm: float = 2.5  # The x-height.
    size_spread: float = 0.0  # Of its log, from line to line.
    growth: float = 0.0  # Of its log, from a line's start to its end.
    pitch: float = 0.0  # From baseline to baseline; 0 where the ink does not show it.
    pitch_spread: float = 0.0
    slope: float = 0.0  # The fall for each unit across.
    slope_spread: float = 0.0
    bow: float = 0.0  # How far a line's middle sags below its ends.
    bow_spread: float = 0.0
    word_tilt: float = 0.0  # The slope of each word, beyond its line's: some people's words lie like roof tiles.
    following: float = 0.0  # The share of the baseline's wander that a word turns with.
    margin_wander: float = 0.0  # The spread of the lines' starts.
    margin_creep: float = 0.0  # How much further right each line starts than the last.
    word_gap: float = CALM_GAP
    gap_spread: float = 0.0  # Of its log.
    after_stop: float = 1.0  # Times the word gap, at a sentence's end.
    after_comma: float = 1.0
    crowding: float = 0.0  # The fall in the log of the gaps, from a line's start to its end.
    squeeze: float = 0.0  # The share of its width that a last word will give up to stay on its line.
    short: float = 0.0  # The most room that is left unused though the next word would fit.
    run_on: float = 0.0  # The furthest that a line goes into the margin.

    def tidied(self, unevenness: float) -> "PageHabits":
        """With only this share of all that is uneven."""
        gap = self.word_gap + (1 - unevenness) * (CALM_GAP - self.word_gap) / (1 if self.word_gap < CALM_GAP else 3)
        return replace(self, word_gap=gap, **{name: getattr(self, name) * unevenness for name in _UNEVEN.split()})

    def spaces(self, draws: Array) -> Array:
        """The gaps before words, from a standard normal draw for each."""
        return self.word_gap * np.exp(self.gap_spread * np.clip(draws, -ODDEST_GAP, ODDEST_GAP))


def bow_scale(length: float) -> float:
    """How much more a line of this length sags than the usual one. Past an arm's reach, the paper is moved."""
    return min(length / USUAL_LINE, 1.5) ** 1.5


# Rounded from the middle writer of the training pages. A line's end is as on unruled paper.
USUAL_PAGE = PageHabits(
    size_spread=0.03,
    pitch_spread=0.2,
    slope_spread=0.007,
    bow_spread=0.2,
    word_tilt=-0.003,
    following=1.0,
    margin_wander=0.45,
    margin_creep=0.05,
    word_gap=1.5,
    gap_spread=0.25,
    after_stop=1.1,
    after_comma=0.95,
    crowding=0.09,
    squeeze=0.1,
    short=1.0,
    run_on=1.0,
)
