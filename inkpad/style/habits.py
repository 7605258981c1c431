"""How a person spaces, slants and sizes their writing, and how much that varies."""

from dataclasses import dataclass

import numpy as np

from inkpad.align.standardising import Writing
from inkpad.glyphs.codec import Glyphs
from inkpad.glyphs.seams import find_seams
from inkpad.glyphs.tails import find_tails
from inkpad.ink.ink import Array
from inkpad.style.evening import word_spreads
from inkpad.text.alphabet import CAPITALS, EDGE, LETTERS, LOWER_CASE, STOPS, tokens

USUAL_COUNT = 4  # The usual value counts as this many of the writer's own measurements.
ROOM_SHARE, ROOM_RANGE = 0.8, (0.32, 0.7)  # Of the usual room between joined bodies, kept as the least; in x-heights.
LEAST_LINK, LINK_PERCENTILE = 1.1, 85  # Joins are cut to this percentile of the writer's, but no shorter; x-heights.
ALL_CAPITALS, UNSEEN_SMALL = 0.6, 4  # The share of a hand with no small letters, counting a few that it may yet show.
INITIAL_SIZES, STOP_GAPS = (1.0, 1.4), (0.3, 1.4)


@dataclass(frozen=True)
class Habits:
    """Lengths are in x-heights; each spread is a standard deviation."""

    joining: float  # Log odds that a small letter joins the one before.
    longest_link: float  # The flat part of a join.
    join_room: float  # The least between the bodies of joined letters. Two short cuts would leave less.
    slant: float
    slant_spread: float
    size_spread: float
    drift: float
    letter_gap: float
    letter_gap_spread: float
    # The next three describe the hand, and do not steer the writing.
    x_height_mm: float
    lifts_per_word: float
    variability: float  # How far a small letter's points usually lie from those of the writer's others like it.
    stop_gap: float = 0.45  # Before a comma or full stop.
    capitals: float = 0.0  # Their share of the letters.
    undotted: float = 0.0  # The share of i's that have no dot.
    initial_size: float = 1.0  # In a hand of capitals, how much larger than the rest those are that begin a name.

    @property
    def in_capitals(self) -> bool:
        return self.capitals > ALL_CAPITALS


def measure_habits(writing: Writing) -> Habits:
    glyphs = writing.glyphs
    within_words = LETTERS[glyphs.before] & LETTERS[glyphs.token]
    letter_gap, letter_gap_spread = _middle_and_spread(glyphs.gap[within_words], 0.3, 0.12)
    letter_gap = float(np.clip(letter_gap, 0.16, 1.2))
    joined = glyphs.joined_in[LOWER_CASE[glyphs.before] & LOWER_CASE[glyphs.token]]
    stops = glyphs.gap[LETTERS[glyphs.before] & STOPS[glyphs.token]]
    eyes = glyphs[glyphs.token == tokens("i")]
    word_size, word_rise = word_spreads(glyphs)
    links = find_tails(glyphs).link_length[glyphs.joined_in]
    return Habits(
        joining=float(np.log((joined.sum() + 1) / ((~joined).sum() + 1))),
        longest_link=max(float(np.percentile(np.append(links, 0), LINK_PERCENTILE)), LEAST_LINK),
        join_room=float(np.clip(ROOM_SHARE * _middle_and_spread(find_seams(glyphs).room, 0.55, 0)[0], *ROOM_RANGE)),
        slant=float(writing.slant.mean()),
        slant_spread=float(np.clip(writing.slant.std(), 0.02, 0.07)),
        size_spread=float(np.clip(np.hypot(np.log(writing.x_height_mm).std() / 2, word_size), 0.02, 0.075)),
        drift=min(float(np.hypot(_middle_and_spread(writing.drift, 0, 0.07)[1], 2 * word_rise)), 0.2),
        letter_gap=letter_gap,
        letter_gap_spread=min(letter_gap_spread, 0.2),
        stop_gap=float(np.clip(_middle_and_spread(stops, letter_gap + 0.15, 0, 1)[0], *STOP_GAPS)),
        capitals=float(CAPITALS[glyphs.token].sum() / (LETTERS[glyphs.token].sum() + UNSEEN_SMALL)),
        undotted=float((eyes.pieces == 1).sum() / (len(eyes) + USUAL_COUNT / 2)),
        initial_size=_initial_size(glyphs[CAPITALS[glyphs.token]]),
        x_height_mm=float(np.median(writing.x_height_mm)),
        lifts_per_word=float((glyphs.pieces - glyphs.joined_in).sum() / max(1, (glyphs.before == EDGE).sum()) - 1),
        variability=_variability(glyphs[LOWER_CASE[glyphs.token]]),
    )


def _initial_size(capitals: Glyphs) -> float:
    tops, first = capitals.points[..., 1].max(1), capitals.before == EDGE
    if first.all() or not first.any():
        return 1.0
    return float(np.clip(np.percentile(tops[first], 80) / np.percentile(tops[~first], 80), *INITIAL_SIZES))


def _variability(glyphs: Glyphs) -> float:
    """NaN where no letter was written twice in one way."""
    order = np.argsort(glyphs.structure, kind="stable")
    repeated = np.diff(glyphs.structure[order]) == 0
    distances = np.sqrt((np.diff(glyphs.points[order], axis=0)[repeated] ** 2).sum(2).mean(1) / 2)
    return float(np.median(distances)) if len(distances) else np.nan


def _middle_and_spread(
    values: Array, usual: float, usual_spread: float, count: int = USUAL_COUNT
) -> tuple[float, float]:
    """Robust, and near the usual figures when there are few values."""
    values = values[np.isfinite(values)]
    if not len(values):
        return usual, usual_spread
    middle, trust = np.median(values), len(values) / (len(values) + count)
    spread = 1.48 * np.median(np.abs(values - middle))
    return float(usual + trust * (middle - usual)), float(usual_spread + trust * (spread - usual_spread))
