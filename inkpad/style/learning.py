"""From a person's samples to their style."""

from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from inkpad.errors import HandError
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Sample
from inkpad.runtime.models import Models
from inkpad.style import alphabet
from inkpad.style import glyphs as codec
from inkpad.style.drawings import SIGNS, draw
from inkpad.style.extraction import LEAST_GLYPH_CONFIDENCE, Row, Writing, cut_sample, standardise
from inkpad.style.glyphs import Allographs, Glyphs, Shapes
from inkpad.style.guidelines import Zones
from inkpad.style.habits import Habits, measure_habits
from inkpad.style.quality import BATCH, judge_glyphs
from inkpad.style.style import Style, Templates

LEAST_QUALITY = -4.5
MOST_OWN = 5  # Kept for each character and way of joining.
ALLOGRAPH_LEGIBILITY_WEIGHT, BLOCK_WEIGHT = 4.0, 4.0
JOINING_WEIGHT = 0.8  # The writer vector alone pulls cursive and print towards each other.
ALLOGRAPH_LIKELIHOOD = -3.5  # An allograph stands in only where the writer's own glyphs fit badly.


def read_sample(sample: Sample, number: int, models: Models) -> list[Row]:
    """The sample's glyphs, or an `InkError` that says why it does not match its text."""
    return cut_sample(sample, number, lambda features: models.run("aligner", features=features))


def learn_style(rows: Sequence[Row], models: Models) -> Style:
    writing, sure = _study(rows, models)
    glyphs = writing.glyphs[sure]
    return make_style(writer_vector(glyphs, models), measure_habits(writing), models, _own_templates(glyphs, models)[0])


def used_glyphs(rows: Sequence[Row], models: Models) -> Array:
    """The places, among the rows' glyphs in turn, of those that `learn_style` makes templates of."""
    writing, sure = _study(rows, models)
    return sure[_own_templates(writing.glyphs[sure], models)[1]]


def _study(rows: Sequence[Row], models: Models) -> tuple[Writing, Array]:
    """The writing, and the places of the glyphs to learn from."""
    writing = standardise(rows, Zones(models.letters["height"], models.letters["spread"]))
    struck = np.array([origin.struck for row in rows for origin in row.origins])
    known = np.flatnonzero((writing.glyphs.token != alphabet.OTHER) & ~struck)
    if not len(known):
        raise HandError("the hand would have no usable ink: every letter is struck out")
    confidence = writing.glyphs.confidence[known]
    return writing, known[confidence >= min(LEAST_GLYPH_CONFIDENCE, confidence.max())]


def writer_vector(glyphs: Shapes, models: Models) -> Array:
    """w = mean(C_c^-1 w_c)."""
    estimates = [
        models.run(
            "encoder",
            shape=codec.encode(part.points, part.pieces),
            token=part.token,
            pieces=part.pieces,
            joins=part.joins,
        )
        for part in glyphs.batches(BATCH)
    ]
    return np.concatenate([writer for _, writer in estimates]).mean(0)


def make_style(writer: Array, habits: Habits, models: Models, own: Templates | None = None) -> Style:
    """The style of a writer vector, with or without glyphs of its own."""
    writer_character, logits = models.run("characters", writer=writer)
    allographs = _allograph_templates(logits, habits, models)
    signs = _stand_ins(Shapes.join([draw(path) for path in SIGNS.values()]), *np.zeros((2, len(SIGNS))))
    templates = Templates.join([allographs, signs] if own is None else [own, allographs, signs])
    return Style(writer, writer_character, templates[np.argsort(templates.token, kind="stable")], habits)


def _best_of_each_kind(shapes: Shapes, score: Array, most: int) -> tuple[Array, Array]:
    """The rows that score best for each character and way of joining, and the number in each one's group."""
    kind = shapes.token * 4 + shapes.joined_in * 2 + shapes.joined_out
    order = np.lexsort((-score, kind))
    counts = np.unique(kind, return_counts=True)[1]
    rows = order[geometry.positions_within(counts) < most]
    return rows, np.bincount(kind)[kind[rows]]


def _own_templates(glyphs: Glyphs, models: Models) -> tuple[Templates, Array]:
    """The templates, and the rows of `glyphs` that they are."""
    quality = judge_glyphs(glyphs, _allographs(models), models)
    sound = np.flatnonzero(quality > LEAST_QUALITY)
    best, counts = _best_of_each_kind(glyphs[sound], quality[sound], MOST_OWN)
    rows = sound[best]
    columns = {
        name: column for name, column in vars(glyphs[rows]).items() if name not in ("confidence", "sample", "gap")
    }
    likelihood = np.log(counts / np.minimum(counts, MOST_OWN))
    return Templates(
        **columns, own=np.ones(len(rows), bool), likelihood=likelihood, blockiness=0 * likelihood, quality=quality[rows]
    ), rows


def _allographs(models: Models) -> Allographs:
    columns = {column.name: models.letters[column.name] for column in fields(Allographs)}
    return Allographs(**columns | {"points": columns["points"].astype(np.float32)})


def _allograph_templates(logits: Array, habits: Habits, models: Models) -> Templates:
    """A person keeps to one form of a letter: the likeliest for each way of joining, and one for block capitals."""
    allographs = _allographs(models)
    score, blockiness = (
        logits + ALLOGRAPH_LEGIBILITY_WEIGHT * allographs.legibility,
        BLOCK_WEIGHT * allographs.blockiness,
    )
    score = score + JOINING_WEIGHT * np.clip(habits.joining, -2, 2) * allographs.joins.sum(1)
    best = np.full(alphabet.TOKENS, -np.inf)
    np.maximum.at(best, allographs.token, score)
    rows = np.union1d(*(_best_of_each_kind(allographs, own, 1)[0] for own in (score, score + blockiness)))
    likelihood = ALLOGRAPH_LIKELIHOOD + score - best[allographs.token]
    return _stand_ins(Shapes.join([allographs[rows]]), likelihood[rows], np.minimum(blockiness[rows], 0))


def _stand_ins(shapes: Shapes, likelihood: Array, blockiness: Array) -> Templates:
    nowhere, zeros = np.full(len(shapes), -1), np.zeros(len(shapes))
    return Templates(
        **vars(shapes),
        own=zeros > 0,
        before=nowhere,
        after=nowhere,
        likelihood=likelihood,
        blockiness=blockiness,
        quality=zeros,
    )
