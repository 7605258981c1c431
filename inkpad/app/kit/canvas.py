"""Draws in points on a surface of pixels."""

import functools
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import font_roboto
import pygame
from PIL import Image

from inkpad.app.kit.box import Box
from inkpad.app.kit.icons import icon_picture, surface_of
from inkpad.app.kit.theme import BODY, CALM, RADIUS, Theme

T = TypeVar("T")
Align = Literal["left", "centre", "right"]
SHARES = {"left": 0.0, "centre": 0.5, "right": 1.0}
_FONT_ALIGNS = {"left": pygame.FONT_LEFT, "centre": pygame.FONT_CENTER, "right": pygame.FONT_RIGHT}
SMALLEST_TEXT, LONGEST_TEXT = 11, 2000
SMALL_PANEL = 60_000  # Pixels. Up to this, such as a key, one kept picture is quicker than its many strips.


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface, self.unit = surface, 1.0  # Pixels in a point.
        self.theme: Theme = CALM
        self._kept: dict[Hashable, Any] = {}
        self._stale: dict[Hashable, Any] = {}
        self.font = functools.lru_cache(32)(_font)

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        return self.surface.get_width() / self.unit, self.surface.get_height() / self.unit

    def begin(self, surface: pygame.Surface, unit: float, theme: Theme) -> None:
        self._stale, self._kept = self._kept if unit == self.unit else {}, {}
        self.surface, self.unit, self.theme = surface, unit, theme
        surface.fill(theme.background)

    def finish(self) -> None:
        self._stale = {}

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Kept for as long as every frame asks for it, so nothing outlasts the screen that showed it."""
        if key not in self._kept:
            self._kept[key] = self._stale[key] if key in self._stale else make()
        kept: T = self._kept[key]
        return kept

    def pixels(self, box: Box) -> pygame.Rect:
        left, top = round(box.x * self.unit), round(box.y * self.unit)
        return pygame.Rect(left, top, round(box.right * self.unit) - left, round(box.bottom * self.unit) - top)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(before.clip(self.pixels(box)))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def fill(self, box: Box, colour: str, radius: float = 0, line: float = 0) -> None:
        """Solid, or only a `line` wide inside its edge. Never thinner than a pixel."""
        rect = self.pixels(box)
        rect.size = max(1, rect.width), max(1, rect.height)
        corner = min(round(radius * self.unit), min(rect.size) // 2)
        width = max(1, round(line * self.unit)) if line else 0
        across, down = rect.inflate(-2 * corner, 0), rect.inflate(0, -2 * corner)
        strips = [tuple(down), (across.x, rect.y, across.w, corner), (across.x, down.bottom, across.w, corner)]
        if width:
            strips = [(across.x, y, across.w, width) for y in (rect.top, rect.bottom - width)]
            strips += [(x, down.y, width, down.h) for x in (rect.left, rect.right - width)]
        for strip in strips:
            self.surface.fill(colour, self.surface.get_clip().clip(strip))
        if corner:
            disc = self.cached(("disc", corner, width, colour), lambda: _disc(corner, width, colour))
            for x, left in ((rect.left, 0), (across.right, corner)):
                for y, top in ((rect.top, 0), (down.bottom, corner)):
                    self.surface.blit(disc, (x, y), (left, top, corner, corner))

    def panel(self, box: Box, colour: str | None = None, edge: str | None = None, radius: float = RADIUS) -> None:
        rect, colours = self.pixels(box), (colour or self.theme.surface, edge or self.theme.edge)

        def paint(box: Box) -> None:
            self.fill(box, colours[0], radius)
            self.fill(box, colours[1], radius, self.theme.edge_width)

        def picture() -> pygame.Surface:
            with self._drawing_on(pygame.Surface(rect.size, pygame.SRCALPHA)) as own:
                paint(Box(0, 0, rect.width / self.unit, rect.height / self.unit))
            return own

        if not 0 < rect.width * rect.height <= SMALL_PANEL:
            return paint(box)
        self.surface.blit(self.cached(("panel", rect.size, colours, radius, self.unit), picture), rect)

    @contextmanager
    def _drawing_on(self, surface: pygame.Surface) -> Iterator[pygame.Surface]:
        before, self.surface = self.surface, surface
        try:
            yield surface
        finally:
            self.surface = before

    def text(
        self,
        box: Box,
        text: str,
        size: float = BODY,
        colour: str | None = None,
        align: Align = "left",
        *,
        bold: bool = False,
        top: bool = False,
    ) -> None:
        """Wrapped, and made smaller if it would not fit. Centred vertically unless `top`."""
        rect, colour = self.pixels(box), colour or self.theme.text
        key = ("text", text, size, colour, align, bold, rect.size)
        picture = self.cached(key, lambda: self._fitted(text, size, colour, align, bold, rect.size))
        spare_x, spare_y = rect.width - picture.get_width(), max(0, rect.height - picture.get_height())
        place = (rect.x + round(spare_x * SHARES[align]), rect.y + (0 if top else spare_y // 2))
        self.surface.blit(picture, place, (0, 0, picture.get_width(), rect.height))

    def text_width(self, text: str, size: float = BODY, *, bold: bool = False) -> float:
        return self.font(round(size * self.unit), bold).size(_showable(text))[0] / self.unit

    def icon(self, box: Box, name: str, colour: str, size: float = 24) -> None:
        side = max(1, round(size * self.unit))
        picture = self.cached(("icon", name, side, colour), lambda: icon_picture(name, side, colour))
        self.surface.blit(picture, picture.get_rect(center=self.pixels(box).center))

    def picture(self, box: Box, key: Hashable, make: Callable[[tuple[int, int]], Image.Image]) -> Box:
        """Centre what `make` returns for the box's size in pixels, reduced if need be, and say where it lies."""
        rect = self.pixels(box)

        def made() -> pygame.Surface:
            size = max(1, rect.width), max(1, rect.height)
            picture = make(size).convert("RGBA")
            picture.thumbnail(size)
            return surface_of(picture)

        surface = self.cached(("picture", key, rect.size), made)
        self.surface.blit(surface, place := surface.get_rect(center=rect.center))
        return Box(*(side / self.unit for side in place))

    def _fitted(self, text: str, size: float, colour: str, align: Align, bold: bool, room: tuple[int, int]) -> Any:
        text = _showable(text)
        longest = max(text.split(), key=len, default="")
        while True:
            font = self.font(round(size * self.unit), bold)
            font.align = _FONT_ALIGNS[align]
            picture = font.render(text or " ", True, colour, wraplength=max(1, room[0]))
            if size <= SMALLEST_TEXT or (picture.get_height() <= room[1] and font.size(longest)[0] <= room[0]):
                return picture
            size = max(SMALLEST_TEXT, size * 0.9)


def _font(pixels: int, bold: bool) -> pygame.font.Font:
    return pygame.font.Font(font_roboto.font_files["RobotoMedium" if bold else "Roboto"], max(1, pixels))


def _showable(text: str) -> str:
    """SDL refuses NUL, and the stand-ins for bytes of a file name that are not UTF-8."""
    return text[:LONGEST_TEXT].encode(errors="replace").decode().replace("\0", "?")


def _disc(radius: int, line: int, colour: str) -> pygame.Surface:
    fine = 4
    large = pygame.Surface((2 * radius * fine,) * 2, pygame.SRCALPHA)
    large.fill((*pygame.Color(colour)[:3], 0))
    pygame.draw.circle(large, colour, (radius * fine,) * 2, radius * fine, line * fine)
    return pygame.transform.smoothscale(large, (2 * radius,) * 2)
