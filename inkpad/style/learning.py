"""From a person's samples to their style."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from inkpad.align.accents import own_accents
from inkpad.align.extraction import LEAST_GLYPH_CONFIDENCE, AlignedRow, Origin, Writing, cut_sample, standardise
from inkpad.align.guidelines import Zones
from inkpad.align.taught import TaughtRow, is_taught, read_taught
from inkpad.errors import HandError
from inkpad.glyphs import codec
from inkpad.glyphs.codec import BATCH, Allographs, Glyphs, Shapes, Strokes
from inkpad.glyphs.drawings import SIGNS, draw
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Sample
from inkpad.runtime.models import Models
from inkpad.style.flaws import broken, flawed, mended
from inkpad.style.habits import Habits, measure_habits
from inkpad.style.portrait import portray
from inkpad.style.quality import BROKEN_COST, FLAW_COST, judge_glyphs
from inkpad.style.style import Style, Templates
from inkpad.text import alphabet

SLANT_SETTLES, MOST_PORTRAYED = 150, 500  # Letters. With many, their downstrokes alone give the slant.
LEAST_QUALITY = -4.5  # Log odds, as are the weights below. A worse glyph is never written.
DOUBT_WEIGHT, MOST_DOUBT = 0.7, 2.0  # A doubtful letter from paper still counts towards the writer vector.
MOST_OWN = 5  # Kept for each character and way of joining.
ALLOGRAPH_LEGIBILITY_WEIGHT, BLOCK_WEIGHT = 4.0, 4.0  # Favour plain allographs, and block ones among capitals.
JOINING_WEIGHT = 0.8  # The writer vector alone pulls cursive and print towards each other.
ALLOGRAPH_LIKELIHOOD = -3.5  # An allograph stands in only where the writer's own glyphs fit badly.


def read_sample(sample: Sample, number: int, models: Models) -> list[AlignedRow]:
    """The sample's glyphs, or an `InkError` that says why it does not match its text."""
    if is_taught(sample):
        return [read_taught(sample, number)]
    return cut_sample(sample, number, lambda features: models.run("aligner", features=features))


def learn_style(rows: Sequence[AlignedRow], models: Models) -> Style:
    writing, origins, sure = study(rows, models)
    glyphs, habits = writing.glyphs[sure], measure_habits(writing)
    own = [_own_templates(glyphs, [origins[index] for index in sure], models)[0]]
    drawings = _latest(own_accents(writing.glyphs, [origin.accent * (not origin.struck) for origin in origins]))
    for row in (row.upright(habits.slant) for row in _latest_taught(rows)):
        foreign = row.glyphs.token[0] == alphabet.OTHER
        own.append(
            Templates.of(
                row.glyphs,
                own=True,
                code=row.strokes.code[0],
                drawing=len(drawings) if foreign else -1,
                inking=row.glyphs.inking,
            )
        )
        drawings += [row.strokes] if foreign else []
    return make_style(writer_vector(glyphs, models), habits, models, own, drawings)


def used_origins(rows: Sequence[AlignedRow], models: Models) -> set[Origin]:
    """Of the glyphs that `learn_style` makes templates of, or takes accents from."""
    writing, origins, sure = study(rows, models)
    known = [origins[index] for index in sure]
    used = {known[index] for index in _own_templates(writing.glyphs[sure], known, models)[1]}
    used |= {origin for origin in origins if origin.accent and not origin.struck}
    return used | {row.origins[0] for row in _latest_taught(rows)}


def study(rows: Sequence[AlignedRow], models: Models) -> tuple[Writing, list[Origin], Array]:
    """The writing, the origin of each of its glyphs, and the places of the glyphs to learn from."""
    rows = [row for row in rows if not isinstance(row, TaughtRow)] or rows
    writing = standardise(rows, Zones(models.letters["height"], models.letters["spread"]))
    origins = [origin for row in rows for origin in row.origins]
    known = np.flatnonzero((writing.glyphs.token != alphabet.OTHER) & [not origin.struck for origin in origins])
    if not len(known):
        raise HandError("the hand would have no usable ink: it needs Latin letters that are not struck out")
    confidence = writing.glyphs.confidence[known]
    sure = known[confidence >= min(LEAST_GLYPH_CONFIDENCE, confidence.max())]
    return _correct_slant(writing, sure, models), origins, sure


def _correct_slant(writing: Writing, sure: Array, models: Models) -> Writing:
    """The downstrokes of a few letters lean with those letters' shapes as well as with the writer."""
    portraits = portray(writing.glyphs[sure[:MOST_PORTRAYED]], models)
    lean = float(np.average(portraits.lean, weights=portraits.lean_weight)) / (1 + len(sure) / SLANT_SETTLES)
    glyphs = replace(writing.glyphs, points=codec.centred(codec.upright(writing.glyphs.points, lean)))
    return replace(writing, glyphs=glyphs, slant=writing.slant + lean)


