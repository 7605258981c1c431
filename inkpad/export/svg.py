"""SVG at true size: centre lines for a plotter, the pen's outlines, or pixels."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Art, Printed
from inkpad.page.visible_artwork import shown
from inkpad.render.finish import Finish
from inkpad.render.outlines import STEPS_PER_PEN, outlines
from inkpad.render.paths import STEPS_PER_MM, in_steps, path_text
from inkpad.render.plotter import by_pen
from inkpad.render.raster import paper_under, png
from inkpad.render.tracks import block_tracks

PNG_START = b"\x89PNG"
PDF_ART_PIXELS_PER_MM = 12  # SVG cannot hold a PDF, so it holds a picture of it, at about 300 dpi.


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    for sheet in sheets:
        if finish.raster:
            size = (side * STEPS_PER_MM for side in (sheet.width_mm, sheet.height_mm))
            yield _svg(sheet, [_image(png(finish.pixels(sheet, dynamics)), *size)])
        else:
            yield _svg(sheet, _looks(sheet, dynamics) if finish.outlines else _centre_lines(sheet))


def _svg(sheet: Printed, parts: Iterable[str]) -> bytes:
    width, height = round(sheet.width_mm * STEPS_PER_MM), round(sheet.height_mm * STEPS_PER_MM)
    text, body = escape("\n".join(line.text for line in sheet.lines)), "\n".join(parts)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{sheet.width_mm:g}mm" height="{sheet.height_mm:g}mm" viewBox="0 0 {width} {height}">\n'
        f"<title>{text}</title>\n{body}\n</svg>\n"
    ).encode()


def _centre_lines(sheet: Printed) -> Iterator[str]:
    """Only what a pen would draw, in writing order. Plotting programs take each colour's group as a layer."""
    for colour, lines in by_pen(sheet).items():
        yield f'<g fill="none" stroke="{colour}" stroke-linecap="round" stroke-linejoin="round">'
        for ink, page in lines:
            path = path_text(np.diff(in_steps(ink.xy), axis=0, prepend=0), ink.ends, "m%d %d", " %d %d")
            yield f'<path stroke-width="{page.pen_width_mm * STEPS_PER_MM:g}" d="{path}"/>'
        yield "</g>"


def _looks(sheet: Printed, dynamics: Dynamics) -> Iterator[str]:
    yield f'<g transform="scale({STEPS_PER_MM})">'
    yield from map(_art, sheet.pictures)
    for rule in sheet.rules:
        tips = " ".join(f"{value:g}" for value in rule.tips.ravel())
        yield f'<path d="M{tips}" stroke="{rule.colour}" stroke-width="{rule.width_mm:g}"/>'
    for block in sheet.blocks:
        step = block.page.pen_width_mm / STEPS_PER_PEN
        yield f'<g transform="scale({step:.9f})">'
        for track in block_tracks(block, dynamics):
            for rgb, xy, ends in outlines(track, paper=paper_under(sheet, track.xy)):
                moves = np.diff(np.rint(xy / step).astype(np.int64), axis=0, prepend=0)
                yield f'<path fill="#{bytes(rgb).hex()}" d="{path_text(moves, ends, "m%d %d", " %d %d")}"/>'
        yield "</g>"
    yield "</g>"


def _art(art: Art) -> str:
    if art.artwork.is_pdf:
        size = (max(1, round(side * PDF_ART_PIXELS_PER_MM)) for side in (art.width_mm, art.height_mm))
        content = png(art.artwork.pixels(*size))
    else:
        content = shown(art.artwork, art.width_mm, art.height_mm).content
    matrix = " ".join(f"{value:g}" for value in art.place.matrix)
    return f'<g transform="matrix({matrix})">{_image(content, art.width_mm, art.height_mm)}</g>'


def _image(content: bytes, width: float, height: float) -> str:
    kind = "png" if content.startswith(PNG_START) else "jpeg"
    link = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<image width="{width:g}" height="{height:g}" preserveAspectRatio="none" xlink:href="{link}"/>'
