"""JPEG, at a true resolution."""

import io
from collections.abc import Iterable, Iterator

from inkpad.errors import SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish

QUALITY = 92
LONGEST_SIDE = 65_500  # Pixels.


def files(sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
    for sheet in sheets:
        image = finish.pixels(sheet, dynamics)
        if max(image.size) > LONGEST_SIDE:
            raise SettingError(f"a JPEG is at most {LONGEST_SIDE:,} pixels long; lower the dpi, or save a PNG")
        # Colour is kept for every pixel, since a pen's line is only a few wide.
        image.convert("RGB").save(stream := io.BytesIO(), "JPEG", quality=QUALITY, subsampling=0, dpi=(finish.dpi,) * 2)
        yield stream.getvalue()
