"""The letters that were found in a person's ink, for them to look over."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.hand.enrolment import Learner
from inkpad.hand.record import Record
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.runtime.models import Models
from inkpad.style import spelling
from inkpad.style.extraction import Row
from inkpad.style.learning import read_sample, used_glyphs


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
    return _found(sample, read_sample(sample, 0, models))


def letter_labels(sample: Sample, models: Models) -> Array:
    """(points,) the present cuts, as a "LETTER" channel to change and store."""
    labels = np.full(len(sample.ink.xy), np.nan)
    for origin in (origin for row in read_sample(sample, 0, models) for origin in row.origins):
        for start, stop in origin.strokes:
            labels[start:stop] = origin.letter
    for stroke in np.split(labels, sample.ink.ends[:-1]):
        # Where the pen rested, a stroke has points beyond those that its letters took.
        known = np.flatnonzero(~np.isnan(stroke))
        stroke[:] = stroke[np.clip(np.arange(len(stroke)), known[0], known[-1])] if len(known) else -1
    return np.nan_to_num(labels, nan=-1)


def own_glyphs(record: Record, models: Models) -> list[OwnGlyph]:
    """The letters of every readable sample in the sessions that are not excluded, in order."""
    learner = Learner(models)
    read = [
        (number, place, sample, rows)
        for number, session in enumerate(record.sessions)
        if not session.excluded
        for place, sample in enumerate(session.samples)
        if not isinstance(rows := learner.read(sample), str)
    ]
    used: Container[int] = set(used_glyphs([row for *_, rows in read for row in rows], models)) if read else ()
    found = ((number, place, glyph) for number, place, sample, rows in read for glyph in _found(sample, rows))
    return [
        OwnGlyph(**vars(glyph), session=number, sample=place, used=index in used)
        for index, (number, place, glyph) in enumerate(found)
    ]


def _found(sample: Sample, rows: Sequence[Row]) -> list[FoundGlyph]:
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
