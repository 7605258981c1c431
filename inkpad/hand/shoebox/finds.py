"""Reads the files of a box one at a time, and says what became of each."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from inkpad.errors import FileError, InkError, InkpadError
from inkpad.hand.notes import read_note
from inkpad.hand.shoebox.duplicates import Landmarks
from inkpad.hand.shoebox.shelf import Shelf, key_of
from inkpad.ink.ink import Sample
from inkpad.ink.reading import is_ink
from inkpad.runtime.models import Models
from inkpad.scan.traced import TracedLine
from inkpad.storage.files import files_under
from inkpad.storage.pictures import is_picture
from inkpad.userfiles.documents import text_beside

if TYPE_CHECKING:
    from inkpad.scan.pictures import Picture

Progress = Callable[[float], object]  # Told the share that is done.

PASSED_OVER = "Passed over: "
PEN_BLOCK_LETTERS = 60  # A file of pen ink is checked for a change of writer in stretches of at least so many.
FULLER = 1.2  # Of two pictures of one page, the second is used if it gave this many times the letters.


@dataclass(frozen=True, eq=False)
class Find:
    """The writing in one picture, or one file of pen ink."""

    name: str
    lines: Callable[[], Sequence[TracedLine]]  # A picture's are fetched from the shelf each time.
    letters: int
    words: int
    landmarks: Landmarks | None  # Only paper has them.

    @classmethod
    def of(cls, name: str, lines: Sequence[TracedLine]) -> "Find":
        samples = [line.sample for line in lines]
        landmarks = Landmarks.of(samples) if any(sample.clipping for sample in samples) else None
        words = sum(len(sample.text.split()) for sample in samples)
        return cls(name, lambda: lines, sum(line.letters for line in lines), words, landmarks)


class Finder:
    def __init__(self, text: str | None, shelf: Shelf | None, models: Models) -> None:
        """`text` is what all the pictures read, or if there are none, the ink files."""
        self.text, self.shelf, self.models = text, shelf, models
        self.notes: list[str] = []
        self._finds: list[Find] = []
        self._failures: list[InkpadError] = []

    def read(self, paths: Sequence[Path], progress: Progress) -> list[Find]:
        """A bad picture, or a bad file in a folder, is passed over, unless there is nothing else."""
        found = files_under(paths, lambda path: is_picture(path) or is_ink(path), "picture or ink file")
        paper = {path for path in found if is_picture(path) and not is_ink(path)}
        if paper and self.text:
            from inkpad.scan.samples import transcript_words

            transcript_words(self.text)  # One that is too long is refused before anything is read.
        for number, path in enumerate(found):
            progress(number / len(found))
            try:
                if path in paper:
                    for page in self._read_pages(path):
                        progress((number + page / (page + 2)) / len(found))
                else:
                    self._read_ink(path, None if paper else self.text)
            except (FileError, InkError) as error:
                if path in paths and path not in paper:
                    raise
                self._pass_over(error)
        if not self._finds:
            first, others = self._failures[0], len(self._failures) - 1
            raise InkError(f"{first} (nor could the other {others} be used)") if others else first
        if (missed := len((self.text or "").split()) - sum(find.words for find in self._finds)) > 0:
            total = len((self.text or "").split())
            self.notes.append(f"Of the transcript's {total} words, {missed} could not be found or read.")
        return self._finds

    def _read_ink(self, path: Path, text: str | None) -> None:
        self._finds.append(Find.of(str(path), pen_lines(read_note(path, text, self.models))))

    def _read_pages(self, path: Path) -> Iterator[int]:
        """Gives the number of pages done after each."""
        from inkpad.scan.pictures import open_pictures

        beside, words = (None, None) if self.text else text_beside(path)
        for done, picture in enumerate(open_pictures(path), 1):
            try:
                self._read_page(picture, beside, words)
            except InkError as error:
                self._pass_over(error)
            yield done

    def _read_page(self, picture: "Picture", beside: Path | None, words: str | None) -> None:
        if beside:
            with contextlib.suppress(InkError):  # It may be notes on the picture, and not its words.
                find = self._traced(picture, words)
                return self._add(find, f"Traced {find.words} words in {find.name}, with {beside.name}.")
        find = self._traced(picture, self.text)
        self._add(find, f"{'Traced' if self.text else 'Read'} {find.words} words in {find.name}.")

    def _traced(self, picture: "Picture", text: str | None) -> Find:
        from inkpad.scan.samples import trace_picture

        key = key_of(picture.rgb.data, repr((picture.rgb.shape, picture.pixel_mm, text)), self.models.fingerprint)
        if not self.shelf:
            return Find.of(picture.name, trace_picture(picture, text, self.models))
        try:
            lines = self.shelf.get(key)
        except FileError:
            lines = trace_picture(picture, text, self.models)
            try:
                self.shelf.put(key, lines)
            except FileError:  # A full disk is no fault of the picture's.
                return Find.of(picture.name, lines)
        return replace(Find.of(picture.name, lines), lines=partial(self.shelf.get, key))

    def _add(self, new: Find, note: str) -> None:
        for number, old in enumerate(self._finds):
            if old.landmarks and new.landmarks and new.landmarks.same_page(old.landmarks):
                self._finds[number], spare = (new, old) if new.letters > FULLER * old.letters else (old, new)
                return self.notes.append(f"{PASSED_OVER}{spare.name} is the same page as {self._finds[number].name}.")
        self._finds.append(new)
        self.notes.append(note)

    def _pass_over(self, error: InkpadError) -> None:
        self._failures.append(type(error)(str(error)))  # Its traceback would keep the picture in memory.
        self.notes.append(f"{PASSED_OVER}{error}.")


def pen_lines(samples: Sequence[Sample]) -> list[TracedLine]:
    lines, block, filled, left = [], 0, 0, sum(TracedLine(sample).letters for sample in samples)
    for sample in samples:
        if min(filled, left) >= PEN_BLOCK_LETTERS:
            block, filled = block + 1, 0
        lines.append(TracedLine(sample, block))
        filled, left = filled + lines[-1].letters, left - lines[-1].letters
    return lines
