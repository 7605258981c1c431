"""Cards that were typed in the app. Each is kept in a file of its own, with its template and its ink."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import msgpack

from inkpad.errors import FileError, NewerError, NoSuchTemplateError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.templates import Template, load_template
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.storage import files
from inkpad.storage.archives import Format, Head, Members
from inkpad.storage.autosave import Autosaver
from inkpad.storage.files import Saved
from inkpad.workflows.cards import packing
from inkpad.workflows.editor import drafts
from inkpad.workflows.editor.drafts import shortened, title_or_fault

NAME, VERSION, SUFFIX = "inkpad-card", 1, ".inkcard"
FORMAT = Format("card", {NAME: VERSION}, "card.msgpack")
WORDS_ONLY = ".json"  # How inkpad 0.2.0 kept the one card of each template.
PLAINEST = "note-card"  # For words whose template is gone.
CARRIED_BOXES = ("sender",)  # The same on every card of a template.


class Wording(msgspec.Struct, frozen=True):
    texts: dict[str, str] = {}  # By box.
    seed: int | None = None
    neatness: Annotated[float, msgspec.Meta(ge=0, le=1)] = DEFAULT_NEATNESS
    ink: dict[Literal["pen", "colour"], str] = {}
    spacing: dict[Literal["word_spacing", "letter_spacing"], float] = {}
    paper: str | None = None
    template: str = ""  # If empty, it is the file's name.


@dataclass(frozen=True)
class TypedCard:
    """Two are equal if the person chose the same."""

    template: Template
    wording: Wording
    hand: str = ""
    blocks: packing.Blocks = field(default_factory=dict, compare=False)  # Of the boxes that could be written.
    dynamics: Dynamics = field(default_factory=Dynamics, compare=False)


class CardHead(Head):
    hand: str
    wording: Wording
    dynamics: Dynamics


def folder() -> Path:
    return files.home() / "cards"


def autosaver(card: TypedCard, opened: Path | None = None) -> Autosaver[TypedCard]:
    """Saves changes to a card. One from elsewhere is left as it is, and they go to a copy."""
    own = opened if opened and opened.parent == folder() else None
    if own and own.suffix == SUFFIX:
        return Autosaver(own, card, pack)
    return Autosaver(folder() / drafts.new_path().with_suffix(SUFFIX).name, card, pack, replaces=own)


def new_card(template: Template) -> TypedCard:
    """Blank, but with the pen, paper and sender of the latest card on that template."""
    for path in sorted(_paths(), key=lambda path: Saved.at(path, "").changed, reverse=True):
        with contextlib.suppress(FileError):
            if (latest := read_wording(path)).template == template.name:
                texts = {name: text for name, text in latest.texts.items() if name in CARRIED_BOXES}
                return TypedCard(template, msgspec.structs.replace(latest, texts=texts, seed=None))
    return TypedCard(template, Wording())


def pack(card: TypedCard) -> bytes:
    pictures: packing.Pictures = {}
    members = {"templates": packing.pack_templates([card.template]), "ink": packing.pack_blocks(card.blocks, pictures)}
    head = CardHead(NAME, VERSION, card.hand, card.wording, card.dynamics)
    return FORMAT.pack(msgpack.encode(head), members | {"pictures": msgpack.encode(pictures)})


def unpack(members: Members, name: str | Path) -> TypedCard:
    head = FORMAT.read_head(members, name, CardHead)
    [template] = packing.unpack_templates(members["templates"])
    blocks = packing.unpack_blocks(members["ink"], msgpack.decode(members["pictures"], type=packing.Pictures))
    return TypedCard(template, head.wording, head.hand, blocks, head.dynamics)


def read_card(path: Path) -> TypedCard:
    if path.suffix == WORDS_ONLY:
        return card_of(read_wording(path))
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path):
        return unpack(FORMAT.members(content), path)


def card_of(wording: Wording, hand: str = "") -> TypedCard:
    """With no ink yet, on the template that it names."""
    try:
        return TypedCard(load_template(wording.template), wording, hand)
    except NoSuchTemplateError:
        template, text = load_template(PLAINEST), "\n".join(filter(None, wording.texts.values()))
        return TypedCard(template, msgspec.structs.replace(wording, texts={template.boxes[0].name: text}), hand)


def read_wording(path: Path) -> Wording:
    content = files.read_bytes(path, FORMAT.most_bytes)
    if path.suffix != WORDS_ONLY:
        with FORMAT.reading(path):
            return FORMAT.read_head(FORMAT.members(content), path, CardHead).wording
    with FORMAT.reading(str(path)):
        if (table := msgspec.json.decode(content)).get("format", 1) != 1:
            raise NewerError(f"{path} was saved by a newer inkpad; upgrade to open it")
        return msgspec.convert(table | {"template": table.get("template") or path.stem}, Wording)


def title(path: Path) -> str:
    wording = read_wording(path)
    return f"{shortened(next(filter(str.strip, wording.texts.values()), ''))} ({wording.template})".strip()


def saved_cards() -> list[Saved]:
    return [Saved.at(path, title_or_fault(title, path)) for path in _paths()]


def _paths() -> list[Path]:
    return [path for suffix in (SUFFIX, WORDS_ONLY) for path in folder().glob(f"*{suffix}")]
