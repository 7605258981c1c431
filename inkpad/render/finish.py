"""The choices that formats take."""

from dataclasses import dataclass, field

from PIL.Image import Image

from inkpad.errors import SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.page.settings import check_range
from inkpad.render.plotter import Plotter
from inkpad.render.raster import draw

DEFAULT_DPI = 300
BACKDROPS = ("white", "textured", "transparent")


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
