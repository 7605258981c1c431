"""The text of pictures, read by inkpad alone."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from inkpad.errors import FileError, InkError, InkpadError
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike, reporting
from inkpad.storage.pictures import is_picture


@dataclass(frozen=True)
class Word:
    text: str
    sureness: float  # The probability that its letters and digits are all right.
    printed: bool
    others: tuple[str, ...]  # The next likeliest readings.


@dataclass(frozen=True)
class PageText:
    name: str
    lines: tuple[tuple[Word, ...], ...]

    @property
    def text(self) -> str:
        return "\n".join(" ".join(word.text for word in line) for line in self.lines)


@dataclass(frozen=True)
class Transcript:
    pages: tuple[PageText, ...]
    passed_over: tuple[str, ...]  # Why each file or page that could not be read was not.

    @property
    def text(self) -> str:
        """A line for each written line, and an empty one between pages."""
        return "\n\n".join(page.text for page in self.pages)

    def __str__(self) -> str:
        return self.text


def read(
    path: PathLike,
    *more: PathLike,
    known: Iterable[str] = (),
    each_page: Callable[[PageText], object] = lambda page: None,
) -> Transcript:
    """Read pictures, PDFs, and the folders that hold them. `known` words, such as the family's names, are favoured.

    `each_page` is called as each is read. A bad file or page is passed over, unless there is nothing else to read.
    """
    favoured = [known] if isinstance(known, str) else list(known)
    pages: list[PageText] = []
    failures: list[InkpadError] = []
    for file in _files([path, *more]):
        for outcome in _read_file(file, favoured):
            if isinstance(outcome, PageText):
                pages.append(outcome)
                each_page(outcome)
            else:
                failures.append(type(outcome)(str(outcome)))  # Its traceback would keep the picture in memory.
    if not pages:
        raise InkError("nothing could be read: " + "; ".join(map(str, failures[:3]))) if failures[1:] else failures[0]
    return Transcript(tuple(pages), tuple(map(str, failures)))


def _files(paths: Iterable[PathLike]) -> list[Path]:
    files = []
    for path in map(Path, paths):
        with reporting(f"read {path}"):
            found = sorted(filter(is_picture, path.rglob("[!.]*"))) if path.is_dir() else [path]
        if not found:
            raise FileError(f"there is no picture in {path}")
        files += found
    return files


def _read_file(path: Path, known: list[str]) -> Iterator[PageText | InkpadError]:
    from inkpad.scan.page import no_writing, read_page
    from inkpad.scan.pictures import open_pictures
    from inkpad.scan.reading import read_words
    from inkpad.scan.samples import square_on

    models = current_models()
    try:
        for picture in open_pictures(path):
            try:
                lines = read_words(read_page(square_on(picture)[0], models), models, known)
            except InkError as error:
                yield error
                continue
            words = tuple(tuple(Word(w.text, w.sureness, w.printed, w.others) for w in line) for line in lines if line)
            yield PageText(picture.name, words) if words else no_writing(picture.name)
    except (FileError, InkError) as error:
        yield error
