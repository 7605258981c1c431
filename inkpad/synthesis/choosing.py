"""Chooses the templates of each word together, so that neighbours agree on whether and where they join."""

import numpy as np

from inkpad import seeding
from inkpad.ink.ink import Array
from inkpad.style.style import Style
from inkpad.text.alphabet import CAPITALS, EDGE, LETTERS, LOWER_CASE

QUALITY_WEIGHT = (0.5, 1.6, 6.0)  # At neatness 0, 0.5 and 1, where only the plainest own glyphs beat an allograph.
SAME_NEIGHBOUR = 0.8
SAME_PLACE = 0.4  # At the start or end of a word both times, or neither.
CHANCE = 0.7
PRINT_WEIGHT = 5.0


def may_join(tokens: Array) -> Array:
    """(letters,) whether each may join the one before. Joined capitals, digits and signs are hard to read."""
    return LETTERS[tokens[:, 0]] & LOWER_CASE[tokens[:, 1]]


def choose_templates(
    style: Style, candidates: Array, tokens: Array, printed: Array, lengths: Array, keys: Array, neatness: float
) -> Array:
    """One of each letter's `candidates`. `tokens` is (letters, 3): before, this, after; `lengths` is (words,).

    `printed` is (letters,): true for a capital that must be a block capital, even if the writer's own is looped.
    """
    templates = style.templates
    score = (templates.likelihood + np.interp(neatness, (0, 0.5, 1), QUALITY_WEIGHT) * templates.quality)[candidates]
    score += templates.blockiness[candidates] * (CAPITALS[tokens[:, :1]] | CAPITALS[tokens[:, 2:]])
    score += PRINT_WEIGHT * printed[:, None] * (templates.blockiness - 2 * templates.own)[candidates]
    joinable = may_join(tokens)
    lost_entry, lost_exit = style.loose_costs
    sides = (
        (tokens[:, :1], templates.before, lost_entry, joinable),
        (tokens[:, 2:], templates.after, lost_exit, np.roll(joinable, -1)),
    )
    for neighbour, written_beside, loose, allowed in sides:
        beside = written_beside[candidates]
        score += SAME_NEIGHBOUR * (beside == neighbour) - SAME_PLACE * ((beside == EDGE) != (neighbour == EDGE))
        score -= loose[candidates] * ~allowed[:, None]
    score -= CHANCE * np.log(-np.log(seeding.uniform(keys, candidates.shape[1])))
    score = np.where(candidates < 0, -np.inf, score).astype(np.float32)

    starts, fit = np.cumsum(lengths) - lengths, style.join_scores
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
