"""Makes artwork afresh from only what shows of it, so that nothing else in its file is passed on.

A PDF stays paths and text where all that is left of it is proved to show. Otherwise it becomes a picture.
"""

import functools
import io
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from inkpad.page.artwork import Artwork
from inkpad.storage.pictures import opened_pdf

PIXELS_PER_MM, MOST_PIXELS = 24, 25_000_000  # About 600 dpi, or 500 on A4.
JPEG_QUALITY = 93
FLAT_COLOURS = 4096  # A page with no more than these is a drawing, which JPEG would smear.
CHECK_PIXELS, SAME_LOOK = 700, 48  # The longer side of two pictures that are compared; and of 255, how they may differ.
MARKED_CONTENT = (b"BDC", b"BMC", b"EMC", b"DP", b"MP")  # They carry layers' names and other wordings of the text.
FORM_KEYS = {"/Type", "/Subtype", "/BBox", "/Matrix", "/Resources", "/Group", "/Filter", "/DecodeParms"}
NOTES = ("/Metadata", "/PieceInfo", "/AF")


@functools.lru_cache(8)  # Every card of a merge asks for the same.
def shown(artwork: Artwork, width_mm: float, height_mm: float) -> Artwork:
    """As it looks at that size, in a PNG, a JPEG or a PDF of one page."""
    if artwork.shown_mm == (size := (float(width_mm), float(height_mm))):  # A JPEG loses a little at every encoding.
        return replace(artwork, shape=None)
    return Artwork(_made_afresh(artwork, *size), shown_mm=size)


def _made_afresh(artwork: Artwork, width_mm: float, height_mm: float) -> bytes:
    per_mm = min(PIXELS_PER_MM, (MOST_PIXELS / (width_mm * height_mm)) ** 0.5)
    width, height = (max(1, round(side * per_mm)) for side in (width_mm, height_mm))
    if not artwork.is_pdf:
        image = artwork.picture()
        image.thumbnail((width, height), Image.Resampling.LANCZOS)
        return _encoded(image, photograph=artwork.is_lossy)
    if content := _paths_and_text(artwork):
        return content
    image = artwork.rendered(width, height, paper=True).convert("RGB")
    return _encoded(image, photograph=image.getcolors(FLAT_COLOURS) is None)


def _encoded(image: Image.Image, photograph: bool) -> bytes:
    bare = Image.new(image.mode, image.size)
    clear = image.mode == "RGBA" and np.asarray(image.getchannel("A")).min() < 255
    # What was rubbed out of a picture is often still there, under its clear pixels.
    bare.paste(image, mask=image.getchannel("A").point(lambda cover: 255 * bool(cover)) if clear else None)
    bare, stream = bare if clear else bare.convert("RGB"), io.BytesIO()
    if photograph and not clear:
        bare.save(stream, "JPEG", quality=JPEG_QUALITY, subsampling=0)
    else:
        bare.save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _paths_and_text(artwork: Artwork) -> bytes | None:
    from pypdf.errors import PyPdfError
    from pypdfium2 import PdfiumError

    from inkpad.page.hidden_content import NotProvedError, unseen_things

    try:
        with artwork.pdf_page() as page:
            left, top, right, bottom = trim = artwork.trim(*page.get_size())
            unseen = unseen_things(page, trim)
        content = _bare(_trimmed(artwork, unseen))
    except (NotProvedError, PyPdfError, PdfiumError, LookupError, ValueError, TypeError, RecursionError):
        return None
    size = np.ceil(np.multiply([right - left, bottom - top], CHECK_PIXELS / max(right - left, bottom - top)))
    before, after = (
        np.asarray(own.rendered(*(3 * size.astype(int)).tolist(), paper=True).reduce(3), np.int16)
        for own in (artwork, replace(artwork, content=content, page=0, shape=None))
    )
    return content if np.abs(before - after).max() < SAME_LOOK else None


def _trimmed(artwork: Artwork, unseen: list[int]) -> bytes:
    """A PDF of the part that shows. PDFium sees to rotation and crop."""
    import pypdfium2

    with artwork.pdf_page() as source, opened_pdf() as holder:
        things = list(source.get_objects(max_depth=1))
        for index in unseen:
            source.remove_obj(things[index])
            things[index].close()
        source.gen_content()
        left, low, right, high = artwork.trim(*source.get_size())
        form = source.pdf.page_as_xobject(artwork.page, holder).as_pageobject()
        form.transform(pypdfium2.PdfMatrix().translate(-left, -low))
        page = holder.new_page(right - left, high - low)
        page.insert_obj(form)
        page.gen_content()
        holder.save(stream := io.BytesIO())
    return stream.getvalue()


def _bare(content: bytes) -> bytes:
    """With only what its drawing uses."""
    from pypdf import PdfReader, PdfWriter

    writer, [page] = PdfWriter(), PdfReader(io.BytesIO(content)).pages
    _strip(page["/Resources"], set())
    writer.add_page(page)
    writer.metadata = None
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def _strip(thing: Any, done: set[int]) -> None:
    from pypdf import generic

    if id(thing := thing.get_object()) in done or not isinstance(thing, dict | list):
        return
    done.add(id(thing))
    if isinstance(thing, dict):
        if thing.get("/Subtype") == "/Image" or thing.get("/PatternType") == 1 or "/G" in thing:
            raise ValueError("a picture within a font, a pattern or a mask")
        is_form = thing.get("/Subtype") == "/Form"
        for key in thing.keys() - FORM_KEYS if is_form else NOTES:
            thing.pop(key, None)
        if is_form and isinstance(thing, generic.StreamObject):
            _strip_form(thing)
    for part in thing.values() if isinstance(thing, dict) else thing:
        _strip(part, done)


def _strip_form(form: Any) -> None:
    from pypdf import generic

    drawing = generic.ContentStream(form, None)
    drawing.operations = [step for step in drawing.operations if step[1] not in MARKED_CONTENT]
    used = {name for operands, _ in drawing.operations for name in operands if isinstance(name, generic.NameObject)}
    kinds = form.get("/Resources", generic.DictionaryObject()).get_object()
    form[generic.NameObject("/Resources")] = generic.DictionaryObject(
        {
            kind: generic.DictionaryObject({name: own for name, own in kinds[kind].items() if name in used})
            for kind in kinds
            if isinstance(kinds[kind], dict) and kind != "/Properties"
        }
    )
    form.set_data(drawing.get_data())
