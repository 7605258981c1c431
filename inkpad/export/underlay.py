"""Puts pages of other PDFs under the writing, still as vectors and text."""

import io
from collections.abc import Mapping
from typing import Any

import pypdfium2
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject

from inkpad.page.artwork import Artwork


def fill_forms(content: bytes, artworks: Mapping[str, Artwork]) -> bytes:
    """Replace reportlab's empty forms of these names. No page's drawing is parsed, so a long job stays quick."""
    writer = PdfWriter(clone_from=io.BytesIO(content))
    forms = {NameObject(f"/FormXob.{name}"): _form(artwork, writer) for name, artwork in artworks.items()}
    for page in writer.pages:
        resources: Any = page["/Resources"]
        if used := resources.get("/XObject"):
            used.update({name: form for name, form in forms.items() if name in used})
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def _form(artwork: Artwork, writer: PdfWriter) -> Any:
    """The part that shows, as a form one unit square. PDFium sees to the page's own rotation and crop."""
    source, holder = artwork.pdf_page(), pypdfium2.PdfDocument.new()
    left, low, right, high = artwork.trim(*source.get_size())
    whole = source.pdf.page_as_xobject(artwork.page, holder).as_pageobject()
    whole.transform(pypdfium2.PdfMatrix().translate(-left, -low).scale(1 / (right - left), 1 / (high - low)))
    page = holder.new_page(1, 1)
    page.insert_obj(whole)
    page.gen_content()
    # Made a form again, the small page clips what was trimmed.
    outer = pypdfium2.PdfDocument.new()
    page = outer.new_page(1, 1)
    page.insert_obj(holder.page_as_xobject(0, outer).as_pageobject())
    page.gen_content()
    outer.save(stream := io.BytesIO())
    resources: Any = PdfReader(stream).pages[0]["/Resources"]
    [form] = resources["/XObject"].values()
    return form.get_object().clone(writer).indirect_reference
