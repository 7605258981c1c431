"""The choices that formats take."""

from dataclasses import dataclass, field

from PIL.Image import Image

from inkpad.errors import SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.page.settings import check_range
from inkpad.render.raster import draw

DEFAULT_DPI = 300
BACKDROPS = ("white", "textured", "transparent")


@dataclass(frozen=True)
class Plotter:
    """How a machine moves its pen. A command may be several lines."""

    pen_up: str = "G0 Z3"
    pen_down: str = "G1 Z0 F1000"
    feed: float = 1500  # Millimetres a minute, while writing.

    def __post_init__(self) -> None:
        check_range("the feed", self.feed, 1, 100_000, " mm a minute")
        if not all(command.strip() and command.isascii() for command in (self.pen_up, self.pen_down)):
            raise SettingError("the pen's up and down commands must be G-code, such as 'G0 Z3' or 'M3 S90'")


@dataclass(frozen=True)
class Finish:
    """How sheets become files."""

    raster: bool = False  # Pixels in a PDF or SVG.
    dpi: float = DEFAULT_DPI
    outlines: bool = False  # An SVG that looks as the PDF does, in place of centre lines for a plotter.
    backdrop: str = "white"  # Under pixels: one of `BACKDROPS`.
    plotter: Plotter = field(default_factory=Plotter)

    def __post_init__(self) -> None:
        check_range("the dpi", self.dpi, 30, 2400)
        if self.backdrop not in BACKDROPS:
            raise SettingError(f"the backdrop must be white, textured or transparent, not {self.backdrop!r}")

    def pixels(self, sheet: Printed, dynamics: Dynamics) -> Image:
        return draw(sheet, self.dpi, dynamics, self.backdrop)
