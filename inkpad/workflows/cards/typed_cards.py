"""What has been typed for a template, kept until it is changed."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from inkpad.errors import FileError
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.storage import files
from inkpad.storage.files import Saved
from inkpad.workflows.editor.drafts import shortened


class Wording(msgspec.Struct, frozen=True):
    format: Literal[1] = 1
    texts: dict[str, str] = {}  # By box.
    seed: int | None = None
    neatness: Annotated[float, msgspec.Meta(ge=0, le=1)] = DEFAULT_NEATNESS
    ink: dict[Literal["pen", "colour"], str] = {}
    paper: str | None = None
    template: str = ""  # If empty, it is the file's name.


def load_wording(path: Path) -> Wording:
    """Blank if there is none, or it is damaged: that must not stop a card being written."""
    with contextlib.suppress(FileError, msgspec.MsgspecError):
        return msgspec.json.decode(files.read_bytes(path, 10 * files.MEGABYTE), type=Wording)
    return Wording()


def saved_cards() -> list[Saved]:
    """Those with words in their main box."""
    wordings = {path: load_wording(path) for path in folder().glob("*.json")}
    titles = {path: shortened(next(iter(own.texts.values()), "")) for path, own in wordings.items()}
    return [Saved.at(path, f"{text} ({wordings[path].template or path.stem})") for path, text in titles.items() if text]


def folder() -> Path:
    return files.home() / "cards"
