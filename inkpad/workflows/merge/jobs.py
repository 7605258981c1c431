"""A merge as it is kept. docs/merge.md describes the file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Raw, field, msgpack

from inkpad.errors import DamagedError, SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.page.templates import Template
from inkpad.storage import files
from inkpad.storage.archives import DAMAGE, Format, Head, Members
from inkpad.workflows.cards import packing
from inkpad.workflows.cards.scribe import Card

NAME, VERSION, SUFFIX = "inkpad-job", 2, ".inkjob"
FORMAT = Format("merge job", {NAME: VERSION}, "job.msgpack", 2000 * files.MEGABYTE)


@dataclass(frozen=True, eq=False)
class Entry:
    """One row's card, and its envelope if it has one."""

    row: int
    label: str
    seed: int
    texts: list[dict[str, str]]
    inks: list[bytes]


@dataclass(frozen=True, eq=False)
class Job:
    hand: str
    neatness: float
    ink: dict[str, Any]
    dynamics: Dynamics
    templates: tuple[Template, ...]
    entries: tuple[Entry, ...]
    pictures: packing.Pictures

    @property
    def parts(self) -> range:
        return range(len(self.templates))

    def select(self, rows: Iterable[int]) -> list[Entry]:
        by_row, wanted = {entry.row: entry for entry in self.entries}, sorted(set(rows))
        if missing := [row for row in wanted if row not in by_row]:
            raise SettingError(f"the job has no row {missing[0]}; its rows run from {min(by_row)} to {max(by_row)}")
        return [by_row[row] for row in wanted]

    def pages(self, entry: Entry, part: int = 0) -> int:
        return len(self.card(entry, part).pages) if any(box.flow for box in self.templates[part].boxes) else 1

    def pack(self, card: Card) -> bytes:
        return packing.pack_blocks(card.blocks, self.pictures)

    def card(self, entry: Entry, part: int = 0) -> Card:
        try:
            blocks = packing.unpack_blocks(entry.inks[part], self.pictures)
        except DAMAGE as error:
            raise DamagedError(f"row {entry.row} of the job is damaged") from error
        return Card(self.templates[part], blocks, entry.seed, self.dynamics)

    def without_spare_pictures(self) -> "Job":
        """A signature that was edited out of every card must not stay in the file."""
        shown: packing.Pictures = {}
        for entry in self.entries:
            if len(shown) == len(self.pictures):
                break
            for part in self.parts:
                packing.pack_blocks(self.card(entry, part).blocks, shown)
        return replace(self, pictures=shown)


class _Head(Head):
    hand: str
    neatness: float
    ink: dict[str, str | float]
    dynamics: Dynamics
    entries: Annotated[tuple[Entry, ...], Meta(min_length=1)]
    # In version 1, the head was the whole file.
    templates: Raw = Raw(b"\xc0")
    pictures: packing.Pictures = field(default_factory=dict)


def pack_job(job: Job) -> bytes:
    entries = tuple(replace(entry, inks=[]) for entry in job.entries)
    head = _Head(NAME, VERSION, job.hand, job.neatness, job.ink, job.dynamics, entries)
    members = {"templates": packing.pack_templates(job.templates), "pictures": msgpack.encode(job.pictures)}
    members |= {f"rows/{entry.row}": msgpack.encode(entry.inks) for entry in job.entries}
    return FORMAT.pack(msgpack.encode(head), members)


def unpack_job(members: Members, name: str | Path, whole: bool = True) -> Job:
    """Unless it must be `whole`, a row whose ink is missing has none."""
    head = FORMAT.read_head(members, name, _Head)
    if head.version == 1:
        templates, entries, pictures = bytes(head.templates), head.entries, head.pictures
    else:
        read = members.__getitem__ if whole else lambda member: members.get(member, b"")
        templates, packed = members["templates"], read("pictures")
        pictures = msgpack.decode(packed, type=packing.Pictures) if packed else {}
        entries = tuple(
            replace(entry, inks=msgpack.decode(inks, type=list[bytes]))
            if (inks := read(f"rows/{entry.row}"))
            else entry
            for entry in head.entries
        )
    job = Job(head.hand, head.neatness, head.ink, head.dynamics, packing.unpack_templates(templates), entries, pictures)
    if not job.templates or any(len(entry.texts) != len(job.templates) for entry in entries):
        raise ValueError("texts for other templates")
    return job


def save_job(job: Job, path: Path, *, overwrite: bool = False) -> None:
    files.save_file(path, pack_job(job), overwrite=overwrite)


def load_job(path: files.PathLike) -> Job:
    content = files.read_bytes(path, FORMAT.most_bytes)
    with FORMAT.reading(path := Path(path)):
        return unpack_job(FORMAT.members(content), path)


def folder() -> Path:
    return files.home() / "jobs"


def keep_job(job: Job, list_name: str) -> Path:
    """Save it in inkpad's own folder, under a free name."""
    with files.locked(folder(), "a job"):
        save_job(job, path := files.unused(folder() / f"{Path(list_name).stem}, {job.templates[0].name}{SUFFIX}"))
    return path


def kept_jobs() -> list[files.Saved]:
    return [files.Saved.at(path, path.stem) for path in folder().glob(f"*{SUFFIX}")]
