"""Forms that are being filled in the app. Each is kept in a file of its own, with a copy of its pages."""

import contextlib
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import msgpack

from inkpad.errors import FileError
from inkpad.storage import files, pictures
from inkpad.storage.archives import Format, Head, Members
from inkpad.storage.autosave import Autosaver
from inkpad.storage.files import Saved
from inkpad.workflows.editor import drafts
from inkpad.workflows.filling.blanks import Blank
from inkpad.workflows.filling.forms import Form
from inkpad.workflows.filling.pages import Leaf

NAME, VERSION, SUFFIX = "inkpad-form", 1, ".inkform"
FORMAT = Format("form", {NAME: VERSION}, "form.msgpack")
PAGES = "pages.pdf"


@dataclass(frozen=True)
class KeptForm:
    form: Form
    origin: str  # The `fingerprint` of the file that it came from.
    hand: str
    seed: int
    answers: dict[str, str] = field(default_factory=dict)
    at: int = field(default=0, compare=False)  # The blank that was reached.


class FormHead(Head):
    name: str
    origin: str
    hand: str
    seed: int
    answers: dict[str, str]
    at: int
    leaves: tuple[Leaf, ...]
    blanks: tuple[Blank, ...]


def folder() -> Path:
    return files.home() / "forms"


def fingerprint(path: Path) -> str:
    content = files.read_bytes(path, pictures.MOST_BYTES)
    return f"{len(content)} {zlib.crc32(content):08x}"


def autosaver(kept: KeptForm, opened: Path | None = None) -> Autosaver[KeptForm]:
    """One from elsewhere is left as it is, and changes go to a copy."""
    own = opened if opened and opened.parent == folder() else folder() / drafts.new_path().with_suffix(SUFFIX).name
    return Autosaver(own, kept, pack)


def pack(kept: KeptForm) -> bytes:
    form = kept.form
    head = (form.name, kept.origin, kept.hand, kept.seed, kept.answers, kept.at, form.leaves, form.blanks)
    return FORMAT.pack(msgpack.encode(FormHead(NAME, VERSION, *head)), {PAGES: form.content})


def unpack(members: Members, name: str | Path) -> KeptForm:
    head = FORMAT.read_head(members, name, FormHead)
    form = Form(head.name, members[PAGES], head.leaves, head.blanks)
    return KeptForm(form, head.origin, head.hand, head.seed, head.answers, head.at)


def read_kept(path: Path) -> KeptForm:
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path):
        return unpack(FORMAT.members(content), path)


def title(path: Path) -> str:
    return f"{drafts.shortened(read_kept(path).form.name)} (form)"


def saved_forms() -> list[Saved]:
    return [Saved.at(path, drafts.title_or_fault(title, path)) for path in folder().glob(f"*{SUFFIX}")]


def begun(origin: str) -> Path | None:
    """The latest work on the file with this fingerprint."""
    for saved in sorted(saved_forms(), key=lambda own: own.changed, reverse=True):
        with contextlib.suppress(FileError):
            if read_kept(saved.path).origin == origin:
                return saved.path
    return None
