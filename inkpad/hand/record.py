"""What a hand's file holds, and how. docs/hand-format.md describes the format."""

import contextlib
import io
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from inkpad.errors import DamagedHandError, NewerHandError
from inkpad.hand.shared_letters import Letters
from inkpad.ink.ink import Clipping, Guides, Ink, Sample
from inkpad.storage.archives import DAMAGE, Format, Members
from inkpad.storage.files import pack_arrays
from inkpad.style.style import Style

NAME, VERSION = "inkpad-hand", 2
SHARED_NAME, SHARED_VERSION = "inkpad-shared-hand", 1  # A reader that knows no `letters` must not take it for a hand.
FORMAT = Format(
    "hand", {NAME: VERSION, SHARED_NAME: SHARED_VERSION}, "hand.json", damaged=DamagedHandError, newer=NewerHandError
)
MOST_BYTES = FORMAT.most_bytes
LETTERS, PHRASES = "letters.msgpack", "phrases"


@dataclass(frozen=True, eq=False)
class Session:
    """The ink of one enrolment."""

    date: datetime
    samples: tuple[Sample, ...]
    excluded: bool = False

    @property
    def letters(self) -> int:
        return sum(len("".join(sample.text.split())) for sample in self.samples)


@dataclass(frozen=True, eq=False)
class Record:
    """A hand's truth is its ink and the person's choices. The style is a cache, for the models `style_key` names."""

    sessions: tuple[Session, ...] = ()
    frozen: bool = False
    style: Style | None = None
    style_key: str = ""
    phrases: tuple[Sample, ...] = ()  # Kept verbatim under their texts, and never learned from.
    keep_tremor: bool = False
    letters: Letters | None = None  # What a shared hand has in place of its writer's ink.

    def with_sessions(self, sessions: Iterable[Session]) -> "Record":
        """With other ink, and so with its style still to be learned."""
        return replace(self, sessions=tuple(sessions), style=None, style_key="")


@dataclass
class SampleEntry:
    text: str
    channels: list[str]
    strokes: list[int]
    struck: tuple[tuple[int, int], ...] = ()
    guides: Guides | None = None
    clipping: dict[str, Any] | None = None
    checksum: int | None = None  # Of its points, so that it can be rescued from among damaged ones.


@dataclass
class _SessionEntry:
    date: str
    excluded: bool
    samples: list[SampleEntry]


@dataclass
class Head:
    format: str
    version: int
    frozen: bool
    sessions: list[_SessionEntry]
    phrases: list[SampleEntry] = field(default_factory=list)
    keep_tremor: bool = False
    letters_key: str | None = None


def pack_samples(members: dict[str, bytes], group: str, samples: Sequence[Sample]) -> list[SampleEntry]:
    """Add the samples' points and pictures to an archive's members, and return what describes them."""
    rows = [np.column_stack([s.ink.xy, *s.ink.channels.values()]).astype("<f8").tobytes() for s in samples]
    members[ink_member(group)], entries = b"".join(rows), []
    for number, (sample, points) in enumerate(zip(samples, rows, strict=True), 1):
        if clipping := asdict(sample.clipping) if sample.clipping else None:
            members[picture_member(group, number)] = clipping.pop("png")
        channels, strokes = list(sample.ink.channels), np.diff(sample.ink.ends, prepend=0).tolist()
        entries.append(
            SampleEntry(sample.text, channels, strokes, sample.struck, sample.guides, clipping, zlib.crc32(points))
        )
    return entries


def ink_member(group: str) -> str:
    return f"ink/{group}.f64"


def picture_member(group: str, number: int) -> str:
    return f"paper/{group}-{number}.png"


def points_of(ink: bytes, entries: Sequence[SampleEntry]) -> Iterator[bytes]:
    """Each sample's part of its group's ink."""
    start = 0
    for entry in entries:
        yield ink[start : (start := start + 8 * sum(entry.strokes) * (2 + len(entry.channels)))]


def unpack_sample(entry: SampleEntry, points: bytes, png: bytes | None) -> Sample:
    if min(entry.strokes, default=1) < 1:
        raise ValueError("an empty stroke")
    rows = np.frombuffer(points, "<f8").reshape(sum(entry.strokes), 2 + len(entry.channels))
    ink = replace(Ink.from_strokes([rows], entry.channels), ends=np.cumsum(entry.strokes, dtype=np.int64))
    clipping = msgspec.convert(entry.clipping | {"png": png}, Clipping) if entry.clipping and png else None
    return Sample(entry.text, ink, entry.struck, entry.guides, clipping)


def unpack_samples(members: Members, group: str, entries: Sequence[SampleEntry]) -> tuple[Sample, ...]:
    parts = list(points_of(ink := members[ink_member(group)], entries))
    if sum(map(len, parts)) != len(ink):
        raise ValueError("ink that no sample names")
    return tuple(
        unpack_sample(entry, points, members[picture_member(group, number)] if entry.clipping else None)
        for number, (entry, points) in enumerate(zip(entries, parts, strict=True), 1)
    )


def pack(record: Record) -> bytes:
    members: dict[str, bytes] = {}
    sessions = [
        _SessionEntry(session.date.isoformat(), session.excluded, pack_samples(members, str(n), session.samples))
        for n, session in enumerate(record.sessions, 1)
    ]
    phrases = pack_samples(members, PHRASES, record.phrases) if record.phrases else []
    head = Head(NAME, VERSION, record.frozen, sessions, phrases, record.keep_tremor)
    if record.letters:
        head = replace(head, format=SHARED_NAME, version=SHARED_VERSION, letters_key=record.letters.key)
        members[LETTERS] = record.letters.packed
    if record.style:
        members[_style_member(record.style_key)] = pack_arrays(record.style.arrays())
    # NumPy's scalars slip in easily, and json would refuse some of them.
    return FORMAT.pack(json.dumps(asdict(head), default=lambda scalar: scalar.item()).encode(), members)


def unpack(content: bytes, name: str | Path, style_key: str | None) -> Record:
    """Read a hand's file, with its style only if that is whole and was made under `style_key`."""
    with FORMAT.reading(name):
        head = FORMAT.read_head(members := FORMAT.members(content), name, Head)
        sessions = tuple(
            Session(datetime.fromisoformat(own.date), unpack_samples(members, str(n), own.samples), own.excluded)
            for n, own in enumerate(head.sessions, 1)
        )
        phrases = unpack_samples(members, PHRASES, head.phrases) if head.phrases else ()
        letters = None if head.letters_key is None else Letters(members[LETTERS], head.letters_key)
    record = Record(sessions, head.frozen, phrases=phrases, keep_tremor=head.keep_tremor, letters=letters)
    return with_cached_style(record, members, style_key)


def with_cached_style(record: Record, members: Members, style_key: str | None) -> Record:
    with contextlib.suppress(*DAMAGE):
        if style_key:
            arrays = dict(np.load(io.BytesIO(members[_style_member(style_key)])))
            return replace(record, style=Style.from_arrays(arrays), style_key=style_key)
    return record


def _style_member(key: str) -> str:
    return f"style/{key}.npz"
