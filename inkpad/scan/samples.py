"""From a picture, with or without its transcript, to samples of ink."""

import contextlib
import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Sample
from inkpad.runtime.models import Models
from inkpad.scan.blocks import in_blocks, runs_of
from inkpad.scan.forms import read_form
from inkpad.scan.lines.matching import FoundWord, beside_neighbours, likely_part, match_words
from inkpad.scan.lines.page import ScannedLine, ScannedPage, no_writing, read_page
from inkpad.scan.lines.parts import read_parts
from inkpad.scan.paper.framing import flatten
from inkpad.scan.pictures import Picture
from inkpad.scan.prompt_sheet import find_sheet
from inkpad.scan.reading.words import ReadWord, letter_scores, read_words
from inkpad.scan.sign_offs import find_sign_offs
from inkpad.scan.traced import Guess, TracedLine
from inkpad.scan.tracing.words import trace_line, trace_words
from inkpad.text import spelling

MOST_TRANSCRIPT_CHARACTERS = 100_000
MOST_WORD_CHARACTERS = 60  # A longer run is a rule of dashes or an address on the web, not writing to learn from.
LEAST_AGREEMENT = 0.3  # Of the page's letters or the transcript's, whichever are fewer.
PLAIN_LETTER = -1.5  # Log probability above which a letter agrees.
STRAY_IN_PRINT = 0.15  # Of a printed page's letters, so many may be taken for handwriting.
# A page of fewer letters that does not match is read again at each of these turns, in degrees, and sizes.
FEW_LETTERS, OTHER_WAYS = 100, ((0, 1.0), (0, 0.6), (0, 1.6), (-20, 1.0), (20, 1.0))


def trace_picture(picture: Picture, transcript: str | None, models: Models) -> list[TracedLine]:
    """Its lines in reading order, or an `InkError`. A transcript may cover other pictures too."""
    if form := read_form(picture, transcript, models):
        return [TracedLine(sample) for sample in form]
    picture, prompts = square_on(picture)
    text, lines, failures = (prompts or transcript or "").strip(), list[TracedLine](), []
    for page in read_parts(picture, models):
        try:
            page, words = _fitted(page, text, models) if text else (page, handwritten_words(page, models))
        except InkError as error:
            failures.append((len(page.guess), str(error)))
        else:
            lines += in_blocks(_lines(page, words), page, len(lines))
    if not lines:
        raise InkError(max(failures)[1] if failures else f"none of the writing in {picture.name} could be traced")
    return [replace(line, block=0) for line in lines] if prompts else lines


def handwritten_words(page: ScannedPage, models: Models) -> list[list[ReadWord]]:
    """The words that inkpad reads on each line, less the printed ones, or an `InkError` if there are none."""
    read = read_words(page, models)
    written = [[word for word in line if not word.printed] for line in read]
    everything, by_hand = (sum(len(word.text) for line in lines for word in line) for lines in (read, written))
    if by_hand < STRAY_IN_PRINT * everything:
        raise InkError(f"no handwriting was found in {page.picture.name}, only print")
    if not (by_hand and page.like_writing):
        raise no_writing(page.picture.name)
    return written


def traced_line(page: ScannedPage, line: ScannedLine, words: Sequence[FoundWord]) -> TracedLine | None:
    sample, words = trace_words(page, line, words)
    if not sample:
        return None
    if not (read := [word for word in words if isinstance(word, ReadWord)]):
        return TracedLine(sample)
    guesses = tuple(Guess(word.sureness, word.others) for word in read)
    looks = np.concatenate([word.features for word in read]).astype(np.float16)
    return TracedLine(sample, guesses=guesses, looks=looks)


def _lines(page: ScannedPage, words: Sequence[Sequence[FoundWord]]) -> list[TracedLine]:
    sign_offs = dict(find_sign_offs(page, [" ".join(word.text for word in line) for line in words]))
    runs = [(number, run) for number, own in enumerate(words) for run in runs_of(own, page.lines[number])]
    with ThreadPoolExecutor(2) as pool:  # One line's picture is cut out while another's route is worked out.
        traced = list(pool.map(lambda own: traced_line(page, page.lines[own[0]], own[1]), runs))
    each = zip(runs, traced, strict=True)
    return [replace(line, sign_off=sign_offs.pop(number, None)) for (number, _), line in each if line]


def square_on(picture: Picture) -> tuple[Picture, str | None]:
    """The picture laid flat, and what it says if it is a prompt sheet."""
    return find_sheet(picture) or (flatten(picture), None)


def transcript_words(transcript: str) -> list[str]:
    if len(transcript) > MOST_TRANSCRIPT_CHARACTERS:
        raise InkError(
            f"the transcript has over {MOST_TRANSCRIPT_CHARACTERS:,} characters; enrol fewer pages at a time"
        )
    return [word for word in spelling.visible(transcript).split() if len(word) <= MOST_WORD_CHARACTERS]


def _find_words(page: ScannedPage, transcript: str, models: Models) -> list[list[FoundWord]]:
    """The transcript's words on each line of the page, or an `InkError` if it is another page's."""
    words = likely_part(transcript_words(transcript), page.guess)
    found = match_words(letter_scores(page, models), words)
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
        return page, _find_words(page, transcript, models)
    except InkError:
        for way in OTHER_WAYS if page.whole and len(page.guess) < FEW_LETTERS else ():
            with contextlib.suppress(InkError):
                return (other := read_page(page.picture, models, way)), _find_words(other, transcript, models)
        raise
