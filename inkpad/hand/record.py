"""What a hand's file holds, and how. docs/hand-format.md describes the format."""

import contextlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

import numpy as np

from inkpad.errors import HandError, InkError
from inkpad.files import MEGABYTE, pack_arrays
from inkpad.ink.ink import Ink, Sample
from inkpad.style.style import Style

FORMAT, VERSION = "inkpad-hand", 1
MOST_BYTES = 500 * MEGABYTE
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    OSError,
    InkError,
)

T = TypeVar("T")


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
    """A hand's truth is its sessions. The style is a cache, good for the models that `style_key` names."""

    sessions: tuple[Session, ...] = ()
    frozen: bool = False
    style: Style | None = None
    style_key: str = ""


def pack(record: Record) -> bytes:
    stream, sessions = io.BytesIO(), []
    with zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, content: bytes | str) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)

        for number, session in enumerate(record.sessions, 1):
            inks = [sample.ink for sample in session.samples]
            rows = (np.column_stack([ink.xy, *ink.channels.values()]).astype("<f8").tobytes() for ink in inks)
            add(f"ink/{number}.f64", b"".join(rows))
            samples = [
                {"text": sample.text, "channels": list(ink.channels), "strokes": np.diff(ink.ends, prepend=0).tolist()}
                for sample, ink in zip(session.samples, inks, strict=True)
            ]
            sessions.append({"date": session.date.isoformat(), "excluded": session.excluded, "samples": samples})
        add(
            "hand.json",
            json.dumps({"format": FORMAT, "version": VERSION, "frozen": record.frozen, "sessions": sessions}),
        )
        if record.style:
            add(f"style/{record.style_key}.npz", pack_arrays(record.style.arrays()))
    return stream.getvalue()


def unpack(content: bytes, name: str, style_key: str | None) -> Record:
    """Read a hand's file, with its style only if that is whole and was made under `style_key`."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise HandError(f"{name} unpacks to more than the limit of {MOST_BYTES // MEGABYTE} MB")
            head = json.loads(archive.read("hand.json"))
            if head["format"] != FORMAT:
                raise ValueError("another format")
            if head["version"] > VERSION:
                raise HandError(
                    f"{name} was saved by a newer inkpad (hand format {head['version']}); upgrade to open it"
                )
            sessions = tuple(
                _session(entry, archive.read(f"ink/{n}.f64")) for n, entry in enumerate(head["sessions"], 1)
            )
            frozen = _typed(head["frozen"], bool)
            with contextlib.suppress(*_DAMAGE):
                if style_key:
                    arrays = dict(np.load(io.BytesIO(archive.read(f"style/{style_key}.npz"))))
                    return Record(sessions, frozen, Style.from_arrays(arrays), style_key)
            return Record(sessions, frozen)
    except _DAMAGE as error:
        raise HandError(f"{name} is damaged, or is not an inkpad hand; it was left as it is") from error


def _session(entry: dict[str, Any], content: bytes) -> Session:
    values, samples = np.frombuffer(content, "<f8"), []
    for sample in entry["samples"]:
        channels, counts = (
            [_typed(name, str) for name in sample["channels"]],
            [_typed(n, int) for n in sample["strokes"]],
        )
        width = 2 + len(channels)
        if min(counts, default=1) < 1 or sum(counts) * width > len(values):
            raise ValueError("strokes that the ink does not hold")
        own, values = np.split(values, [sum(counts) * width])
        points = Ink.from_strokes([own.reshape(-1, width)], channels)
        samples.append(
            Sample(_typed(sample["text"], str), Ink(points.xy, np.cumsum(counts, dtype=np.int64), points.channels))
        )
    if len(values):
        raise ValueError("ink that no sample names")
    return Session(datetime.fromisoformat(entry["date"]), tuple(samples), _typed(entry["excluded"], bool))


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}")
    return value
