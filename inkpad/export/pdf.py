"""PDF, with the text lying unseen under the ink for search and screen readers."""

import functools
import io
from collections.abc import Sequence
from typing import Any, Final

from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from inkpad.export.paths import STEPS_PER_MM, in_steps, path_text
from inkpad.page.settings import Page
from inkpad.page.sheets import Sheet

FONT = "inkpad-text"
FONT_X_HEIGHT = 0.55
INVISIBLE: Final = 3
ROUND: Final = 1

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


def pdf(sheets: Sequence[Sheet], page: Page, dpi: float | None) -> bytes:
    """Strokes, or pixels if `dpi` is given."""
    _cover({character for sheet in sheets for line in sheet.lines for character in line.text})
    stream = io.BytesIO()
    canvas = Canvas(stream, pageCompression=1, invariant=1, initialFontName=FONT)  # type: ignore[arg-type]
    canvas.setCreator("inkpad")
    canvas.setTitle(sheets[0].lines[0].text[:80])
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setViewerPreference("PrintScaling", "None")
    for sheet in sheets:
        canvas.setPageSize((sheet.width_mm * mm, sheet.height_mm * mm))
        if dpi is None:
            _draw_strokes(canvas, sheet, page)
        else:
            from inkpad.export.raster import render

            canvas.drawImage(
                ImageReader(render(sheet, page, dpi).convert("RGB")), 0, 0, sheet.width_mm * mm, sheet.height_mm * mm
            )
        _lay_text(canvas, sheet, page)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def _draw_strokes(canvas: Canvas, sheet: Sheet, page: Page) -> None:
    canvas.saveState()
    canvas.transform(mm / STEPS_PER_MM, 0, 0, -mm / STEPS_PER_MM, 0, sheet.height_mm * mm)
    canvas.setStrokeColor(page.hex_colour)
    canvas.setLineWidth(page.pen_width_mm * STEPS_PER_MM)
    canvas.setLineCap(ROUND)
    canvas.setLineJoin(ROUND)
    for line in sheet.lines:
        canvas.addLiteral(path_text(in_steps(line.ink.xy), line.ink.ends, "%d %d m\n", "%d %d l\n") + "S")
    canvas.restoreState()


def _lay_text(canvas: Canvas, sheet: Sheet, page: Page) -> None:
    """Each word is stretched to lie under its own ink."""
    size, text = page.size_mm * mm / FONT_X_HEIGHT, canvas.beginText()
    text.setTextRenderMode(INVISIBLE)
    text.setFont(FONT, size)
    for line in sheet.lines:
        for word, following in zip(line.words, [*line.words[1:], None], strict=True):
            letters = word.text + " " * bool(following and following.spaced)
            width_mm = max((following.left_mm if following else word.right_mm) - word.left_mm, page.pen_width_mm)
            text.setTextOrigin(word.left_mm * mm, (sheet.height_mm - line.baseline_mm) * mm)
            text.setHorizScale(100 * width_mm * mm / canvas.stringWidth(letters, FONT, size))
            text.textOut(letters)
    canvas.drawText(text)
