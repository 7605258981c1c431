"""Chooses the templates of each word together, so that neighbours agree on whether and where they join."""

import numpy as np

from inkpad import seeding
from inkpad.ink.ink import Array
from inkpad.style.style import Style
from inkpad.synthesis.spelled import Spelled
from inkpad.text.alphabet import CAPITALS, EDGE, LETTERS, LOWER_CASE

QUALITY_WEIGHT = (0.5, 1.6, 6.0)  # At neatness 0, 0.5 and 1, where only the plainest own glyphs beat an allograph.
SAME_NEIGHBOUR = 0.8  # Log odds, as are those below, for a glyph that was written beside the same letter.
SAME_PLACE = 0.4  # At the start or end of a word both times, or neither.
CHANCE = 0.7  # More makes two uses of a word differ more, and uses worse glyphs.
PRINT_WEIGHT = 5.0  # For a block capital, where a looped one would spoil a sign.


def may_join(tokens: Array) -> Array:
    """(letters,) whether each may join the one before. Joined capitals, digits and signs are hard to read."""
    return LETTERS[tokens[:, 0]] & LOWER_CASE[tokens[:, 1]]


def choose_templates(style: Style, text: Spelled, neatness: float) -> Array:
    """(letters,) rows of the style's templates."""
    candidates = style.candidates(text.bases)
    return _best_paths(style, text, candidates, _scores(style, text, candidates, neatness))


def _scores(style: Style, text: Spelled, candidates: Array, neatness: float) -> Array:
    """(letters, candidates) log odds of each, whichever its neighbours are."""
    templates, tokens, joinable = style.templates, text.tokens, may_join(text.tokens)
    score = (templates.likelihood + np.interp(neatness, (0, 0.5, 1), QUALITY_WEIGHT) * templates.quality)[candidates]
    score += templates.blockiness[candidates] * (CAPITALS[tokens[:, :1]] | CAPITALS[tokens[:, 2:]])
    score += PRINT_WEIGHT * text.printed[:, None] * (templates.blockiness - 2 * templates.own)[candidates]
    lost_entry, lost_exit = style.loose_costs
    sides = (
        (tokens[:, :1], templates.before, lost_entry, joinable),
        (tokens[:, 2:], templates.after, lost_exit, np.roll(joinable, -1)),
    )
    for neighbour, written_beside, loose, allowed in sides:
        beside = written_beside[candidates]
        score += SAME_NEIGHBOUR * (beside == neighbour) - SAME_PLACE * ((beside == EDGE) != (neighbour == EDGE))
        score -= loose[candidates] * ~allowed[:, None]
    score -= CHANCE * np.log(-np.log(seeding.uniform(seeding.derive(text.keys, 0), candidates.shape[1])))
    return np.where(candidates < 0, -np.inf, score).astype(np.float32)


def _best_paths(style: Style, text: Spelled, candidates: Array, score: Array) -> Array:
    """Viterbi along all the words at once."""
    starts, lengths = np.flatnonzero(text.first), np.bincount(text.word)
    fit, joinable = style.join_scores, may_join(text.tokens)
    came_from = np.zeros(candidates.shape, np.int64)
    for place in range(1, lengths.max()):
        rows = starts[lengths > place] + place
        ways = fit[candidates[rows - 1][:, None], candidates[rows][:, :, None]] * joinable[rows, None, None]
        ways += score[rows - 1][:, None]
        came_from[rows] = ways.argmax(2)
        score[rows] += ways.max(2)
    column = score.argmax(1)
    for place in range(lengths.max() - 1, 0, -1):
        rows = starts[lengths > place] + place
        column[rows - 1] = came_from[rows, column[rows]]
    return candidates[np.arange(len(column)), column]
