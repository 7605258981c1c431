"""From a person's samples to their style."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from inkpad.align.accents import own_accents
from inkpad.align.extraction import LEAST_GLYPH_CONFIDENCE, AlignedRow, Origin, cut_sample
from inkpad.align.guidelines import Zones
from inkpad.align.standardising import Writing, standardise
from inkpad.align.taught import TaughtRow, is_taught, read_taught
from inkpad.errors import HandError
from inkpad.glyphs import codec
from inkpad.glyphs.codec import BATCH, Shapes, Strokes
from inkpad.glyphs.drawings import SIGNS, draw
from inkpad.ink.ink import Array, Sample
from inkpad.runtime.models import Models
from inkpad.style.capitals import in_their_case
from inkpad.style.evening import evened, without_initials
from inkpad.style.flaws import mended
from inkpad.style.habits import Habits, measure_habits
from inkpad.style.portrait import portray
from inkpad.style.quality import judge_glyphs
from inkpad.style.recutting import recut
from inkpad.style.stand_ins import common_forms, stand_ins
from inkpad.style.style import Style, Templates
from inkpad.style.template_choice import keep_glyphs
from inkpad.text import alphabet
from inkpad.text.marks import MARKS

SLANT_SETTLES, MOST_PORTRAYED = 150, 500  # Letters. With many, their downstrokes alone give the slant.
MOST_TAUGHT = 5  # Drawings kept of each taught character and accent.


def read_sample(sample: Sample, number: int, models: Models) -> list[AlignedRow]:
    """The sample's glyphs, or an `InkError` that says why it does not match its text."""
    if is_taught(sample):
        return [read_taught(sample, number)]
    mend = partial(recut, zones=_zones(models), models=models)
    return cut_sample(sample, number, lambda features: models.run("aligner", features=features), mend)


def _zones(models: Models) -> Zones:
    return Zones(models.letters["height"], models.letters["spread"])


def learn_style(rows: Sequence[AlignedRow], models: Models) -> Style:
    writing, origins, sure = study(rows, models)
    glyphs, habits = writing.glyphs[sure], measure_habits(writing)
    kept = _own_templates(writing, origins, sure, models)[0]
    own = [without_initials(kept) if habits.in_capitals else kept]
    drawings = _latest(own_accents(writing.glyphs, [origin.accent * origin.usable for origin in origins]))
    taught, drawings = _taught(rows, habits, drawings)
    return make_style(writer_vector(glyphs, models), habits, models, own + taught, drawings)


def taught_style(rows: Sequence[AlignedRow], like: Style, models: Models) -> Style:
    """Of a hand whose only ink is the characters that it was taught."""
    return make_style(like.writer, like.habits, models, *_taught(rows, like.habits, []))


def _taught(
    rows: Sequence[AlignedRow], habits: Habits, drawings: list[Strokes]
) -> tuple[list[Templates], list[Strokes]]:
    """The templates of taught characters, and `drawings` with theirs added."""
    own, drawings = [], list(drawings)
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
    return own, drawings


def used_origins(rows: Sequence[AlignedRow], models: Models) -> set[Origin]:
    """Of the glyphs that `learn_style` makes templates of, or takes accents from."""
    writing, origins, sure = study(rows, models)
    used = {origins[index] for index in _own_templates(writing, origins, sure, models)[1]}
    used |= {origin for origin in origins if origin.accent and origin.usable}
    return used | {row.origins[0] for row in _latest_taught(rows)}


def study(rows: Sequence[AlignedRow], models: Models) -> tuple[Writing, list[Origin], Array]:
    """The writing, the origin of each of its glyphs, and the places of the glyphs to learn from."""
    rows = [row for row in rows if not isinstance(row, TaughtRow)] or rows
    zones = _zones(models)
    writing = standardise(in_their_case(rows, zones, models), zones)
    origins = [origin for row in rows for origin in row.origins]
    known = np.flatnonzero((writing.glyphs.token != alphabet.OTHER) & [origin.usable for origin in origins])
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
    """The last MOST_TAUGHT of each character."""
    by_code: dict[int, list[Strokes]] = {}
    for drawing in drawings:
        by_code.setdefault(int(drawing.code[0]), []).append(drawing)
    return [drawing for own in by_code.values() for drawing in own[-MOST_TAUGHT:]]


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
    shown = Templates.join([*own, Templates.of(common_forms(models)[:0])])
    accented = any(chr(drawing.code[0]) in MARKS for drawing in drawings)
    templates = Templates.join([shown, stand_ins(writer, logits, habits, shown, accented, models), *signs])
    no_strokes = Strokes(np.zeros((0, codec.POINTS, 2), np.float32), np.zeros(0, np.int64), np.zeros(0, bool))
    strokes = Strokes.join([no_strokes, *drawings])
    return Style(writer, writer_character, templates[np.argsort(templates.token, kind="stable")], habits, strokes)


def _own_templates(writing: Writing, origins: Sequence[Origin], sure: Array, models: Models) -> tuple[Templates, Array]:
    """The templates, and the glyphs of `writing` that they are."""
    glyphs, doubt = mended(writing.glyphs[sure]), np.array([origins[index].doubt for index in sure])
    templates, rows = keep_glyphs(evened(glyphs), *judge_glyphs(glyphs, doubt, common_forms(models), models))
    return templates, sure[rows]
