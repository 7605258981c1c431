"""Labelled samples from a file of pen strokes, which may be a whole page of notes."""

from collections.abc import Iterator, Sequence

from inkpad.align.extraction import LETTER_CHANNEL
from inkpad.align.notes import label_rows
from inkpad.align.tremor import find_tremor
from inkpad.errors import InkError, UnlabelledError
from inkpad.hand.enrolment import Learner
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.reading import read_samples
from inkpad.ink.rows import find_rows
from inkpad.runtime.models import Models
from inkpad.storage.files import PathLike

MOST_CHARACTERS = 100_000  # Of a transcript.
# With no transcript: the confidence that each letter of a word needs, and the shortest sample that is not chance.
PLAIN_LETTER, LEAST_READ_CHARACTERS = -2.0, 3


def read_note(path: PathLike, text: str | None, models: Models) -> list[Sample]:
    """The file's own samples, or if it is one page, a sample for each row. `text` may cover other files too.

    A page with no text is read, and gives the words that inkpad is sure of.
    """
    samples = read_samples(path, text)
    if len(samples) == 1 and not samples[0].text and (rows := _read_unaided(samples[0].ink, models)):
        return rows
    if not all(sample.text.strip() for sample in samples):
        raise UnlabelledError(f"{path} does not say what it reads, and too little of it could be read for sure")
    if len(samples) > 1 or LETTER_CHANNEL in samples[0].ink.channels:
        return samples
    if not (rows := _rows_of(samples[0], models)):
        raise InkError(f"the writing in {path} does not read as {samples[0].text[:60]!r}")
    return rows


def words_left_out(samples: Sequence[Sample], text: str | None) -> list[str]:
    """A note on the transcript's words that no sample holds, if there are any."""
    wanted = len((text or "").split())
    missed = wanted - sum(len(sample.text.split()) for sample in samples)
    return [f"Of the transcript's {wanted} words, {missed} could not be found or read."] if missed > 0 else []


def _read_unaided(ink: Ink, models: Models) -> list[Sample]:
    """Only words on which two readers agree: the one that sees the picture, and the one that follows the pen."""
    from inkpad.scan.reading.pen_rows import sure_words

    rows, learner = find_rows(ink), Learner(models)
    first = _labelled(rows, sure_words(rows, models), models)
    agreed = " ".join(word for sample in first for word in _plain_words(sample, learner))
    return [sample for sample in _labelled(rows, agreed, models) if len(sample.text) >= LEAST_READ_CHARACTERS]


def _plain_words(sample: Sample, learner: Learner) -> Iterator[str]:
    if isinstance(rows := learner.read(sample), str):
        return
    letters = (pair for row in rows for pair in zip(row.origins, row.glyphs.confidence, strict=True))
    plain, start = {origin.letter for origin, confidence in letters if confidence > PLAIN_LETTER}, 0
    for word in sample.text.split():
        if plain.issuperset(range(start, start := start + len(word))):
            yield word


def _labelled(rows: Sequence[Ink], text: str, models: Models) -> list[Sample]:
    return label_rows(rows, text, lambda features: models.run("aligner", features=features))


def _rows_of(page: Sample, models: Models) -> list[Sample]:
    if len(page.text) > MOST_CHARACTERS:
        raise InkError(f"the transcript has over {MOST_CHARACTERS:,} characters; enrol fewer pages at a time")
    rows = find_rows(page.ink)
    found = _labelled(rows, page.text, models)
    if found and not words_left_out(found, page.text):
        return found
    # Words that are hard to spot one by one, as under a tremor or in another script, may still be read as a whole.
    plain = len(rows) <= 1 or not found or find_tremor([page.ink], models)
    if plain and not isinstance(Learner(models).read(page), str):
        return [page]
    return found or [page] * (len(rows) <= 1)  # Enrolment says what is wrong with a single row.
