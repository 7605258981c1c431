"""A form with its answers, to save or print."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inkpad.errors import FileError, TextError
from inkpad.hand.hand import Hand
from inkpad.page.printed import Block
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.storage import files
from inkpad.storage.pictures import MM_PER_POINT, opened_pdf
from inkpad.workflows.cards.scribe import Scribe, any_seed
from inkpad.workflows.filling.answers import find_blank
from inkpad.workflows.filling.forms import Form, parsing, read_form
from inkpad.workflows.filling.writing import Clerk

Answers = Mapping[str, str | bool] | Iterable[tuple[str, str | bool]]


@dataclass(frozen=True, eq=False)
class Filled:
    content: bytes  # A PDF.
    pages: int
    seed: int
    original: Path | None = None

    def pdf(self) -> bytes:
        return self.content

    def save(self, path: files.PathLike, *, overwrite: bool = False) -> list[Path]:
        """It never replaces the form that it was made from."""
        if (path := Path(path)).suffix.lower() != ".pdf":
            raise FileError(f"a form is saved as a PDF, so end the name of {path} with .pdf")
        with files.reporting(f"save {path}"):
            if self.original and path.exists() and self.original.exists() and path.samefile(self.original):
                raise FileError(f"{path} is the form itself, which is never changed; choose another name")
        files.save_file(path, self.content, overwrite=overwrite)
        return [path]

    def on_paper(self, paper_mm: tuple[float, float]) -> bytes:
        """A PDF to print: each page in the middle of that paper, and smaller only if it would not fit."""
        from pypdfium2 import PdfMatrix, raw

        with opened_pdf(self.content) as source, opened_pdf() as sheets:
            for number in range(len(source)):
                raw.FPDFPage_Flatten(page := source[number], raw.FLAT_PRINT)
                width, height = page.get_size()
                page.close()
                across, down = (side / MM_PER_POINT for side in sorted(paper_mm, reverse=width > height))
                scale, sheet = min(1, across / width, down / height), sheets.new_page(across, down)
                drawing = source.page_as_xobject(number, sheets).as_pageobject()
                spare = (across - scale * width) / 2, (down - scale * height) / 2
                drawing.transform(PdfMatrix().scale(scale, scale).translate(*spare))
                sheet.insert_obj(drawing)
                sheet.gen_content()
            sheets.save(stream := io.BytesIO())
        return stream.getvalue()


def fill_form(
    hand: Hand,
    path: files.PathLike,
    answers: Answers,
    *,
    neatness: float = DEFAULT_NEATNESS,
    seed: int | None = None,
    **ink: Any,
) -> Filled:
    """Write `answers`, by field, on a PDF or a picture. A box to tick takes True or "yes". `ink` is as for `Scribe`."""
    clerk, form, texts = Clerk(Scribe(hand, neatness, ink), any_seed(seed)), read_form(path), dict[str, str]()
    for wanted, answer in answers.items() if isinstance(answers, Mapping) else answers:
        if (name := find_blank(form.blanks, wanted).name) in texts:
            raise TextError(f"the field {name!r} is given twice")
        texts[name] = ("yes" if answer else "no") if isinstance(answer, bool) else str(answer)
    return filled(form, clerk, texts, Path(path).absolute())


def filled(form: Form, clerk: Clerk, texts: Mapping[str, str], original: Path | None = None) -> Filled:
    """`texts` is by the blanks' own names. A blank with an empty one is left as it is."""
    from inkpad.workflows.filling.stamping import stamped

    answered, blocks = [own for own in form.blanks if texts.get(own.name, "").strip()], dict[int, list[Block]]()
    if not answered:
        raise TextError("there is no text to write")
    for blank in answered:
        for page, block in clerk.write(blank, texts[blank.name]):
            blocks.setdefault(page, []).append(block)
    with parsing(form.name):
        content = stamped(form, blocks, {own.name for own in answered if own.is_field}, clerk.hand.dynamics)
    return Filled(content, len(form.leaves), clerk.seed, original)
