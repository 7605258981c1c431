"""Finished writing, ready to save."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inkpad.errors import FileError, SettingError
from inkpad.export.gcode import Plotter, gcode
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.page.settings import Page, check_range
from inkpad.page.sheets import Sheet
from inkpad.storage.files import PathLike, refuse_to_replace, reporting, save_files

SUFFIXES = (".pdf", ".svg", ".png", ".inkml", ".gcode")
ONE_SHEET_EACH = (".svg", ".png", ".gcode")
DEFAULT_DPI = 300


@dataclass(frozen=True)
class Finish:
    """How sheets become files."""

    raster: bool = False  # Pixels in a PDF or SVG.
    dpi: float = DEFAULT_DPI
    outlines: bool = False  # An SVG that looks as the PDF does, in place of centre lines for a plotter.
    backdrop: str = "white"  # Under pixels: "white", "textured" or "transparent".
    plotter: Plotter = field(default_factory=Plotter)

    def check(self, path: Path) -> str:
        """The extension of an output file, in lower case."""
        if (suffix := path.suffix.lower()) not in SUFFIXES:
            raise FileError(f"cannot tell the format of {path}; end its name with one of {', '.join(SUFFIXES)}")
        if suffix in (".inkml", ".gcode") and self.raster:
            raise FileError(f"{suffix} holds only strokes; save pixels as .png, .pdf or .svg")
        if self.backdrop not in ("white", "textured", "transparent"):
            raise SettingError(f"the backdrop must be white, textured or transparent, not {self.backdrop!r}")
        if self.backdrop != "white" and suffix != ".png" and not self.raster:
            raise SettingError(f"a {self.backdrop} backdrop is made of pixels; save a .png, or a raster PDF or SVG")
        check_range("the dpi", self.dpi, 30, 2400)
        return suffix


@dataclass(frozen=True, eq=False)
class Document:
    sheets: tuple[Sheet, ...]
    page: Page
    seed: int | None  # Write the same text with it to get the same ink. None where the ink was edited.
    dynamics: Dynamics = field(default_factory=Dynamics)

    def save(self, path: PathLike, *, overwrite: bool = False, **finish: Any) -> list[Path]:
        """Save in the format that the extension names, and return the files made. `finish` is as for `Finish`.

        SVG, PNG and G-code hold one sheet, so several become `name-1.svg`, `name-2.svg` and so on.
        """
        paths, how = paths_for(Path(path), len(self.sheets), overwrite), Finish(**finish)
        made = contents(self.printed, self.dynamics, how.check(Path(path)), how)
        save_files(zip(paths, made, strict=True), overwrite=overwrite)
        return paths

    def pdf(self) -> bytes:
        [content] = contents(self.printed, self.dynamics, ".pdf", Finish())
        return content

    @property
    def printed(self) -> list[Printed]:
        return [Printed.from_sheet(sheet, self.page) for sheet in self.sheets]


def paths_for(target: Path, sheets: int, overwrite: bool) -> list[Path]:
    """The files that so many sheets would make. It fails now if one could not be saved."""
    paths = [target]
    if target.suffix.lower() in ONE_SHEET_EACH and sheets > 1:
        paths = [target.with_stem(f"{target.stem}-{number:0{len(str(sheets))}}") for number in range(1, sheets + 1)]
    with reporting(f"save {target}"):
        for each in paths:
            refuse_to_replace(each, overwrite)
    return paths


def contents(sheets: Iterable[Printed], dynamics: Dynamics, suffix: str, finish: Finish) -> Iterator[bytes]:
    """The files of `paths_for`, one at a time."""
    # Each format's libraries load only when it is asked for: they are much of a short command's time.
    from inkpad.export import svg

    def pixels(sheet: Printed) -> Any:
        from inkpad.render.raster import draw

        return draw(sheet, finish.dpi, dynamics, finish.backdrop)

    if suffix == ".pdf":
        from inkpad.export.pdf import pdf

        yield pdf(sheets, dynamics, pixels if finish.raster else None)
    elif suffix == ".inkml":
        from inkpad.export.inkml import inkml

        yield inkml(list(sheets))
    elif suffix == ".gcode":
        yield from (gcode(sheet, finish.plotter) for sheet in sheets)
    elif suffix == ".png" or finish.raster:
        from inkpad.render.raster import png

        for sheet in sheets:
            picture = png(pixels(sheet), finish.dpi)
            yield picture if suffix == ".png" else svg.pixel_svg(sheet, picture)
    else:
        yield from (
            svg.outline_svg(sheet, dynamics) if finish.outlines else svg.centre_line_svg(sheet) for sheet in sheets
        )
