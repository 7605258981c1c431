"""Opens a PDF or a picture as a form."""

import io
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from inkpad.errors import FileError
from inkpad.storage import files, pictures
from inkpad.userfiles import kinds
from inkpad.workflows.filling.blanks import Blank, in_reading_order
from inkpad.workflows.filling.labels import labelled, phrases_on
from inkpad.workflows.filling.pages import Leaf, leaf_of, render

if TYPE_CHECKING:
    from inkpad.workflows.filling.marks import Marks

MOST_PAGES, MOST_SEARCHED, LONGEST_SIDE_MM = 500, 50, 900
MAY_FILL = 1 << 5 | 1 << 8  # Either of a PDF's permissions: to annotate, or to fill in.
END_WITHIN = 2048  # Bytes of its end, in which a whole PDF says that it is over.

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # It remarks on every small fault that it forgives.


@dataclass(frozen=True, eq=False)
class Form:
    """A form, and the `blanks` on it in reading order."""

    name: str
    content: bytes = field(repr=False)  # A PDF.
    leaves: tuple[Leaf, ...]
    blanks: tuple[Blank, ...]


def read_form(path: files.PathLike) -> Form:
    """A PDF or a picture, with its named fields; or if it has none, the empty lines and boxes that are found on it."""
    form = read_fields_only(path)
    if form.blanks:
        return form
    if len(form.leaves) > MOST_SEARCHED:
        raise FileError(f"{path} has no named fields and over {MOST_SEARCHED} pages to search; split it")
    return with_blanks(form, (blank for leaf in form.leaves for blank in search(form.content, leaf)))


def read_fields_only(path: files.PathLike) -> Form:
    from pypdf import PdfReader

    from inkpad.workflows.filling.fields import entry, read_fields, upright_for_fields

    content = _as_pdf(path)
    with parsing(str(path)), pictures.opened_pdf(content) as document:
        reader = PdfReader(io.BytesIO(content))
        if getattr(entry(reader.root_object, "/NeedsRendering"), "value", False):
            raise FileError(f"{path} is an XFA form, which only Adobe's reader shows; print it to a PDF from there")
        leaves = tuple(upright_for_fields(page, leaf_of(document[n], n)) for n, page in enumerate(reader.pages))
        blanks = read_fields(reader.pages, leaves)
        pages = sorted({blank.page for blank in blanks})
        words = [own for number in pages for own in phrases_on(document[number], leaves[number])]
    return Form(Path(path).stem, content, leaves, tuple(in_reading_order(labelled(blanks, words))))


def marks_on(content: bytes, leaf: Leaf) -> "Marks":
    from inkpad.workflows.filling.marks import PER_MM, Marks

    if max(leaf.whole.width, leaf.whole.height) > LONGEST_SIDE_MM:
        raise FileError(f"page {leaf.number + 1} is longer than the limit of {LONGEST_SIDE_MM} mm")
    return Marks.of(np.asarray(render(content, leaf, PER_MM).convert("L")), leaf.number)


def search(content: bytes, leaf: Leaf) -> list[Blank]:
    from inkpad.workflows.filling.finding import find_blanks

    blanks = find_blanks(marks_on(content, leaf))
    with pictures.opened_pdf(content) as document:
        return list(labelled(blanks, phrases_on(document[leaf.number], leaf)))


def with_blanks(form: Form, more: Iterable[Blank]) -> Form:
    """One with no name takes its label, and a number if that is not enough."""
    blanks, counts = in_reading_order([*form.blanks, *more]), Counter[str]()
    names = {blank.name for blank in blanks}
    for index, blank in enumerate(blanks):
        name = stem = blank.label or "Place"
        while not blank.name and (name in names or name == "Place"):
            counts[stem] += 1
            name = f"{stem} {counts[stem] + bool(blank.label)}"
        blanks[index] = msgspec.structs.replace(blank, name=blank.name or name)
        names.add(blanks[index].name)
    return Form(form.name, form.content, form.leaves, tuple(blanks))


@contextmanager
def parsing(name: str) -> Iterator[None]:
    from pypdf.errors import PyPdfError
    from pypdfium2 import PdfiumError, raw

    try:
        yield
    except (PdfiumError, PyPdfError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FileError(f"{name} is encrypted; open it with its password, and save a copy with none") from error
        raise FileError(f"{name} is a PDF that is damaged or cut short; fetch it again") from error


def _as_pdf(path: files.PathLike) -> bytes:
    """With its index mended. One that opens without a password, and allows filling in, is decrypted."""
    from pypdfium2 import raw

    content = files.read_bytes(path, pictures.MOST_BYTES)
    if not pictures.is_pdf(content):
        from inkpad.workflows.filling.photos import pdf_of_pictures

        if not pictures.is_picture(path):
            raise FileError(f"{path} is {kinds.kind_of(content).name}; a form must be a PDF or a picture")
        content = pdf_of_pictures(path)
    with parsing(str(path)), pictures.opened_pdf(content) as document:
        if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-END_WITHIN:]:
            raise ValueError("it has no end")
        if not raw.FPDF_GetDocPermissions(document) & MAY_FILL:
            raise FileError(f"{path} is encrypted so as to forbid filling it in; ask its sender for another")
        if len(document) > MOST_PAGES:
            raise FileError(f"{path} has more than the limit of {MOST_PAGES} pages; split it")
        document.save(stream := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    return stream.getvalue()