def _latest(drawings: Sequence[Strokes]) -> list[Strokes]:
    """The last MOST_OWN of each character."""
    by_code: dict[int, list[Strokes]] = {}
    for drawing in drawings:
        by_code.setdefault(int(drawing.code[0]), []).append(drawing)
    return [drawing for own in by_code.values() for drawing in own[-MOST_OWN:]]


def _latest_taught(rows: Sequence[AlignedRow]) -> list[TaughtRow]:
    taught = {id(row.strokes): row for row in rows if isinstance(row, TaughtRow) and not row.origins[0].struck}
    return [taught[id(drawing)] for drawing in _latest([row.strokes for row in taught.values()])]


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


def make_style(
    writer: Array, habits: Habits, models: Models, own: Sequence[Templates] = (), drawings: Sequence[Strokes] = ()
) -> Style:
    """The style of a writer vector, with or without glyphs of its own."""
    writer_character, logits = models.run("characters", writer=writer)
    taught = {code for table in own for code in table.code.tolist()}
    signs = [Templates.of(draw(path), code=ord(sign)) for sign, path in SIGNS.items() if ord(sign) not in taught]
    templates = Templates.join([*own, _allograph_templates(logits, habits, models), *signs])
    no_strokes = Strokes(np.zeros((0, codec.POINTS, 2), np.float32), np.zeros(0, np.int64), np.zeros(0, bool))
    strokes = Strokes.join([no_strokes, *drawings])
    return Style(writer, writer_character, templates[np.argsort(templates.token, kind="stable")], habits, strokes)


def _best_of_each_kind(shapes: Shapes, score: Array, most: int) -> tuple[Array, Array]:
    """The rows that score best for each character and way of joining, and the number in each one's group."""
    kind = shapes.token * 4 + shapes.joined_in * 2 + shapes.joined_out
    order = np.lexsort((-score, kind))
    counts = np.unique(kind, return_counts=True)[1]
    rows = order[geometry.positions_within(counts) < most]
    return rows, np.bincount(kind)[kind[rows]]


def _own_templates(glyphs: Glyphs, origins: Sequence[Origin], models: Models) -> tuple[Templates, Array]:
    """The templates, and the rows of `glyphs` that they are."""
    glyphs, doubt = mended(glyphs), np.array([origin.doubt for origin in origins])
    quality = judge_glyphs(glyphs, _allographs(models), models) - DOUBT_WEIGHT * doubt
    sound = np.flatnonzero((quality > LEAST_QUALITY) & (doubt <= MOST_DOUBT))
    best, counts = _best_of_each_kind(glyphs[sound], quality[sound], MOST_OWN)
    rows = sound[best]
    own, likelihood = glyphs[rows], np.log(counts / np.minimum(counts, MOST_OWN))
    return Templates.of(
        own,
        own=True,
        before=own.before,
        after=own.after,
        likelihood=likelihood,
        quality=quality[rows],
        inking=own.inking,
    ), rows


def _allographs(models: Models) -> Allographs:
    columns = {column.name: models.letters[column.name] for column in fields(Allographs)}
    return Allographs(**columns | {"points": columns["points"].astype(np.float32)})


def _allograph_templates(logits: Array, habits: Habits, models: Models) -> Templates:
    """A person keeps to one form of a letter: the likeliest for each way of joining, and one for block capitals."""
    allographs = _allographs(models)
    score, blockiness = (
        logits + ALLOGRAPH_LEGIBILITY_WEIGHT * allographs.legibility - FLAW_COST * flawed(allographs),
        BLOCK_WEIGHT * allographs.blockiness,
    )
    score = score + JOINING_WEIGHT * np.clip(habits.joining, -2, 2) * allographs.joins.sum(1)
    # Averaged, a capital that joins loses its last stroke to the join.
    score = score - BROKEN_COST * (
        broken(allographs) | (allographs.joins.any(1) & ~alphabet.LOWER_CASE[allographs.token])
    )
    best = np.full(alphabet.TOKENS, -np.inf)
    np.maximum.at(best, allographs.token, score)
    rows = np.union1d(*(_best_of_each_kind(allographs, own, 1)[0] for own in (score, score + blockiness)))
    likelihood = ALLOGRAPH_LIKELIHOOD + score - best[allographs.token]
    return Templates.of(allographs[rows], likelihood=likelihood[rows], blockiness=np.minimum(blockiness[rows], 0))
