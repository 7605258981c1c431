"""Chooses the templates of each word together: the writer's own runs, or neighbours that agree on where they join."""

import numpy as np

from inkpad import seeding
from inkpad.ink.ink import Array
from inkpad.style.style import Style
from inkpad.synthesis import bars
from inkpad.synthesis.spelled import Spelled
from inkpad.text.alphabet import BARRED, EDGE, LETTERS, LOWER_CASE, TOKENS

SHORTLIST = 14  # Templates weighed against their neighbours, for each letter.
# Log odds, and shares of them. Each triple is the value at neatness 0, 0.4 and 1.
QUALITY_WEIGHT = (0.7, 1.8, 6.0)  # At 1, only the plainest own glyphs beat an allograph.
STRICTNESS = (0.15, 1.0, 1.0)  # How much it counts that a sound glyph is hard to read.
OWN_REWARD = (2.0, 0.3, 0.0)
# The share of the faults of a character's best own glyph that do not count against it: small letters, and the rest.
SMALL_FORGIVEN, TALL_FORGIVEN = (1.0, 0.25, 0.0), (1.0, 1.0, 0.5)
RUN_REWARD = (2.0, 0.6, 0.0)  # For two glyphs that were written one after the other.
SAME_NEIGHBOUR = 0.6  # For a glyph that was written beside the same letter.
SAME_PLACE = 0.6  # At the start or end of a word both times, or neither.
CHANCE = 0.7  # More makes two uses of a word differ more, and uses worse glyphs.
PRINT_WEIGHT = 5.0  # For a block capital, where a looped one would spoil a sign.
BARE_COST = 30.0  # For a bare stroke, where it could be taken for another character.
UNCROSSED_COST = 11.0  # For a t of "tt" that cannot share a bar.
JOIN_REWARD = 1.3  # About what a good join pays below, so that mixed hands do not drift towards print.
HEIGHT_COST, HEADING_COST = 3.5, 1.8  # For each x-height between two ends, and for a right angle between them.
REPEAT_COST = 0.7  # For one glyph twice running, as in "ll".
MOST_RISE = 0.55  # x-heights. Ends further apart in height would meet only in a kink, so the pen lifts.


def may_join(tokens: Array) -> Array:
    """(letters,) whether each may join the one before. Joined capitals, digits and signs are hard to read."""
    return LETTERS[tokens[:, 0]] & LOWER_CASE[tokens[:, 1]]


def choose_templates(style: Style, text: Spelled, neatness: float) -> Array:
    """(letters,) rows of the style's templates."""
    candidates = style.candidates(text.bases)
    own, (merit, gains) = style.templates, _merits(style, neatness)
    # A capital of their own is welcome in a name however ornate it is, but a word of capitals must be plain.
    score = merit[text.block[:, None].astype(int), candidates] + _fitness(style, text, candidates)
    hope = score + (gains[0] * style.in_run[0])[candidates] * (own.before[candidates] == text.tokens[:, :1])
    hope += (gains[1] * style.in_run[1])[candidates] * (own.after[candidates] == text.tokens[:, 2:])
    columns = np.argsort(-hope, axis=1, kind="stable")[:, :SHORTLIST]
    candidates, score = (np.take_along_axis(table, columns, 1) for table in (candidates, score))
    loose_entry, loose_exit = style.loose_costs
    score -= loose_entry[candidates] * text.first[:, None] + loose_exit[candidates] * np.roll(text.first, -1)[:, None]
    return _best_paths(text, candidates, score, _pair_scores(style, text, candidates, gains))


def runs_on(style: Style, chosen: Array, tokens: Array) -> Array:
    """(letters,) whether the writer wrote each straight after the one before."""
    serial = style.templates.serial[chosen]
    return (serial == np.roll(serial, 1) + 1) & (tokens[:, 0] != EDGE)


