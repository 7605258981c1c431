"""W3C InkML: a trace group for each line, with its text."""

from collections.abc import Iterable, Iterator

from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.writing import inkml_bytes
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    """InkML has no pages, so each sheet lies below the one before."""
    lines, top, brush = list[Sample](), 0.0, None
    for sheet in sheets:
        lines += [Sample(line.text, Ink(line.ink.xy + [0, top], line.ink.ends)) for line in sheet.lines]
        brush = brush or next(((own.page.hex_colour, own.page.pen_width_mm) for own in sheet.blocks), None)
        top += sheet.height_mm
    yield inkml_bytes(lines, {}, brush)
