"""Looking over pictures of handwriting before a hand learns from them."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from inkpad.errors import InkError
from inkpad.hand.shoebox.finds import Find
from inkpad.ink.ink import Sample
from inkpad.runtime.models import Models
from inkpad.scan.blocks import in_blocks
from inkpad.scan.lines.matching import match_words
from inkpad.scan.lines.page import ScannedLine, ScannedPage, read_page
from inkpad.scan.lines.parts import read_parts
from inkpad.scan.paper.framing import Region, cut_region
from inkpad.scan.pictures import Picture, open_pictures
from inkpad.scan.reading.words import letter_scores, read_words
from inkpad.scan.samples import square_on, trace_page, traced_line, transcript_words
from inkpad.scan.sign_offs import find_sign_offs
from inkpad.scan.traced import TracedLine
from inkpad.scan.tracing.words import trace_line, trace_verbatim
from inkpad.userfiles.documents import text_beside

MOST_PICTURES = 12  # Each is held in memory, at up to 150 MB.
LEAST_GUESSED_LETTERS = 2


@dataclass(frozen=True, eq=False)
class ReviewedLine:
    """One written line."""

    line: ScannedLine
    sample: Sample | None
    checked: bool  # Its text is a person's, not inkpad's own reading.
    guess: TracedLine | None = None  # That reading, if the letters that it is sure of may be learned from.

    @property
    def text(self) -> str:
        return self.sample.text if self.sample else self.line.guess


@dataclass(frozen=True, eq=False)
class Part:
    """A picture, or a region of it, with its lines. It has no page if nothing could be read."""

    picture: Picture
    whole: bool
    page: ScannedPage | None
    rows: tuple[ReviewedLine, ...]


class Review:
    def __init__(self, models: Models) -> None:
        self.models, self.transcript = models, ""
        self.phrases: list[Sample] = []  # Waiting for a hand to be kept in.
        self._history: list[tuple[Part, ...]] = [()]

    @property
    def parts(self) -> tuple[Part, ...]:
        return self._history[-1]

    @property
    def ready(self) -> bool:
        return any(row.sample and (row.checked or row.guess) for part in self.parts for row in part.rows)

    def finds(self) -> list[Find]:
        """The lines that are to be learned from, picture by picture."""
        found: dict[Picture, list[TracedLine]] = {}
        for part in self.parts:
            if part.page and (rows := [row for row in part.rows if row.sample and (row.checked or row.guess)]):
                texts = {row.line: row.text for row in part.rows}
                signed = dict(find_sign_offs(part.page, [texts.get(line, "") for line in part.page.lines]))
                lines = [_traced(row, signed.get(part.page.lines.index(row.line))) for row in rows]
                earlier = found.setdefault(part.picture, [])
                earlier += in_blocks(lines, part.page, len(earlier))
        return [Find.of(picture.name, lines) for picture, lines in found.items()]

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 2

    def undo(self) -> None:
        self._history.pop()

    def add_file(self, path: Path, progress: Callable[[float], object] = lambda share: None) -> list[str]:
        """Read each page, with the text file of the same name if there is one. Returns what was wrong with any."""
        transcript = text_beside(path)[1] or self.transcript
        parts: list[Part] = []
        faults, room = [], MOST_PICTURES - len({part.picture for part in self.parts})
        for opened in open_pictures(path):
            if len({part.picture for part in parts}) == room:
                faults.append(f"only {MOST_PICTURES} pages can be looked over at once")
                break
            progress((len(parts) + 0.3) / (len(parts) + 1))
            picture, prompts = square_on(replace(opened, name=opened.name.replace(str(path), path.name)))
            try:
                pages = read_parts(picture, self.models)
            except InkError as error:
                faults.append(str(error))
                parts.append(Part(picture, True, None, ()))
            else:
                parts += [self._part(picture, True, page, prompts or transcript) for page in pages]
        self._history.append((*self.parts, *parts))
        return faults

    def add_region(self, picture: Picture, region: Region) -> Part:
        """Learn from this region, and any others picked, in place of the whole picture."""
        earlier = [row.text for part in self.parts if part.picture is picture for row in part.rows if row.checked]
        page = read_page(cut_region(picture, region), self.models)
        new = self._part(picture, False, page, "\n".join([self.transcript, *earlier]))
        self._history.append((*(part for part in self.parts if not (part.whole and part.picture is picture)), new))
        return new

    def phrase(self, picture: Picture, region: Region) -> Sample:
        """A region's ink just as it is, under a guess at its text, for `Hand.keep_phrase`."""
        page = read_page(cut_region(picture, region), self.models)
        return trace_verbatim(page, " ".join(word.text for line in read_words(page, self.models) for word in line))

    def use_transcript(self, transcript: str) -> None:
        """Give its words to the lines that they are found on. A line that already says the same is left alone."""
        parts, faults = list(self.parts), []
        for index, part in enumerate(parts):
            try:
                parts[index] = self._matched(part, transcript)
            except InkError as error:
                faults.append(error)
        if len(faults) == len(parts):
            raise faults[0]
        self.transcript = transcript
        self._history.append(tuple(parts))

    def mend(self, part: int, row: int, text: str) -> None:
        """Say what a line reads."""
        page, old = self.parts[part].page, self.parts[part].rows[row]
        same = old.sample and old.text.split() == text.split()
        if not (sample := old.sample if same else page and _trace(page, old.line, text, self.models)):
            raise InkError("none of those words could be found on this line")
        self.change(part, row, ReviewedLine(old.line, sample, checked=True))

    def change(self, part: int, row: int, new: ReviewedLine) -> None:
        parts, rows = list(self.parts), list(self.parts[part].rows)
        rows[row] = new
        parts[part] = replace(parts[part], rows=tuple(rows))
        self._history.append(tuple(parts))

    def _part(self, picture: Picture, whole: bool, page: ScannedPage, transcript: str) -> Part:
        with contextlib.suppress(InkError):
            return self._matched(Part(picture, whole, page, ()), transcript)
        return Part(picture, whole, page, tuple(_guessed(page, page.lines, self.models).values()))

    def _matched(self, part: Part, transcript: str) -> Part:
        if not part.page:
            raise InkError(f"no writing was found in {part.picture.name}")
        page, samples = trace_page(part.page, transcript, self.models)
        earlier, rows = {row.line: row for row in part.rows}, []
        unmatched = [
            line for line, sample in zip(page.lines, samples, strict=True) if not sample and line not in earlier
        ]
        earlier |= _guessed(page, unmatched, self.models)
        for line, sample in zip(page.lines, samples, strict=True):
            row = earlier.get(line)
            if sample and not (row and row.checked and row.text == sample.text):
                row = ReviewedLine(line, sample, checked=True)
            rows += [replace(row, guess=None)] if row else []
        return replace(part, page=page, rows=tuple(rows))


def _trace(page: ScannedPage, line: ScannedLine, text: str, models: Models) -> Sample | None:
    scores = letter_scores(page, models)[page.lines.index(line)]
    return trace_line(page, line, match_words([scores], transcript_words(text), vouched=True)[0])


def _guessed(page: ScannedPage, wanted: Sequence[ScannedLine], models: Models) -> dict[ScannedLine, ReviewedLine]:
    """A line that reads as print is shown, in case it is not, but is not learned from unasked."""
    rows = {}
    for line, words in zip(page.lines, read_words(page, models) if wanted else (), strict=False):
        written = [word for word in words if not word.printed]
        if line in wanted and sum(map(str.isalnum, "".join(word.text for word in words))) >= LEAST_GUESSED_LETTERS:
            guess = traced_line(page, line, written or words)
            rows[line] = ReviewedLine(line, guess.sample if guess else None, False, guess if written else None)
    return rows


def _traced(row: ReviewedLine, sign_off: Sample | None) -> TracedLine:
    assert row.sample
    guess = row.guess if row.guess and not row.checked else TracedLine(row.sample)
    return replace(guess, sample=row.sample, sign_off=sign_off)