def _merits(style: Style, neatness: float) -> tuple[Array, Array]:
    """(2, templates) twice: log odds in any word and in one of capitals; what each gains in its run, on each side."""
    weight, strictness, own_reward, small_forgiven, tall_forgiven, run_reward = (
        np.interp(neatness, (0, 0.4, 1), dial)
        for dial in (QUALITY_WEIGHT, STRICTNESS, OWN_REWARD, SMALL_FORGIVEN, TALL_FORGIVEN, RUN_REWARD)
    )
    own, best = style.templates, np.full(TOKENS, -np.inf)
    everyday = LETTERS if style.habits.in_capitals else LOWER_CASE
    worth = weight * (own.quality + strictness * own.plainness)
    np.maximum.at(best, own.token[own.sound], worth[own.sound])
    forgiven = np.where(own.sound, -best[own.token], 0) * np.where(everyday[own.token], small_forgiven, tall_forgiven)
    merit = own.likelihood + worth + own_reward * own.own + np.stack([forgiven, own.blockiness])
    gains = weight * np.stack([own.regained_before, own.regained_after]) + run_reward / 2
    return merit.astype(np.float32), gains.astype(np.float32)


def _fitness(style: Style, text: Spelled, candidates: Array) -> Array:
    """(letters, candidates) log odds of each in this place, with a throw of the dice."""
    own = style.templates
    score = -CHANCE * np.log(-np.log(seeding.uniform(seeding.derive(text.keys, 0), candidates.shape[1])))
    score += text.printed[:, None] * (PRINT_WEIGHT * (own.blockiness - 2 * own.own))[candidates]
    score -= text.ambiguous[:, None] * (BARE_COST * style.bare)[candidates]
    if (pairs := bars.doubled(text.tokens))[0].any():
        for rows, way, beside in zip(pairs, (0, 1), (own.after, own.before), strict=True):
            fits = bars.separable(own[candidates[rows].ravel()])[way].reshape(rows.sum(), -1)
            score[rows] -= UNCROSSED_COST * ~(fits | (BARRED[beside] & style.in_run[1 - way])[candidates[rows]])
    sides = zip((text.tokens[:, :1], text.tokens[:, 2:]), (own.before, own.after), style.flourish_costs, strict=True)
    for neighbour, written_beside, flourish in sides:
        score -= flourish[candidates] * LETTERS[neighbour]
        beside = written_beside[candidates]
        score += SAME_NEIGHBOUR * (beside == neighbour) - SAME_PLACE * ((beside == EDGE) != (neighbour == EDGE))
    return np.where(candidates < 0, -np.inf, score)


def _pair_scores(style: Style, text: Spelled, candidates: Array, gains: Array) -> Array:
    """(letters, candidates, candidates) how well each candidate follows each of those of the letter before."""
    own, (entering, leaving), (loose_entry, loose_exit) = style.templates, style.ends, style.loose_costs
    right, left = candidates[:, :, None], np.roll(candidates, 1, axis=0)[:, None]
    entry, exit = entering[candidates], leaving[left[:, 0]]
    rise = np.abs(entry[:, :, None, 0] - exit[:, None, :, 0])
    joined = JOIN_REWARD - HEIGHT_COST * rise - HEADING_COST * (1 - entry[..., 1:] @ exit[..., 1:].transpose(0, 2, 1))
    meets = own.joined_out[left] & (own.joined_in[right] & may_join(text.tokens)[:, None, None]) & (rise < MOST_RISE)
    scores = np.where(meets, joined, -loose_exit[left] - loose_entry[right])
    scores[(left == right) & own.own[right]] -= REPEAT_COST
    in_run = (own.serial[right] == own.serial[left] + 1) & (text.tokens[:, :1, None] != EDGE)
    return np.where(in_run, gains[0][right] + gains[1][left], scores)


def _best_paths(text: Spelled, candidates: Array, score: Array, fit: Array) -> Array:
    """Viterbi along all the words at once."""
    starts, lengths = np.flatnonzero(text.first), np.bincount(text.word)
    came_from = np.zeros(candidates.shape, np.int64)
    for place in range(1, lengths.max()):
        rows = starts[lengths > place] + place
        ways = fit[rows] + score[rows - 1][:, None]
        came_from[rows] = ways.argmax(2)
        score[rows] += ways.max(2)
    column = score.argmax(1)
    for place in range(lengths.max() - 1, 0, -1):
        rows = starts[lengths > place] + place
        column[rows - 1] = came_from[rows, column[rows]]
    return candidates[np.arange(len(column)), column]
