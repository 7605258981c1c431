"""Makes a PDF ready for one printer: tall, shifted, in its colours, and a side at a time if need be."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np
import pypdfium2
from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.errors import PyPdfError
from pypdf.generic import DecodedStreamObject, NameObject, RectangleObject

from inkpad.errors import FileError, OutOfReachError, SettingError
from inkpad.ink.ink import Array
from inkpad.page.imposing import MARK_GAP_MM, MARK_MM
from inkpad.page.printed import Place
from inkpad.printing.colour_correction import Correction
from inkpad.printing.setups import Setup
from inkpad.printing.stock import SAME_SIZE_MM, Size
from inkpad.storage.pictures import MM_PER_POINT, opened_pdf

PAGES = {"both": slice(None), "fronts": slice(0, None, 2), "backs": slice(1, None, 2)}
_FILL_COLOUR = re.compile(rb"^([\d.]+) ([\d.]+) ([\d.]+) rg\b", re.MULTILINE)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (PyPdfError, pypdfium2.PdfiumError) as error:
        raise FileError(f"that is not a PDF that can be printed: {error}") from None


def is_two_sided(content: bytes) -> bool:
    page_size(content)  # PDFium refuses other files quietly, where pypdf would log.
    with _reading():
        reader = PdfReader(io.BytesIO(content))
        return "Flip" in str(getattr(reader.viewer_preferences, "duplex", "")) and len(reader.pages) % 2 == 0


def page_size(content: bytes) -> tuple[float, float]:
    """Of the first page, in mm."""
    with _reading(), opened_pdf(content) as document:
        width, height = document.get_page_size(0)
    return width * MM_PER_POINT, height * MM_PER_POINT


def prepare(content: bytes, setup: Setup, paper: Size, sides: str) -> bytes:
    """`sides` is a key of `PAGES`. Two-sided work always ends up turning on the long edge."""
    two_sided, writer, sheet = is_two_sided(content), PdfWriter(), np.array(paper)
    with _reading(), opened_pdf(content) as drawn:
        reader = PdfReader(io.BytesIO(content))
        ours = bool(reader.metadata and reader.metadata.creator == "inkpad")
        correction = Correction(setup.colours) if setup.colours and ours else None
        numbers = range(len(reader.pages))[PAGES[sides]]
        for number in reversed(numbers) if sides == "backs" and setup.backs_reversed else numbers:
            page, back = reader.pages[number], two_sided and number % 2 == 1
            place = _place(page, sheet, setup, back, sides == "backs" and setup.backs_turned)
            if ours:
                _check_margins(drawn[number], place, sheet, setup.margin, number)
            drawing = b"" if (own := page.get_contents()) is None else own.get_data()
            if correction:
                drawing = _recoloured(drawing, correction)
            if not back and (sheet - np.sort(page.mediabox.upper_right) * MM_PER_POINT).min() > SAME_SIZE_MM:
                drawing = _crop_marks(page.mediabox) + drawing
            _redraw(writer, page, drawing, place, sheet)
    if correction:
        _correct_pictures([page["/Resources"] for page in writer.pages], correction, set())
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def _place(page: PageObject, sheet: Array, setup: Setup, back: bool, turned: bool) -> Place:
    """From the page's own points to the tall sheet's. PDF's y is up, so its quarter turns go the other way."""
    box = page.mediabox
    wide = (box.width > box.height) != (page.rotation % 180 == 90)
    spare = sheet - np.sort([box.width, box.height]) * MM_PER_POINT
    if spare.min() < -SAME_SIZE_MM:
        raise SettingError("a page is larger than {:.0f} x {:.0f} mm; choose larger paper".format(*sheet))
    left, low = ((spare / 2 + [setup.right, -setup.down]) / MM_PER_POINT).tolist()
    turns = page.rotation // 90 + wide * (3 if back else 1) + 2 * turned
    return Place(-box.left, -box.bottom).within(Place.of_box(left, low, box.width, box.height, -turns))


