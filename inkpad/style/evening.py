"""Brings a writer's glyphs to one size, since letters from a large word and a small one will stand side by side."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from inkpad.glyphs.codec import Glyphs, Shapes
from inkpad.ink.ink import Array
from inkpad.text.alphabet import CAPITALS, SHORT, token_mask

STANDING = SHORT | token_mask("bdhiklt")  # They show where a word's baseline is.
USUAL_COUNT = 0.7  # Letters' worth of belief that a word is of the usual size and level.
OWN_SHARE = 0.4  # Of how far a letter still strays from the writer's others of it, once its word is evened.
MOST_SCALING, MOST_SHIFT = 0.25, 0.3  # A log, and x-heights.
INITIAL_TOLERANCE = 1.12  # In a hand of capitals, one that is taller than this times the usual began a name.

T = TypeVar("T", bound=Shapes)


def evened(glyphs: Glyphs) -> Glyphs:
    """Of glyphs in the order written. A word is scaled and moved as a whole, so its letters still fit together."""
    size, rise = _strayings(glyphs, OWN_SHARE)
    points = glyphs.points * np.exp(-size)[:, None, None]
    points[..., 1] -= rise[:, None]
    return replace(glyphs, points=points.astype(np.float32))


def word_spreads(glyphs: Glyphs) -> tuple[float, float]:
    """How much words vary in the log of their size, and in level: what `evened` takes out, and writing puts back."""
    size, rise = _strayings(glyphs, 0)
    return float(size.std()), float(rise.std())


def _strayings(glyphs: Glyphs, own_share: float) -> tuple[Array, Array]:
    y, word = glyphs.points[..., 1], np.cumsum(~glyphs.follows)
    size = _correction(np.log(np.ptp(y, axis=1) + 0.1), glyphs.token, SHORT, word, own_share)
    size = size.clip(-MOST_SCALING, MOST_SCALING)
    rise = _correction(y.min(1) * np.exp(-size), glyphs.token, STANDING, word, own_share)
    return size, rise.clip(-MOST_SHIFT, MOST_SHIFT)


def _correction(values: Array, tokens: Array, telling: Array, word: Array, own_share: float) -> Array:
    """(glyphs,) how far each one's word lies from the usual, and a share of how far it lies from its word."""
    counted, apart = telling[tokens], np.zeros(len(values))
    for token in np.unique(tokens[counted]):
        rows = tokens == token
        apart[rows] = values[rows] - np.median(values[rows])
    of_word = (np.bincount(word, apart.clip(-0.4, 0.4)) / (np.bincount(word, counted) + USUAL_COUNT))[word]
    return of_word + own_share * (apart - of_word) * counted


def without_initials(own: T) -> T:
    """For a hand of capitals: with the larger ones at the size of the rest."""
    tops, capital = own.points[..., 1].max(1), CAPITALS[own.token]
    if not capital.any():
        return own
    usual = np.median(tops[capital])
    shrink = np.divide(usual, tops, out=np.ones_like(tops), where=capital & (tops > INITIAL_TOLERANCE * usual))
    return replace(own, points=own.points * shrink[:, None, None])
