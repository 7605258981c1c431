"""A merge as it is kept. docs/merge.md describes the file."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, msgpack

from inkpad.errors import FileError, SettingError
from inkpad.ink.dynamics import Dynamics
from inkpad.ink.ink import Clipping
from inkpad.ink.packing import pack_ink, unpack_ink
from inkpad.page.artwork import Artwork
from inkpad.page.printed import Block, Place
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Pasted, PlacedWord
from inkpad.page.templates import Design, Panel, Template
from inkpad.render.paths import STEPS_PER_MM
from inkpad.storage import files
from inkpad.workflows.cards.scribe import Card

FORMAT, VERSION, SUFFIX = "inkpad-job", 1, ".inkjob"
MOST_BYTES, MOST_CARD_BYTES = 2000 * files.MEGABYTE, 500 * files.MEGABYTE
_DAMAGE = (msgspec.MsgspecError, zlib.error, ValueError, LookupError)


class _Line(Struct, array_like=True):
    text: str
    moves: bytes
    ends: list[int]
    baseline_mm: float
    words: tuple[PlacedWord, ...]
    pasted: list[tuple[Clipping, int, int]]  # Each names its picture by a digest.
    channels: dict[str, bytes] = {}


_Blocks = dict[str, list[tuple[list[_Line], Page, Place]]]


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
    pictures: dict[bytes, bytes]  # A signature from paper is on every card, and is kept once.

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
        blocks: _Blocks = {
            name: [([self._packed(line) for line in block.lines], block.page, block.place) for block in own]
            for name, own in card.blocks.items()
        }
        return zlib.compress(msgpack.encode(blocks), 1)

    def card(self, entry: Entry, part: int = 0) -> Card:
        try:
            packed = msgpack.decode(zlib.decompressobj().decompress(entry.inks[part], MOST_CARD_BYTES), type=_Blocks)
            blocks = {
                name: tuple(Block(tuple(map(self._unpacked, lines)), page, place) for lines, page, place in own)
                for name, own in packed.items()
            }
        except _DAMAGE as error:
            raise FileError(f"row {entry.row} of the job is damaged; redraw it") from error
        return Card(self.templates[part], blocks, entry.seed, self.dynamics)

    def _packed(self, line: Line) -> _Line:
        pasted = []
        for own in line.pasted:
            self.pictures[digest := hashlib.sha256(own.clipping.png).digest()] = own.clipping.png
            pasted.append((replace(own.clipping, png=digest), own.strokes.start, own.strokes.stop))
        moves, ends, channels = pack_ink(line.ink, STEPS_PER_MM)
        return _Line(line.text, moves, ends, line.baseline_mm, line.words, pasted, channels)

    def _unpacked(self, line: _Line) -> Line:
        ink = unpack_ink(line.moves, line.ends, line.channels, STEPS_PER_MM)
        pasted = (Pasted(replace(cut, png=self.pictures[cut.png]), range(*span)) for cut, *span in line.pasted)
        return Line(line.text, ink, line.baseline_mm, line.words, tuple(pasted))


class _Head(Struct):
    format: str
    version: int


class _File(_Head):
    hand: str
    neatness: float
    ink: dict[str, str | float]
    dynamics: Dynamics
    templates: Annotated[list[tuple[str, Design, dict[Panel, Artwork]]], Meta(min_length=1, max_length=2)]
    entries: Annotated[tuple[Entry, ...], Meta(min_length=1)]
    pictures: dict[bytes, bytes]


def save_job(job: Job, path: Path, *, overwrite: bool = False) -> None:
    templates = [(own.name, own.design, dict(own.backgrounds)) for own in job.templates]
    saved = _File(FORMAT, VERSION, job.hand, job.neatness, job.ink, job.dynamics, templates, job.entries, job.pictures)
    files.save_file(path, msgpack.encode(saved), overwrite=overwrite)


def load_job(path: files.PathLike) -> Job:
    content = files.read_bytes(path, MOST_BYTES)
    try:
        head = msgpack.decode(content, type=_Head)
        if head.format == FORMAT and head.version > VERSION:
            raise FileError(f"{path} was saved by a newer inkpad; upgrade to open it")
        own = msgpack.decode(content, type=_File)
    except _DAMAGE as error:
        raise FileError(f"{path} is damaged, or is not a merge job; those end in {SUFFIX}") from error
    templates = tuple(Template(*template) for template in own.templates)
    return Job(own.hand, own.neatness, own.ink, own.dynamics, templates, own.entries, own.pictures)


def keep_job(job: Job, list_name: str) -> Path:
    """Save it in inkpad's own folder, under a free name."""
    folder = files.private_folder(files.home() / "jobs")
    save_job(job, path := files.unused(folder / f"{Path(list_name).stem}, {job.templates[0].name}{SUFFIX}"))
    return path


def kept_jobs() -> list[files.Saved]:
    return [files.Saved.at(path, path.stem) for path in (files.home() / "jobs").glob(f"*{SUFFIX}")]
