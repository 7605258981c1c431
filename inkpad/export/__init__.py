"""One module for each output format. To add one, write its `files(sheets, dynamics, finish)` and give it a row here."""

import importlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from inkpad.errors import FileError, SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.render.finish import Finish


@dataclass(frozen=True)
class Format:
    module: str  # Loaded only when it is asked for: its libraries are much of a short command's time.
    pixels: Literal["never", "if asked", "always"]
    one_sheet: bool = True  # Each sheet is a file of its own.
    opaque: bool = False

    def files(self, sheets: Iterable[Printed], dynamics: Dynamics, finish: Finish) -> Iterator[bytes]:
        """The content of each file, made when it is asked for."""
        return importlib.import_module(f"inkpad.export.{self.module}").files(sheets, dynamics, finish)


FORMATS = {
    ".pdf": Format("pdf", "if asked", one_sheet=False),
    ".svg": Format("svg", "if asked"),
    ".png": Format("png", "always"),
    ".jpg": Format("jpeg", "always", opaque=True),
    ".jpeg": Format("jpeg", "always", opaque=True),
    ".inkml": Format("inkml", "never", one_sheet=False),
    ".gcode": Format("gcode", "never"),
}


def format_for(path: Path, finish: Finish) -> Format:
    """The format that the extension names, if it can hold that finish."""
    if not (found := FORMATS.get(path.suffix.lower())):
        raise FileError(f"cannot tell the format of {path}; end its name with one of {', '.join(FORMATS)}")
    if found.pixels == "never" and finish.raster:
        raise FileError(f"{path.suffix} holds only strokes, and no pixels")
    if finish.backdrop != "white" and found.pixels != "always" and not finish.raster:
        raise SettingError(f"a {finish.backdrop} backdrop is made of pixels, so it needs a picture or a raster page")
    if found.opaque and finish.backdrop == "transparent":
        raise SettingError(f"{path.suffix} cannot be transparent, but .png can")
    return found
