"""SVG at true size."""

import base64
from html import escape

import numpy as np

from inkpad.export.paths import STEPS_PER_MM, in_steps, path_text
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Sheet


def svg(sheet: Sheet, page: Page, dpi: float | None) -> bytes:
    """Strokes, or pixels if `dpi` is given."""
    width, height = round(sheet.width_mm * STEPS_PER_MM), round(sheet.height_mm * STEPS_PER_MM)
    if dpi is None:
        pen = f'stroke="{page.hex_colour}" stroke-width="{page.pen_width_mm * STEPS_PER_MM:g}"'
        paths = "".join(map(_path, sheet.lines))
        body = f'<g fill="none" {pen} stroke-linecap="round" stroke-linejoin="round">\n{paths}</g>'
    else:
        from inkpad.export.raster import png

        data = base64.b64encode(png(sheet, page, dpi)).decode()
        body = f'<image width="{width}" height="{height}" xlink:href="data:image/png;base64,{data}"/>'
    text = escape("\n".join(line.text for line in sheet.lines))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{sheet.width_mm:g}mm" height="{sheet.height_mm:g}mm" viewBox="0 0 {width} {height}">\n'
        f"<title>{text}</title>\n{body}\n</svg>\n"
    ).encode()


def _path(line: Line) -> str:
    moves = np.diff(in_steps(line.ink.xy), axis=0, prepend=0)
    return f'<path d="{path_text(moves, line.ink.ends, "m%d %d", " %d %d")}"/>\n'
