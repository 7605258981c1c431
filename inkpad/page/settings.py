"""What the page and the pen are like."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from inkpad.errors import SettingError
from inkpad.page.pens import PENS

Align = Literal["left", "centre", "center", "right"]

PAPERS_MM = {
    "a3": (297.0, 420.0),
    "a4": (210.0, 297.0),
    "a5": (148.0, 210.0),
    "a6": (105.0, 148.0),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
}
UNITS_MM = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": 25.4}
PAPER_SIDE_MM = (10.0, 2000.0)
MARGIN_PER_SIDE = 0.1
_SIZE = re.compile(r"(\d+(?:[.,]\d+)?)\s*[x\u00d7]\s*(\d+(?:[.,]\d+)?)\s*(mm|cm|in|)")


def check_range(name: str, value: float, low: float, high: float, unit: str = "") -> None:
    if not low <= value <= high:  # NaN fails too.
        raise SettingError(f"{name} must be from {low:g} to {high:g}{unit}, not {value:g}")


def paper_size(paper: str) -> tuple[float, float]:
    """Width and height in mm, from a name or a size."""
    name = paper.strip().lower()
    if name in PAPERS_MM:
        return PAPERS_MM[name]
    if not (size := _SIZE.fullmatch(name)):
        raise SettingError(f"unknown paper {paper!r}; use {', '.join(PAPERS_MM)}, or a size like 150x100 or 5x7in")
    width, height = (float(side.replace(",", ".")) * UNITS_MM[size[3]] for side in size.group(1, 2))
    for side in (width, height):
        check_range("a side of the paper", side, *PAPER_SIDE_MM, " mm")
    return width, height


def rgb_of(colour: str) -> tuple[int, int, int]:
    from PIL import ImageColor

    try:
        red, green, blue = (min(part, 255) for part in ImageColor.getrgb(colour.strip())[:3])
    except ValueError:
        raise SettingError(f"unknown colour {colour!r}; use a name like navy, or a code like #1b2a57") from None
    return red, green, blue


@dataclass(frozen=True)
class Page:
    """How writing is set on paper."""

    paper: str = "a4"  # A name from `PAPERS_MM`, a size such as "150x100" or "5x7in", or "none" for no wrapping.
    landscape: bool = False
    margin_mm: float | tuple[float, float, float, float] | None = None  # All sides, or top, right, bottom, left.
    size_mm: float = 2.5  # The x-height.
    line_spacing: float = 1.0  # Times the hand's own.
    align: Align = "left"
    colour: str = "#1b2a57"
    pen_mm: float | None = None
    rule_mm: float | None = None  # On ruled paper: baselines lie whole multiples of this below the top margin.
    pen: str = "ballpoint"  # A key of `PENS`.
    word_spacing: float = 1.0  # Times the hand's own.
    letter_spacing: float = 1.0  # Likewise, about.
    hanging_indent: float = 0.0  # Of the lines that a paragraph wraps onto, in x-heights.

    def __post_init__(self) -> None:
        if self.pen not in PENS:
            raise SettingError(f"unknown pen {self.pen!r}; use {', '.join(PENS)}")
        check_range("the writing size", self.size_mm, 0.5, 100, " mm")
        check_range("the line spacing", self.line_spacing, 0.5, 5)
        check_range("the word spacing", self.word_spacing, 0.25, 5)
        check_range("the letter spacing", self.letter_spacing, 0.5, 4)
        check_range("the hanging indent", self.hanging_indent, 0, 100)
        check_range("the pen width", self.pen_width_mm, 0.02, 20, " mm")
        if self.rule_mm is not None:
            check_range("the distance between rules", self.rule_mm, 2, 200, " mm")
        for margin in self.margins_mm:
            check_range("a margin", margin, 0, PAPER_SIDE_MM[1], " mm")
        if self.align not in get_args(Align):
            raise SettingError(f"the alignment must be left, centre or right, not {self.align!r}")
        top, right, bottom, left = self.margins_mm
        if self.paper_mm and min(self.paper_mm[0] - left - right, self.paper_mm[1] - top - bottom) <= 0:
            raise SettingError("the margins leave no room on the paper")
        _ = self.rgb

    @cached_property
    def paper_mm(self) -> tuple[float, float] | None:
        """Width and height."""
        if self.paper.strip().lower() == "none":
            return None
        width, height = paper_size(self.paper)
        return (max(width, height), min(width, height)) if self.landscape else (width, height)

    @property
    def margins_mm(self) -> tuple[float, float, float, float]:
        """Top, right, bottom, left."""
        margin = self.margin_mm
        if margin is None:
            margin = MARGIN_PER_SIDE * min(self.paper_mm) if self.paper_mm else self.size_mm
        if isinstance(margin, int | float):
            return (margin, margin, margin, margin)
        if len(margin) != 4:
            raise SettingError("give one margin, or four: top, right, bottom, left")
        return margin

    @property
    def line_mm(self) -> float:
        """Between the margins."""
        _, right, _, left = self.margins_mm
        return self.paper_mm[0] - left - right if self.paper_mm else math.inf

    @property
    def pen_width_mm(self) -> float:
        return PENS[self.pen].width * self.size_mm if self.pen_mm is None else self.pen_mm

    @cached_property
    def rgb(self) -> tuple[int, int, int]:
        return rgb_of(self.colour)

    @property
    def hex_colour(self) -> str:
        return "#" + bytes(self.rgb).hex()
