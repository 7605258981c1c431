"""PDF, with the text lying unseen under the ink for search and screen readers."""

import functools
import io
import zlib
from collections.abc import Callable, Iterable
from typing import Any, Final

import numpy as np
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfdoc, pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from inkpad.export.paths import path_text
from inkpad.ink.dynamics import Dynamics
from inkpad.page.artwork import Artwork
from inkpad.page.printed import Art, Block, Printed
from inkpad.render.outlines import STEPS_PER_PEN, outlines
from inkpad.render.tracks import block_tracks

FONT = "inkpad-text"
FONT_X_HEIGHT = 0.55
INVISIBLE: Final = 3
ZIP_EFFORT = 4  # Beyond this, digits compress a twentieth better in thrice the time.
FULL_PAGE_POINTS = 27_000  # About 400 kB. A page with more has plainer outlines.
JPEG_QUALITY = 95

rl_config.useA85 = 0  # Binary streams are a fifth smaller, and much quicker to make.


@functools.cache
def _font() -> Any:
    font = TTFont(FONT, "Vera.ttf")  # It comes with reportlab.
    pdfmetrics.registerFont(font)
    return font.face


def _cover(characters: set[str]) -> None:
    """Lend a glyph to each character that the font lacks. It is never seen, and the character is kept."""
    face = _font()
    for code in map(ord, characters):
        face.charToGlyph.setdefault(code, face.charToGlyph[ord("n")])
        face.charWidths.setdefault(code, face.charWidths[ord("n")])


def pdf(sheets: Iterable[Printed], dynamics: Dynamics | None, pixels: Callable[[Printed], Any] | None = None) -> bytes:
    """The pen's outlines, or the pictures that `pixels` makes. No sheet is kept, so each may be made when asked for."""
    _font()
    title = ""
    canvas: Any = Canvas(io.BytesIO(), pageCompression=1, invariant=1, initialFontName=FONT)  # type: ignore[arg-type]
    canvas.setCreator("inkpad")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    forms: dict[Artwork, str] = {}
    for sheet in sheets:
        title = title or "".join(line.text[:80] for line in sheet.lines[:1])
        if sheet.reverse:
            edge = "Short" if sheet.width_mm > sheet.height_mm else "Long"
            canvas.setViewerPreference("Duplex", f"DuplexFlip{edge}Edge")
        canvas.setPageSize((sheet.width_mm * mm, sheet.height_mm * mm))
        if pixels:
            canvas.drawImage(ImageReader(pixels(sheet)), 0, 0, sheet.width_mm * mm, sheet.height_mm * mm, mask="auto")
        canvas.transform(mm, 0, 0, -mm, 0, sheet.height_mm * mm)
        if not pixels:
            _draw(canvas, sheet, dynamics, forms)
        for block in sheet.blocks:
            _lay_text(canvas, block)
        _finish_page(canvas)
    canvas.setTitle(title)
    return canvas.getpdfdata()


def _finish_page(canvas: Any) -> None:
    """reportlab would keep every page uncompressed until the end, which triples the memory of a long job."""
    canvas.showPage()
    page = canvas._doc.Pages.pages[-1]
    packer = zlib.compressobj(ZIP_EFFORT, strategy=zlib.Z_FILTERED)
    filters = pdfdoc.PDFDictionary({"Filter": pdfdoc.PDFName("FlateDecode")})
    page.Contents, page.stream = pdfdoc.PDFStream(filters, packer.compress(page.stream.encode()) + packer.flush()), None


def _draw(canvas: Canvas, sheet: Printed, dynamics: Dynamics | None, forms: dict[Artwork, str]) -> None:
    for art in sheet.pictures:
        _draw_art(canvas, art, forms)
    for rule in sheet.rules:
        canvas.setStrokeColor(rule.colour)
        canvas.setLineWidth(rule.width_mm)
        canvas.line(*rule.tips.ravel().tolist())
    crowding = sum(len(line.ink.xy) for line in sheet.lines) / FULL_PAGE_POINTS
    for block in sheet.blocks:
        step = round(block.page.pen_width_mm / STEPS_PER_PEN, 6)  # As reportlab will write it.
        for track in block_tracks(block, dynamics):
            origin = track.xy.mean(0).round(2)
            canvas.saveState()
            canvas.transform(step, 0, 0, step, *origin.tolist())
            for colour, xy, ends in outlines(track, block.page.rgb, crowding):
                canvas.setFillColor(colour)
                steps = np.rint((xy - origin) / step).astype(np.int64)
                canvas.addLiteral(path_text(steps, ends, "%d %d m ", "%d %d l ") + "f")
            canvas.restoreState()


def _draw_art(canvas: Any, art: Art, forms: dict[Artwork, str]) -> None:
    """Each artwork is stored once, as a form one unit square."""
    if art.artwork not in forms:
        forms[art.artwork] = f"art{len(forms)}"
        if art.artwork.is_pdf:
            from inkpad.export.underlay import add_form

            add_form(canvas._doc, forms[art.artwork], art.artwork)
        else:
            canvas.beginForm(forms[art.artwork], 0, 0, 1, 1)
            canvas.drawImage(_picture(art.artwork), 0, 0, 1, 1, mask="auto")
            canvas.endForm()
    canvas.saveState()
    canvas.transform(*art.place.matrix)
    canvas.transform(art.width_mm, 0, 0, -art.height_mm, 0, art.height_mm)
    canvas.doForm(forms[art.artwork])
    canvas.restoreState()


def _picture(artwork: Artwork) -> ImageReader:
    if not artwork.content.startswith(b"\xff\xd8"):
        return ImageReader(artwork.picture())
    artwork.picture().save(stream := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)  # A photograph stays small.
    stream.seek(0)
    return ImageReader(stream)


def _lay_text(canvas: Canvas, block: Block) -> None:
    """Each word is stretched to lie under its own ink."""
    _cover({character for line in block.lines for word in line.words for character in word.text})
    canvas.saveState()
    canvas.transform(*block.place.matrix)
    canvas.scale(1 / mm, -1 / mm)
    size, text = block.page.size_mm * mm / FONT_X_HEIGHT, canvas.beginText()
    text.setTextRenderMode(INVISIBLE)
    text.setFont(FONT, size)
    for line in block.lines:
        for word, following in zip(line.words, [*line.words[1:], None], strict=False):
            letters = word.text + " " * bool(following and following.spaced)
            width_mm = max((following.left_mm if following else word.right_mm) - word.left_mm, block.page.pen_width_mm)
            text.setTextOrigin(word.left_mm * mm, -line.baseline_mm * mm)
            text.setHorizScale(100 * width_mm * mm / canvas.stringWidth(letters, FONT, size))
            text.textOut(letters)
    canvas.drawText(text)
    canvas.restoreState()
