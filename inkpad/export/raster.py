"""Sheets as pixels."""

import io
import math

import numpy as np
from PIL import Image, ImageDraw

from inkpad.errors import SettingError
from inkpad.ink.ink import Ink
from inkpad.page.settings import UNITS_MM, Page
from inkpad.page.sheets import Sheet

MOST_PIXELS = 150_000_000  # A4 at 1200 dpi.
FINE_PEN_PIXELS = 16  # Lines are drawn about this wide, then reduced, which smooths their edges.
MOST_REDUCTION = 8


def render(sheet: Sheet, page: Page, dpi: float) -> Image.Image:
    """A palette image: each pixel's value is how much of it the ink covers."""
    scale = dpi / UNITS_MM["in"]
    width, height = (max(1, round(side * scale)) for side in (sheet.width_mm, sheet.height_mm))
    if width * height > MOST_PIXELS:
        raise SettingError(f"{width} x {height} pixels is over the limit of {MOST_PIXELS:,} a page; lower the dpi")
    image = Image.new("L", (width, height))
    for line in sheet.lines:
        cover, corner = _cover(Ink(line.ink.xy * scale, line.ink.ends), page.pen_width_mm * scale)
        image.paste(255, corner, cover)
    image.putpalette(np.linspace([255] * 3, page.rgb, 256).round().astype(np.uint8).tobytes())
    return image


def png(sheet: Sheet, page: Page, dpi: float) -> bytes:
    stream = io.BytesIO()
    render(sheet, page, dpi).save(stream, "PNG", dpi=(dpi, dpi))
    return stream.getvalue()


def _cover(ink: Ink, pen: float) -> tuple[Image.Image, tuple[int, int]]:
    """The ink (in pixels) as a mask, and where its top left corner goes."""
    corner = np.floor(ink.xy.min(0) - pen).astype(int)
    size = np.ceil(ink.xy.max(0) + pen).astype(int) - corner
    fine = max(1, min(MOST_REDUCTION, math.ceil(FINE_PEN_PIXELS / pen), int((MOST_PIXELS / size.prod()) ** 0.5)))
    mask = Image.new("L", (int(size[0]) * fine, int(size[1]) * fine))
    draw, radius = ImageDraw.Draw(mask), max(0.5, pen * fine / 2 - 0.5)
    points = Ink((ink.xy - corner) * fine, ink.ends)
    for stroke in points.strokes:
        draw.line(stroke.ravel().tolist(), 255, round(2 * radius + 1))
    for box in np.hstack([points.xy - radius, points.xy + radius]).tolist():
        draw.ellipse(box, 255)
    return mask.reduce(fine), (int(corner[0]), int(corner[1]))
