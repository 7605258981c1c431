"""G-code for pen plotters, in millimetres."""

from collections.abc import Iterable, Iterator

import numpy as np

from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish
from inkpad.render.paths import path_text
from inkpad.render.plotter import Plotter, by_pen


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    return (_gcode(sheet, finish.plotter) for sheet in sheets)


def _gcode(sheet: Printed, plotter: Plotter) -> bytes:
    """Each colour in writing order. The text is left out: even in a comment, some controllers act on ! ? and ~."""
    up, down = (command.strip().replace("%", "%%") for command in (plotter.pen_up, plotter.pen_down))
    first, size = f"G0 X%.3f Y%.3f\n{down}\nG1 F{plotter.feed:g}\n", np.array([sheet.width_mm, sheet.height_mm])
    steps = [plotter.start, "G21", "G90", plotter.pen_up]
    for number, (colour, lines) in enumerate(by_pen(sheet).items()):
        steps += [f"(change to pen {number + 1}: {colour[1:]})", plotter.pen_change] if number else []
        for ink, _ in lines:
            xy = plotter.on_machine(np.clip(ink.xy, 0, size), size)  # A machine may have no limit switches.
            steps.append(path_text(xy, ink.ends, first, "G1 X%.3f Y%.3f\n", f"{up}\n"))
    return "".join(f"{step.strip()}\n" for step in [*steps, plotter.end, "M2"] if step.strip()).encode()
