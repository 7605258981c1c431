"""Fits writing in its box: first the room round it is used, then it closes up, and only then does it shrink."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inkpad.errors import SettingError, TextError
from inkpad.ink.ink import Array
from inkpad.page.frame import Frame, own_size
from inkpad.page.habits import CALM_GAP
from inkpad.page.poses import ALIGN_SHARE
from inkpad.page.printed import Block, Place
from inkpad.page.settings import PAPER_SIDE_MM, Page
from inkpad.page.sheets import Sheet
from inkpad.page.templates import Box
from inkpad.page.writer import Ruling

BORDER_MM = 5.0  # Round the box on the scratch paper, which has a least size.
LEAST_STEP, BLIND_STEP = 1.03, 1.12  # By which the size falls: at least, and when a word is too wide.
SHRINK_POWER = 0.65  # Height goes as the size to a power between 1 (short lines) and 2 (full ones).
LIFE_SIZE_MM, PEN_GROWTH = 3.0, 0.5  # Above this size the pen grows more slowly: people write larger with the same pen.
VALIGN_SHARE = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
UNBROKEN_SHARE = 0.65  # Of its size, below which a line that should not wrap does so, if that lets it be larger.
CLOSEST_GAPS = 0.75  # Of the hand's own. An address keeps its own, so that it is never misread.
TURNOVER = 2.5  # x-heights by which the rest of such a line is indented.
SAFE_LOAD = 0.65  # Writing that takes no more of its box at the least size would fit with any seed.
STANDARD_SEED = 0


class _Way(NamedTuple):
    size: float
    wrap: bool
    close: bool  # Loose lines and wide gaps are closed up.


class _Fit(NamedTuple):
    block: Block | None
    excess: float  # About how many times too large the writing is.


@dataclass(frozen=True)
class Fitter:
    """One text, and the means to write it at any size."""

    write: Callable[[int, Page], list[Sheet]]  # With a seed.
    page: Callable[..., Page]  # Makes a page from settings.
    ruling: Ruling
    words: int  # More than these on the page means that one was broken.
    box: Box
    area: tuple[float, float, float, float]

    def fit(self, seed: int) -> tuple[Block, ...]:
        """One block for each page, placed on the panel. The seed has no say in whether the text fits."""
        left, top, _, height = self.area
        if self.box.flow:
            page = self._page(_Way(self._size, True, False), height + 2 * BORDER_MM)
            place = Place(left - BORDER_MM, top - BORDER_MM)
            return tuple(Block(own.lines, page, place) for own in self.write(seed, page))
        block, excess = self._search(seed)
        if not block or excess * self._least / block.page.size_mm > SAFE_LOAD:
            standard = self._search(STANDARD_SEED).block
            block = standard and (block or standard)
        if not block:
            raise TextError(
                f"the text does not fit the box {self.box.name!r}, even {self._least:g} mm high; shorten it"
            )
        return (block,)

    @property
    def _size(self) -> float:
        return self.box.size or own_size(self.ruling.habits.size_mm, self.area[2], self.box.rule)

    @property
    def _least(self) -> float:
        return min(self.box.least_size, self._size)

    def _search(self, seed: int) -> _Fit:
        size, least, (_, _, width, height) = self._size, self._least, self.area
        unbroken = max(least, UNBROKEN_SHARE * size)
        plans = [(size, least, True)]
        if not self.box.wrap:
            plans = [(size, unbroken, False), (size, least, True), (unbroken, least, False)]
        if self.words <= width * height / least**2:
            for fit in (fit for plan in plans for fit in self._shrinking(seed, *plan)):
                if fit.block:
                    return fit
        return _Fit(None, np.inf)

    def _shrinking(self, seed: int, size: float, least: float, wrap: bool) -> Iterator[_Fit]:
        loose, way = _Way(size, wrap, False), _Way(size, wrap, True)
        if self._page(loose) != self._page(way):
            yield self._attempt(seed, loose)
        while True:
            yield (fit := self._attempt(seed, way))
            if way.size == least:
                return
            way = way._replace(size=max(least, way.size / max(fit.excess, LEAST_STEP)))

    def _page(self, way: _Way, height: float = PAPER_SIDE_MM[1]) -> Page:
        box, size = self.box, way.size
        page = self.page(
            paper=f"{self._width + 2 * BORDER_MM:.3f}x{height:.3f}" if way.wrap else "none",
            margin_mm=BORDER_MM,
            size_mm=size,
            line_spacing=box.line_spacing,
            align=box.align,
            rule_mm=box.rule,
            hanging_indent=0 if box.wrap else TURNOVER,
        )
        if way.close:
            frame = Frame(self.ruling, page)
            gaps = min(1, max(CLOSEST_GAPS, CALM_GAP / frame.habits.word_gap)) if box.wrap else 1
            page = replace(
                page,
                line_spacing=max(0.5, page.line_spacing * min(1, frame.clear_pitch / frame.own_pitch)),
                word_spacing=max(0.25, page.word_spacing * gaps),
            )
        if page.pen_mm is None and size > LIFE_SIZE_MM:
            return replace(page, pen_mm=page.pen_width_mm * (LIFE_SIZE_MM / size) ** (1 - PEN_GROWTH))
        return page

    @property
    def _spill(self) -> float:
        return 0 if self.box.wrap else min(self.box.spill, self.area[0])

    @property
    def _width(self) -> float:
        return self.area[2] + self._spill

    def _attempt(self, seed: int, way: _Way) -> _Fit:
        box, page, (left, top, width, height) = self.box, self._page(way), self.area
        try:
            sheet, *more = self.write(seed, page)
        except SettingError:  # One letter is wider than the box.
            return _Fit(None, BLIND_STEP)
        low, high = _extent(sheet, page)
        if box.rule:  # It must stay on the rules, so it cannot move up or down.
            low[1] = BORDER_MM
        across, down = ((high - low) / [self._width, height]).tolist()
        excess = (down * (1 + len(more))) ** SHRINK_POWER if way.wrap else max(across, down)
        words = [word.right_mm - word.left_mm for line in sheet.lines for word in line.words]
        if excess > 1 or len(words) > self.words:
            return _Fit(None, excess if excess > 1 else BLIND_STEP)
        slack = width - across * self._width
        x = -BORDER_MM if box.wrap else min(slack, ALIGN_SHARE[box.align] * slack) - low[0]
        y = (0 if box.rule else VALIGN_SHARE[box.valign]) * height * (1 - down) - low[1]
        block = Block(sheet.lines, page, Place(left + float(x), top + float(y)))
        return _Fit(block, max(excess, max(words) / self._width))


def _extent(sheet: Sheet, page: Page) -> tuple[Array, Array]:
    xy = np.concatenate([line.ink.xy for line in sheet.lines])
    return xy.min(0) - page.pen_width_mm / 2, xy.max(0) + page.pen_width_mm / 2
