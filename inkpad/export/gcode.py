"""G-code for pen plotters, in millimetres from the sheet's bottom left corner."""

from collections.abc import Iterable, Iterator

import numpy as np

from inkpad.ink.dynamics import Dynamics
from inkpad.page.sheets import Sheet
from inkpad.render.finish import Finish, Plotter
from inkpad.render.paths import path_text


def files(sheets: Iterable[Sheet], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    return (_gcode(sheet, finish.plotter) for sheet in sheets)


def _gcode(sheet: Sheet, plotter: Plotter) -> bytes:
    """Strokes in writing order. The text is left out: even in a comment, some controllers act on ! ? and ~."""
    up, down = (command.strip().replace("%", "%%") for command in (plotter.pen_up, plotter.pen_down))
    first, parts = f"G0 X%.3f Y%.3f\n{down}\nG1 F{plotter.feed:g}\n", []
    for line in sheet.lines:
        xy = line.ink.xy * [1, -1] + [0, sheet.height_mm]
        xy = np.clip(xy, 0, [sheet.width_mm, sheet.height_mm])  # A machine may have no limit switches.
        parts.append(path_text(xy, line.ink.ends, first, "G1 X%.3f Y%.3f\n", f"{up}\n"))
    return f"G21\nG90\n{plotter.pen_up.strip()}\n{''.join(parts)}G0 X0 Y0\nM2\n".encode()
