"""Sheets as pixels."""

import io
from collections.abc import Hashable, Iterable
from dataclasses import replace

import numpy as np
from PIL import Image

from inkpad.errors import SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import COLOUR, Array, Ink
from inkpad.page.printed import Art, Printed, Rule
from inkpad.page.settings import UNITS_MM, Page
from inkpad.render.dabs import Cover, cover, covers
from inkpad.render.paper_grain import textured
from inkpad.render.tracks import block_tracks, pen_track

MOST_PIXELS = 150_000_000  # A4 at 1200 dpi.
PNG_EFFORT = 3  # Grain barely compresses, so more only takes longer.

Coloured = tuple[str, Cover]
Drawn = dict[Hashable, list[Coloured]]


def ink_cover(ink: Ink, page: Page, pixels_per_mm: float, dynamics: Dynamics | None = None) -> Cover:
    """The ink as an "L" mask in the page's pen, and the (left, top) in pixels at which it goes."""
    if not len(ink.xy):
        return Image.new("L", (1, 1)), (0, 0)
    return cover(pen_track(ink, page, dynamics), pixels_per_mm)


def draw(
    sheet: Printed, dpi: float, dynamics: Dynamics | None = None, backdrop: str = "white", drawn: Drawn | None = None
) -> Image.Image:
    """RGB, or RGBA if transparent. One ink on white is a palette image of how much of each pixel is covered.

    `drawn` keeps the lines of one call for the next, so that a live preview draws only the line that has changed.
    """
    scale = dpi / UNITS_MM["in"]
    width, height = (max(1, round(side * scale)) for side in (sheet.width_mm, sheet.height_mm))
    if width * height > MOST_PIXELS:
        raise SettingError(f"{width} x {height} pixels is over the limit of {MOST_PIXELS:,} a page; lower the dpi")
    inks, pictures = {block.page.rgb for block in sheet.blocks}, sheet.pictures
    second_ink = any(line.ink.channel(COLOUR).any() for line in sheet.lines)
    plain = backdrop == "white" and len(inks) == 1 and not second_ink and not pictures and not sheet.rules
    if backdrop == "textured":
        image = textured(width, height, scale)
    elif backdrop == "transparent":
        image = Image.new("RGBA", (width, height))
    else:
        image = Image.new("L", (width, height)) if plain else Image.new("RGB", (width, height), "white")
    for art in pictures:
        _draw_art(image, art, scale)
    for rule in sheet.rules:
        _draw_rule(image, rule, scale)
    earlier, drawn_now = drawn or {}, Drawn()
    for block in sheet.blocks:
        for line in block.lines:
            tracks = block_tracks(replace(block, lines=(line,)), dynamics)
            parts: Iterable[Coloured] = (
                (f"#{bytes(own.rgb).hex()}", part) for own in tracks for part in covers(own, scale)
            )
            if drawn is not None:
                key = (
                    line.ink.xy.tobytes(),
                    line.ink.channel(COLOUR).tobytes(),
                    block.page,
                    block.place,
                    dynamics,
                    scale,
                )
                parts = drawn_now[key] = earlier.get(key) or list(parts)
            for colour, part in parts:
                _paint(image, 255 if plain else colour, *part)
    if drawn is not None:
        drawn.clear()
        drawn.update(drawn_now)
    if plain:
        image.putpalette(np.linspace([255] * 3, inks.pop(), 256).round().astype(np.uint8).tobytes())
    return image


def paper_under(sheet: Printed, xy: Array) -> list[float]:
    """The usual colour of the sheet's artwork at these points."""
    if not sheet.art:
        return [255] * 3
    image = Image.new("RGB", (int(sheet.width_mm) + 1, int(sheet.height_mm) + 1), "white")
    for art in sheet.art:
        _draw_art(image, art, 1)
    x, y = np.clip(xy[::8], 0, np.subtract(image.size, 1)).astype(int).T
    return np.median(np.asarray(image)[y, x], axis=0).tolist()


def png(image: Image.Image, dpi: float | None = None) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG", dpi=dpi and (dpi, dpi), compress_level=PNG_EFFORT)
    return stream.getvalue()


def _paint(image: Image.Image, colour: int | str, mask: Image.Image, corner: tuple[int, int]) -> None:
    if image.mode == "RGBA":
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask)
        image.alpha_composite(layer, corner)
    else:
        image.paste(colour, corner, mask)


def _draw_art(image: Image.Image, art: Art, scale: float) -> None:
    (left, top), size = np.rint(art.corners[0] * scale).astype(int).tolist(), (art.width_mm, art.height_mm)
    layer = art.artwork.pixels(*(max(1, round(side * scale)) for side in size))
    layer = layer.rotate(-90 * art.place.turns, expand=True)
    if image.mode == "RGBA":
        image.alpha_composite(layer, (left, top))
    else:
        image.paste(layer, (left, top), layer)


def _draw_rule(image: Image.Image, rule: Rule, scale: float) -> None:
    tips, thickness = np.sort(rule.tips, axis=0) * scale, rule.width_mm * scale
    pixels = max(1, round(thickness))
    width, height = np.maximum(np.rint(tips[1] - tips[0]), pixels).astype(int).tolist()
    left, top = np.rint(tips[0] - pixels / 2).astype(int).tolist()
    _paint(image, rule.colour, Image.new("L", (width, height), round(255 * min(thickness / pixels, 1))), (left, top))
