"""Shrinks writing until it fits its box."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from inkpad.errors import SettingError, TextError
from inkpad.ink.ink import Array
from inkpad.page.layout import ALIGN_SHARE
from inkpad.page.printed import Block, Place
from inkpad.page.settings import PAPER_SIDE_MM, Page
from inkpad.page.sheets import Sheet
from inkpad.page.templates import Box

BORDER_MM = 5.0  # Round the box on the scratch paper, which has a least size.
LEAST_STEP, BLIND_STEP = 1.03, 1.12  # By which the size falls: at least, and when a word is too wide.
SHRINK_POWER = 0.65  # Height goes as the size to a power between 1 (short lines) and 2 (full ones).
LIFE_SIZE_MM, PEN_GROWTH = 3.0, 0.5  # Above this size the pen grows more slowly: people write larger with the same pen.
VALIGN_SHARE = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


@dataclass(frozen=True)
class Fitter:
    """One text, and the means to write it at any size."""

    write: Callable[[Page], list[Sheet]]
    page: Callable[..., Page]  # Makes a page from settings.
    words: int  # More than these on the page means that one was broken.
    box: Box
    area: tuple[float, float, float, float]

    def fit(self) -> tuple[Block, ...]:
        """One block for each page, placed on the panel."""
        left, top, width, height = self.area
        size, least = self.box.size, min(self.box.least_size, self.box.size)
        if self.box.flow:
            page = self._page(size, f"{width + 2 * BORDER_MM:.3f}x{height + 2 * BORDER_MM:.3f}")
            return tuple(Block(own.lines, page, Place(left - BORDER_MM, top - BORDER_MM)) for own in self.write(page))
        while self.words <= width * height / least**2:
            block, excess = self._attempt(size)
            if block:
                return (block,)
            if size == least:
                break
            size = max(least, size / max(excess, LEAST_STEP))
        raise TextError(f"the text does not fit the box {self.box.name!r}, even {least:g} mm high; shorten it")

    def _page(self, size: float, paper: str) -> Page:
        box = self.box
        page = self.page(
            paper=paper,
            margin_mm=BORDER_MM,
            size_mm=size,
            line_spacing=box.line_spacing,
            align=box.align,
            rule_mm=box.rule,
        )
        if page.pen_mm is None and size > LIFE_SIZE_MM:
            return replace(page, pen_mm=page.pen_width_mm * (LIFE_SIZE_MM / size) ** (1 - PEN_GROWTH))
        return page

    def _attempt(self, size: float) -> tuple[Block | None, float]:
        """The block if it fits; otherwise about how many times too large the writing is."""
        box, (left, top, width, height) = self.box, self.area
        page = self._page(size, f"{width + 2 * BORDER_MM:.3f}x{PAPER_SIDE_MM[1]:g}" if box.wrap else "none")
        try:
            sheet, *more = self.write(page)
        except SettingError:  # One letter is wider than the box.
            return None, BLIND_STEP
        low, high = _extent(sheet, page)
        if box.rule:  # It must stay on the rules, so it cannot move up or down.
            low[1] = BORDER_MM
        across, down = ((high - low) / [width, height]).tolist()
        excess = (down * (1 + len(more))) ** SHRINK_POWER if box.wrap else max(across, down)
        if excess > 1:
            return None, excess
        if box.wrap and sum(len(line.words) for line in sheet.lines) > self.words:
            return None, BLIND_STEP
        x = -BORDER_MM if box.wrap else ALIGN_SHARE[box.align] * width * (1 - across) - low[0]
        y = (0 if box.rule else VALIGN_SHARE[box.valign]) * height * (1 - down) - low[1]
        return Block(sheet.lines, page, Place(left + float(x), top + float(y))), excess


def _extent(sheet: Sheet, page: Page) -> tuple[Array, Array]:
    xy = np.concatenate([line.ink.xy for line in sheet.lines])
    return xy.min(0) - page.pen_width_mm / 2, xy.max(0) + page.pen_width_mm / 2
