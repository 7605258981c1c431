"""The letters that were found in a person's ink, for them to look over."""

from dataclasses import dataclass

from inkpad.hand.enrolment import Learner
from inkpad.hand.record import Record
from inkpad.ink.ink import Ink
from inkpad.runtime.models import Models
from inkpad.style.learning import used_origins
from inkpad.text import spelling


@dataclass(frozen=True, eq=False)
class OwnGlyph:
    character: str
    letter: int  # Index among the non-space characters of the sample's text.
    span: tuple[int, int]  # What to put in `Sample.struck` to strike it out.
    ink: Ink  # With its dots and bars, in the sample's coordinates.
    confidence: float  # The aligner's mean log probability: 0 at best, and doubtful below -2.5.
    struck: bool
    session: int  # From 0, as is `sample`.
    sample: int
    used: bool  # It is among the style's templates.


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
    glyphs = []
    for number, place, sample, rows in read:
        characters = "".join(spelling.visible(sample.text).split())
        for row in rows:
            for origin, confidence in zip(row.origins, row.glyphs.confidence.tolist(), strict=True):
                ink = Ink.join([sample.ink.cut(*span) for span in origin.strokes])
                found = characters[origin.letter], origin.letter, origin.body, ink, confidence, origin.struck
                glyphs.append(OwnGlyph(*found, session=number, sample=place, used=origin in used))
    return glyphs
