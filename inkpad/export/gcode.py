"""G-code for pen plotters, in millimetres from the sheet's bottom left corner."""

from dataclasses import dataclass

import numpy as np

from inkpad.errors import SettingError
from inkpad.export.paths import path_text
from inkpad.page.settings import check_range
from inkpad.page.sheets import Sheet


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


def gcode(sheet: Sheet, plotter: Plotter) -> bytes:
    """Strokes in writing order. The text is left out: even in a comment, some controllers act on ! ? and ~."""
    up, down = (command.strip().replace("%", "%%") for command in (plotter.pen_up, plotter.pen_down))
    first, parts = f"G0 X%.3f Y%.3f\n{down}\nG1 F{plotter.feed:g}\n", []
    for line in sheet.lines:
        xy = line.ink.xy * [1, -1] + [0, sheet.height_mm]
        xy = np.clip(xy, 0, [sheet.width_mm, sheet.height_mm])  # A machine may have no limit switches.
        parts.append(path_text(xy, line.ink.ends, first, "G1 X%.3f Y%.3f\n", f"{up}\n"))
    return f"G21\nG90\n{plotter.pen_up.strip()}\n{''.join(parts)}G0 X0 Y0\nM2\n".encode()
