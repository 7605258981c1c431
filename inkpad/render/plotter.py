"""A machine that writes with a real pen."""

from dataclasses import dataclass, replace

import numpy as np

from inkpad.errors import SettingError
from inkpad.ink.ink import Array, Ink
from inkpad.page.printed import Printed
from inkpad.page.settings import PAPER_SIDE_MM, Page, check_range
from inkpad.render.tracks import by_colour

# Shares of the sheet's width and height, from its top left.
ORIGINS = {"bottom-left": (0, 1), "top-left": (0, 0), "top-right": (1, 0), "bottom-right": (1, 1), "centre": (0.5, 0.5)}
FLIPS = ("", "x", "y", "xy")


@dataclass(frozen=True)
class Plotter:
    """How a machine moves its pen. A command may be several lines."""

    pen_up: str = "G0 Z3"
    pen_down: str = "G1 Z0 F1000"
    feed: float = 1500  # Millimetres a minute, while writing.
    origin: str | None = None  # One of `ORIGINS`. By default, the corner from which both axes run onto the sheet.
    flip: str = ""  # X runs right and Y up the sheet, unless named here.
    offset: tuple[float, float] = (0.0, 0.0)  # The machine's X and Y at that origin, in mm.
    start: str = ""
    end: str = "G0 X0 Y0"
    pen_change: str = "M0"  # Before each further colour.

    def __post_init__(self) -> None:
        check_range("the feed", self.feed, 1, 100_000, " mm a minute")
        if not all(command.strip() and command.isascii() for command in (self.pen_up, self.pen_down)):
            raise SettingError("the pen's up and down commands must be G-code, such as 'G0 Z3' or 'M3 S90'")
        if not (self.start + self.end + self.pen_change).isascii():
            raise SettingError("the start, end and pen change must be G-code, such as 'G28'")
        if self.origin not in (None, *ORIGINS):
            raise SettingError(f"the origin must be one of {', '.join(ORIGINS)}, not {self.origin!r}")
        if self.flip not in FLIPS:
            raise SettingError(f"the axes to flip must be x, y or xy, not {self.flip!r}")
        for length in self.offset:
            check_range("the offset", length, -PAPER_SIDE_MM[1], PAPER_SIDE_MM[1], " mm")

    def on_machine(self, xy: Array, size: Array) -> Array:
        """Points of a sheet of that width and height, as the machine's X and Y."""
        backwards = np.array(["x" in self.flip, "y" not in self.flip])
        origin = ORIGINS[self.origin] if self.origin else backwards
        return ((xy - size * origin) * (1 - 2 * backwards) + self.offset).round(3) + 0.0  # Never "-0".


def by_pen(sheet: Printed) -> dict[str, list[tuple[Ink, Page]]]:
    """For each colour, its strokes of each line, where they fall on the sheet."""
    pens: dict[str, list[tuple[Ink, Page]]] = {}
    for block in sheet.blocks:
        for ink, page in (own for line in block.lines for own in by_colour(line.ink, block.page)):
            pens.setdefault(page.hex_colour, []).append((replace(ink, xy=block.place.apply(ink.xy)), page))
    return pens
