"""How fit each of a writer's glyphs is to be used again.

An unusual form and a bad cut both read poorly. But a form recurs in its writer's ink and leaves its neighbours whole,
while a bad cut is like nothing else of theirs, and spoils the letter on its other side too.
"""

import numpy as np

from inkpad.align.extraction import UNREAD
from inkpad.glyphs.appearance import ink_per_step, likeness, picture
from inkpad.glyphs.codec import BATCH, Allographs, Glyphs, Shapes
from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.style.flaws import broken, flawed
from inkpad.text.alphabet import CAPITALS, EDGE, LOOK_ALIKES, LOWER_CASE

# Qualities and costs are log odds.
LEGIBILITY_WEIGHT, CONFIDENCE_WEIGHT = 0.7, 0.6  # The say of the reader and of the aligner.
DOUBT_WEIGHT = np.where(LOWER_CASE, 1.0, 0.6)  # And of the picture, which has seen few of any one ornate capital.
SOFTENING = 2.0  # The reader is overconfident: its log odds are divided by this.
SIZE_WEIGHT, TOLERANCES = 3.0, (0.15, 0.15, 0.3)  # For straying further than this in each of `_measures`.
RARE_SHARE, RARITY_WEIGHT = 0.25, 4.0  # A rare number of strokes is mostly a lost or stolen dot or bar.
FLAW_COST, BROKEN_COST = 3.0, 10.0
RECURRING_SHARE = 0.6  # Of a poor reading, forgiven where the writer's other copies look the same.
RIVAL_COST = 2.5  # For looking like another of the writer's letters instead.
STRANGER, KINSHIP_SPREAD = 0.72, 0.04  # The likeness that says nothing, and the step that counts e times as much.
MOST_COMPARED = 1500  # Glyphs that each is compared with.
WHOLE_NEIGHBOUR = -4.0  # A glyph of this quality has neither lost ink to its neighbour nor taken any.
VOUCHED_SHARES = (
    0.65,
    0.35,
)  # Likewise, between whole neighbours: for capitals and signs, and for small letters.
MOST_VOUCHED_PIECES = 3  # More that read badly are a heap of strays.
LEAST_INK, LEAST_HEIGHT = 0.8, 0.6  # Shares of the sparest common form's line for its height, and of that height.


def judge_glyphs(glyphs: Glyphs, doubt: Array, allographs: Allographs, models: Models) -> tuple[Array, Array]:
    """`Templates.quality` and `Templates.plainness` of glyphs in the order written."""
    pictures = pictures_of(glyphs)
    among_capitals = (
        CAPITALS[glyphs.before] & CAPITALS[glyphs.token]
    )  # The picture may have been asked for a small letter.
    reading = LEGIBILITY_WEIGHT * legibility(pictures, glyphs.token, models)
    reading += CONFIDENCE_WEIGHT * glyphs.confidence - DOUBT_WEIGHT[glyphs.token] * doubt * ~among_capitals
    recurring, rivalled = _kinship(pictures, glyphs.token)
    counted = reading * (1 - RECURRING_SHARE * recurring)
    faults = _oddness(glyphs, allographs) + RIVAL_COST * rivalled
    faults += FLAW_COST * flawed(glyphs) + BROKEN_COST * (broken(glyphs) | (doubt >= UNREAD))
    vouched = _between_whole(glyphs, counted - faults > WHOLE_NEIGHBOUR) & _full_grown(glyphs, allographs)
    vouched &= glyphs.pieces <= MOST_VOUCHED_PIECES
    counted *= 1 - vouched * np.take(VOUCHED_SHARES, LOWER_CASE[glyphs.token])
    return counted - faults, reading - counted


def pictures_of(shapes: Shapes) -> Array:
    return np.concatenate([picture(own.points, ink_per_step(own.points, own.pieces)) for own in shapes.batches(BATCH)])


