"""Finished writing, ready to save."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count, takewhile
from pathlib import Path
from typing import Any

from inkpad.export import FORMATS, format_for
from inkpad.ink.dynamics import Dynamics
from inkpad.page.printed import Printed
from inkpad.page.settings import Page
from inkpad.page.sheets import Sheet
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike, refuse_to_replace, reporting, save_files, saved_together

MOST_DIGITS = 5  # In the number of a sheet.


@dataclass(frozen=True, eq=False)
class Document:
    sheets: tuple[Sheet, ...]
    page: Page
    seed: int | None  # Write the same text with it to get the same ink. None where the ink was edited.
    dynamics: Dynamics = field(default_factory=Dynamics)

    def save(self, path: PathLike, *, overwrite: bool = False, **finish: Any) -> list[Path]:
        """Save in the format that the extension names, and return the files made. `finish` is as for `Finish`.

        SVG, pictures and G-code hold one sheet, so several become `name-1.svg`, `name-2.svg` and so on. With
        `overwrite`, no sheet of an earlier save under that name is left among them.
        """
        return save_documents({path: self}, overwrite=overwrite, **finish)[0]

    def pdf(self) -> bytes:
        return next(FORMATS[".pdf"].files(self.printed, self.dynamics, Finish()))

    @property
    def printed(self) -> list[Printed]:
        return [Printed.from_sheet(sheet, self.page) for sheet in self.sheets]


def save_documents(
    documents: Mapping[PathLike, Document], *, overwrite: bool = False, **finish: Any
) -> list[list[Path]]:
    """Save each as `Document.save` does: all of them, or none. Returns the files of each."""
    how, paths, earlier = Finish(**finish), list[list[Path]](), list[Path]()
    contents: list[Iterable[tuple[Path, bytes]]] = []
    for path, document in documents.items():
        made = format_for(Path(path), how).files(document.printed, document.dynamics, how)
        paths.append(paths_for(Path(path), len(document.sheets), overwrite))
        contents.append(zip(paths[-1], made, strict=True))
        earlier += saved_as(Path(path)) if overwrite else []
    save_files(chain(*contents), overwrite=overwrite, remove=earlier)
    return paths


def paths_for(target: Path, sheets: int, overwrite: bool) -> list[Path]:
    """The files that so many sheets would make. It fails now if one could not be saved."""
    paths = [target]
    if FORMATS[target.suffix.lower()].one_sheet and sheets > 1:
        paths = [_numbered(target, number, len(str(sheets))) for number in range(1, sheets + 1)]
    with reporting(f"save {target}"):
        for each in paths:
            refuse_to_replace(each, overwrite)
    return paths


def saved_as(target: Path) -> list[Path]:
    """The files that an earlier save to `target` made. One that is merely named like its sheets is not among them."""
    found = [target] * os.path.isfile(target)
    for digits in range(1, MOST_DIGITS + 1) if FORMATS[target.suffix.lower()].one_sheet else ():
        numbered = (_numbered(target, number, digits) for number in range(1, 10**digits))
        sheets = saved_together(takewhile(os.path.isfile, numbered))
        found += sheets * (len(sheets) > 1)
    return found


def free_name(target: Path) -> Path:
    """`target`, or the first of `name (2)`, `name (3)` and so on under which no file and no sheet is saved."""
    names = chain([target], (target.with_stem(f"{target.stem} ({number})") for number in count(2)))
    firsts = range(1, MOST_DIGITS + 1)
    return next(own for own in names if not any(map(os.path.lexists, [own, *(_numbered(own, 1, n) for n in firsts)])))


def _numbered(target: Path, number: int, digits: int) -> Path:
    return target.with_stem(f"{target.stem}-{number:0{digits}}")
