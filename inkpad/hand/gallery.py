"""The letters that were found in a person's ink, for them to look over."""

from collections.abc import Sequence
from dataclasses import dataclass

from inkpad.align.extraction import AlignedRow, label_points
from inkpad.errors import InkError
from inkpad.hand.enrolment import Learner
from inkpad.hand.record import Record
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.runtime.models import Models
from inkpad.style.learning import used_origins
from inkpad.text import spelling


@dataclass(frozen=True, eq=False)
class FoundGlyph:
    character: str
    letter: int  # Index among the non-space characters of the sample's text.
    span: tuple[int, int]  # What to put in `Sample.struck` to strike it out.
    ink: Ink  # With its dots and bars, in the sample's coordinates.
    confidence: float  # The aligner's mean log probability: 0 at best, and doubtful below -2.5.
    struck: bool


@dataclass(frozen=True, eq=False)
class OwnGlyph(FoundGlyph):
    session: int  # From 0, as is `sample`.
    sample: int
    used: bool  # It is among the style's templates.


def sample_glyphs(sample: Sample, models: Models) -> list[FoundGlyph]:
    """The sample's letters in order, or an `InkError` that says why it does not match its text."""
    return _found(sample, _rows(sample, models))


def letter_labels(sample: Sample, models: Models) -> Array:
    """(points,) the present cuts, as a "LETTER" channel to change and store."""
    return label_points(sample.ink, _rows(sample, models))


def own_glyphs(record: Record, models: Models) -> list[OwnGlyph]:
    """The letters of every readable sample in the sessions that are not excluded, in order."""
    learner = Learner(models)
    read = [
        (number, place, session.samples[place], rows)
        for number, session in enumerate(record.sessions)
        if not session.excluded
        for place, rows in enumerate(learner.read_sitting(session.samples, record.keep_tremor))
        if not isinstance(rows, str)
    ]
    used = used_origins([row for *_, rows in read for row in rows], models) if read else set()
    return [
        OwnGlyph(**vars(glyph), session=number, sample=place, used=origin in used)
        for number, place, sample, rows in read
        for glyph, origin in zip(_found(sample, rows), (own for row in rows for own in row.origins), strict=True)
    ]


def _rows(sample: Sample, models: Models) -> list[AlignedRow]:
    if isinstance(rows := Learner(models).read(sample), str):
        raise InkError(rows)
    return rows


def _found(sample: Sample, rows: Sequence[AlignedRow]) -> list[FoundGlyph]:
    characters = "".join(spelling.visible(sample.text).split())
    return [
        FoundGlyph(
            characters[origin.letter],
            origin.letter,
            origin.body,
            Ink.join([sample.ink.cut(*span) for span in origin.strokes]),
            confidence,
            origin.struck,
        )
        for row in rows
        for origin, confidence in zip(row.origins, row.glyphs.confidence.tolist(), strict=True)
    ]