def legibility(pictures: Array, tokens: Array, models: Models) -> Array:
    """(glyphs,) about the log probability that each reads as its token."""
    doubt = np.maximum(np.expm1(-models.run("reader", pictures=pictures, token=tokens)[0]), 0)  # The odds against.
    return -SOFTENING * np.log1p(doubt ** (1 / SOFTENING))


def _kinship(pictures: Array, tokens: Array) -> tuple[Array, Array]:
    """(glyphs,) twice, from 0 to 1: how surely the writer's likest glyphs are of its character, and of another."""
    compared, shares = np.arange(0, len(tokens), -(-len(tokens) // MOST_COMPARED)), []
    for rows in np.array_split(np.arange(len(tokens)), -(-len(tokens) // BATCH)):
        votes = np.exp((likeness(pictures[rows], pictures[compared]) - STRANGER) / KINSHIP_SPREAD)
        others, same = rows[:, None] != compared, tokens[rows, None] == tokens[compared]
        own = np.max(votes, 1, where=same & others, initial=0)
        rival = np.max(votes, 1, where=~LOOK_ALIKES[np.ix_(tokens[rows], tokens[compared])], initial=0)
        shares.append(np.stack([own, rival * (same & others).any(1)]) / (1 + own + rival))
    recurring, rivalled = np.hstack(shares)
    return recurring, rivalled


def _between_whole(glyphs: Glyphs, whole: Array) -> Array:
    """Whether each has, on both sides, the end of its word, a lift of the pen or a neighbour that is `whole`."""
    follows = glyphs.follows
    before = (glyphs.before == EDGE) | (follows & np.roll(whole, 1)) | ~glyphs.joined_in
    after = (glyphs.after == EDGE) | np.roll(follows & whole, -1) | ~glyphs.joined_out
    return before & after


def _full_grown(glyphs: Glyphs, allographs: Allographs) -> Array:
    """Whether each has the height and the length of line to be all of its character."""
    least = np.full((EDGE, 2), np.inf)
    np.minimum.at(least, allographs.token, _build(allographs))
    return (_build(glyphs) > least[glyphs.token] * [LEAST_HEIGHT, LEAST_INK]).all(1)


def _build(shapes: Shapes) -> Array:
    """(glyphs, 2): height, and length of line for each unit of it."""
    height = np.ptp(shapes.points[..., 1], axis=1) + 0.2
    return np.column_stack([height, ink_per_step(shapes.points, shapes.pieces).sum(1) / height])


def _oddness(glyphs: Glyphs, allographs: Allographs) -> Array:
    """How unlike each glyph is to the writer's others of its character. A bad cut often still reads well."""
    own, common = _measures(glyphs), _measures(allographs)
    oddness = np.zeros(len(glyphs))
    for token in np.intersect1d(glyphs.token, allographs.token):
        rows, forms = glyphs.token == token, allographs.token == token
        # The allographs count as one more glyph, which decides where the writer has few.
        usual = np.median(np.vstack([own[rows], np.median(common[forms], axis=0)]), axis=0)
        bottom, top, ink = np.maximum(np.abs(own[rows] - usual) - TOLERANCES, 0).T
        pieces = glyphs.pieces[rows, None]
        alike = np.bincount(pieces[:, 0])[pieces[:, 0]] + (pieces == allographs.pieces[forms]).mean(1)
        rarity = np.maximum(0, 1 - alike / (len(pieces) + 1) / RARE_SHARE)
        oddness[rows] = SIZE_WEIGHT * ((bottom + top) / max(1, usual[1] - usual[0]) + ink) + RARITY_WEIGHT * rarity
    return oddness


def _measures(shapes: Shapes) -> Array:
    """(glyphs, 3): bottom, top, and the log of the length of line."""
    y, ink = shapes.points[..., 1], ink_per_step(shapes.points, shapes.pieces).sum(1)
    return np.column_stack([y.min(1), y.max(1), np.log(ink + 1)])
