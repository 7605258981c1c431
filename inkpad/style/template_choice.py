"""Chooses which of a writer's glyphs become templates: the best of each letter, and the runs that they wrote."""

import numpy as np

from inkpad.glyphs.codec import Glyphs, Shapes
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.style.flaws import broken
from inkpad.style.style import LEAST_QUALITY, Templates
from inkpad.text.alphabet import CAPITALS, EDGE, LOWER_CASE, TOKENS

MOST_OWN, MOST_PAIRS = 6, 3  # Kept for each character and way of joining, and for each pair of letters.
# Qualities are log odds.
LEAST_IN_RUN = -9.0  # A worse glyph is not written even among its own neighbours.
# The best copy of a character may be this poor, since a stand-in is not theirs at all.
LEAST_ONLY_COPY = np.where(LOWER_CASE, -5.3, -6.5)
CUT_SHARE = 0.65  # Of a glyph's faults, those that lie in its cuts, and so do not show within its run.
# Against a capital in a word of capitals, unless it was written in one: on its plainness, and for a joined hand.
ORNATE_WEIGHT, CURSIVE_COST = 2.0, 6.0
BOUND_COST = 12.0  # For each side on which a glyph that is sound only in its run is parted from it.


def keep_glyphs(glyphs: Glyphs, quality: Array, plainness: Array) -> tuple[Templates, Array]:
    """Of glyphs in the order written: the templates, and the rows of `glyphs` that they are."""
    quality = _with_only_copies(glyphs.token, quality)
    sound, usable = quality > LEAST_QUALITY, (quality > LEAST_IN_RUN) & ~broken(glyphs)
    follows = glyphs.follows & usable & np.roll(usable, 1)
    follows[0] = False
    kinds, merit = kind_of(glyphs), quality + plainness / 2
    rows = np.union1d(
        np.flatnonzero(sound)[best_of_each(kinds[sound], merit[sound], MOST_OWN)], _pairs(glyphs, follows, merit)
    )
    cuts = np.column_stack([glyphs.before != EDGE, glyphs.after != EDGE])
    bound = BOUND_COST * cuts * ~sound[:, None]
    regained = bound - CUT_SHARE * quality[:, None] * cuts / np.maximum(cuts.sum(1, keepdims=True), 1)
    # A way of joining is as likely as it was common, however few of it are kept.
    likelihood = np.log(np.bincount(kinds)[kinds[rows]] / np.bincount(kinds[rows])[kinds[rows]])
    gap = np.where(glyphs.before == EDGE, np.nan, glyphs.gap)
    own, ornate = glyphs[rows], ORNATE_WEIGHT * plainness - CURSIVE_COST * glyphs.joined_in.mean()
    return Templates.of(
        own,
        own=True,
        before=own.before,
        after=own.after,
        likelihood=likelihood,
        quality=(quality - bound.sum(1))[rows],
        plainness=plainness[rows],
        blockiness=np.where(CAPITALS[own.before] | CAPITALS[own.after], 0, ornate[rows]),
        inking=own.inking,
        serial=np.cumsum(2 - follows)[rows],
        regained_before=regained[rows, 0],
        regained_after=regained[rows, 1],
        gap_before=gap[rows],
        gap_after=np.where(glyphs.follows, gap, np.nan)[(rows + 1) % len(glyphs)],
    ), rows


def kind_of(shapes: Shapes) -> Array:
    """Equal for glyphs of one character that join on the same sides."""
    return shapes.token * 4 + shapes.joined_in * 2 + shapes.joined_out


def best_of_each(groups: Array, score: Array, most: int) -> Array:
    """The rows that score best in each group."""
    order = np.lexsort((-score, groups))
    return order[geometry.positions_within(np.unique(groups, return_counts=True)[1]) < most]


def _with_only_copies(tokens: Array, quality: Array) -> Array:
    best, raised = best_of_each(tokens, quality, 1), quality.copy()
    spared = best[quality[best] > LEAST_ONLY_COPY[tokens[best]]]
    raised[spared] = np.maximum(quality[spared], LEAST_QUALITY + 0.01)
    return raised


def _pairs(glyphs: Glyphs, follows: Array, quality: Array) -> Array:
    """Both rows of the best copies of each pair. Its whole run counts too, so that good words stay in one piece."""
    run, second = np.cumsum(~follows) - 1, np.flatnonzero(follows)
    merit = (np.bincount(run, quality) / np.bincount(run))[run[second]] + (quality[second] + quality[second - 1]) / 4
    second = second[best_of_each(glyphs.before[second] * TOKENS + glyphs.token[second], merit, MOST_PAIRS)]
    return np.append(second - 1, second)
