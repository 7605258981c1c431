"""From picture files and their transcript to samples of ink."""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inkpad.errors import InkError, UnlabelledError
from inkpad.ink.ink import Sample
from inkpad.runtime.models import Models
from inkpad.scan.forms import read_form
from inkpad.scan.framing import flatten
from inkpad.scan.matching import FoundWord, beside_neighbours, likely_part, match_words
from inkpad.scan.page import ScannedPage, no_writing, read_page
from inkpad.scan.pictures import Picture, open_pictures
from inkpad.scan.prompt_sheet import find_sheet
from inkpad.scan.tracing import trace_line
from inkpad.storage.files import PathLike
from inkpad.text import spelling

MOST_TRANSCRIPT_CHARACTERS = 100_000
MOST_WORD_CHARACTERS = 60  # A longer run is a rule of dashes or an address on the web, not writing to learn from.
LEAST_AGREEMENT = 0.3  # Of the page's letters or the transcript's, whichever are fewer.
PLAIN_LETTER = -1.5  # Log probability above which a letter agrees.
# A page of fewer letters that does not match is read again at each of these turns, in degrees, and sizes.
FEW_LETTERS, OTHER_WAYS = 100, ((0, 1.0), (0, 0.6), (0, 1.6), (-20, 1.0), (20, 1.0))


@dataclass(frozen=True)
class Traced:
    samples: list[Sample]
    notes: list[str]  # What became of each page.


def trace_files(
    paths: Sequence[PathLike],
    transcript: str | None,
    models: Models,
    progress: Callable[[float], object] = lambda share: None,
) -> Traced:
    """A sample for each written line. The transcript covers all the files, in any order; a prompt sheet needs none.

    A page that cannot be used, such as the back of a letter, is passed over. A file with no usable page is an error.
    """
    wanted = len(transcript_words(transcript or ""))
    samples: list[Sample] = []
    notes = []
    for number, path in enumerate(paths):
        failures, before = [], len(samples)
        for page, picture in enumerate(open_pictures(path)):
            progress((number + (page + 0.3) / (page + 1)) / len(paths))
            try:
                own = _trace_picture(picture, transcript, models)
            except InkError as error:
                failures.append(error)
                notes.append(f"Passed over: {error}.")
            else:
                samples += own
                notes.append(f"Traced {sum(len(sample.text.split()) for sample in own)} words in {picture.name}.")
        if len(samples) == before:
            raise failures[0]
    if (missed := wanted - sum(len(sample.text.split()) for sample in samples)) > 0:
        notes.append(f"Of the transcript's {wanted} words, {missed} could not be found or read.")
    return Traced(samples, notes)


def square_on(picture: Picture) -> tuple[Picture, str | None]:
    """The picture laid flat, and what it says if it is a prompt sheet."""
    return find_sheet(picture) or (flatten(picture), None)


def transcript_words(transcript: str) -> list[str]:
    if len(transcript) > MOST_TRANSCRIPT_CHARACTERS:
        raise InkError(
            f"the transcript has over {MOST_TRANSCRIPT_CHARACTERS:,} characters; enrol fewer pages at a time"
        )
    return [word for word in spelling.visible(transcript).split() if len(word) <= MOST_WORD_CHARACTERS]


def _find_words(page: ScannedPage, transcript: str) -> list[list[FoundWord]]:
    """The transcript's words on each line of the page, or an `InkError` if it is another page's."""
    words = likely_part(transcript_words(transcript), page.guess)
    found = match_words([line.reading.scores for line in page.lines], words)
    # Any two texts share some words, but not one after another.
    every = [word for own in found for word in own]
    in_order = itertools.compress(every, beside_neighbours(every) | (len(words) == 1))
    agreeing = sum((word.confidence > PLAIN_LETTER).sum() for word in in_order)
    if agreeing <= LEAST_AGREEMENT * min(len("".join(words)), len("".join(page.guess.split()))):
        if not page.like_writing:
            raise no_writing(page.picture.name)
        seems = " ".join(page.guess.split())[:60]
        raise InkError(f"the transcript does not match {page.picture.name}, which looks more like {seems!r}")
    return found


def trace_page(page: ScannedPage, transcript: str, models: Models) -> tuple[ScannedPage, list[Sample | None]]:
    """The page as it best fits the transcript, and the ink of the transcript's words on each of its lines."""
    page, found = _fitted(page, transcript, models)
    return page, [trace_line(page, line, words) for line, words in zip(page.lines, found, strict=True)]


def _fitted(page: ScannedPage, transcript: str, models: Models) -> tuple[ScannedPage, list[list[FoundWord]]]:
    """A few words say little about their own size and slope, so there the transcript helps to choose."""
    try:
        return page, _find_words(page, transcript)
    except InkError:
        for way in OTHER_WAYS if len(page.guess) < FEW_LETTERS else ():
            with contextlib.suppress(InkError):
                return (other := read_page(page.picture, models, way)), _find_words(other, transcript)
        raise


def _trace_picture(picture: Picture, transcript: str | None, models: Models) -> list[Sample]:
    if form := read_form(picture, transcript, models):
        return form
    picture, prompts = square_on(picture)
    page = read_page(picture, models)
    if not (text := prompts or transcript or "").strip():
        raise UnlabelledError(f"{picture.name} needs a transcript")
    if not (samples := [sample for sample in trace_page(page, text, models)[1] if sample]):
        raise InkError(f"none of the writing in {picture.name} could be traced")
    return samples
