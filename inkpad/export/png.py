"""PNG, at a true resolution."""

from collections.abc import Iterable, Iterator

from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish
from inkpad.render.raster import png


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    return (png(finish.pixels(sheet, dynamics), finish.dpi) for sheet in sheets)
