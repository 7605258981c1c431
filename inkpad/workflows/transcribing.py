"""The text of pictures, read by inkpad alone."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from inkpad.errors import FileError, InkError, InkpadError
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike, files_under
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
    with_print: bool = False,
    each_page: Callable[[PageText], object] = lambda page: None,
) -> Transcript:
    """Read pictures, PDFs, and the folders that hold them. `known` words, such as the family's names, are favoured.

    The stationery's printed lines are left out, unless `with_print` or the page has no others. `each_page` is called as
    each is read. A bad file or page is passed over, unless there is nothing else to read.
    """
    favoured = [known] if isinstance(known, str) else list(known)
    pages: list[PageText] = []
    failures: list[InkpadError] = []
    for file in files_under(map(Path, [path, *more]), is_picture, "picture"):
        for outcome in _read_file(file, favoured, with_print):
            if isinstance(outcome, PageText):
                pages.append(outcome)
                each_page(outcome)
            else:
                failures.append(type(outcome)(str(outcome)))  # Its traceback would keep the picture in memory.
    if not pages:
        raise InkError("nothing could be read: " + "; ".join(map(str, failures[:3]))) if failures[1:] else failures[0]
    return Transcript(tuple(pages), tuple(map(str, failures)))


def _read_file(path: Path, known: list[str], with_print: bool) -> Iterator[PageText | InkpadError]:
    from inkpad.scan.lines.page import no_writing
    from inkpad.scan.lines.parts import read_parts
    from inkpad.scan.pictures import open_pictures
    from inkpad.scan.reading.words import read_words
    from inkpad.scan.samples import square_on

    models = current_models()
    try:
        for picture in open_pictures(path):
            try:
                parts = read_parts(square_on(picture)[0], models)
                lines = [line for part in parts for line in read_words(part, models, known)]
            except InkError as error:
                yield error
                continue
            words = tuple(tuple(Word(w.text, w.sureness, w.printed, w.others) for w in line) for line in lines if line)
            written = tuple(line for line in words if with_print or not all(word.printed for word in line))
            yield PageText(picture.name, written or words) if words else no_writing(picture.name)
    except (FileError, InkError) as error:
        yield error
