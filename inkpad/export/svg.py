"""SVG at true size: centre lines for a plotter, the pen's outlines, or pixels."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np
from PIL.Image import Image

from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Art, Block, Printed
from inkpad.render.finish import Finish
from inkpad.render.outlines import STEPS_PER_PEN, outlines
from inkpad.render.paths import STEPS_PER_MM, in_steps, path_text
from inkpad.render.raster import png
from inkpad.render.tracks import block_tracks

PDF_ART_PIXELS_PER_MM = 12  # SVG cannot hold a PDF, so it holds a picture of it, at about 300 dpi.


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    for sheet in sheets:
        if finish.raster:
            size = (side * STEPS_PER_MM for side in (sheet.width_mm, sheet.height_mm))
            yield _svg(sheet, [_image(finish.pixels(sheet, dynamics), *size)])
        else:
            yield _svg(sheet, _looks(sheet, dynamics) if finish.outlines else map(_centre_lines, sheet.blocks))


def _svg(sheet: Printed, parts: Iterable[str]) -> bytes:
    width, height = round(sheet.width_mm * STEPS_PER_MM), round(sheet.height_mm * STEPS_PER_MM)
    text, body = escape("\n".join(line.text for line in sheet.lines)), "\n".join(parts)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{sheet.width_mm:g}mm" height="{sheet.height_mm:g}mm" viewBox="0 0 {width} {height}">\n'
        f"<title>{text}</title>\n{body}\n</svg>\n"
    ).encode()


def _centre_lines(block: Block) -> str:
    """Only what a pen would draw, in writing order."""
    pen = f'stroke="{block.page.hex_colour}" stroke-width="{block.page.pen_width_mm * STEPS_PER_MM:g}"'
    paths = ""
    for line in block.lines:
        moves = np.diff(in_steps(block.place.apply(line.ink.xy)), axis=0, prepend=0)
        paths += f'<path d="{path_text(moves, line.ink.ends, "m%d %d", " %d %d")}"/>\n'
    return f'<g fill="none" {pen} stroke-linecap="round" stroke-linejoin="round">\n{paths}</g>'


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
            for rgb, xy, ends in outlines(track):
                moves = np.diff(np.rint(xy / step).astype(np.int64), axis=0, prepend=0)
                yield f'<path fill="#{bytes(rgb).hex()}" d="{path_text(moves, ends, "m%d %d", " %d %d")}"/>'
        yield "</g>"
    yield "</g>"


def _art(art: Art) -> str:
    size = (max(1, round(side * PDF_ART_PIXELS_PER_MM)) for side in (art.width_mm, art.height_mm))
    picture = art.artwork.pixels(*size) if art.artwork.is_pdf else art.artwork.picture()
    matrix = " ".join(f"{value:g}" for value in art.place.matrix)
    return f'<g transform="matrix({matrix})">{_image(picture, art.width_mm, art.height_mm)}</g>'


def _image(picture: Image, width: float, height: float) -> str:
    link = f"data:image/png;base64,{base64.b64encode(png(picture)).decode()}"
    return f'<image width="{width:g}" height="{height:g}" preserveAspectRatio="none" xlink:href="{link}"/>'
