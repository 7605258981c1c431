"""Gives each corpus glyph the templates that the generator learns to turn into it."""

from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from inkpad.glyphs import codec
from inkpad.glyphs.codec import Allographs, Shapes, Table
from inkpad.glyphs.warping import outline, squared_distances, warp_onto
from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.training.harvest import Harvest

OWN_TEMPLATES = 2
OWN_CHOICES = 3  # An own template is the nearest of this many, so that it is the same form of the letter.
DROPPED_JOIN_COST = 0.5
FURTHEST_PERCENTILE = 88  # Pairs further apart than this are different forms, not variations of one.
UNUSABLE = 1e6


@dataclass(frozen=True, eq=False)
class Pairs(Table):
    """One row for each corpus glyph. Column 0 pairs it with an allograph, the others with its writer's own glyphs."""

    template: Array  # (glyphs, 1 + OWN_TEMPLATES) row of the allographs or of the corpus; -1 for none
    target: Array  # (glyphs, 1 + OWN_TEMPLATES, COEFFICIENTS) the glyph, warped onto that template


def find_pairs(corpus: Harvest, allographs: Allographs) -> Pairs:
    random = np.random.default_rng(0)
    template = np.full((len(corpus), 1 + OWN_TEMPLATES), -1)
    target = np.zeros((*template.shape, codec.COEFFICIENTS), np.float32)
    for token in tqdm(np.unique(corpus.token), desc="pairing", unit=" characters", mininterval=1):
        rows, forms = np.flatnonzero(corpus.token == token), np.flatnonzero(allographs.token == token)
        group = corpus[rows]
        features = outline(group)
        costs = squared_distances(features, outline(allographs[forms]))
        costs += _mismatch(allographs[forms[None]], group[np.arange(len(group))[:, None]])
        columns: list[tuple[Shapes, Array, Array]] = [(allographs, forms[costs.argmin(1)], costs.min(1))]
        for _ in range(OWN_TEMPLATES):
            others, distances = _nearest_own(group, features, random)
            columns.append((corpus, rows[others], distances))
        for column, (source, chosen, cost) in enumerate(columns):
            if (usable := cost < UNUSABLE).any():
                kept = cost <= np.percentile(cost[usable], FURTHEST_PERCENTILE)
                warped = warp_onto(source.points[chosen[kept]], group.points[kept], group.pieces[kept])
                template[rows[kept], column] = chosen[kept]
                target[rows[kept], column] = codec.encode(warped, group.pieces[kept])
    return Pairs(template, target)


def _mismatch(template: Shapes, glyph: Shapes) -> Array:
    """A template may lose a join, but can neither gain one nor change its strokes."""
    unusable = (template.pieces != glyph.pieces) | (glyph.joined_in & ~template.joined_in)
    unusable |= glyph.joined_out & (template.exit_piece != glyph.exit_piece)
    dropped = (template.joined_in != glyph.joined_in).astype(np.float32) + (template.joined_out != glyph.joined_out)
    return 2 * UNUSABLE * unusable + DROPPED_JOIN_COST * dropped


def _nearest_own(group: Harvest, features: Array, random: np.random.Generator) -> tuple[Array, Array]:
    key = group.writer * (codec.MOST_PIECES + 1) + group.pieces
    order = np.argsort(key)
    starts, stops = geometry.runs(key[order])
    others = np.empty((len(group), OWN_CHOICES), np.int64)
    first, last = (np.repeat(edge, stops - starts)[:, None] for edge in (starts, stops))
    others[order] = order[random.integers(first, last, others.shape)]
    rows = np.arange(len(group))
    costs = ((features[others] - features[:, None]) ** 2).sum(2) + _mismatch(group[others], group[rows[:, None]])
    costs += 2 * UNUSABLE * (group.sample[others] == group.sample[:, None])
    return others[rows, costs.argmin(1)], costs.min(1)
