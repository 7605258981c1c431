"""Finished writing, ready to save."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from inkpad.errors import FileError
from inkpad.files import PathLike, refuse_to_replace, reporting, save_files
from inkpad.page.settings import Page, check_range
from inkpad.page.sheets import Sheet

SUFFIXES = (".pdf", ".svg", ".png", ".inkml")
DEFAULT_DPI = 300


@dataclass(frozen=True, eq=False)
class Document:
    sheets: tuple[Sheet, ...]
    page: Page
    seed: int  # Write the same text with it to get the same ink.

    def save(
        self, path: PathLike, *, raster: bool = False, dpi: float = DEFAULT_DPI, overwrite: bool = False
    ) -> list[Path]:
        """Save in the format that the extension names, and return the files made.

        SVG and PNG hold one sheet, so several become `name-1.svg`, `name-2.svg` and so on.
        """
        target = Path(path)
        suffix = check_format(target, raster)
        check_range("the dpi", dpi, 30, 2400)
        paths = [target]
        if suffix in (".svg", ".png") and (count := len(self.sheets)) > 1:
            paths = [target.with_stem(f"{target.stem}-{number:0{len(str(count))}}") for number in range(1, count + 1)]
        with reporting(f"save {target}"):
            for each in paths:
                refuse_to_replace(each, overwrite)
        save_files(zip(paths, self._contents(suffix, dpi if raster else None, dpi), strict=True), overwrite=overwrite)
        return paths

    def _contents(self, suffix: str, raster_dpi: float | None, dpi: float) -> Iterable[bytes]:
        # Each format's libraries load only when it is asked for: they are much of a short command's time.
        if suffix == ".pdf":
            from inkpad.export.pdf import pdf

            return [pdf(self.sheets, self.page, raster_dpi)]
        if suffix == ".svg":
            from inkpad.export.svg import svg

            return (svg(sheet, self.page, raster_dpi) for sheet in self.sheets)
        if suffix == ".png":
            from inkpad.export.raster import png

            return (png(sheet, self.page, dpi) for sheet in self.sheets)
        from inkpad.export.inkml import inkml

        return [inkml(self.sheets, self.page)]


def check_format(path: Path, raster: bool) -> str:
    """The extension of an output file, in lower case."""
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise FileError(f"cannot tell the format of {path}; end its name with one of {', '.join(SUFFIXES)}")
    if raster and suffix == ".inkml":
        raise FileError("InkML holds only strokes; save pixels as .png, .pdf or .svg")
    return suffix
