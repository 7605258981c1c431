"""What has been typed for a template, kept until it is changed."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from inkpad.errors import FileError
from inkpad.page.templates import template_files
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.storage import files
from inkpad.workflows.editor.drafts import Saved, shortened


class Wording(msgspec.Struct, frozen=True):
    format: Literal[1] = 1
    texts: dict[str, str] = {}  # By box.
    seed: int | None = None
    neatness: Annotated[float, msgspec.Meta(ge=0, le=1)] = DEFAULT_NEATNESS
    ink: dict[Literal["pen", "colour"], str] = {}
    paper: str | None = None


def load_wording(template: str) -> Wording:
    """Blank if there is none, or it is damaged: that must not stop a card being written."""
    with contextlib.suppress(FileError, msgspec.MsgspecError):
        return msgspec.json.decode(files.read_bytes(_path(template), 10 * files.MEGABYTE), type=Wording)
    return Wording()


def save_wording(template: str, wording: Wording) -> None:
    files.private_folder(_path(template).parent)
    files.save_file(_path(template), msgspec.json.encode(wording), overwrite=True)


def saved_cards() -> list[Saved]:
    """Those with words in their main box. A path's stem is its template's name."""
    found = []
    for template in template_files():
        if title := shortened(next(iter(load_wording(template).texts.values()), "")):
            found.append(Saved.at(_path(template), f"{title} ({template})"))
    return found


def _path(template: str) -> Path:
    return files.home() / "cards" / f"{template}.json"