def _recoloured(drawing: bytes, correction: Correction) -> bytes:
    return _FILL_COLOUR.sub(lambda found: b"%.4f %.4f %.4f rg" % correction.of(*map(float, found.groups())), drawing)


def _crop_marks(box: RectangleObject) -> bytes:
    near, far = np.array([MARK_GAP_MM, MARK_GAP_MM + MARK_MM]) / MM_PER_POINT
    marks = [
        b"%.2f %.2f m %.2f %.2f l " % mark
        for (x, across), (y, up) in product(((box.left, -1), (box.right, 1)), ((box.bottom, -1), (box.top, 1)))
        for mark in ((x + across * near, y, x + across * far, y), (x, y + up * near, x, y + up * far))
    ]
    return b"q 0.5 G 0.3 w %bS Q\n" % b"".join(marks)


def _check_margins(page: Any, place: Place, size_mm: Array, margin: float, number: int) -> None:
    """Writing is the filled paths. Backgrounds and crop marks may run off the edge."""
    raw, fill, stroke = pypdfium2.raw, pypdfium2.raw.ctypes.c_int(), pypdfium2.raw.ctypes.c_int()
    boxes = [
        path.get_bounds()
        for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1)
        if raw.FPDFPath_GetDrawMode(path, fill, stroke) and fill.value
    ]
    page.close()
    corners = place.apply(np.reshape(boxes, (-1, 2))) * MM_PER_POINT
    if boxes and margin and (nearest := min(corners.min(), (size_mm - corners).min())) < margin:
        raise OutOfReachError(
            f"writing on page {number + 1} is {max(nearest, 0):.1f} mm from the edge, and the printer cannot reach the "
            f"last {margin:g} mm"
        )


def _redraw(writer: PdfWriter, source: PageObject, drawing: bytes, place: Place, size_mm: Array) -> None:
    """pypdf's own way to move a page parses every point of the drawing, which takes a second a page."""
    page = writer.add_page(source, excluded_keys=["/Contents"])
    for note in page.annotations or ():  # What was typed into a form.
        corners = place.apply(np.reshape(note.get_object().get("/Rect", [0] * 4), (2, 2)))
        note.get_object()[NameObject("/Rect")] = RectangleObject(np.sort(corners, axis=0).ravel().tolist())
    stream = DecodedStreamObject()
    stream.set_data(b"%d %d %d %d %.3f %.3f cm\n" % place.matrix + drawing)
    page.replace_contents(stream.flate_encode(level=1))
    for name in ("/Rotate", "/CropBox", "/BleedBox", "/TrimBox", "/ArtBox"):
        page.pop(name, None)
    page.mediabox = RectangleObject((0, 0, *(size_mm / MM_PER_POINT).tolist()))


def _correct_pictures(resources: list[Any], correction: Correction, done: set[int]) -> None:
    """Ink from paper, and raster pages, are pictures."""
    for reference in (own for each in resources for own in each.get("/XObject", {}).values()):
        if reference.idnum in done:
            continue
        done.add(reference.idnum)
        thing = reference.get_object()
        if "/Resources" in thing:
            _correct_pictures([thing["/Resources"]], correction, done)
        elif _is_plain_picture(thing):
            thing.set_data(correction.of_pixels(_pixels(thing)))


def _is_plain_picture(thing: Any) -> bool:
    own = [{"/Predictor": 12, "/Colors": 3, "/Columns": thing.get("/Width")}]
    packed = thing.get("/Filter") == ["/FlateDecode"] and thing.get("/DecodeParms", own) == own
    return bool(packed and thing.get("/ColorSpace") == "/DeviceRGB")


def _pixels(picture: Any) -> bytes:
    """inkpad stores each row as its change from the one above, which pypdf would undo a byte at a time."""
    if not picture.pop("/DecodeParms", None):
        return picture.get_data()
    changes = np.frombuffer(picture.get_data(), np.uint8).reshape(picture["/Height"], -1)[:, 1:]
    return changes.cumsum(0, np.uint8).tobytes()
