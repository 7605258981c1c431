"""Ink on the canvas, with the same pens as on paper."""

import io
import math
from dataclasses import replace

import pygame
from PIL import Image

from inkpad.app.kit.box import Box
from inkpad.app.kit.canvas import SHARES, Align, Canvas
from inkpad.app.kit.icons import surface_of, tinted
from inkpad.hand.hand import Hand
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Clipping, Ink, Sample
from inkpad.page.phrases import guides_of
from inkpad.page.settings import Page
from inkpad.render.raster import ink_cover
from inkpad.render.tracks import by_colour

Sprite = tuple[pygame.Surface, tuple[int, int]]  # And its top left, in pixels from the ink's origin.
POINTS_PER_S = 900  # How fast a line writes itself.
USUAL_X_HEIGHT = 22


def ink_sprite(ink: Ink, page: Page, pixels_per_mm: float, dynamics: Dynamics | None = None) -> Sprite:
    parts = [(*ink_cover(own, inked, pixels_per_mm, dynamics), inked) for own, inked in by_colour(ink, page)]
    sprites = [(tinted(mask, inked.hex_colour), corner) for mask, corner, inked in parts]
    if len(sprites) == 1:
        return sprites[0]
    first, *others = (picture.get_rect(topleft=corner) for picture, corner in sprites)
    whole = first.unionall(others)
    together = pygame.Surface(whole.size, pygame.SRCALPHA)
    together.blits([(picture, (left - whole.left, top - whole.top)) for picture, (left, top) in sprites])
    return together, whole.topleft


def clipping_sprite(clipping: Clipping, scale: float) -> Sprite:
    size = max(1, round(clipping.width_mm * scale)), max(1, round(clipping.height_mm * scale))
    picture = Image.open(io.BytesIO(clipping.png)).resize(size, Image.Resampling.LANCZOS)
    return surface_of(picture), (round(clipping.left_mm * scale), round(clipping.top_mm * scale))


def put(canvas: Canvas, sprite: Sprite, x: float, y: float) -> None:
    """With the ink's origin at this point."""
    picture, (left, top) = sprite
    canvas.surface.blit(picture, (round(x * canvas.unit) + left, round(y * canvas.unit) + top))


def show_ink(
    canvas: Canvas,
    box: Box,
    ink: Ink,
    x_height_mm: float,
    *,
    colour: str | None = None,
    x_height: float = USUAL_X_HEIGHT,
    align: Align = "centre",
    age_s: float = math.inf,
) -> bool:
    """Fit ink in a box, at most `x_height` points high. Says whether it is still being written after `age_s`."""
    page = Page("none", colour=colour or canvas.theme.pen)

    def normalised() -> Ink:
        return replace(ink, xy=(ink.xy - ink.xy.min(0)) * (page.size_mm / x_height_mm))

    own = canvas.cached(("normalised", ink, x_height_mm), normalised)
    width, height = (own.xy.max(0) + page.pen_width_mm).tolist()
    scale = max(1e-3, min(x_height / page.size_mm, box.width / width, box.height / height))
    x, y = box.x + (box.width - width * scale) * SHARES[align], box.y + (box.height - height * scale) / 2

    def draw(start: int, stop: int) -> None:
        key = ("ink", ink, start, stop, scale, page.colour)
        put(canvas, canvas.cached(key, lambda: ink_sprite(own.cut(start, stop), page, scale * canvas.unit)), x, y)

    if (shown := age_s * POINTS_PER_S) >= len(own.xy):
        draw(0, len(own.xy))
        return False
    for start, stop in zip([0, *own.ends.tolist()], own.ends.tolist(), strict=False):
        if start < int(shown):
            draw(start, min(stop, int(shown)))
    return True


def written(canvas: Canvas, hand: Hand, text: str, seed: int = 0) -> Ink:
    """A line or two in a hand, at `Page.size_mm`. It is the same `Ink` for as long as it stays on screen."""

    def write() -> Ink:
        [sheet] = hand.write(text, Page("none", align="centre"), seed=seed).sheets
        return Ink.join([line.ink for line in sheet.lines])

    return canvas.cached(("written", hand, text, seed), write)


def show_sample(canvas: Canvas, box: Box, sample: Sample) -> None:
    """Real ink, at about the size of written ink."""
    show_ink(canvas, box, sample.ink, canvas.cached(("guides", sample), lambda: guides_of(sample)).x_height_mm)
