"""Puts pages of other PDFs under the writing, still as vectors and text."""

import io
from typing import Any

import pypdfium2
from pypdf import PdfReader
from pypdf.generic import IndirectObject, StreamObject
from reportlab.pdfbase import pdfdoc

from inkpad.page.artwork import Artwork
from inkpad.storage.pictures import opened_pdf


def add_form(document: Any, name: str, artwork: Artwork) -> None:
    """Store the part that shows in a reportlab document, as a form one unit square."""
    copies: dict[int, Any] = {}

    def copy(thing: Any, into: Any = None) -> Any:
        if isinstance(thing, IndirectObject) and isinstance(thing.get_object(), dict):
            if thing.idnum not in copies:  # Registered before it is filled, since it may refer to itself.
                empty = _empty(thing.get_object())
                copies[thing.idnum] = document.Reference(empty)
                copy(thing.get_object(), empty)
            return copies[thing.idnum]
        thing = thing.get_object()
        if isinstance(thing, dict):
            into = _empty(thing) if into is None else into
            entries = into.dictionary if isinstance(thing, StreamObject) else into
            entries.dict.update({key[1:]: copy(value) for key, value in dict.items(thing)})
            return into
        if isinstance(thing, list):
            return pdfdoc.PDFArray([copy(value) for value in thing])
        thing.write_to_stream(written := io.BytesIO())
        return written.getvalue()

    document.addForm(name, copy(_form(artwork)))


def _empty(thing: Any) -> Any:
    if isinstance(thing, StreamObject):
        return pdfdoc.PDFStream(pdfdoc.PDFDictionary(), thing._data, filters=[])  # Still as it was encoded.
    return pdfdoc.PDFDictionary()


def _form(artwork: Artwork) -> Any:
    """PDFium sees to the page's own rotation and crop."""
    with artwork.pdf_page() as source, opened_pdf() as holder, opened_pdf() as outer:
        left, low, right, high = artwork.trim(*source.get_size())
        to_unit = pypdfium2.PdfMatrix().translate(-left, -low).scale(1 / (right - left), 1 / (high - low))
        _onto_unit_page(source.pdf.page_as_xobject(artwork.page, holder), holder, to_unit)
        # Made a form again, the small page clips what was trimmed.
        _onto_unit_page(holder.page_as_xobject(0, outer), outer, pypdfium2.PdfMatrix())
        outer.save(stream := io.BytesIO())
    resources: Any = PdfReader(stream).pages[0]["/Resources"]
    [form] = resources["/XObject"].values()
    return form.get_object()


def _onto_unit_page(form: Any, document: Any, matrix: Any) -> None:
    placed, page = form.as_pageobject(), document.new_page(1, 1)
    placed.transform(matrix)
    page.insert_obj(placed)
    page.gen_content()
