"""The kinds of file that inkpad keeps for a person."""

from pathlib import Path
from typing import NamedTuple

from inkpad.hand import record, store
from inkpad.storage.archives import Format
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.editor import drafts
from inkpad.workflows.filling import kept
from inkpad.workflows.merge import jobs

HEAD_WITHIN = 64  # Bytes. A file starts by naming its head, or an early draft or job its format.


class Kind(NamedTuple):
    folder: str
    suffix: str
    format: Format


KINDS = {
    "hand": Kind("hands", store.SUFFIX, record.FORMAT),
    "draft": Kind("drafts", drafts.SUFFIX, drafts.FORMAT),
    "card": Kind("cards", typed_cards.SUFFIX, typed_cards.FORMAT),
    "form": Kind("forms", kept.SUFFIX, kept.FORMAT),
    "job": Kind("jobs", jobs.SUFFIX, jobs.FORMAT),
}
MOST_BYTES = max(kind.format.most_bytes for kind in KINDS.values())


def kind_by_name(path: Path) -> str:
    """Of a file from inkpad's own folders, where only early cards have another ending."""
    return next((name for name, kind in KINDS.items() if path.suffix == kind.suffix), "card")


def kind_of(content: bytes, path: Path) -> str | None:
    """By its content, or if that is too damaged, by its name."""
    for name, kind in KINDS.items():
        marks = (kind.format.head, *kind.format.versions)
        if any(mark.encode() in content[:HEAD_WITHIN] for mark in marks):
            return name
    named = [name for name, kind in KINDS.items() if path.suffix.lower() == kind.suffix]
    return next(iter(named), "hand" if record.FORMAT.head.encode() in content else None)
