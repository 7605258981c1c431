"""Labelled samples from a file of pen strokes, which may be a whole page of notes."""

from collections.abc import Sequence

from inkpad.align.extraction import LETTER_CHANNEL
from inkpad.align.notes import label_rows
from inkpad.align.tremor import find_tremor
from inkpad.errors import InkError, UnlabelledError
from inkpad.hand.enrolment import Learner
from inkpad.ink.ink import Sample
from inkpad.ink.reading import read_samples
from inkpad.ink.rows import find_rows
from inkpad.runtime.models import Models
from inkpad.storage.files import PathLike

MOST_CHARACTERS = 100_000  # Of a transcript.


def read_note(path: PathLike, text: str | None, models: Models) -> list[Sample]:
    """The file's own samples, or if it is one page, a sample for each row. `text` may cover other files too."""
    samples = read_samples(path, text)
    if not all(sample.text.strip() for sample in samples):
        raise UnlabelledError(f"{path} does not say what it reads")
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


def _rows_of(page: Sample, models: Models) -> list[Sample]:
    if len(page.text) > MOST_CHARACTERS:
        raise InkError(f"the transcript has over {MOST_CHARACTERS:,} characters; enrol fewer pages at a time")
    rows = find_rows(page.ink)
    found = label_rows(rows, page.text, lambda features: models.run("aligner", features=features))
    if found and not words_left_out(found, page.text):
        return found
    # Words that are hard to spot one by one, as under a tremor or in another script, may still be read as a whole.
    plain = len(rows) <= 1 or not found or find_tremor([page.ink], models)
    if plain and not isinstance(Learner(models).read(page), str):
        return [page]
    return found or [page] * (len(rows) <= 1)  # Enrolment says what is wrong with a single row.
