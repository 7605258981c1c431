"""What a hand's file holds, and how. docs/hand-format.md describes the format."""

import contextlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

import msgspec
import numpy as np

from inkpad.errors import HandError, InkError
from inkpad.ink.ink import Clipping, Guides, Ink, Sample
from inkpad.storage.files import MEGABYTE, pack_arrays
from inkpad.style.style import Style

FORMAT, VERSION = "inkpad-hand", 2
MOST_BYTES = 500 * MEGABYTE
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.MsgspecError,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    OSError,
    InkError,
)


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


@dataclass
class _SessionEntry:
    date: str
    excluded: bool
    samples: list[SampleEntry]


@dataclass
class _Head:
    format: str
    version: int
    frozen: bool
    sessions: list[_SessionEntry]
    phrases: list[SampleEntry] = field(default_factory=list)
    keep_tremor: bool = False


def add_member(archive: zipfile.ZipFile, name: str, content: bytes | str) -> None:
    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)


def pack_samples(archive: zipfile.ZipFile, group: str, samples: Sequence[Sample]) -> list[SampleEntry]:
    """Add the samples' points and pictures to the archive, and return what describes them."""
    rows = (np.column_stack([s.ink.xy, *s.ink.channels.values()]).astype("<f8").tobytes() for s in samples)
    add_member(archive, f"ink/{group}.f64", b"".join(rows))
    entries = []
    for number, sample in enumerate(samples, 1):
        if clipping := asdict(sample.clipping) if sample.clipping else None:
            add_member(archive, f"paper/{group}-{number}.png", clipping.pop("png"))
        strokes = np.diff(sample.ink.ends, prepend=0).tolist()
        entries.append(
            SampleEntry(sample.text, list(sample.ink.channels), strokes, sample.struck, sample.guides, clipping)
        )
    return entries


def unpack_samples(archive: zipfile.ZipFile, group: str, entries: Sequence[SampleEntry]) -> tuple[Sample, ...]:
    values, samples = np.frombuffer(archive.read(f"ink/{group}.f64"), "<f8"), []
    for number, entry in enumerate(entries, 1):
        width = 2 + len(entry.channels)
        if min(entry.strokes, default=1) < 1 or sum(entry.strokes) * width > len(values):
            raise ValueError("strokes that the ink does not hold")
        own, values = np.split(values, [sum(entry.strokes) * width])
        points = Ink.from_strokes([own.reshape(-1, width)], entry.channels)
        ink, clipping = Ink(points.xy, np.cumsum(entry.strokes, dtype=np.int64), points.channels), None
        if entry.clipping:
            clipping = msgspec.convert(entry.clipping | {"png": archive.read(f"paper/{group}-{number}.png")}, Clipping)
        samples.append(Sample(entry.text, ink, entry.struck, entry.guides, clipping))
    if len(values):
        raise ValueError("ink that no sample names")
    return tuple(samples)


def pack(record: Record) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        sessions = [
            _SessionEntry(session.date.isoformat(), session.excluded, pack_samples(archive, str(n), session.samples))
            for n, session in enumerate(record.sessions, 1)
        ]
        phrases = pack_samples(archive, "phrases", record.phrases) if record.phrases else []
        head = _Head(FORMAT, VERSION, record.frozen, sessions, phrases, record.keep_tremor)
        # NumPy's scalars slip in easily, and json would refuse some of them.
        add_member(archive, "hand.json", json.dumps(asdict(head), default=lambda scalar: scalar.item()))
        if record.style:
            add_member(archive, f"style/{record.style_key}.npz", pack_arrays(record.style.arrays()))
    return stream.getvalue()


def unpack(content: bytes, name: str, style_key: str | None) -> Record:
    """Read a hand's file, with its style only if that is whole and was made under `style_key`."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise HandError(f"{name} unpacks to more than the limit of {MOST_BYTES // MEGABYTE} MB")
            described = json.loads(archive.read("hand.json"))
            if described["format"] != FORMAT:
                raise ValueError("another format")
            if described["version"] > VERSION:
                raise HandError(
                    f"{name} was saved by a newer inkpad (hand format {described['version']}); upgrade to open it"
                )
            head = msgspec.convert(described, _Head)
            sessions = tuple(
                Session(datetime.fromisoformat(own.date), unpack_samples(archive, str(n), own.samples), own.excluded)
                for n, own in enumerate(head.sessions, 1)
            )
            phrases = unpack_samples(archive, "phrases", head.phrases) if head.phrases else ()
            record = Record(sessions, head.frozen, phrases=phrases, keep_tremor=head.keep_tremor)
            with contextlib.suppress(*DAMAGE):
                if style_key:
                    arrays = dict(np.load(io.BytesIO(archive.read(f"style/{style_key}.npz"))))
                    return replace(record, style=Style.from_arrays(arrays), style_key=style_key)
            return record
    except DAMAGE as error:
        raise HandError(f"{name} is damaged, or is not an inkpad hand; it was left as it is") from error
